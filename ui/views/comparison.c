/* A comparison: its sides, and a table of verdicts for each benchmark and
 * metric. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/internal.h"

static void add_sides(struct document *document,
		      const struct comparison *comparison,
		      const struct names *titles)
{
	const struct side_summary *sides = comparison->sides;
	const struct fields *machine = comparison->nr_sides ? &sides->machine :
							      NULL;

	if (cpu_is_worth_naming(machine))
		document__add_text(document, ELEMENT_FACT, "CPU: %s",
				   cpu_text(machine))
			->media = MEDIA_TEXT;
	for (size_t i = 0; i < comparison->nr_sides; i++) {
		const char *command = sides[i].command;
		const char *name = sides[i].name ?: "";
		const bool named = strcmp(name, titles->items[i]) != 0;

		document__add_text(document, ELEMENT_FACT, "%s: %s%s%s%s%s%s",
				   titles->items[i],
				   system_text(&sides[i].machine),
				   guest_text(&sides[i].guest),
				   named ? ", " : "", named ? name : "",
				   command ? ", " : "", command ?: "");
	}
}

/* A param that differs between the sides alike in all rows is named once. */
static void find_changed(struct verdict_table *verdicts)
{
	const struct row *first = verdicts->rows[0];
	struct fields swept = { 0 }, *varying = &verdicts->keys.varying;

	array_for_each(row, verdicts->rows, verdicts->nr_rows) {
		fields__add_differing(&swept, &first->old.params,
				      &(*row)->old.params);
		fields__add_differing(&swept, &first->new.params,
				      &(*row)->new.params);
	}
	verdicts->changed = fields__without(varying, &swept);
	fields__exit(varying);
	*varying = swept;
}

static void find_keys(struct verdict_table *verdicts)
{
	const struct row *first = verdicts->rows[0];
	struct fields *varying = &verdicts->keys.varying;

	for (size_t i = 0; i < verdicts->nr_rows; i++) {
		const struct row *row = verdicts->rows[i];

		fields__add_differing(varying, &first->old.params,
				      &row->old.params);
		if (verdicts->titles->nr == 2)
			fields__add_differing(varying, &first->old.params,
					      &row->new.params);
		verdicts->keys.workloads |= row->workload != first->workload;
	}
	verdicts->keys.shared = fields__without(&first->old.params, varying);
}

static void add_caption(struct document *document,
			const struct verdict_table *verdicts)
{
	const struct row *row = verdicts->rows[0];
	char *text = xstrdup(params__text(&verdicts->keys.shared, NULL));

	fields__for_each(param, &verdicts->changed)
		text__append(&text, "%s%s=%s->%s", *text ? " " : "",
			     param->name,
			     param__text(fields__find(&row->old.params,
						      param->name)),
			     param__text(fields__find(&row->new.params,
						      param->name)));
	if (*text)
		document__add_text(document, ELEMENT_CAPTION, "%s", text);
	free(text);
}

/* A rate's unit goes here, which leaves the table room for its keys. */
static void add_heading(struct document *document,
			const struct verdict_table *verdicts)
{
	const struct row *row = verdicts->rows[0];
	const bool renamed = verdicts->titles->nr == 2 &&
			     row->new.benchmark != row->old.benchmark;
	const bool rate = units__go_in_heading(row->unit);

	document__add_text(document, ELEMENT_HEADING, "%s%s%s: %s%s%s%s",
			   row->old.benchmark, renamed ? " -> " : "",
			   renamed ? row->new.benchmark : "", row->metric,
			   rate ? " in " : "", rate ? row->unit : "",
			   direction_text(row->better));
}

static void add_keys(struct table *table, const struct verdict_table *verdicts,
		     const struct row *row)
{
	key_columns__add_cells(&verdicts->keys, table, &row->old.params,
			       &row->new.params, row->workload, "");
}

static const char *interval_label(const struct verdict_table *verdicts,
				  const struct row *row)
{
	struct table table = { 0 };
	const char *label;

	key_columns__add(&verdicts->keys, &table);
	add_keys(&table, verdicts, row);
	label = table__spell(&table, 1, true, " ");
	table__exit(&table);
	if (verdicts->titles->nr == 2)
		return label;
	return intern_format("%s%s%s", label, *label ? ", " : "",
			     row__side_title(row, verdicts->titles));
}

static void add_intervals(struct document *document,
			  const struct verdict_table *verdicts,
			  double threshold)
{
	const size_t first = document->nr_elements;
	bool has_dots = false, has_lines = false;
	struct interval_chart *chart;

	array_for_each(row, verdicts->rows,
		       MIN(verdicts->nr_rows, CHART_ROWS_MAX)) {
		has_dots |= !isnan((*row)->change);
		has_lines |= !isnan((*row)->low);
	}
	if (!has_dots)
		return;
	chart = document__alloc(document, 1, sizeof(*chart));
	chart->threshold = threshold;
	chart->nr = MIN(verdicts->nr_rows, CHART_ROWS_MAX);
	chart->intervals = document__alloc(document, chart->nr,
					   sizeof(*chart->intervals));
	for (size_t i = 0; i < chart->nr; i++) {
		const struct row *row = verdicts->rows[i];

		chart->intervals[i] = (struct interval){
			.label = interval_label(verdicts, row),
			.verdict = verdict_names[row->verdict],
			.style = verdict_styles[row->verdict],
			.change = { row->change, row->low, row->high },
		};
	}
	document__add(document, ELEMENT_INTERVALS)->intervals = chart;
	add_cut_caption(document, chart->nr, verdicts->nr_rows, "rows");
	document__add_text(
		document, ELEMENT_CAPTION, "Each dot is a change%s.%s",
		has_lines ?
			intern_format(" and its line the %s",
				      interval_title(verdicts->level).text) :
			"",
		threshold > 0 ? " The shaded zone lies inside the threshold." :
				"");
	document__restrict(document, first, MEDIUM_HTML);
}

static bool has_pair_plot(const struct row *row)
{
	/* A figure of 0 has no ratio. */
	array_for_each(ratio, row->log_ratios.items, row->log_ratios.nr)
		if (!isfinite(expm1(*ratio) * 100))
			return false;
	return row->log_ratios.nr > 1 && !isnan(row->change);
}

static struct pair_plot pair_plot_of(struct document *document,
				     const char *title, const struct row *row)
{
	const size_t nr = row->log_ratios.nr;
	double *changes = document__alloc(document, nr, sizeof(*changes));

	for (size_t i = 0; i < nr; i++)
		changes[i] = 100 * expm1(row->log_ratios.items[i]);
	return (struct pair_plot){ title, changes, nr, row->change };
}

static void add_pair_plots(struct document *document,
			   const struct verdict_table *verdicts)
{
	struct pair_plots *plots = document__alloc(document, 1, sizeof(*plots));
	const size_t first = document->nr_elements;
	size_t nr = 0;

	for (size_t i = 0; i < verdicts->nr_rows; i++) {
		const struct row *row = verdicts->rows[i];

		if (has_pair_plot(row) && nr++ < PAIR_PLOTS_MAX)
			plots->items[plots->nr++] = pair_plot_of(
				document, interval_label(verdicts, row), row);
	}
	if (!nr)
		return;
	document__add(document, ELEMENT_PAIRS)->pairs = plots;
	add_cut_caption(document, plots->nr, nr, "rows");
	document__restrict(document, first, MEDIUM_HTML);
}

static void add_table(struct document *document,
		      const struct verdict_table *verdicts)
{
	const char *const *titles = verdicts->titles->items;
	const bool judged = verdicts->judged;
	struct table *table;

	if (verdicts->titles->nr > 2) {
		add_ranking(document, verdicts);
		return;
	}
	table = document__add_table(document, true);
	table__columns(table, { "metric", .key = true, .omitted = judged });
	key_columns__add(&verdicts->keys, table);
	table__columns(table, { titles[0], .align = ALIGN_RIGHT },
		       { titles[1], .align = ALIGN_RIGHT },
		       { "change", .align = ALIGN_RIGHT },
		       { interval_title(verdicts->level).text,
			 .align = ALIGN_RIGHT },
		       { "n", .align = ALIGN_RIGHT, .omitted = !judged },
		       { "verdict", .omitted = !judged });
	for (size_t i = 0; i < verdicts->nr_rows; i++) {
		const struct row *row = verdicts->rows[i];

		table__cells(table, row->metric);
		add_keys(table, verdicts, row);
		table__cells(
			table,
			units__short_figure(row->old.median, row->unit).text,
			units__short_figure(row->new.median, row->unit).text,
			row__change_text(row).text,
			row__interval_text(row).text, row__count_text(row).text,
			row__verdict_text(row).text);
		table__style(table, verdict_styles[row->verdict]);
	}
}

static void add_verdicts(struct document *document,
			 struct verdict_table *verdicts, double threshold)
{
	find_keys(verdicts);
	if (verdicts->titles->nr == 2 && verdicts->nr_rows > 1)
		find_changed(verdicts);
	add_heading(document, verdicts);
	add_caption(document, verdicts);
	add_intervals(document, verdicts, threshold);
	add_table(document, verdicts);
	add_pair_plots(document, verdicts);
	fields__exit(&verdicts->changed);
	key_columns__exit(&verdicts->keys);
}

static void add_unjudged(struct document *document,
			 const struct comparison *unjudged,
			 const struct names *titles)
{
	struct verdict_table verdicts = {
		.titles = titles, .level = comparison__level(unjudged)
	};

	for (size_t i = 0; i < unjudged->nr_rows; i++)
		array_push(verdicts.rows, verdicts.nr_rows, &unjudged->rows[i]);
	find_keys(&verdicts);
	document__add_text(document, ELEMENT_HEADING,
			   "Also measured, with no verdict");
	add_table(document, &verdicts);
	key_columns__exit(&verdicts.keys);
	free(verdicts.rows);
}

/* In order of first appearance. @tables has room for one for each row. */
static size_t sort_rows(const struct comparison *comparison,
			struct verdict_table *tables)
{
	struct map index = { 0 };
	size_t nr = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const char *key[] = { row->old.benchmark,
				      comparison->nr_sides > 2 ?
					      NULL :
					      row->new.benchmark,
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
	const struct names titles = side_titles(comparison);
	struct verdict_table *tables = xcalloc(comparison->nr_rows,
					       sizeof(*tables));
	const size_t nr_tables = sort_rows(comparison, tables);

	add_sides(document, comparison, &titles);
	if (nr_tables > 1) {
		const size_t first = document->nr_elements;

		add_all_verdicts(document, comparison, &titles);
		document__restrict(document, first, MEDIUM_HTML);
	}
	array_for_each(table, tables, nr_tables) {
		const size_t first = document->nr_elements;

		table->level = comparison__level(comparison);
		table->titles = &titles;
		table->judged = true;
		add_verdicts(document, table, comparison->threshold);
		/* A page leaves out a row that only repeats the table of all.
		 */
		if (nr_tables > 1 && table->nr_rows == 1 &&
		    !table->rows[0]->nr_moved && !has_pair_plot(table->rows[0]))
			document__restrict(document, first, MEDIA_TEXT);
		add_moved(document, table->rows, table->nr_rows, titles.items,
			  titles.nr);
		free(table->rows);
	}
	add_functions(document, comparison, &titles);
	if (comparison->unjudged && comparison->unjudged->nr_rows)
		add_unjudged(document, comparison->unjudged, &titles);
	add_comparison_notes(document, comparison, titles.items);
	add_counter_notes(document, comparison, titles.items);
	free(tables);
	free(titles.items);
}
