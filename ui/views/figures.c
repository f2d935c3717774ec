/* A benchmark's figures as a table with a row for each group, and as bars. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "ui/views/internal.h"

#define BARS_MAX 200

/* The columns that follow the keys. */
struct figure_columns {
	const char *metric;
	const struct measure *measure; /* of the first group that has one */
	const char *p99; /* the name of its p99; NULL if it has none */
	size_t fewest_trials, most_trials;
	bool efficiency;
};

static struct figure_columns choose_columns(const struct results *results,
					    const char *metric)
{
	struct figure_columns columns = { .metric = metric,
					  .fewest_trials = SIZE_MAX };

	results__for_each_group(group, results) {
		const struct measure *measure = group__measure(group, metric);

		if (!measure)
			continue;
		columns.fewest_trials = MIN(columns.fewest_trials,
					    group__summary(group, measure).nr);
		columns.most_trials = MAX(columns.most_trials,
					  group->nr_trials);
		if (columns.measure)
			continue;
		columns.measure = measure;
		columns.p99 = intern_format("%s.p99", measure->name);
		if (!group__measure(group, columns.p99))
			columns.p99 = NULL;
	}
	columns.efficiency = results__have_efficiency(results, columns.measure);
	return columns;
}

static const char *spread_title(const struct figure_columns *columns)
{
	if (columns->fewest_trials >= SUMMARY_INTERVAL_TRIALS)
		return "95% interval";
	return columns->most_trials == 1 ? "range of runs" : "spread";
}

static void add_columns(struct table *table, const struct layout *layout,
			const struct figure_columns *columns)
{
	row_params__add_columns(&layout->params, table);
	if (layout->workloads)
		table__column(table, ALIGN_RIGHT, "workload");
	if (layout->sides)
		table__column(table, ALIGN_LEFT, "series");
	table->nr_keys = table->nr_columns;
	if (columns->measure) {
		table__column(table, ALIGN_RIGHT, columns->measure->name);
		table__column(table, ALIGN_RIGHT, spread_title(columns));
	}
	if (columns->efficiency)
		table__column(table, ALIGN_RIGHT, "efficiency");
	if (columns->p99)
		table__column(table, ALIGN_RIGHT, "p99");
	if (columns->most_trials > 1)
		table__column(table, ALIGN_RIGHT, "trials");
	table__column(table, ALIGN_LEFT, "");
}

static struct phrase figure_of(struct summary summary,
			       const struct measure *measure)
{
	return units__figure(summary.median, measure ? measure->unit : "");
}

static void add_row(struct table *table, const struct layout *layout,
		    const struct figure_columns *columns,
		    const struct group *group)
{
	const struct fields *params = &group->point->params;
	const struct measure *measure = group__measure(group, columns->metric);
	const struct summary summary = group__summary(group, measure);

	row_params__add_cells(&layout->params, table, params, params);
	if (layout->workloads)
		table__cell(table, "%" PRId64, group->point->workload);
	if (layout->sides)
		table__cell(table, "%s", group->side->name);
	if (columns->measure) {
		table__cell(table, "%s", figure_of(summary, measure).text);
		if (summary.median > 0 && summary.high > summary.low)
			table__cell(table, "%+.1f%% to %+.1f%%",
				    100 * (summary.low / summary.median - 1),
				    100 * (summary.high / summary.median - 1));
		else
			table__cell(table, "-");
		table__style(table, STYLE_DIM);
	}
	if (columns->efficiency)
		table__cell(table, "%s", efficiency_text(group));
	if (columns->p99) {
		const struct measure *p99 = group__measure(group, columns->p99);

		table__cell(table, "%s",
			    figure_of(group__summary(group, p99), p99).text);
	}
	if (columns->most_trials > 1)
		table__cell(table, "%zu", summary.nr);
	table__cell(table, "%s%s",
		    group->problem && summary.nr ? "others " : "",
		    group->problem ?: "");
	table__style(table, STYLE_NOTICE);
}

/* The keys of a row, cut short to leave room for the bar. */
static const char *bar_label(const struct table *table,
			     const struct layout *layout, size_t row)
{
	const size_t nr_params = table->nr_keys - layout->workloads -
				 layout->sides;
	char *text = xstrdup("");
	struct phrase label;

	for (size_t i = 0; i < table->nr_keys; i++)
		text__append(&text, " %s%s",
			     layout->workloads && i == nr_params ? "w" : "",
			     table__row(table, row)[i].text);
	label = phrase("%s", text__trim(text));
	free(text);
	return intern(label.text);
}

static void add_bars(struct document *document, const struct table *table,
		     const struct layout *layout,
		     const struct figure_columns *columns)
{
	const struct measure *measure = columns->measure;
	struct bar_chart *chart = bar_chart__new(document,
						 table__nr_rows(table));
	const size_t first = document->nr_elements;
	size_t row = 0;

	results__for_each_group(group, layout->results) {
		const struct summary summary = group__summary(group, measure);

		row++;
		if (!summary.nr)
			continue;
		chart->longest = fmax(chart->longest, summary.median);
		chart->bars[chart->nr++] = (struct bar){
			.label = bar_label(table, layout, row),
			.figure = intern(figure_of(summary, measure).text),
			.note = columns->efficiency ? efficiency_text(group) :
						      NULL,
			.length.value = summary.median,
		};
	}
	if (chart->nr < 2)
		return;
	document__add(document, ELEMENT_BLANK_LINE);
	document__add(document, ELEMENT_BARS)->bars = chart;
	document__restrict(document, first, MEDIUM_TERM);
}

void add_figures(struct document *document, const struct layout *layout,
		 const char *metric)
{
	const struct figure_columns columns = choose_columns(layout->results,
							     metric);
	struct table *table = document__add_table(document, false);

	add_columns(table, layout, &columns);
	results__for_each_group(group, layout->results)
		add_row(table, layout, &columns, group);
	if (table__nr_rows(table) - 1 <= BARS_MAX)
		add_bars(document, table, layout, &columns);
}
