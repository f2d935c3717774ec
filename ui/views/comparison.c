/* A comparison: its sides, and a table of verdicts for each benchmark and
 * metric. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/internal.h"

/* A longer name would not fit above its column. */
#define TAG_MAX 8

/* A short name for each side. There are at least two. */
struct side_tags {
	const char **items;
	size_t nr;
};

/* The rows of one benchmark and metric. */
struct verdict_table {
	const struct row **rows;
	size_t nr_rows;
	struct row_params params;
	bool workloads;
};

static const enum style verdict_styles[NR_VERDICTS] = {
	[VERDICT_WORSE] = STYLE_BAD,	  [VERDICT_BETTER] = STYLE_GOOD,
	[VERDICT_CHANGED] = STYLE_NOTICE, [VERDICT_UNSURE] = STYLE_NOTICE,
	[VERDICT_SAME] = STYLE_PLAIN,
};

/* The sides' own names if all are short and distinct; else old and new. */
static struct side_tags choose_tags(const struct comparison *comparison)
{
	struct side_tags tags = { .nr = MAX(comparison->nr_sides, 2) };
	struct map names = { 0 };

	array_for_each(side, comparison->sides, comparison->nr_sides)
		if (side->name && *side->name && strlen(side->name) <= TAG_MAX)
			map__place(&names, side->name, strlen(side->name));
	tags.items = xcalloc(tags.nr, sizeof(*tags.items));
	for (size_t i = 0; i < tags.nr; i++)
		tags.items[i] = names.nr == tags.nr ?
					comparison->sides[i].name :
					intern(side_name(i, tags.nr).text);
	map__exit(&names);
	return tags;
}

static void add_sides(struct document *document,
		      const struct comparison *comparison,
		      const struct side_tags *tags)
{
	const struct side_summary *sides = comparison->sides;
	const struct fields *machine = comparison->nr_sides ? &sides->machine :
							      NULL;

	if (cpu_is_worth_naming(machine))
		document__add_text(document, ELEMENT_FACT, "CPU: %s",
				   cpu_text(machine));
	for (size_t i = 0; i < comparison->nr_sides; i++) {
		const char *command = sides[i].command;
		const char *name = sides[i].name ?: "";
		const bool named = name != tags->items[i];

		document__add_text(document, ELEMENT_FACT, "%s: %s%s%s%s%s",
				   tags->items[i],
				   system_text(&sides[i].machine),
				   named ? ", " : "", named ? name : "",
				   command ? ", " : "", command ?: "");
	}
}

static void find_keys(struct verdict_table *verdicts)
{
	const struct row *first = verdicts->rows[0];
	struct fields *varying = &verdicts->params.varying;

	for (size_t i = 0; i < verdicts->nr_rows; i++) {
		const struct row *row = verdicts->rows[i];

		fields__add_differing(varying, &first->old.params,
				      &row->old.params);
		fields__add_differing(varying, &first->old.params,
				      &row->new.params);
		verdicts->workloads |= row->workload != first->workload;
	}
	verdicts->params.shared = fields__without(&first->old.params, varying);
}

/* A rate's unit goes here, which leaves the table room for its keys. */
static void add_heading(struct document *document, const struct row *row)
{
	const bool renamed = row->new.benchmark != row->old.benchmark;
	const bool rate = units__is_rate(row->unit);

	document__add_text(document, ELEMENT_HEADING, "%s%s%s: %s%s%s%s",
			   row->old.benchmark, renamed ? " -> " : "",
			   renamed ? row->new.benchmark : "", row->metric,
			   rate ? " in " : "", rate ? row->unit : "",
			   direction_text(row->better));
}

static void add_columns(struct table *table,
			const struct verdict_table *verdicts,
			const struct side_tags *tags)
{
	row_params__add_columns(&verdicts->params, table);
	if (verdicts->workloads)
		table__column(table, ALIGN_RIGHT, "workload");
	if (tags->nr > 2)
		table__column(table, ALIGN_LEFT, "side");
	table->nr_keys = table->nr_columns;
	table__column(table, ALIGN_RIGHT, tags->items[0]);
	table__column(table, ALIGN_RIGHT,
		      tags->nr > 2 ? "new" : tags->items[1]);
	table__column(table, ALIGN_RIGHT, "change");
	table__column(table, ALIGN_RIGHT, "95% interval");
}

static void add_keys(struct table *table, const struct verdict_table *verdicts,
		     const struct side_tags *tags, const struct row *row)
{
	row_params__add_cells(&verdicts->params, table, &row->old.params,
			      &row->new.params);
	if (verdicts->workloads)
		table__cell(table, "%" PRId64, row->workload);
	if (tags->nr > 2)
		table__cell(table, "%s",
			    row->side < tags->nr ? tags->items[row->side] :
						   "new");
}

static void add_change(struct table *table, const struct row *row)
{
	table__cell(table, "%s",
		    units__short_figure(row->old.median, row->unit).text);
	table__cell(table, "%s",
		    units__short_figure(row->new.median, row->unit).text);
	if (isnan(row->change))
		table__cell(table, "-");
	else
		table__cell(table, "%s%%", units__change(row->change).text);
	if (isnan(row->low))
		table__cell(table, "-");
	else
		table__cell(table, "[%s, %s]", units__change(row->low).text,
			    units__change(row->high).text);
}

static void add_outcome(struct table *table, const struct row *row)
{
	add_change(table, row);
	if (row->old.nr == row->new.nr)
		table__cell(table, "%zu", row->old.nr);
	else
		table__cell(table, "%zu/%zu", row->old.nr, row->new.nr);
	table__cell(table, "%s%s%s", verdict_names[row->verdict],
		    row->basis == BASIS_TRIALS ? "*" : "",
		    row->needed ? phrase(" ~%zu", row->needed).text : "");
	table__style(table, verdict_styles[row->verdict]);
}

static void add_intervals(struct document *document,
			  const struct verdict_table *verdicts,
			  const struct table *table, double threshold)
{
	struct interval_chart *chart = document__alloc(document, 1,
						       sizeof(*chart));
	const size_t first = document->nr_elements;

	chart->threshold = threshold;
	chart->nr = MIN(verdicts->nr_rows, CHART_ROWS_MAX);
	chart->intervals = document__alloc(document, chart->nr,
					   sizeof(*chart->intervals));
	for (size_t i = 0; i < chart->nr; i++) {
		const struct row *row = verdicts->rows[i];

		chart->intervals[i] = (struct interval){
			.label = table__spell(table, i + 1, 0, table->nr_keys,
					      " "),
			.verdict = verdict_names[row->verdict],
			.style = verdict_styles[row->verdict],
			.change = { row->change, row->low, row->high },
		};
	}
	document__add(document, ELEMENT_INTERVALS)->intervals = chart;
	add_cut_caption(document, chart->nr, verdicts->nr_rows, "rows");
	document__restrict(document, first, MEDIUM_HTML);
}

static void add_verdicts(struct document *document,
			 struct verdict_table *verdicts,
			 const struct side_tags *tags, double threshold)
{
	struct table table = { 0 };

	find_keys(verdicts);
	add_columns(&table, verdicts, tags);
	table__column(&table, ALIGN_RIGHT, "n");
	table__column(&table, ALIGN_LEFT, "verdict");
	for (size_t i = 0; i < verdicts->nr_rows; i++) {
		add_keys(&table, verdicts, tags, verdicts->rows[i]);
		add_outcome(&table, verdicts->rows[i]);
	}
	add_heading(document, verdicts->rows[0]);
	add_params_caption(document, &verdicts->params.shared);
	add_intervals(document, verdicts, &table, threshold);
	*document__add_table(document, true) = table;
	row_params__exit(&verdicts->params);
}

static void add_unjudged(struct document *document,
			 const struct comparison *unjudged,
			 const struct side_tags *tags)
{
	struct verdict_table verdicts = { 0 };
	struct table table = { 0 };

	array_for_each(row, unjudged->rows, unjudged->nr_rows)
		array_push(verdicts.rows, verdicts.nr_rows, row);
	find_keys(&verdicts);
	table__column(&table, ALIGN_LEFT, "metric");
	add_columns(&table, &verdicts, tags);
	array_for_each(row, unjudged->rows, unjudged->nr_rows) {
		table__cell(&table, "%s", row->metric);
		add_keys(&table, &verdicts, tags, row);
		add_change(&table, row);
	}
	document__add_text(document, ELEMENT_HEADING,
			   "Also measured, with no verdict");
	*document__add_table(document, true) = table;
	row_params__exit(&verdicts.params);
	free(verdicts.rows);
}

/* In order of first appearance. @tables has room for one for each row. */
static size_t sort_rows(const struct comparison *comparison,
			struct verdict_table *tables)
{
	struct map index = { 0 };
	size_t nr = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const char *key[] = { row->old.benchmark, row->new.benchmark,
				      row->metric, row->unit };
		void **place = map__place(&index, key, sizeof(key));
		struct verdict_table *table = *place ?: &tables[nr++];

		*place = table;
		array_push(table->rows, table->nr_rows, row);
	}
	map__exit(&index);
	return nr;
}

void view__comparison(struct document *document,
		      const struct comparison *comparison)
{
	const struct side_tags tags = choose_tags(comparison);
	struct verdict_table *tables = xcalloc(comparison->nr_rows,
					       sizeof(*tables));
	const size_t nr_tables = sort_rows(comparison, tables);

	add_sides(document, comparison, &tags);
	array_for_each(table, tables, nr_tables) {
		add_verdicts(document, table, &tags, comparison->threshold);
		free(table->rows);
	}
	if (comparison->unjudged && comparison->unjudged->nr_rows)
		add_unjudged(document, comparison->unjudged, &tags);
	add_comparison_notes(document, comparison, tags.items);
	free(tables);
	free(tags.items);
}
