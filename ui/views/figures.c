/* A benchmark's figures as a table with a row for each group, and as bars. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
	const struct measure *measure = columns->measure;
	const bool with_figure = measure && !layout->is_judged;

	key_columns__add(&layout->keys, table);
	table__columns(table,
		       { measure ? measure->name : "", .align = ALIGN_RIGHT,
			 .omitted = !with_figure },
		       { spread_title(columns), .align = ALIGN_RIGHT,
			 .style = STYLE_DIM, .omitted = !with_figure },
		       { "efficiency", .align = ALIGN_RIGHT,
			 .omitted = !columns->efficiency },
		       { "p99", .align = ALIGN_RIGHT,
			 .omitted = !columns->p99 },
		       { "trials", .align = ALIGN_RIGHT,
			 .omitted = columns->most_trials < 2 },
		       { "", .style = STYLE_NOTICE });
}

static struct phrase range_text(struct summary summary)
{
	if (!(summary.median > 0 && summary.high > summary.low))
		return phrase("-");
	return phrase("%+.1f%% to %+.1f%%",
		      100 * (summary.low / summary.median - 1),
		      100 * (summary.high / summary.median - 1));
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
	const struct measure *measure = group__measure(group, columns->metric);
	const struct measure *p99 =
		columns->p99 ? group__measure(group, columns->p99) : NULL;
	const struct summary summary = group__summary(group, measure);

	key_columns__add_group(&layout->keys, table, group);
	table__cells(table, figure_of(summary, measure).text,
		     range_text(summary).text,
		     columns->efficiency ? efficiency_text(group) : "",
		     figure_of(group__summary(group, p99), p99).text,
		     phrase("%zu", summary.nr).text);
	table__cell(table, "%s%s",
		    group->problem && summary.nr ? "others " : "",
		    group->problem ?: "");
}

/* The keys of a row, cut short to leave room for the bar. */
static const char *bar_label(const struct table *table, size_t row)
{
	char *text = xstrdup("");
	struct phrase label;

	for (size_t i = 0; table->columns[i].key; i++)
		if (!table->columns[i].omitted)
			text__append(&text, " %s%s",
				     strcmp(table->columns[i].title,
					    "workload") ?
					     "" :
					     "w",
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
			.label = bar_label(table, row),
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
	struct table *table;

	if (layout->is_judged && !columns.p99 && !columns.efficiency)
		return;
	table = document__add_table(document, false);
	add_columns(table, layout, &columns);
	results__for_each_group(group, layout->results)
		add_row(table, layout, &columns, group);
	if (table__nr_rows(table) - 1 <= BARS_MAX)
		add_bars(document, table, layout, &columns);
}
