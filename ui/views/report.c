/* The one walk over a report: what it shows, in what order and which media. */
#include <stdlib.h>

#include "ui/views/internal.h"
#include "ui/views/views.h"

/* A page with many more is too slow in a browser. Text has no limit. */
#define HTML_COMPARISONS_MAX 20
#define HTML_HISTORIES_MAX 100

static void add_comparisons(struct document *document,
			    const struct report *report)
{
	const size_t nr = report->nr_comparisons;

	if (nr)
		document__add_text(document, ELEMENT_CHAPTER, "Comparison%s",
				   plural(nr));
	if (nr > HTML_COMPARISONS_MAX)
		document__add_text(document, ELEMENT_CAPTION,
				   "The last %d of %zu.", HTML_COMPARISONS_MAX,
				   nr)
			->media = MEDIUM_HTML;
	for (size_t i = 0; i < nr; i++) {
		const size_t first = document->nr_elements;

		document__add(document, ELEMENT_SECTION);
		view__comparison(document, report->comparisons[i]);
		if (nr - i > HTML_COMPARISONS_MAX)
			document__restrict(document, first, MEDIA_TEXT);
	}
}

static void add_machine_lines(struct document *document,
			      const struct side_summary *sides, size_t nr)
{
	array_for_each(side, sides, nr) {
		const bool cpu = cpu_is_worth_naming(&side->machine);

		document__add_text(document, ELEMENT_FACT, "%s%s%s%s%s",
				   side->name, *side->name ? ": " : "",
				   system_text(&side->machine),
				   cpu ? " on " : "",
				   cpu ? cpu_text(&side->machine) : "")
			->media = MEDIA_TEXT;
	}
}

/* Joining two files can hide a change between them, so the reader is told. */
static void add_joined_note(struct document *document, const struct side *side)
{
	const struct names *files = &side->files;

	if (files->nr < 2 || side->comparisons.nr)
		return;
	document__add_text(
		document, ELEMENT_NOTE,
		"%zu files share the label '%s', so their records are joined. To compare them instead: perfkit diff %s %s%s",
		files->nr, side->name, files->items[0], files->items[1],
		files->nr > 2 ? " ..." : "");
}

/* Interned. */
static const char *figure_key(const char *side, const char *benchmark,
			      const struct fields *params, const char *metric)
{
	return intern_format("%s\n%s\n%s\n%s", side ?: "", benchmark,
			     fields__identity(params), metric);
}

static void note_figure(struct map *judged, const struct row_side *side,
			const char *metric)
{
	const char *key = figure_key(side->name, side->benchmark, &side->params,
				     metric);

	*map__place(judged, &key, sizeof(key)) = judged;
}

/*
 * A verdict's figure is of its observations, such as whole pairs or each
 * invocation's median, and can differ from the median of all trials. So a page
 * gives the figures of its verdicts only there. These are their keys.
 */
static struct map find_judged(const struct report *report)
{
	struct map judged = { 0 };

	for (size_t i = 0; report->is_page && i < report->nr_comparisons; i++) {
		array_for_each(row, report->comparisons[i]->rows,
			       report->comparisons[i]->nr_rows) {
			/* It has no interval, so the figures must show their
			 * range. */
			if (row->too_few)
				continue;
			note_figure(&judged, &row->old, row->metric);
			note_figure(&judged, &row->new, row->metric);
		}
	}
	return judged;
}

static bool is_judged(const struct map *judged, const struct results *results,
		      const char *metric)
{
	results__for_each_group(group, results) {
		const struct measure *measure = group__measure(group, metric);
		const char *key;

		if (!judged->nr || group->problem)
			return false;
		if (!measure)
			continue;
		/* Several runs of compare are numbered, and meet only here. */
		key = figure_key(group->side->name, results->benchmark,
				 &group->point->params, measure->name);
		if (!map__get(judged, &key, sizeof(key)))
			return false;
	}
	return true;
}

static void add_metric(struct document *document, const struct layout *layout,
		       const char *metric)
{
	const struct results *results = layout->results;
	const struct measure *measure = results__measure(results, metric);
	const bool headline = measure == results__measure(results, NULL);
	const size_t heading = document->nr_elements;
	size_t body, first;

	if (metric && !measure)
		return;
	document__add_text(
		document, ELEMENT_HEADING, "%s%s%s%s", results->benchmark,
		measure ? ": " : "", measure ? measure->name : "",
		direction_text(measure ? measure->better : BETTER_NEITHER));
	add_params_caption(document, &layout->keys.shared);
	body = document->nr_elements;
	if (headline && measure)
		add_headline_chart(document, layout);
	if (layout->is_judged || !add_two_way(document, layout, metric))
		add_figures(document, layout, metric);
	if (!headline)
		return;

	first = document->nr_elements;
	add_scaling(document, layout);
	add_cache_steps(document, layout);
	add_shapes_by_group(document, layout);
	add_shapes_overlaid(document, layout);
	/* The verdicts may have left nothing to put under the heading. */
	if (layout->is_judged && document->nr_elements == body)
		document__restrict(document, heading, MEDIA_TEXT);
	add_counters(document, layout);
	add_costliest(document, layout);
	/* With --metric, text shows only that metric's figures. */
	if (metric)
		document__restrict(document, first, MEDIUM_HTML);
}

static void add_step_summary(struct document *document,
			     const struct histories *histories,
			     unsigned int media)
{
	const size_t first = document->nr_elements;

	if (histories->nr < 2)
		return;
	document__add(document, ELEMENT_SECTION);
	document__add_text(document, ELEMENT_HEADING, "Steps in %zu series",
			   histories->nr);
	add_all_steps(document, histories);
	document__restrict(document, first, media);
}

static void add_histories(struct document *document,
			  const struct histories *histories)
{
	/* A page is read from the top, and a terminal from the bottom. */
	add_step_summary(document, histories, MEDIUM_HTML | MEDIUM_MARKDOWN);
	for (size_t i = 0; i < histories->nr; i++) {
		const struct history *history = &histories->items[i];
		const char *benchmark = history->found.series.benchmark;
		const size_t first = document->nr_elements;

		if (!i || benchmark != history[-1].found.series.benchmark)
			document__add_text(document, ELEMENT_SECTION, "%s",
					   benchmark);
		add_history(document, history);
		if (i >= HTML_HISTORIES_MAX)
			document__restrict(document, first, MEDIA_TEXT);
	}
	if (histories->nr > HTML_HISTORIES_MAX)
		document__add_text(document, ELEMENT_NOTE,
				   "The first %d of %zu histories are drawn.",
				   HTML_HISTORIES_MAX, histories->nr)
			->media = MEDIUM_HTML;
	add_step_summary(document, histories, MEDIUM_TERM);
}

/* Whether the elements from @first hold a chart, or more than so many tables.
 */
static bool has_detail(const struct document *document, size_t first,
		       size_t nr_plain_tables)
{
	size_t nr_tables = 0;

	array_for_each(element, document->elements + first,
		       document->nr_elements - first) {
		if (!(element->media & MEDIUM_HTML))
			continue;
		nr_tables += element->kind == ELEMENT_TABLE;
		if (element->kind == ELEMENT_BARS ?
			    element->bars->nr > 2 :
			    element->kind > ELEMENT_TABLE)
			return true;
	}
	return nr_tables > nr_plain_tables;
}

static void add_benchmark(struct document *document,
			  const struct report *report,
			  const struct results *results,
			  const struct map *judged)
{
	const size_t first = document->nr_elements;
	struct layout layout = layout__of(results);

	document__add_text(document, ELEMENT_SECTION, "%s", results->benchmark);
	array_for_each(metric, report->metrics, report->nr_metrics) {
		layout.is_judged = is_judged(judged, results, *metric);
		add_metric(document, &layout, *metric);
	}
	/* A page leaves out a section that only repeats an earlier table. */
	if ((judged->nr ? layout.is_judged : report->figures->nr_results > 1) &&
	    !has_detail(document, first, report->figures->nr_results > 1))
		document__restrict(document, first, MEDIA_TEXT);
	key_columns__exit(&layout.keys);
}

/* Returns whether the verdicts on this page have given every figure. */
static bool add_benchmarks(struct document *document,
			   const struct report *report)
{
	const struct dataset *set = report->figures;
	const size_t first = document->nr_elements;
	struct map judged = find_judged(report);
	bool all_judged = true;

	for (size_t i = 0; i < set->nr_results; i++)
		array_for_each(metric, report->metrics, report->nr_metrics)
			all_judged &= is_judged(&judged, set->results[i],
						*metric);
	if (report->summary || (set->nr_results > 1 && !judged.nr)) {
		document__add(document, ELEMENT_SECTION);
		add_all_figures(document, set, report->metrics,
				report->nr_metrics);
	}
	if (!report->summary)
		document__restrict(document, first, MEDIUM_HTML);
	for (size_t i = 0; !report->summary && i < set->nr_results; i++)
		add_benchmark(document, report, set->results[i], &judged);
	map__exit(&judged);
	return all_judged;
}

static bool has_page_section(const struct document *document, size_t first)
{
	array_for_each(element, document->elements + first,
		       document->nr_elements - first)
		if (element->kind == ELEMENT_SECTION &&
		    (element->media & MEDIUM_HTML))
			return true;
	return false;
}

static void add_results(struct document *document, const struct report *report)
{
	const struct dataset *set = report->figures;
	const size_t nr = set->sides.nr;
	struct side_summary *sides = xcalloc(nr, sizeof(*sides));
	const size_t first = document->nr_elements;
	bool all_judged = false;

	for (size_t i = 0; i < nr; i++)
		sides[i] = side__summary(set->sides.items[i]);
	document__add_text(document, ELEMENT_CHAPTER, "%s",
			   report->histories ? "History" : "Figures");
	add_machine_lines(document, sides, nr);
	for (size_t i = 0; i < nr; i++)
		add_joined_note(document, set->sides.items[i]);
	if (report->histories)
		add_histories(document, report->histories);
	else
		all_judged = add_benchmarks(document, report);
	if (!has_page_section(document, first))
		document->elements[first].media = MEDIA_TEXT;
	add_machine_table(document, sides, nr);
	/* The comparison has listed the same warnings. */
	if (!all_judged)
		add_warnings(document, sides, nr, NULL);
	array_for_each(side, sides, nr)
		side_summary__exit(side);
	free(sides);
}

void view__report(struct document *document, const struct report *report)
{
	add_cover(document, report);
	add_machine_brief(document, report);
	add_comparisons(document, report);
	if (report->figures->nr_results)
		add_results(document, report);
	if (!report->summary)
		view__surveys(document, &report->surveys);
}
