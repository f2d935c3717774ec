/* Charts of figures: intervals, bars, curves and histories. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "ui/views/figures.h"
#include "ui/html/html.h"
#include "ui/html/plot.h"
#include "ui/views/timeline.h"
#include "ui/units.h"
#include "ui/views/verdicts.h"

#define ROWS_MAX 60
#define CURVES_MAX ((size_t)(6 * PLOT_STYLES))
#define MARKERS_MAX 80
/* Nothing falls further, and one wild interval must not flatten the rest. */
#define CHANGE_MAX 100
#define X_TICK_GAP 17 /* percent; leaves room for a label on a phone */

static void note_cut(FILE *file, size_t shown, size_t nr, const char *what)
{
	if (nr > shown)
		fprintf(file,
			"<p class=caption>The first %zu of %zu %s are drawn.</p>\n",
			shown, nr, what);
}

static void print_span(FILE *file, double from, double to)
{
	fprintf(file,
		"<line class=span x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"50%%\" y2=\"50%%\"/>",
		from, to);
}

static void print_keys(FILE *file, const struct part *part, size_t row)
{
	const struct table *table = &part->table;
	char *text = xstrdup("");

	for (size_t i = 0; i < part->nr_keys; i++)
		text__append(
			&text, "%s%s=%s", i ? " " : "", table->cells[i].text,
			table->cells[(row + 1) * table->nr_columns + i].text);
	html__element(file, "span class=dim", text);
	free(text);
}

static double place_change(const struct scale *scale, double change)
{
	return scale__place(scale, fmax(fmin(change, scale->high), scale->low));
}

static void print_interval(FILE *file, const struct scale *scale,
			   const json_t *row, double threshold)
{
	const char *verdict = json__text(row, "verdict");
	const char *class = !strcmp(verdict, "better") ? "better" :
			    !strcmp(verdict, "worse")  ? "worse" :
			    !strcmp(verdict, "same")   ? "dim" :
							 "unsure";
	const double change = json__number(row, "change");
	const double zone = place_change(scale, -threshold);

	fprintf(file,
		"<svg class=%s aria-hidden=true><rect class=zone x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>"
		"<line class=axis x1=\"50%%\" x2=\"50%%\" y2=\"100%%\"/>",
		class, zone, 100 - 2 * zone);
	if (!isnan(json__number(row, "low")))
		print_span(file, place_change(scale, json__number(row, "low")),
			   place_change(scale, json__number(row, "high")));
	if (!isnan(change))
		plot__marker(file, 0, place_change(scale, change), 50, NULL);
	fputs("</svg>", file);
	html__element(file, phrase("span class=%s", class).text, verdict);
	fputc('\n', file);
}

void html__intervals(FILE *file, const struct part *part, double threshold)
{
	const size_t nr = MIN(json_array_size(part->rows), ROWS_MAX);
	struct scale scale;
	double reach;

	threshold = fmax(threshold, 0);
	reach = fmax(2 * threshold, 1);
	for (size_t i = 0; i < nr; i++) {
		const json_t *row = json_array_get(part->rows, i);

		reach = fmax(reach, fabs(json__number(row, "change")));
		reach = fmax(reach, fmax(-json__number(row, "low"),
					 json__number(row, "high")));
	}
	scale = scale__fit(0, fmin(reach, CHANGE_MAX), INFINITY);
	scale.low = -scale.high;

	fputs("<div class=rows>\n", file);
	for (size_t i = 0; i < nr; i++) {
		print_keys(file, part, i);
		print_interval(file, &scale, json_array_get(part->rows, i),
			       threshold);
	}
	fprintf(file,
		"<span></span><svg aria-hidden=true><text y=16>%+g%%</text>"
		"<text x=\"50%%\" y=16 text-anchor=middle>0</text>"
		"<text x=\"100%%\" y=16 text-anchor=end>%s%+g%%</text></svg><span></span></div>\n",
		scale.low, reach > scale.high ? "&ge;" : "", scale.high);
	note_cut(file, nr, json_array_size(part->rows), "rows");
}

static void explain_spread(FILE *file, const char *what, const char *unit)
{
	fprintf(file,
		"<p class=caption>Medians%s. %s the 95%% interval, or below %d trials the range of the trials or runs.</p>\n",
		strcmp(unit, "ops/s") ? "" : ", in ops/s", what,
		SUMMARY_INTERVAL_TRIALS);
}

static void print_bar(FILE *file, const struct scale *scale,
		      const struct sample *sample,
		      const struct measure *measure)
{
	const struct summary summary = sample__summary(sample, measure);

	fprintf(file,
		"<svg class=s%zu aria-hidden=true><rect class=bar y=\"15%%\" height=\"70%%\" rx=2 width=\"%.2f%%\"/>",
		sample->series->place % PLOT_STYLES,
		scale__place(scale, summary.median));
	print_span(file, scale__place(scale, summary.low),
		   scale__place(scale, summary.high));
	fputs("</svg>", file);
	html__element(file, "span",
		      units__figure(summary.median, measure->unit).text);
}

static void print_bars(FILE *file, const struct family *benchmark)
{
	const struct measure *measure = family__measure(benchmark, NULL);
	const bool with_series = figures__has_series(benchmark);
	json_t *keys = family__varying(benchmark);
	const struct sample *sample = NULL;
	struct scale scale = { 0 };
	size_t nr = 0;

	while ((sample = family__next(benchmark, sample)))
		scale.high = fmax(scale.high,
				  sample__summary(sample, measure).high);
	fputs("<div class=rows>\n", file);
	while ((sample = family__next(benchmark, sample))) {
		char *title;

		if (sample__measure(sample, NULL) != measure ||
		    nr++ >= ROWS_MAX)
			continue;
		title = sample__title(sample, keys, with_series);
		html__element(file, "span class=dim", title);
		print_bar(file, &scale, sample, measure);
		free(title);
	}
	fputs("</div>\n", file);
	note_cut(file, ROWS_MAX, nr, "rows");
	explain_spread(file, "A line spans", "");
	json_decref(keys);
}

struct frame {
	const char *axis;
	const struct curve *curves;
	size_t nr;
	bool with_series, styled_by_series;
	struct scale x, y;
};

static void fit_frame(struct frame *frame)
{
	struct stats xs = { 0 }, ys = { 0 };
	bool taken[PLOT_STYLES] = { 0 };

	frame->styled_by_series = true;
	for (size_t i = 0; i < frame->nr; i++) {
		const struct curve *curve = &frame->curves[i];
		const size_t style = curve->last->series->place % PLOT_STYLES;

		frame->styled_by_series &= !taken[style];
		taken[style] = true;
		for (size_t j = 0; j < curve->nr_points; j++) {
			stats__add(&xs, curve->points[j].x);
			stats__add(&ys, curve->points[j].y.low);
			stats__add(&ys, curve->points[j].y.high);
		}
	}
	frame->x = (struct scale){ .low = xs.min,
				   .high = xs.max,
				   .logarithmic = xs.min > 0 &&
						  xs.max / xs.min > 8 };
	frame->y = scale__fit(ys.min, ys.max, 20);
	if (!frame->y.logarithmic)
		frame->y = scale__fit(fmin(ys.min, 0), ys.max, INFINITY);
}

static size_t style_of(const struct frame *frame, size_t i)
{
	return frame->styled_by_series ?
		       frame->curves[i].last->series->place % PLOT_STYLES :
		       i;
}

static struct phrase x_text(const struct frame *frame, double x)
{
	json_t *value = json_real(x);
	char *text = param__text(frame->axis, value);
	const struct phrase result = phrase("%s", text);

	free(text);
	json_decref(value);
	return result;
}

static void print_x_axis(FILE *file, const struct frame *frame)
{
	const struct curve *longest = frame->curves;
	const json_t *caches = json_object_get(longest->last->detail, "caches");
	double last = -INFINITY;
	json_t *cache;
	size_t i;

	for (i = 1; i < frame->nr; i++)
		if (frame->curves[i].nr_points > longest->nr_points)
			longest = &frame->curves[i];
	for (i = 0; i < longest->nr_points; i++) {
		const double x = longest->points[i].x;

		if (scale__place(&frame->x, x) - last < X_TICK_GAP)
			continue;
		last = scale__place(&frame->x, x);
		plot__x_tick(file, last, x_text(frame, x).text);
	}
	html__element(file,
		      "text x=\"50%\" y=\"100%\" dy=38 text-anchor=middle",
		      frame->axis);
	json_array_foreach(caches, i, cache) {
		const double size = json__number(cache, "size");

		if (!strcmp(frame->axis, "size") && cache__holds_data(cache) &&
		    size >= frame->x.low && size <= frame->x.high)
			plot__rule(file, scale__place(&frame->x, size),
				   json__text(cache, "name"));
	}
}

static void print_vertex(FILE *file, const struct frame *frame, double x,
			 double y)
{
	plot__vertex(file, scale__place(&frame->x, x),
		     scale__place(&frame->y, y));
}

static void print_curve(FILE *file, const struct frame *frame, size_t index)
{
	const struct curve *curve = &frame->curves[index];
	const struct curve_point *points = curve->points;
	const size_t nr = curve->nr_points;

	fprintf(file, "<g class=s%zu>", style_of(frame, index));
	plot__begin_shape(file, "area");
	for (size_t i = 0; i < nr; i++)
		print_vertex(file, frame, points[i].x, points[i].y.high);
	for (size_t i = nr; i--;)
		print_vertex(file, frame, points[i].x, points[i].y.low);
	plot__end_shape(file);
	plot__begin_shape(file, "line");
	for (size_t i = 0; i < nr; i++)
		print_vertex(file, frame, points[i].x, points[i].y.median);
	plot__end_shape(file);
	for (size_t i = 0; i < nr; i += howmany(nr, MARKERS_MAX))
		plot__marker(file, style_of(frame, index),
			     scale__place(&frame->x, points[i].x),
			     scale__place(&frame->y, points[i].y.median),
			     phrase("%s: %s", x_text(frame, points[i].x).text,
				    units__figure(points[i].y.median,
						  curve->measure->unit)
					    .text)
				     .text);
	fputs("</g>\n", file);
}

static void print_frame(FILE *file, struct frame *frame)
{
	const struct measure *measure = frame->curves->measure;
	char *description = xasprintf("%s against %s", measure->name,
				      frame->axis);

	fit_frame(frame);
	fputs("<div class=legend>", file);
	for (size_t i = 0; i < frame->nr; i++) {
		char *title = curve__title(&frame->curves[i],
					   frame->with_series);

		if (*title)
			plot__legend_entry(file, style_of(frame, i), title);
		free(title);
	}
	fputs("</div>\n", file);
	plot__begin(file, description);
	plot__y_axis(file, &frame->y, measure->unit);
	print_x_axis(file, frame);
	for (size_t i = 0; i < frame->nr; i++)
		print_curve(file, frame, i);
	plot__end(file);
	free(description);
}

/* Returns false, having printed nothing, if no curve has two points. */
static bool print_curves(FILE *file, const struct family *benchmark,
			 const char *axis)
{
	struct curves curves = curves__along(benchmark, axis);
	const size_t shown = MIN(curves.nr, CURVES_MAX);
	struct frame frame = { .axis = axis,
			       .with_series = figures__has_series(benchmark) };
	bool curved = false;

	for (size_t i = 0; i < curves.nr; i++)
		curved |= curves.items[i].nr_points > 1;
	for (size_t i = 0; curved && i < shown; i += frame.nr) {
		frame.curves = &curves.items[i];
		frame.nr = 1;
		while (i + frame.nr < shown && frame.nr < PLOT_STYLES &&
		       frame.curves[frame.nr].measure == frame.curves->measure)
			frame.nr++;
		print_frame(file, &frame);
	}
	if (curved) {
		note_cut(file, shown, curves.nr, "curves");
		explain_spread(file, "A band spans",
			       curves.items->measure->unit);
	}
	curves__exit(&curves);
	return curved;
}

void html__headline_chart(FILE *file, const struct family *benchmark)
{
	const char *axis = family__axis(benchmark);

	if (family__measure(benchmark, NULL) &&
	    !(axis && print_curves(file, benchmark, axis)))
		print_bars(file, benchmark);
}

static void print_eras(FILE *file, const struct history *history,
		       const struct scale *scale)
{
	for (size_t i = 0; i < history->nr_eras; i++) {
		const struct era *era = &history->eras[i];
		const double from = 100 *
				    timeline__position(history, era->first);
		const double to =
			100 *
			timeline__position(history,
					   era->first + era->nr_moments - 1);

		if (!timeline__mark(history, i))
			continue;
		plot__rule(file, from,
			   phrase("%c", timeline__mark(history, i)).text);
		fputs("<g class=s1>", file);
		plot__begin_shape(file, "line");
		plot__vertex(file, from, scale__place(scale, era->median));
		plot__vertex(file, to, scale__place(scale, era->median));
		plot__end_shape(file);
		fputs("</g>", file);
	}
}

void html__history(FILE *file, const struct history *history)
{
	const struct scale scale = scale__fit(history->least, history->greatest,
					      20);
	const int64_t first = history->moments[0].time;
	const int64_t span = history->moments[history->nr_moments - 1].time -
			     first;

	plot__begin(file, "the figure against time");
	plot__y_axis(file, &scale, history->measure->unit);
	for (int percent = 10; percent < 100; percent += 40)
		plot__x_tick(file, percent,
			     format_date(first + span * percent / 100).text);
	fputs("<g class=s0 opacity=.7>", file);
	for (size_t i = 0; i < history->nr_moments; i++)
		fprintf(file,
			"<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=2.5 fill=\"currentColor\"/>",
			100 * timeline__position(history, i),
			100 - scale__place(&scale, history->moments[i].value));
	fputs("</g>\n", file);
	print_eras(file, history, &scale);
	plot__end(file);
	fputs("<p class=caption>A dot for each invocation. Letters mark a new kernel or workload; dashes, the median until the next.</p>\n",
	      file);
}
