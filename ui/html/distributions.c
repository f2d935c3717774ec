/* Draws distributions and heat maps on a web page. */
#include <inttypes.h>
#include <math.h>

#include "ui/charts.h"
#include "ui/html/html.h"
#include "ui/units.h"

#define DISTRIBUTIONS_UNFOLDED 2
#define MAP_SIDE 256
#define NUMBERED_SIDE 8
#define NR_SHADES 16

static void print_outline(FILE *file, const struct outline *outline, int nr,
			  const struct scale *scale, const char *kind)
{
	plot__begin_shape(file, kind);
	plot__vertex(file, 0, 0);
	for (int bin = 0; bin < nr; bin++) {
		const double y = scale__place(scale, outline->shares[bin]);

		plot__vertex(file, 100.0 * bin / nr, y);
		plot__vertex(file, 100.0 * (bin + 1) / nr, y);
	}
	plot__vertex(file, 100, 0);
	plot__end_shape(file);
}

static void print_distribution(FILE *file, const struct distribution *chart)
{
	const int nr = chart->nr_bins;
	struct scale scale;
	double tallest = 0;

	array_for_each(outline, chart->outlines, chart->nr_outlines)
		for (int bin = 0; bin < nr; bin++)
			tallest = fmax(tallest, outline->shares[bin]);
	scale = scale__fit(0, tallest, INFINITY);

	fputs("<figure>", file);
	html__element(file, "figcaption", chart->title);
	plot__begin(file, "the share of rounds at each value");
	plot__y_axis(file, &scale, "%");
	for (int bin = 0; bin <= nr; bin += howmany(nr, 4))
		plot__x_tick(
			file, 100.0 * bin / nr,
			plot__tick_text(chart->edges[bin], chart->unit).text);
	array_for_each(outline, chart->outlines, chart->nr_outlines) {
		fprintf(file, "<g class=s%zu>", outline->pen);
		print_outline(file, outline, nr, &scale, "area");
		print_outline(file, outline, nr, &scale, "line");
		fputs("</g>", file);
	}
	plot__end(file);
	fputs("<div class=legend>", file);
	array_for_each(outline, chart->outlines, chart->nr_outlines)
		plot__legend_entry(file, outline->pen, outline->name);
	fputs("</div></figure>\n", file);
}

void html__distributions(FILE *file, const struct distributions *all)
{
	fprintf(file,
		"<details%s><summary>Distribution%s</summary>"
		"<p class=caption>The share of rounds at each value, on a logarithmic scale%s.</p><div class=small>\n",
		all->nr > DISTRIBUTIONS_UNFOLDED ? "" : " open",
		plural(all->nr),
		all->cut_short ? ", for the first points only" : "");
	for (size_t i = 0; i < all->nr; i++)
		print_distribution(file, all->items[i]);
	fputs("</div></details>\n", file);
}

/* Lightness falls steadily, so the map reads the same in grey. */
static struct phrase colour_of(int shade)
{
	const double depth = (double)shade / (NR_SHADES - 1);

	return phrase("hsl(%.0f,%.0f%%,%.0f%%)", 180 + 50 * depth,
		      60 + 10 * depth, 90 - 58 * depth);
}

static int shade_at(const struct grid *grid, size_t row, size_t column)
{
	const double value = grid->cells[row * grid->side + column];

	return isnan(value) ? -1 : grid__shade(grid, value, NR_SHADES);
}

/* One path for all the cells of a shade, with neighbours run together. */
static void print_shade(FILE *file, const struct grid *grid, int shade)
{
	fprintf(file, "<path fill=\"%s\" d=\"", colour_of(shade).text);
	for (size_t row = 0; row < grid->side; row++) {
		for (size_t column = 0; column < grid->side; column++) {
			const size_t start = column;

			while (column < grid->side &&
			       shade_at(grid, row, column) == shade)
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
		const int shade = shade_at(grid, row, column);

		if (shade >= 0)
			fprintf(file,
				"<text class=\"cell%s\" x=\"%.2f%%\" y=\"%.2f%%\" dy=4 text-anchor=middle>%.*f</text>",
				shade > NR_SHADES * 5 / 8 ? " deep" : "",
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
	for (int shade = 0; shade < NR_SHADES; shade++)
		print_shade(file, grid, shade);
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
		NR_SHADES);
	for (int shade = 0; shade < NR_SHADES; shade++)
		fprintf(file, "<rect x=%d width=1 height=1 fill=\"%s\"/>",
			shade, colour_of(shade).text);
	fputs("</svg>", file);
	html__element(file, "span",
		      units__figure(grid__shade_edge(grid, NR_SHADES,
						     NR_SHADES),
				    unit)
			      .text);
	fputs("</div>\n<p class=caption>From the row's CPU to the column's, in the last trial. The scale is logarithmic.</p>\n",
	      file);
}

void html__heat_maps(FILE *file, const struct heat_maps *maps)
{
	double least = INFINITY, greatest = 0;
	struct grid grids[HEAT_MAPS_MAX] = { 0 };

	for (size_t i = 0; i < maps->nr; i++) {
		grids[i] = grid__of(&maps->items[i], MAP_SIDE);
		least = fmin(least, grids[i].least);
		greatest = fmax(greatest, grids[i].greatest);
	}
	fputs("<h4>Each pair of CPUs</h4><div class=maps>\n", file);
	for (size_t i = 0; i < maps->nr; i++) {
		/* One scale, or maps side by side would mislead. */
		grids[i].least = least;
		grids[i].greatest = greatest;
		fputs("<figure>", file);
		html__element(file, "figcaption", maps->items[i].title);
		print_map(file, &grids[i]);
		fputs("</figure>\n", file);
	}
	fputs("</div>\n", file);
	print_key(file, &grids[0], maps->unit);
	array_for_each(grid, grids, maps->nr)
		grid__exit(grid);
}
