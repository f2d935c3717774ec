#include "ui/views/report.h"

#include <stdlib.h>

#include "record/params.h"
#include "analysis/series.h"
#include "ui/views/figures.h"
#include "ui/views/timeline.h"
#include "ui/views/verdicts.h"
#include "ui/views.h"

/* Beyond this many samples, their histograms would bury the table. */
#define SHAPES_SHOWN 4

struct printer {
	const struct report *report;
	FILE *file;
	bool markdown, started;
	struct sheet sheet;
};

/* Prints the parts added so far; unless @joined, after a blank line. */
static void flush(struct printer *printer, bool joined)
{
	if (!printer->sheet.nr_parts)
		return;
	if (printer->started && (printer->markdown || !joined))
		fputc('\n', printer->file);
	if (printer->markdown)
		sheet__print_markdown(&printer->sheet, printer->file);
	else
		sheet__print(&printer->sheet, printer->file);
	sheet__exit(&printer->sheet);
	printer->sheet = (struct sheet){ 0 };
	printer->started = true;
}

json_t *report__sides(const struct report *report)
{
	json_t *sides = json_array();

	for (size_t i = 0; i < report->figures->nr_series; i++)
		json_array_append_new(
			sides, series__describe(report->figures->series[i]));
	return sides;
}

bool sheet__add_benchmark(struct sheet *sheet, const struct family *benchmark,
			  const char *metric)
{
	const struct measure *measure = family__measure(benchmark, metric);
	char *params;

	if (metric && !measure)
		return false;
	sheet__add(sheet, PART_HEADING, "%s%s%s%s", benchmark->name,
		   measure ? ": " : "", measure ? measure->name : "",
		   direction_text(measure ? measure->better : 0));
	params = figures__shared_params(benchmark);
	if (*params)
		sheet__add(sheet, PART_CAPTION, "%s", params);
	free(params);
	return true;
}

static void print_sample_shapes(struct printer *printer,
				const struct sample *sample, const json_t *keys)
{
	char *title = sample__title(
		sample, keys, figures__has_series(sample->point->benchmark));

	if (*title)
		sheet__add(&printer->sheet, PART_CAPTION, "%s", title);
	else
		fputc('\n', printer->file);
	flush(printer, false);
	if (sample->histogram)
		histogram__print(printer->file, "  ", sample->histogram,
				 sample__measure(sample, NULL)->unit);
	if (sample->histogram && sample->matrix)
		fputc('\n', printer->file);
	view__matrix(printer->file, "  ", sample->matrix);
	free(title);
}

static void print_shapes(struct printer *printer,
			 const struct family *benchmark)
{
	const struct sample *sample = NULL;
	size_t nr = 0;
	json_t *keys;

	steps__print(printer->file, "  ", benchmark);
	while ((sample = family__next(benchmark, sample)))
		nr += sample->histogram || sample->matrix;
	if (nr > SHAPES_SHOWN)
		return;
	keys = family__varying(benchmark);
	while ((sample = family__next(benchmark, sample)))
		if (sample->histogram || sample->matrix)
			print_sample_shapes(printer, sample, keys);
	json_decref(keys);
}

static void print_figures(struct printer *printer,
			  const struct family *benchmark, const char *metric)
{
	if (!sheet__add_benchmark(&printer->sheet, benchmark, metric))
		return;
	if (printer->markdown)
		figures__table(&sheet__add_table(&printer->sheet)->table,
			       benchmark, metric);
	flush(printer, false);
	if (printer->markdown)
		return;
	figures__print(printer->file, benchmark, metric);
	if (!metric)
		print_shapes(printer, benchmark);
}

static void print_histories(struct printer *printer,
			    const struct family *benchmark, const char *metric)
{
	const struct sample *sample = NULL;
	struct history history;

	while ((sample = family__next(benchmark, sample))) {
		if (!history__build(&history, printer->report->figures, sample,
				    metric))
			continue;
		timeline__add_heading(&printer->sheet, &history);
		flush(printer, false);
		if (!printer->markdown)
			timeline__plot(printer->file, &history);
		timeline__add_summary(&printer->sheet, &history);
		flush(printer, true);
		history__exit(&history);
	}
}

static void add_machines(struct sheet *sheet, const json_t *sides)
{
	json_t *side;
	size_t i;

	json_array_foreach(sides, i, side) {
		const json_t *machine = json_object_get(side, "machine");
		const char *name = json__text(side, "name");
		char *cpu = machine__cpu_text(machine);

		sheet__add(sheet, PART_FACT, "%s%sLinux %s on %s", name,
			   *name ? ": " : "",
			   json__text(machine, "kernel") ?:
							   "of unknown version",
			   cpu);
		free(cpu);
	}
}

static void print_report(struct printer *printer)
{
	const struct report *report = printer->report;
	json_t *sides = report__sides(report), *value;
	size_t i;

	json_array_foreach(report->comparisons, i, value) {
		sheet__add_comparison(&printer->sheet, value);
		flush(printer, false);
	}
	add_machines(&printer->sheet, sides);
	flush(printer, false);
	for (size_t j = 0; j < report->figures->nr_benchmarks; j++)
		json_array_foreach(report->metrics, i, value)
			(report->history ? print_histories : print_figures)(
				printer, report->figures->benchmarks[j],
				json_string_value(value));
	sheet__add_warnings(&printer->sheet, sides, NULL);
	flush(printer, false);
	json_decref(sides);
}

void report__print(const struct report *report, FILE *file)
{
	print_report(&(struct printer){ .report = report, .file = file });
}

void report__print_markdown(const struct report *report, FILE *file)
{
	print_report(&(struct printer){
		.report = report, .file = file, .markdown = true });
}
