/* The HTML report, from top to bottom. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "ui/views/figures.h"
#include "ui/html/html.h"
#include "ui/html/plot.h"
#include "ui/views/report.h"
#include "ui/views/timeline.h"
#include "ui/views/verdicts.h"

#define COMPARISONS_MAX 20
#define MACHINES_MAX 8
#define HISTORIES_MAX 100

static void print_sheet(FILE *file, struct sheet *sheet, double threshold)
{
	html__sheet(file, sheet, threshold);
	sheet__exit(sheet);
	*sheet = (struct sheet){ 0 };
}

static void print_dates(FILE *file, const struct dataset *set)
{
	int64_t first = INT64_MAX, last = 0;

	for (size_t i = 0; i < set->nr_benchmarks; i++) {
		const struct sample *sample = NULL;

		while ((sample = family__next(set->benchmarks[i], sample))) {
			for (size_t j = 0; j < sample->nr_trials; j++) {
				first = MIN(first,
					    sample->trials[j].time ?: first);
				last = MAX(last, sample->trials[j].time);
			}
		}
	}
	if (!last)
		return;
	fprintf(file, ", <time>%s</time>", format_date(first).text);
	if (strcmp(format_date(first).text, format_date(last).text) != 0)
		fprintf(file, " to <time>%s</time>", format_date(last).text);
}

static void print_tally(FILE *file, const json_t *comparison)
{
	static const char *const verdicts[] = { "worse", "better", "changed",
						"unsure", "same" };
	const size_t nr_unmatched =
		json_array_size(json_object_get(comparison, "unmatched"));

	fputs("<p class=tally>", file);
	for (size_t i = 0; i < ARRAY_SIZE(verdicts); i++) {
		size_t nr = 0, provisional = 0, j;
		json_t *row;

		json_array_foreach(json_object_get(comparison, "rows"), j,
				   row) {
			if (strcmp(json__text(row, "verdict"), verdicts[i]) !=
			    0)
				continue;
			nr++;
			provisional += json__flag(row, "provisional");
		}
		if (nr)
			fprintf(file, "<span class=%s>%zu %s%s</span>",
				verdicts[i], nr, verdicts[i],
				provisional ? phrase(" (%zu provisional)",
						     provisional)
						      .text :
					      "");
	}
	if (nr_unmatched)
		fprintf(file, "<span class=notice>%zu not compared</span>",
			nr_unmatched);
	fputs("</p>\n", file);
}

static void print_title(FILE *file, const char *tag,
			const struct report *report)
{
	const json_t *sides = json_object_get(
		json_array_get(report->comparisons, 0), "sides");
	const char *old = json__text(json_array_get(sides, 0), "name");
	const char *new = json__text(json_array_get(sides, 1), "name");
	const bool duel = json_array_size(report->comparisons) == 1 &&
			  json_array_size(sides) == 2 &&
			  report->figures->nr_series <= 2;
	char *title = duel && old && new ?
			      xasprintf("Benchmarks: %s against %s", new, old) :
			      xstrdup("Benchmark report");

	html__element(file, tag, title);
	free(title);
}

static void print_head(FILE *file, const struct report *report)
{
	const struct dataset *set = report->figures;

	fputs("<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
	      "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
	      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
	      file);
	print_title(file, "title", report);
	fprintf(file, "\n<style>\n%s</style></head><body><main>\n",
		html__style);
	plot__define_markers(file);
	print_title(file, "h1", report);
	if (set->nr_records) {
		fprintf(file, "\n<p class=dim>%zu record%s of %zu benchmark%s",
			set->nr_records, plural(set->nr_records),
			set->nr_benchmarks, plural(set->nr_benchmarks));
		print_dates(file, set);
		fputs("</p>\n", file);
	}
	if (json_array_size(report->comparisons) == 1)
		print_tally(file, json_array_get(report->comparisons, 0));
	fputs("<nav>", file);
	for (size_t i = 0; set->nr_benchmarks > 1 && i < set->nr_benchmarks;
	     i++)
		html__element(file, phrase("a href=\"#b%zu\"", i).text,
			      set->benchmarks[i]->name);
	fputs("</nav>\n", file);
}

static void print_comparisons(FILE *file, const json_t *comparisons)
{
	const size_t nr = json_array_size(comparisons);

	if (nr)
		fprintf(file, "<h2>Comparison%s</h2>\n", plural(nr));
	if (nr > COMPARISONS_MAX)
		fprintf(file, "<p class=caption>The last %d of %zu.</p>\n",
			COMPARISONS_MAX, nr);
	for (size_t i = nr - MIN(nr, COMPARISONS_MAX); i < nr; i++) {
		const json_t *comparison = json_array_get(comparisons, i);
		struct sheet sheet = { 0 };

		sheet__add_comparison(&sheet, comparison);
		sheet__add(
			&sheet, PART_NOTE,
			"Each dot is a change and its line the 95%% interval. The shaded zone lies inside the threshold.");
		fputs("<section>\n", file);
		print_sheet(file, &sheet,
			    json__number(comparison, "threshold"));
		fputs("</section>\n", file);
	}
}

static const json_t *machine_of(const json_t *sides, size_t i)
{
	return json_object_get(json_array_get(sides, i), "machine");
}

/* A fact that all share is given once. */
static void add_fact(struct table *table, const json_t *sides, const char *key)
{
	const size_t nr = table->nr_columns - 1;
	const char *first = json__text(machine_of(sides, 0), key);
	bool differs = false;

	for (size_t i = 1; i < nr; i++)
		differs |= strcmp(first ?: "",
				  json__text(machine_of(sides, i), key) ?:
					  "") != 0;
	if (!first && !differs)
		return;
	table__cell(table, "%s", key);
	table__style(table, STYLE_DIM);
	for (size_t i = 0; i < nr; i++) {
		table__cell(table, "%s",
			    i && !differs			  ? "same" :
			    json__text(machine_of(sides, i), key) ?:
								    "unknown");
		table__style(table, differs ? STYLE_NOTICE :
				    i	    ? STYLE_DIM :
					      STYLE_PLAIN);
	}
}

static void print_machines(FILE *file, const json_t *sides)
{
	const size_t nr = MIN(json_array_size(sides), MACHINES_MAX);
	json_t *keys = json_object(), *unused;
	struct sheet sheet = { 0 };
	struct table *table = &sheet__add_table(&sheet)->table;
	const char *key;

	table__column(table, ALIGN_LEFT, "");
	for (size_t i = 0; i < nr; i++) {
		table__column(table, ALIGN_LEFT,
			      json__text(json_array_get(sides, i), "name"));
		json_object_update(keys, (json_t *)machine_of(sides, i));
	}
	json_object_foreach(keys, key, unused)
		add_fact(table, sides, key);
	if (json_array_size(sides) > nr)
		sheet__add(&sheet, PART_CAPTION, "The first %zu of %zu series.",
			   nr, json_array_size(sides));
	sheet__add_warnings(&sheet, sides, NULL);
	fprintf(file, "<h2>Machine%s</h2>\n<section class=machines>\n",
		plural(nr));
	print_sheet(file, &sheet, NAN);
	fputs("</section>\n", file);
	json_decref(keys);
}

static void print_steps(FILE *file, const struct family *benchmark)
{
	const bool with_series = figures__has_series(benchmark);
	struct curves curves = curves__along(benchmark, "size");

	for (size_t i = 0; i < curves.nr; i++) {
		struct table table = { 0 };
		char *title;

		if (!steps__table(&table, &curves.items[i]))
			continue;
		title = curve__title(&curves.items[i], with_series);
		fprintf(file, "<h4>Caches and steps%s", *title ? ": " : "");
		html__text(file, title);
		fputs("</h4>", file);
		html__table(file, &table);
		html__element(file, "p class=caption",
			      steps__pages(&curves.items[i]) ?: "");
		table__exit(&table);
		free(title);
	}
	curves__exit(&curves);
}

static void print_figures(FILE *file, const struct family *benchmark,
			  const char *metric)
{
	const bool headline = family__measure(benchmark, metric) ==
			      family__measure(benchmark, NULL);
	struct sheet sheet = { 0 };

	if (!sheet__add_benchmark(&sheet, benchmark, metric))
		return;
	print_sheet(file, &sheet, NAN);
	if (headline)
		html__headline_chart(file, benchmark);
	figures__table(&sheet__add_table(&sheet)->table, benchmark, metric);
	print_sheet(file, &sheet, NAN);
	if (!headline)
		return;
	print_steps(file, benchmark);
	html__distributions(file, benchmark);
	html__heat_maps(file, benchmark);
}

static void print_histories(FILE *file, const struct dataset *set,
			    const struct family *benchmark, const char *metric)
{
	const struct sample *sample = NULL;
	struct sheet sheet = { 0 };
	struct history history;
	size_t nr = 0;

	while ((sample = family__next(benchmark, sample))) {
		if (!history__build(&history, set, sample, metric))
			continue;
		if (nr++ < HISTORIES_MAX) {
			timeline__add_heading(&sheet, &history);
			print_sheet(file, &sheet, NAN);
			html__history(file, &history);
			timeline__add_summary(&sheet, &history);
			print_sheet(file, &sheet, NAN);
		}
		history__exit(&history);
	}
	if (nr > HISTORIES_MAX)
		fprintf(file,
			"<p class=note>The first %d of %zu histories.</p>\n",
			HISTORIES_MAX, nr);
}

static void print_benchmark(FILE *file, const struct report *report,
			    size_t index)
{
	const struct family *benchmark = report->figures->benchmarks[index];
	json_t *metric;
	size_t i;

	fprintf(file, "<section id=b%zu>", index);
	json_array_foreach(report->metrics, i, metric) {
		if (report->history)
			print_histories(file, report->figures, benchmark,
					json_string_value(metric));
		else
			print_figures(file, benchmark,
				      json_string_value(metric));
	}
	fputs("</section>\n", file);
}

void report__print_html(const struct report *report, FILE *file)
{
	json_t *sides = report__sides(report);

	print_head(file, report);
	print_comparisons(file, report->comparisons);
	if (report->figures->nr_benchmarks) {
		fprintf(file, "<h2>%s</h2>\n",
			report->history ? "History" : "Figures");
		for (size_t i = 0; i < report->figures->nr_benchmarks; i++)
			print_benchmark(file, report, i);
		print_machines(file, sides);
	}
	fputs("<footer>Made by perfkit " PERFKIT_VERSION
	      ".</footer>\n</main></body></html>\n",
	      file);
	json_decref(sides);
}
