/* How the trials of one side spread, where each trial is a single sample. */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "ui/views/internal.h"

#define BINS_MAX 10
#define FEWEST_FOR_BINS 10

/* Sorted. The caller frees .items. */
static struct numbers values_of(const struct group *group,
				const struct measure *measure)
{
	struct numbers values = { 0 };

	array_for_each(trial, group->trials, group->nr_trials)
		array_push(values.items, values.nr,
			   trial_summary__value(trial, measure));
	sort_doubles(values.items, values.nr);
	return values;
}

static void add_row(struct table *table, const struct group *group,
		    const struct measure *measure)
{
	const struct summary summary = group__summary(group, measure);
	const char *unit = measure->unit;
	struct stats stats = { 0 };

	array_for_each(trial, group->trials, group->nr_trials)
		stats__add(&stats, trial_summary__value(trial, measure));
	table__cells(table, measure->name,
		     units__figure(summary.median, unit).text);
	if (summary.nr >= SUMMARY_INTERVAL_TRIALS && summary.median > 0)
		table__cell(
			table, "%s%% to %s%%",
			units__change(100 * (summary.low / summary.median - 1))
				.text,
			units__change(100 * (summary.high / summary.median - 1))
				.text);
	else
		table__cell(table, "-");
	table__cells(table, units__figure(stats.mean, unit).text,
		     units__figure(stats.min, unit).text,
		     units__figure(stats.max, unit).text);
}

static void add_table(struct document *document, const struct dataset *set,
		      const struct group *group)
{
	struct table *table = document__add_table(document, false);

	table__columns(table, { "metric", .key = true },
		       { "median", .align = ALIGN_RIGHT },
		       { "95% interval", .align = ALIGN_RIGHT,
			 .style = STYLE_DIM },
		       { "mean", .align = ALIGN_RIGHT },
		       { "min", .align = ALIGN_RIGHT },
		       { "max", .align = ALIGN_RIGHT });
	array_for_each(measure, set->measures, set->nr_measures)
		add_row(table, group, *measure);
}

/*
 * Even bins, since a command's times often lie within a few percent. The last
 * takes in the outliers, which would squeeze the rest into a bin or two.
 */
static void add_bins(struct document *document, const struct numbers *values,
		     const struct measure *measure)
{
	const double *sorted = values->items, least = sorted[0];
	const double upper_quartile = sorted[values->nr * 3 / 4];
	const double most = sorted[values->nr - 1];
	const double top = fmin(most, least + 3 * (upper_quartile - least));
	const size_t nr = MIN(BINS_MAX, (size_t)ceil(sqrt((double)values->nr)));
	struct bar_chart *chart = bar_chart__new(document, nr);
	size_t next = 0;

	if (top == least)
		return;
	for (size_t bin = 1; bin <= nr; bin++) {
		const double edge = bin == nr ? most :
						least + (top - least) *
								(double)bin /
								(double)nr;
		size_t count = 0;

		for (; next < values->nr && sorted[next] <= edge; next++)
			count++;
		chart->longest = fmax(chart->longest, (double)count);
		chart->bars[chart->nr++] = (struct bar){
			.label = intern_format(
				"<= %s",
				units__figure(edge, measure->unit).text),
			.figure = intern_format("%zu", count),
			.length.value = (double)count,
		};
	}
	document__add_text(document, ELEMENT_HEADING, "Trials by %s",
			   measure->name);
	document__add(document, ELEMENT_BARS)->bars = chart;
}

void view__trials(struct document *document, const struct dataset *set,
		  const char *title, const struct names *metrics)
{
	const struct side *side = set->sides.items[0];
	const struct group *group = side->groups[0];
	struct side_summary summary = side__summary(side);
	struct layout layout = layout__of(set->results[0]);

	document__add_text(document, ELEMENT_FACT, "%s on %s",
			   system_text(&summary.machine),
			   cpu_text(&summary.machine));
	array_for_each(metric, metrics->items, metrics->nr) {
		const struct measure *measure = group__measure(group, *metric);
		struct numbers values = values_of(group, measure);

		if (side->nr_groups > 1) {
			document__add_text(document, ELEMENT_HEADING, "%s: %s",
					   title, measure->name);
			add_figures(document, &layout, *metric);
		} else if (metric == metrics->items) {
			document__add_text(document, ELEMENT_HEADING,
					   "%s: %zu trial%s", title, values.nr,
					   plural(values.nr));
			add_params_caption(document, &layout.keys.shared);
			add_table(document, set, group);
			if (values.nr >= FEWEST_FOR_BINS)
				add_bins(document, &values, measure);
		}
		free(values.items);
	}
	add_counters(document, &layout);
	add_costliest(document, &layout);
	add_warnings(document, &summary, 1, (const char *const[]){ "" });
	key_columns__exit(&layout.keys);
	side_summary__exit(&summary);
}
