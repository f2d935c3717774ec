/* Draws intervals, pairs, bars, curves and timelines on a web page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/html/html.h"
#include "ui/units.h"
#include "util/map.h"
#include "util/number.h"
#include "util/stats.h"

#define MARKERS_MAX 80
/* The scale ends at 100%, so that one huge interval leaves the rest legible. */
#define CHANGE_MAX 100
#define X_TICK_GAP 17 /* percent; leaves room for a label on a phone */

/* More stretches than this get no letters, which would hide the steps. */
#define LETTERS_MAX 10

/* The pens whose markers are triangles. */
#define PEN_UP 2
#define PEN_DOWN 4

static const char *const style_classes[NR_STYLES] = {
	[STYLE_GOOD] = "better",
	[STYLE_BAD] = "worse",
	[STYLE_NOTICE] = "unsure",
};

static void print_span(FILE *file, const struct scale *scale,
		       const struct estimate *estimate)
{
	fprintf(file,
		"<line class=span x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"50%%\" y2=\"50%%\"/>",
		scale__place(scale, estimate->low),
		scale__place(scale, estimate->high));
}

static void print_interval(FILE *file, const struct scale *scale,
			   const struct interval *interval, double threshold)
{
	const char *class = style_classes[interval->style] ?: "dim";
	const struct estimate *change = &interval->change;
	const double zone = scale__place(scale, -threshold);

	html__element(file, "span class=dim", interval->label);
	fprintf(file,
		"<svg class=%s aria-hidden=true><rect class=zone x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>"
		"<line class=axis x1=\"50%%\" x2=\"50%%\" y2=\"100%%\"/>",
		class, zone, 100 - 2 * zone);
	if (!isnan(change->low))
		print_span(file, scale, change);
	if (!isnan(change->value))
		plot__marker(file, 0, scale__place(scale, change->value), 50,
			     NULL);
	fputs("</svg>", file);
	html__element(file, phrase("span class=%s", class).text,
		      interval->verdict);
	fputc('\n', file);
}

void html__intervals(FILE *file, const struct interval_chart *chart)
{
	const double threshold = fmax(chart->threshold, 0);
	double reach = fmax(2 * threshold, 1);
	struct scale scale;

	array_for_each(interval, chart->intervals, chart->nr) {
		const struct estimate *change = &interval->change;

		reach = fmax(reach, fabs(change->value));
		reach = fmax(reach, fmax(-change->low, change->high));
	}
	scale = scale__fit(0, fmin(reach, CHANGE_MAX), INFINITY);
	scale.low = -scale.high;

	fputs("<div class=rows>\n", file);
	array_for_each(interval, chart->intervals, chart->nr)
		print_interval(file, &scale, interval, threshold);
	fprintf(file,
		"<span></span><svg aria-hidden=true><text y=16>%+g%%</text>"
		"<text x=\"50%%\" y=16 text-anchor=middle>0</text>"
		"<text x=\"100%%\" y=16 text-anchor=end>%s%+g%%</text></svg><span></span></div>\n",
		scale.low, reach > scale.high ? "&ge;" : "", scale.high);
}

/* Spans 0 and the dots, except those so far out that they would flatten it. */
static struct scale fit_pairs(const struct pair_plot *plot)
{
	const size_t nr = plot->nr, outer = nr / 20 + (nr >= 10);
	double *sorted = memcpy(xcalloc(nr, sizeof(*sorted)), plot->changes,
				nr * sizeof(*sorted));
	double low, high, margin;

	sort_doubles(sorted, nr);
	low = fmin(sorted[outer], fmin(plot->change, 0));
	high = fmax(sorted[nr - 1 - outer], fmax(plot->change, 0));
	margin = high - low;
	low = fmin(low, fmax(sorted[0], low - margin));
	high = fmax(high, fmin(sorted[nr - 1], high + margin));
	free(sorted);
	return scale__fit(low, high, INFINITY);
}

/* Returns whether any pair lies off the scale. */
static bool print_pairs(FILE *file, const struct pair_plot *plot)
{
	const struct scale scale = fit_pairs(plot);
	const double stride = 100 / (double)plot->nr;
	const double zero = 100 - scale__place(&scale, 0);
	const double change_y = 100 - scale__place(&scale, plot->change);
	bool cut = false;

	fputs("<figure>", file);
	html__element(file, "figcaption", plot->title);
	plot__begin(file, "each pair's change, in the order that they ran");
	plot__y_axis(file, &scale, "%");
	plot__x_tick(file, stride / 2, "pair 1");
	plot__x_tick(file, 100 - stride / 2, phrase("%zu", plot->nr).text);
	fprintf(file,
		"<line class=axis x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
		"<line class=rule x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>",
		zero, zero, change_y, change_y);
	/* One path of dots keeps a page small, even for thousands of pairs. */
	fputs("<svg viewBox=\"0 0 100 100\" preserveAspectRatio=none><path class=dots d=\"",
	      file);
	for (size_t i = 0; i < plot->nr; i++)
		if (plot->changes[i] >= scale.low &&
		    plot->changes[i] <= scale.high)
			fprintf(file, "M%.1f %.1fh.01",
				stride * ((double)i + 0.5),
				100 - scale__place(&scale, plot->changes[i]));
	fputs("\"/></svg><g class=s1>", file);
	for (size_t i = 0; i < plot->nr; i++) {
		const double change = plot->changes[i];

		if (change >= scale.low && change <= scale.high)
			continue;
		cut = true;
		plot__marker(file, change > scale.high ? PEN_UP : PEN_DOWN,
			     stride * ((double)i + 0.5),
			     scale__place(&scale, change),
			     phrase("pair %zu: %s", i + 1,
				    units__percent(change).text)
				     .text);
	}
	fputs("</g>", file);
	plot__end(file);
	fputs("</figure>\n", file);
	return cut;
}

void html__pairs(FILE *file, const struct pair_plots *plots)
{
	bool cut = false;

	fputs("<h4>Each pair's change, in time order</h4><div class=\"small pairs\">\n",
	      file);
	array_for_each(plot, plots->items, plots->nr)
		cut |= print_pairs(file, plot);
	fprintf(file,
		"</div><p class=caption>The dashed line is the change in the table.%s</p>\n",
		cut ? " A triangle is a pair beyond the scale." : "");
}

void html__bars(FILE *file, const struct bar_chart *chart)
{
	const struct scale scale = { .high = chart->longest };

	fputs("<div class=rows>\n", file);
	array_for_each(bar, chart->bars, chart->nr) {
		html__element(file, "span class=dim", bar->label);
		fprintf(file,
			"<svg class=s%zu aria-hidden=true><rect class=bar y=\"15%%\" height=\"70%%\" rx=2 width=\"%.2f%%\"/>",
			bar->pen, scale__place(&scale, bar->length.value));
		print_span(file, &scale, &bar->length);
		fputs("</svg>", file);
		html__element(file, "span", bar->figure);
	}
	fputs("</div>\n", file);
}

struct axes {
	struct scale x, y;
};

static struct axes fit_axes(const struct curve_chart *chart)
{
	struct stats xs = { 0 }, ys = { 0 };
	struct axes axes;

	array_for_each(line, chart->lines, chart->nr_lines) {
		array_for_each(vertex, line->vertices, line->nr_vertices) {
			stats__add(&xs, vertex->x);
			stats__add(&ys, vertex->y.low);
			stats__add(&ys, vertex->y.high);
		}
	}
	axes.x = (struct scale){ .low = xs.min,
				 .high = xs.max,
				 .logarithmic = xs.min > 0 &&
						xs.max / xs.min > 8 };
	axes.y = scale__fit(ys.min, ys.max, 20);
	if (!axes.y.logarithmic)
		axes.y = scale__fit(fmin(ys.min, 0), ys.max, INFINITY);
	return axes;
}

static void print_x_axis(FILE *file, const struct curve_chart *chart,
			 const struct scale *scale)
{
	const struct chart_line *longest = chart->lines;
	double last = -INFINITY;

	array_for_each(line, chart->lines, chart->nr_lines)
		if (line->nr_vertices > longest->nr_vertices)
			longest = line;
	array_for_each(vertex, longest->vertices, longest->nr_vertices) {
		if (scale__place(scale, vertex->x) - last < X_TICK_GAP)
			continue;
		last = scale__place(scale, vertex->x);
		plot__x_tick(file, last, vertex->x_text);
	}
	html__element(file,
		      "text x=\"50%\" y=\"100%\" dy=38 text-anchor=middle",
		      chart->x_name);
	array_for_each(mark, chart->marks, chart->nr_marks)
		if (mark->x >= scale->low && mark->x <= scale->high)
			plot__rule(file, scale__place(scale, mark->x),
				   mark->name);
}

static void print_vertex(FILE *file, const struct axes *axes, double x,
			 double y)
{
	plot__vertex(file, scale__place(&axes->x, x),
		     scale__place(&axes->y, y));
}

static void print_line(FILE *file, const struct axes *axes,
		       const struct chart_line *line,
		       const struct curve_chart *chart)
{
	const struct vertex *points = line->vertices;
	const size_t nr = line->nr_vertices;

	fprintf(file, "<g class=s%zu>", line->pen);
	plot__begin_shape(file, "area");
	for (size_t i = 0; i < nr; i++)
		print_vertex(file, axes, points[i].x, points[i].y.high);
	for (size_t i = nr; i--;)
		print_vertex(file, axes, points[i].x, points[i].y.low);
	plot__end_shape(file);
	plot__begin_shape(file, "line");
	for (size_t i = 0; i < nr; i++)
		print_vertex(file, axes, points[i].x, points[i].y.value);
	plot__end_shape(file);
	for (size_t i = 0; i < nr; i += howmany(nr, MARKERS_MAX)) {
		const double y = points[i].y.value;

		plot__marker(file, line->pen,
			     scale__place(&axes->x, points[i].x),
			     scale__place(&axes->y, y),
			     chart->hides_figures ?
				     NULL :
				     phrase("%s: %s", points[i].x_text,
					    units__figure(y, chart->unit).text)
					     .text);
	}
	fputs("</g>\n", file);
}

void html__curves(FILE *file, const struct curve_chart *chart)
{
	const struct axes axes = fit_axes(chart);

	fputs("<div class=legend>", file);
	array_for_each(line, chart->lines, chart->nr_lines)
		if (*line->name)
			plot__legend_entry(file, line->pen, line->name);
	fputs("</div>\n", file);
	plot__begin(file, intern_format("%s against %s", chart->y_name,
					chart->x_name));
	plot__y_axis(file, &axes.y, chart->unit);
	print_x_axis(file, chart, &axes.x);
	array_for_each(line, chart->lines, chart->nr_lines)
		print_line(file, &axes, line, chart);
	plot__end(file);
}

/* A line through each run of dots that share a level. */
static void print_levels(FILE *file, const struct scale *scale,
			 const struct timeline *timeline)
{
	const struct timeline_dot *dots = timeline->dots;

	fputs("<g class=level>", file);
	for (size_t first = 0, last = 0; first < timeline->nr_dots;
	     first = ++last) {
		const double y = scale__place(scale, dots[first].level);

		while (last + 1 < timeline->nr_dots &&
		       dots[last + 1].level == dots[first].level)
			last++;
		if (last == first)
			continue;
		plot__begin_shape(file, "line");
		plot__vertex(file, 100 * dots[first].position, y);
		plot__vertex(file, 100 * dots[last].position, y);
		plot__end_shape(file);
	}
	fputs("</g>", file);
}

static void print_marks(FILE *file, const struct timeline *timeline)
{
	array_for_each(stretch, timeline->stretches, timeline->nr_stretches)
		if (timeline->nr_stretches > 1 &&
		    timeline->nr_stretches <= LETTERS_MAX)
			plot__rule(file, 100 * stretch->from,
				   phrase("%c", stretch->mark).text);
	array_for_each(step, timeline->steps, timeline->nr_steps) {
		const double x = 100 * step->position;

		fprintf(file,
			"<g class=\"step %s\"><line x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/><text x=\"%.2f%%\" y=14 dx=-5 text-anchor=end>%c</text></g>\n",
			style_classes[step->style] ?: "dim", x, x, x,
			step->mark);
	}
}

/* Ticks fall on whole days, so that a night's dot is over its date. */
static void print_dates(FILE *file, int64_t first, int64_t span)
{
	const int64_t day = SECONDS_PER_DAY;

	for (int percent = 10; percent < 100; percent += 40) {
		int64_t offset = span * percent / 100;
		double place = percent;

		if (span >= 10 * day) {
			offset = (offset + day / 2) / day * day;
			place = 100 * (double)offset / (double)span;
		}
		plot__x_tick(file, place, format_date(first + offset).text);
	}
}

void html__timeline(FILE *file, const struct timeline *timeline)
{
	const struct scale scale = scale__fit(timeline->least,
					      timeline->greatest, 20);

	plot__begin(file, "the figure against time");
	plot__y_axis(file, &scale, timeline->unit);
	print_dates(file, timeline->first_time,
		    timeline->last_time - timeline->first_time);
	fputs("<g class=s0 opacity=.7>", file);
	array_for_each(dot, timeline->dots, timeline->nr_dots)
		fprintf(file,
			"<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=2.5 fill=\"currentColor\"/>",
			100 * dot->position,
			100 - scale__place(&scale, dot->value));
	fputs("</g>\n", file);
	print_levels(file, &scale, timeline);
	print_marks(file, timeline);
	plot__end(file);
}
