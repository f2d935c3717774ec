/* Distributions and heat maps on the page. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "record/params.h"
#include "analysis/shapes.h"
#include "ui/views/figures.h"
#include "ui/html/html.h"
#include "ui/html/plot.h"
#include "ui/units.h"

#define DISTRIBUTIONS_MAX 24
#define DISTRIBUTIONS_UNFOLDED 2
#define BINS_MAX 64
#define MAPS_MAX 6
#define MAP_SIDE 256
#define NUMBERED_SIDE 8
#define NR_LEVELS 16

/* One point's histograms, a series each. */
struct overlay {
	const struct sample *samples[PLOT_STYLES];
	size_t nr;
	struct bins bins;
};

static struct overlay overlay_of(const struct point *point)
{
	struct overlay overlay = { 0 };
	double low = INFINITY, high = 0;

	for (size_t i = 0; i < point->nr_samples && overlay.nr < PLOT_STYLES;
	     i++) {
		const struct histogram *histogram =
			point->samples[i]->histogram;

		if (!histogram || !histogram->stats.count)
			continue;
		overlay.samples[overlay.nr++] = point->samples[i];
		low = fmin(low, histogram__percentile(histogram, 0.1));
		high = fmax(high, histogram__percentile(histogram, 99.9));
	}
	if (overlay.nr)
		overlay.bins = bins__covering(low, high, BINS_MAX);
	return overlay;
}

static double share_of(const struct overlay *overlay, size_t i, int bin)
{
	const struct histogram *histogram = overlay->samples[i]->histogram;

	return 100 * bins__count(&overlay->bins, bin, histogram) /
	       (double)histogram->stats.count;
}

static void print_outline(FILE *file, const struct overlay *overlay, size_t i,
			  const struct scale *scale, const char *kind)
{
	const int nr = overlay->bins.nr;

	plot__begin_shape(file, kind);
	plot__vertex(file, 0, 0);
	for (int bin = 0; bin < nr; bin++) {
		const double y = scale__place(scale, share_of(overlay, i, bin));

		plot__vertex(file, 100.0 * bin / nr, y);
		plot__vertex(file, 100.0 * (bin + 1) / nr, y);
	}
	plot__vertex(file, 100, 0);
	plot__end_shape(file);
}

static void print_overlay(FILE *file, const struct overlay *overlay,
			  const char *title)
{
	const struct bins *bins = &overlay->bins;
	const char *unit = sample__measure(overlay->samples[0], NULL)->unit;
	struct scale scale;
	double tallest = 0;

	for (size_t i = 0; i < overlay->nr; i++)
		for (int bin = 0; bin < bins->nr; bin++)
			tallest = fmax(tallest, share_of(overlay, i, bin));
	scale = scale__fit(0, tallest, INFINITY);

	fputs("<figure>", file);
	html__element(file, "figcaption", title);
	plot__begin(file, "the share of rounds at each value");
	plot__y_axis(file, &scale, "%");
	for (int bin = 0; bin <= bins->nr; bin += howmany(bins->nr, 4))
		plot__x_tick(file, 100.0 * bin / bins->nr,
			     plot__tick_text(bins__edge(bins, bin), unit).text);
	for (size_t i = 0; i < overlay->nr; i++) {
		fprintf(file, "<g class=s%zu>",
			overlay->samples[i]->series->place % PLOT_STYLES);
		print_outline(file, overlay, i, &scale, "area");
		print_outline(file, overlay, i, &scale, "line");
		fputs("</g>", file);
	}
	plot__end(file);
	fputs("<div class=legend>", file);
	for (size_t i = 0; i < overlay->nr; i++)
		plot__legend_entry(file, overlay->samples[i]->series->place,
				   overlay->samples[i]->series->name);
	fputs("</div></figure>\n", file);
}

void html__distributions(FILE *file, const struct family *benchmark)
{
	size_t nr = 0, shown = 0;
	json_t *keys;

	for (size_t i = 0; i < benchmark->nr_points; i++)
		nr += overlay_of(benchmark->points[i]).nr > 0;
	if (!nr)
		return;
	keys = family__varying(benchmark);
	fprintf(file,
		"<details%s><summary>Distribution%s</summary>"
		"<p class=caption>The share of rounds at each value, on a logarithmic scale%s.</p><div class=small>\n",
		nr > DISTRIBUTIONS_UNFOLDED ? "" : " open", plural(nr),
		nr > DISTRIBUTIONS_MAX ? ", for the first points only" : "");
	for (size_t i = 0; i < benchmark->nr_points; i++) {
		const struct overlay overlay = overlay_of(benchmark->points[i]);
		char *title;

		if (!overlay.nr || shown++ >= DISTRIBUTIONS_MAX)
			continue;
		title = params__text(benchmark->points[i]->params, keys);
		print_overlay(file, &overlay, title);
		free(title);
	}
	fputs("</div></details>\n", file);
	json_decref(keys);
}

/* Lightness falls steadily, so the map reads the same in grey. */
static struct phrase colour_of(int level)
{
	const double depth = (double)level / (NR_LEVELS - 1);

	return phrase("hsl(%.0f,%.0f%%,%.0f%%)", 180 + 50 * depth,
		      60 + 10 * depth, 90 - 58 * depth);
}

static int level_at(const struct grid *grid, size_t row, size_t column)
{
	const double value = grid->cells[row * grid->side + column];

	return isnan(value) ? -1 : grid__level(grid, value, NR_LEVELS);
}

/* One path for all the cells of a level, with neighbours run together. */
static void print_level(FILE *file, const struct grid *grid, int level)
{
	fprintf(file, "<path fill=\"%s\" d=\"", colour_of(level).text);
	for (size_t row = 0; row < grid->side; row++) {
		for (size_t column = 0; column < grid->side; column++) {
			const size_t start = column;

			while (column < grid->side &&
			       level_at(grid, row, column) == level)
				column++;
			if (column > start)
				fprintf(file, "M%zu %zuh%zuv1H%zuz", start, row,
					column - start, start);
		}
	}
	fputs("\"/>\n", file);
}

static double middle_of(const struct grid *grid, size_t i)
{
	return 100 * ((double)i + 0.5) / (double)grid->side;
}

static void print_numbers(FILE *file, const struct grid *grid)
{
	for (size_t i = 0; i < grid->side * grid->side; i++) {
		const size_t row = i / grid->side, column = i % grid->side;
		const int level = level_at(grid, row, column);

		if (level >= 0)
			fprintf(file,
				"<text class=\"cell%s\" x=\"%.2f%%\" y=\"%.2f%%\" dy=4 text-anchor=middle>%.*f</text>",
				level > NR_LEVELS * 5 / 8 ? " deep" : "",
				middle_of(grid, column), middle_of(grid, row),
				grid->cells[i] < 100, grid->cells[i]);
	}
}

static void print_map(FILE *file, const struct grid *grid)
{
	size_t every = 1;

	while (grid->side > 8 * every)
		every *= 2;
	fprintf(file,
		"<div class=\"map%s\"><svg role=img aria-label=\"a heat map of each pair of %zu CPUs\">"
		"<svg viewBox=\"0 0 %zu %zu\" preserveAspectRatio=none shape-rendering=crispEdges>\n",
		grid->side <= 4 ? " few" : "", grid->nr_cpus, grid->side,
		grid->side);
	for (int level = 0; level < NR_LEVELS; level++)
		print_level(file, grid, level);
	fputs("</svg>", file);
	for (size_t i = 0; i < grid->side; i += every)
		fprintf(file,
			"<text x=\"%.2f%%\" y=-7 text-anchor=middle>%" PRId64
			"</text><text x=-7 y=\"%.2f%%\" dy=4 text-anchor=end>%" PRId64
			"</text>",
			middle_of(grid, i), grid->cpus[i], middle_of(grid, i),
			grid->cpus[i]);
	if (grid->side <= NUMBERED_SIDE)
		print_numbers(file, grid);
	fputs("</svg></div>", file);
}

static void print_key(FILE *file, const struct grid *grid, const char *unit)
{
	fputs("<div class=key>", file);
	html__element(file, "span", units__figure(grid->least, unit).text);
	fprintf(file,
		"<svg viewBox=\"0 0 %d 1\" preserveAspectRatio=none shape-rendering=crispEdges aria-hidden=true>",
		NR_LEVELS);
	for (int level = 0; level < NR_LEVELS; level++)
		fprintf(file, "<rect x=%d width=1 height=1 fill=\"%s\"/>",
			level, colour_of(level).text);
	fputs("</svg>", file);
	html__element(file, "span",
		      units__figure(grid__level_edge(grid, NR_LEVELS,
						     NR_LEVELS),
				    unit)
			      .text);
	fputs("</div>\n<p class=caption>From the row's CPU to the column's, in the last trial. The scale is logarithmic.</p>\n",
	      file);
}

void html__heat_maps(FILE *file, const struct family *benchmark)
{
	const struct sample *sample = NULL, *samples[MAPS_MAX];
	double least = INFINITY, greatest = 0;
	struct grid grids[MAPS_MAX];
	json_t *keys;
	size_t nr = 0;

	while (nr < MAPS_MAX && (sample = family__next(benchmark, sample))) {
		if (!grid__read(&grids[nr], sample->matrix, MAP_SIDE))
			continue;
		least = fmin(least, grids[nr].least);
		greatest = fmax(greatest, grids[nr].greatest);
		samples[nr++] = sample;
	}
	if (!nr)
		return;
	keys = family__varying(benchmark);
	fputs("<h4>Each pair of CPUs</h4><div class=maps>\n", file);
	for (size_t i = 0; i < nr; i++) {
		char *title = sample__title(samples[i], keys,
					    figures__has_series(benchmark));

		/* One scale, or maps side by side would mislead. */
		grids[i].least = least;
		grids[i].greatest = greatest;
		fputs("<figure>", file);
		html__element(file, "figcaption", title);
		print_map(file, &grids[i]);
		fputs("</figure>\n", file);
		free(title);
	}
	fputs("</div>\n", file);
	print_key(file, &grids[0], sample__measure(samples[0], NULL)->unit);
	while (nr--)
		grid__exit(&grids[nr]);
	json_decref(keys);
}
