/*
 * The tables of a commit message. Rows that share a direction share a table,
 * whose heading says all that they have in common.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/internal.h"

struct commit_table {
	const struct row **rows;
	size_t nr_rows;
	const struct names *titles;
	struct point_list points;
	struct row_keys keys; /* an item for each point */
	bool one_benchmark, one_metric, has_intervals;
};

/* "threads=8, shared": for a reader who does not know the params. */
static const char *plain_params_text(const struct fields *params)
{
	char *text = xstrdup("");

	fields__for_each(param, params) {
		const char *value = param__text(param);

		text__append(&text, "%s", *text ? ", " : "");
		if (!strcmp(value, "true") || !strcmp(value, "false->true"))
			text__append(&text, "%s%s", param->name,
				     *value == 't' ? "" : " (added)");
		else if (!strcmp(value, "false") ||
			 !strcmp(value, "true->false"))
			text__append(&text,
				     *value == 'f' ? "no %s" : "%s (removed)",
				     param->name);
		else
			text__append(&text, "%s=%s", param->name, value);
	}
	return intern_take(text);
}

static void study_rows(struct commit_table *commit)
{
	const struct row *first = commit->rows[0];
	const bool several = commit->titles->nr > 2;

	commit->one_benchmark = commit->one_metric = true;
	array_for_each(row, commit->rows, commit->nr_rows) {
		commit->one_benchmark &= (*row)->old.benchmark ==
					 first->old.benchmark;
		commit->one_metric &= (*row)->metric == first->metric;
		commit->has_intervals |= !isnan((*row)->low);
	}
	commit->points = point_list__of(commit->rows, commit->nr_rows,
					commit->titles->nr);
	array_for_each(point, commit->points.items, commit->points.nr) {
		const struct row *row = point->first;

		array_push(commit->keys.items, commit->keys.nr,
			   (struct row_key){ .benchmark = row->old.benchmark,
					     .metric = row->metric,
					     .workload = row->workload,
					     .old = &row->old.params,
					     .new = several ?
							    &row->old.params :
							    &row->new.params });
	}
	row_keys__choose(&commit->keys);
}

/* What the rows measure, as far as they share it. */
static const char *subject_of(const struct commit_table *commit,
			      const struct commit_context *context)
{
	const struct row *row = commit->rows[0];
	const char *benchmark = commit->one_benchmark ? row->old.benchmark :
							"Benchmarks";

	if (!commit->one_metric)
		return benchmark;
	return context->describe(benchmark, row->metric) ?:
		       intern_format("%s: %s", benchmark, row->metric);
}

/* Unless @with_params, the commands show the params that all rows share. */
static void add_heading(struct document *document,
			const struct commit_table *commit,
			const struct commit_context *context, bool with_params)
{
	const struct row *row = commit->rows[0];
	const char *params = with_params ?
				     plain_params_text(&commit->keys.common) :
				     "";

	document__add_text(
		document, ELEMENT_NOTE,
		"%s%s%s (%s%s):", subject_of(commit, context),
		*params ? ", with " : "", params,
		!strcmp(row->unit, UNIT_INSTRUCTIONS) ?
			"counted in instructions; " :
		units__go_in_heading(row->unit) ? "operations a second; " :
						  "",
		row->better == BETTER_LOWER  ? "lower is better" :
		row->better == BETTER_HIGHER ? "higher is better" :
					       "neither direction is better");
}

/* What tells a point from the table's others, or "". */
static const char *label_of(const struct commit_table *commit, size_t point)
{
	const struct row_key *key = &commit->keys.items[point];
	const char *params = plain_params_text(&key->shown);

	if (commit->one_benchmark)
		return params;
	return intern_format("%s%s%s", key->benchmark, *params ? " " : "",
			     params);
}

static void add_outcome(struct table *table, const struct row *row)
{
	table__cells(table, row__change_text(row).text,
		     row__interval_text(row).text,
		     row__bare_verdict_text(row).text,
		     row__ratio_text(row).text);
}

static void add_two_sides(struct table *table,
			  const struct commit_table *commit)
{
	for (size_t i = 0; i < commit->points.nr; i++) {
		const struct row *row = commit->points.items[i].first;

		table__cells(
			table, label_of(commit, i),
			units__short_figure(row->old.median, row->unit).text,
			units__short_figure(row->new.median, row->unit).text);
		add_outcome(table, row);
	}
}

static void add_ranked_sides(struct table *table,
			     const struct commit_table *commit)
{
	const struct names *titles = commit->titles;
	struct placed_side *placed = xcalloc(titles->nr, sizeof(*placed));

	for (size_t i = 0; i < commit->points.nr; i++) {
		const size_t nr = point_rows__place(&commit->points.items[i],
						    titles->nr, true, placed);
		const char *label = label_of(commit, i);

		if (*label)
			table__cells(table, label, "", "", "", "", "", "");
		array_for_each(side, placed, nr) {
			const struct row *row = side->row;

			table__cell(table, "%s%s%s", *label ? "  " : "",
				    side->rank ?
					    phrase("%zu. ", side->rank).text :
					    "",
				    titles->items[side->side]);
			table__cells(table,
				     units__short_figure(
					     side->side ? row->new.median :
							  row->old.median,
					     row->unit)
					     .text,
				     "");
			if (side->side)
				add_outcome(table, row);
			else
				table__cells(table, "", "", "baseline", "");
		}
	}
	free(placed);
}

static void add_table(struct document *document,
		      const struct commit_table *commit, double level)
{
	const char *const *titles = commit->titles->items;
	const bool several = commit->titles->nr > 2;
	struct table *table = document__add_table(document, true);

	table__columns(table,
		       { "", .key = true, .juts = true,
			 .omitted = !several && commit->points.nr == 1 },
		       { several ? "result" : titles[0], .align = ALIGN_RIGHT },
		       { titles[1], .align = ALIGN_RIGHT, .omitted = several,
			 .spare = true },
		       { "change", .align = ALIGN_RIGHT },
		       { interval_title(level).text, .align = ALIGN_RIGHT,
			 .omitted = !commit->has_intervals },
		       { "verdict", .align = ALIGN_LEFT },
		       { "", .spare = true });
	if (several)
		add_ranked_sides(table, commit);
	else
		add_two_sides(table, commit);
}

static bool share_table(const struct row *a, const struct row *b)
{
	return a->better == b->better &&
	       (a->unit == b->unit || !(units__go_in_heading(a->unit) ||
					units__go_in_heading(b->unit)));
}

void add_commit_tables(struct document *document,
		       const struct comparison *comparison,
		       const struct names *titles,
		       const struct commit_context *context)
{
	const struct row *rows = comparison->rows;
	const size_t nr = comparison->nr_rows;
	const bool with_params = !comparison->nr_sides ||
				 !(*comparison->sides->command_lines ||
				   comparison->sides->command);
	bool *shown = xcalloc(nr, sizeof(*shown));

	for (size_t first = 0; first < nr; first++) {
		struct commit_table commit = { .titles = titles };

		if (shown[first])
			continue;
		for (size_t i = first; i < nr; i++) {
			if (!share_table(&rows[first], &rows[i]))
				continue;
			array_push(commit.rows, commit.nr_rows, &rows[i]);
			shown[i] = true;
		}
		study_rows(&commit);
		add_heading(document, &commit, context, with_params);
		add_table(document, &commit, comparison__level(comparison));
		row_keys__exit(&commit.keys);
		point_list__exit(&commit.points);
		free(commit.rows);
	}
	free(shown);
}
