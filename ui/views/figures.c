#include "ui/views/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "ui/term/chart.h"
#include "ui/units.h"
#include "ui/views.h"

#define BARS_MAX 200

struct layout {
	json_t *keys;
	const char *metric;
	const struct measure *measure; /* of the first sample that has one */
	struct phrase tail; /* the name of its p99; empty if it has none */
	bool workloads, series;
	size_t nr_samples, fewest_trials, most_trials;
};

static void table__param_columns(struct table *table, const json_t *keys)
{
	const char *key;
	json_t *unused;

	json_object_foreach((json_t *)keys, key, unused)
		table__column(table, ALIGN_RIGHT, key);
}

static void table__param_cells(struct table *table, const json_t *keys,
			       const json_t *params)
{
	const char *key;
	json_t *unused;

	json_object_foreach((json_t *)keys, key, unused) {
		char *text = param__text(key, json_object_get(params, key));

		table__cell(table, "%s", text);
		free(text);
	}
}

bool figures__has_series(const struct family *benchmark)
{
	const struct series *first = benchmark->points[0]->samples[0]->series;

	for (const struct sample *sample = NULL;
	     (sample = family__next(benchmark, sample));)
		if (sample->series != first)
			return true;
	return false;
}

char *figures__shared_params(const struct family *benchmark)
{
	json_t *varying = family__varying(benchmark);
	json_t *shared = params__without(benchmark->points[0]->params, varying);
	char *text = params__text(shared, NULL);

	json_decref(shared);
	json_decref(varying);
	return text;
}

char *curve__title(const struct curve *curve, bool with_series)
{
	return xasprintf("%s%s%s", with_series ? curve->last->series->name : "",
			 with_series && *curve->name ? ", " : "", curve->name);
}

char *sample__title(const struct sample *sample, const json_t *keys,
		    bool with_series)
{
	char *title = params__text(sample->point->params, keys);

	if (sample->point->sibling != sample->point)
		text__append(&title, "%sworkload %" PRId64, *title ? ", " : "",
			     sample->point->workload);
	if (with_series)
		text__append(&title, "%s%s", *title ? ", " : "",
			     sample->series->name);
	return title;
}

static struct layout survey(const struct family *benchmark, const char *metric)
{
	struct layout layout = { .keys = family__varying(benchmark),
				 .metric = metric,
				 .workloads = family__has_workloads(benchmark),
				 .series = figures__has_series(benchmark),
				 .fewest_trials = SIZE_MAX };

	for (const struct sample *sample = NULL;
	     (sample = family__next(benchmark, sample));) {
		const struct measure *measure = sample__measure(sample, metric);

		layout.nr_samples++;
		if (!measure)
			continue;
		layout.fewest_trials = MIN(layout.fewest_trials,
					   sample->nr_trials);
		layout.most_trials = MAX(layout.most_trials, sample->nr_trials);
		if (layout.measure)
			continue;
		layout.measure = measure;
		layout.tail = phrase("%s.p99", measure->name);
		if (!sample__measure(sample, layout.tail.text))
			layout.tail.text[0] = '\0';
	}
	return layout;
}

static void add_columns(struct table *table, const struct layout *layout)
{
	const bool intervals = layout->fewest_trials >= SUMMARY_INTERVAL_TRIALS;

	table__param_columns(table, layout->keys);
	if (layout->workloads)
		table__column(table, ALIGN_RIGHT, "workload");
	if (layout->series)
		table__column(table, ALIGN_LEFT, "series");
	if (layout->measure) {
		table__column(table, ALIGN_RIGHT, layout->measure->name);
		table__column(table, ALIGN_RIGHT,
			      intervals		       ? "95% interval" :
			      layout->most_trials == 1 ? "range of runs" :
							 "spread");
	}
	if (*layout->tail.text)
		table__column(table, ALIGN_RIGHT, "p99");
	if (layout->most_trials > 1)
		table__column(table, ALIGN_RIGHT, "trials");
	table__column(table, ALIGN_LEFT, "");
}

static struct phrase figure_of(const struct summary *summary,
			       const struct measure *measure)
{
	return units__figure(summary->median, measure ? measure->unit : "");
}

static void add_row(struct table *table, const struct layout *layout,
		    const struct sample *sample)
{
	const struct measure *measure = sample__measure(sample, layout->metric);
	const struct summary summary = sample__summary(sample, measure);

	table__param_cells(table, layout->keys, sample->point->params);
	if (layout->workloads)
		table__cell(table, "%" PRId64, sample->point->workload);
	if (layout->series)
		table__cell(table, "%s", sample->series->name);
	if (layout->measure) {
		table__cell(table, "%s", figure_of(&summary, measure).text);
		if (summary.median > 0 && summary.high > summary.low)
			table__cell(table, "%+.1f%% to %+.1f%%",
				    100 * (summary.low / summary.median - 1),
				    100 * (summary.high / summary.median - 1));
		else
			table__cell(table, "-");
		table__style(table, STYLE_DIM);
	}
	if (*layout->tail.text) {
		const struct measure *tail = sample__measure(sample,
							     layout->tail.text);
		const struct summary p99 = sample__summary(sample, tail);

		table__cell(table, "%s", figure_of(&p99, tail).text);
	}
	if (layout->most_trials > 1)
		table__cell(table, "%zu", summary.nr);
	table__cell(table, "%s%s",
		    sample->problem && summary.nr ? "others " : "",
		    sample->problem ?: "");
	table__style(table, STYLE_NOTICE);
}

void figures__table(struct table *table, const struct family *benchmark,
		    const char *metric)
{
	const struct layout layout = survey(benchmark, metric);

	add_columns(table, &layout);
	for (const struct sample *sample = NULL;
	     (sample = family__next(benchmark, sample));)
		add_row(table, &layout, sample);
	json_decref(layout.keys);
}

static struct phrase bar_label(const struct layout *layout,
			       const struct sample *sample)
{
	char *raw = xstrdup(""), *label;
	struct phrase result;
	const char *key;
	json_t *unused;

	json_object_foreach(layout->keys, key, unused) {
		char *text = param__text(
			key, json_object_get(sample->point->params, key));

		text__append(&raw, " %s", text);
		free(text);
	}
	if (layout->workloads)
		text__append(&raw, " w%" PRId64, sample->point->workload);
	if (layout->series)
		text__append(&raw, " %s", sample->series->name);
	label = text__printable(raw);
	result = phrase("%s", text__trim(label));
	free(label);
	free(raw);
	return result;
}

static void print_bars(FILE *file, const struct family *benchmark,
		       const char *metric)
{
	const struct layout layout = survey(benchmark, metric);
	struct bar *bars = NULL;
	size_t nr = 0;

	for (const struct sample *sample = NULL;
	     (sample = family__next(benchmark, sample));) {
		const struct summary summary = sample__summary(sample,
							       layout.measure);

		if (summary.nr && layout.nr_samples <= BARS_MAX)
			array_push(bars, nr,
				   (struct bar){
					   .label = bar_label(&layout, sample),
					   .figure = figure_of(&summary,
							       layout.measure),
					   .length = summary.median });
	}
	if (nr > 1) {
		fputc('\n', file);
		chart__bars(file, "  ", bars, nr);
	}
	free(bars);
	json_decref(layout.keys);
}

void figures__print(FILE *file, const struct family *benchmark,
		    const char *metric)
{
	struct table table = { .prefix = "  " };

	figures__table(&table, benchmark, metric);
	table__print(&table, file);
	table__exit(&table);
	print_bars(file, benchmark, metric);
}

static struct dataset collect(const json_t *records)
{
	struct dataset set = { .keep_shapes = true };
	struct series *series = dataset__series(&set, "", "");
	json_t *record;
	size_t i;

	json_array_foreach(records, i, record)
		if (json__text(record, "benchmark"))
			dataset__add(&set, series, record);
	return set;
}

void view__sweep(FILE *file, const json_t *records)
{
	struct dataset set = collect(records);

	for (size_t i = 0; i < set.nr_benchmarks; i++) {
		figures__print(file, set.benchmarks[i], NULL);
		steps__print(file, "  ", set.benchmarks[i]);
	}
	dataset__exit(&set);
}

void view__steps(FILE *file, const char *prefix, const json_t *records)
{
	struct dataset set = collect(records);

	for (size_t i = 0; i < set.nr_benchmarks; i++)
		steps__print(file, prefix, set.benchmarks[i]);
	dataset__exit(&set);
}
