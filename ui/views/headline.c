/* The chart that opens a benchmark on a web page: curves, or else bars. */
#include <math.h>

#include "ui/views/internal.h"

static struct estimate estimate_of(struct summary summary)
{
	return (struct estimate){ summary.median, summary.low, summary.high };
}

/* Adds a chart's caption. @mark is how it draws spread: "line" or "band". */
static void explain_figures(struct document *document,
			    const struct results *results, const char *mark,
			    const char *unit)
{
	const char *in_unit = units__go_in_heading(unit) ?
				      intern_format(", in %s", unit) :
				      "";
	bool several = false, with_runs = true;

	results__for_each_group(group, results) {
		const struct trial_summary *trial = group->trials;

		several |= group->nr_trials > 1;
		if (group->nr_trials)
			with_runs &= trial->least_run < trial->greatest_run;
	}
	if (several)
		document__add_text(
			document, ELEMENT_CAPTION,
			"Medians%s. A %s spans the 95%% interval, or below %d trials the range of the trials or runs.",
			in_unit, mark, SUMMARY_INTERVAL_TRIALS);
	else
		document__add_text(
			document, ELEMENT_CAPTION,
			"One trial each%s%s. A %s spans the range of its runs.",
			with_runs ? ", by the mean of its runs" : "", in_unit,
			mark);
}

static void add_bars(struct document *document, const struct layout *layout)
{
	const struct measure *measure = results__measure(layout->results, NULL);
	struct bar_chart *chart = bar_chart__new(document, CHART_ROWS_MAX);
	size_t nr = 0;

	results__for_each_group(group, layout->results) {
		const struct summary summary = group__summary(group, measure);

		chart->longest = fmax(chart->longest, summary.high);
		if (group__measure(group, NULL) != measure ||
		    nr++ >= CHART_ROWS_MAX)
			continue;
		chart->bars[chart->nr++] = (struct bar){
			.label = layout__group_title(layout, group),
			.figure = intern(
				units__figure(summary.median, measure->unit)
					.text),
			.length = estimate_of(summary),
			.pen = group->side->place % NR_PENS,
		};
	}
	if (chart->nr < 2)
		return;
	document__add(document, ELEMENT_BARS)->bars = chart;
	add_cut_caption(document, chart->nr, nr, "rows");
	explain_figures(document, layout->results, "line", "");
}

static struct chart_line line_of(struct document *document,
				 const struct curve *curve,
				 const struct field *axis)
{
	struct chart_line line = {
		.pen = curve->last->side->place % NR_PENS,
		.vertices = document__alloc(document, curve->nr_points,
					    sizeof(*line.vertices)),
	};

	array_for_each(point, curve->points, curve->nr_points) {
		const struct field x = { .value = value__of_decimal(point->x),
					 .unit = axis->unit };

		line.vertices[line.nr_vertices++] = (struct vertex){
			point->x, param__text(&x), estimate_of(point->y)
		};
	}
	return line;
}

/* A side keeps its pen in every chart, unless two lines would share one. */
static void separate_pens(struct curve_chart *chart)
{
	bool taken[NR_PENS] = { 0 }, shared = false;

	array_for_each(line, chart->lines, chart->nr_lines) {
		shared |= taken[line->pen];
		taken[line->pen] = true;
	}
	for (size_t i = 0; shared && i < chart->nr_lines; i++)
		chart->lines[i].pen = i;
}

static void mark_caches(struct document *document, struct curve_chart *chart,
			const struct detail *detail)
{
	chart->marks = document__alloc(document, detail->nr_caches,
				       sizeof(*chart->marks));
	array_for_each(cache, detail->caches, detail->nr_caches)
		if (cache_size__holds_data(cache))
			chart->marks[chart->nr_marks++] = (struct x_mark){
				(double)cache->size, cache->name
			};
}

/* Charts as many curves as fit, from index @first. Returns how many. */
static size_t add_curve_chart(struct document *document,
			      const struct layout *layout,
			      const struct curves *curves, size_t first,
			      const struct field *axis)
{
	const struct curve *items = &curves->items[first];
	const size_t most = MIN(MIN(curves->nr, CURVES_MAX) - first, NR_PENS);
	struct curve_chart *chart = document__alloc(document, 1,
						    sizeof(*chart));

	chart->hides_figures = layout->is_judged;
	chart->x_name = axis->name;
	chart->y_name = items->measure->name;
	chart->unit = items->measure->unit;
	for (size_t i = 0; i < most && items[i].measure == items->measure;
	     i++) {
		chart->lines[i] = line_of(document, &items[i], axis);
		chart->lines[i].name = layout__curve_title(layout, curves,
							   &items[i]);
		chart->nr_lines++;
	}
	separate_pens(chart);
	if (axis->unit == UNIT_BYTES)
		mark_caches(document, chart, &items->last->detail);
	document__add(document, ELEMENT_CURVES)->curves = chart;
	return chart->nr_lines;
}

/* Returns false, having added nothing, if no curve has two points. */
static bool add_curves(struct document *document, const struct layout *layout,
		       const struct field *axis)
{
	struct curves curves = curves__along(layout->results, axis->name);
	const size_t shown = MIN(curves.nr, CURVES_MAX);
	bool curved = false;

	array_for_each(curve, curves.items, curves.nr)
		curved |= curve->nr_points > 1;
	if (curved) {
		for (size_t i = 0; i < shown;)
			i += add_curve_chart(document, layout, &curves, i,
					     axis);
		add_cut_caption(document, shown, curves.nr, "curves");
		explain_figures(document, layout->results, "band",
				curves.items->measure->unit);
	}
	curves__exit(&curves);
	return curved;
}

void add_headline_chart(struct document *document, const struct layout *layout)
{
	const struct field *axis = results__axis(layout->results);
	const size_t first = document->nr_elements;

	if ((!axis || !add_curves(document, layout, axis)) &&
	    !layout->is_judged)
		add_bars(document, layout);
	document__restrict(document, first, MEDIUM_HTML);
}
