/* Histograms and heat maps on the terminal. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/shapes.h"
#include "ui/term/chart.h"
#include "ui/views/figures.h"
#include "ui/units.h"
#include "ui/views.h"

#define HISTOGRAM_ROWS 14
#define HEAT_MAP_SIDE 64
#define NUMBERS_SIDE 16
#define NR_SHADES 5

/* Denser is larger, so colour only repeats what the shade says. */
static const struct {
	const char *ascii, *unicode;
	int colour;
	enum style style; /* for numbers */
} shades[NR_SHADES] = {
	{ ".", "·", 33, STYLE_ACCENT }, { ":", "░", 37, STYLE_GOOD },
	{ "+", "▒", 142, STYLE_PLAIN }, { "%", "▓", 208, STYLE_NOTICE },
	{ "@", "█", 160, STYLE_BAD },
};

static struct phrase marks(const struct histogram *histogram,
			   const struct bins *bins, int bin)
{
	static const struct {
		double percent;
		const char *name;
	} wanted[] = { { 50, "p50" }, { 99, "p99" }, { 99.9, "p99.9" } };
	struct phrase names = { "" };

	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		const double value = histogram__percentile(histogram,
							   wanted[i].percent);

		if ((!bin || value >= bins__edge(bins, bin)) &&
		    (bin == bins->nr - 1 || value < bins__edge(bins, bin + 1)))
			names = phrase("%s%s%s", names.text,
				       *names.text ? " " : "", wanted[i].name);
	}
	return names;
}

void histogram__print(FILE *file, const char *prefix,
		      const struct histogram *histogram, const char *unit)
{
	struct bar bars[HISTOGRAM_ROWS];
	struct bins bins;

	if (!histogram->stats.count)
		return;
	/* A few outliers would otherwise squeeze the body into a row or two. */
	bins = bins__covering(histogram__percentile(histogram, 0.1),
			      histogram__percentile(histogram, 99.5),
			      HISTOGRAM_ROWS);
	for (int i = 0; i < bins.nr; i++) {
		const double count = bins__count(&bins, i, histogram);
		const double share = 100 * count /
				     (double)histogram->stats.count;
		const bool open_ended = i == bins.nr - 1 &&
					histogram->stats.max >=
						bins__edge(&bins, i + 1);
		const double edge = bins__edge(&bins, i + !open_ended);

		bars[i] = (struct bar){
			.label = phrase("%s %s", open_ended ? ">=" : "<",
					units__figure(edge, unit).text),
			.figure = share > 0 && share < 0.05 ?
					  phrase("<0.1%%") :
					  phrase("%.1f%%", share),
			.note = marks(histogram, &bins, i),
			.length = count,
		};
	}
	chart__bars(file, prefix, bars, bins.nr);
}

void view__histogram(FILE *file, const char *prefix, const json_t *metric)
{
	struct histogram *histogram = xcalloc(1, sizeof(*histogram));

	histogram__add_metric(histogram, metric);
	histogram__print(file, prefix, histogram,
			 json__text(metric, "unit") ?: "");
	free(histogram);
}

static const char *shade_text(FILE *file, int level)
{
	return term__has_unicode(file) ? shades[level].unicode :
					 shades[level].ascii;
}

static void print_shade(FILE *file, int level, int width)
{
	const bool colour = term__has_colour(file);

	if (colour)
		fprintf(file, "\033[38;5;%dm", shades[level].colour);
	while (width--)
		fputs(shade_text(file, level), file);
	if (colour)
		fputs("\033[0m", file);
}

/* Returns false, having printed nothing, if they do not fit. */
static bool print_numbers(FILE *file, const char *prefix,
			  const struct grid *grid, const char *unit)
{
	struct table table = { .prefix = prefix };
	bool fits;

	if (grid->cpus_per_cell > 1 || grid->side > NUMBERS_SIDE)
		return false;
	table__column(&table, ALIGN_RIGHT, phrase("CPU, %s", unit).text);
	for (size_t i = 0; i < grid->side; i++)
		table__column(&table, ALIGN_RIGHT,
			      phrase("%" PRId64, grid->cpus[i]).text);
	for (size_t i = 0; i < grid->side * grid->side; i++) {
		const double value = grid->cells[i];
		const int level = grid__level(grid, value, NR_SHADES);

		if (i % grid->side == 0) {
			table__cell(&table, "%" PRId64,
				    grid->cpus[i / grid->side]);
			table__style(&table, STYLE_BOLD);
		}
		if (isnan(value)) {
			table__cell(&table, "-");
			continue;
		}
		table__cell(&table, "%.*f", value < 1000, value);
		table__style(&table, shades[level].style);
	}
	fits = table__width(&table) < term__width(file);
	if (fits)
		table__print(&table, file);
	table__exit(&table);
	return fits;
}

static void print_ruler(FILE *file, const struct grid *grid, int label_width,
			int cell_width)
{
	int every = 1, owed = 0;

	while (every * cell_width <= label_width)
		every *= 2;
	fprintf(file, "%*s ", label_width, "CPU");
	for (size_t i = 0; i + every <= MAX(grid->side, (size_t)every);
	     i += every) {
		const struct phrase cpu = phrase("%" PRId64, grid->cpus[i]);

		fprintf(file, "%*s%s", MAX(owed, 0), "", cpu.text);
		owed = every * cell_width - (int)strlen(cpu.text);
	}
	fputc('\n', file);
}

static void print_key(FILE *file, const char *prefix, const struct grid *grid,
		      const char *unit)
{
	for (int level = 0; level < NR_SHADES; level++) {
		const double from = grid__level_edge(grid, level, NR_SHADES);
		const double to = grid__level_edge(grid, level + 1, NR_SHADES);

		if (from > grid->greatest)
			break;
		fputs(prefix, file);
		print_shade(file, level, 2);
		fprintf(file, " %s to %s\n", units__figure(from, unit).text,
			units__figure(fmin(to, grid->greatest), unit).text);
	}
	if (grid->cpus_per_cell > 1)
		fprintf(file, "%sA cell is the mean of %zu x %zu CPUs.\n",
			prefix, grid->cpus_per_cell, grid->cpus_per_cell);
}

static void print_map(FILE *file, const char *prefix, const struct grid *grid,
		      int label_width, int room)
{
	/* Two columns make a cell about square. */
	const int width = 2 * (int)grid->side <= room ? 2 : 1;

	fputs(prefix, file);
	print_ruler(file, grid, label_width, width);
	for (size_t row = 0; row < grid->side; row++) {
		int owed = 1;

		fprintf(file, "%s%*" PRId64, prefix, label_width,
			grid->cpus[row]);
		for (size_t column = 0; column < grid->side; column++) {
			const double value =
				grid->cells[row * grid->side + column];

			if (isnan(value)) {
				owed += width;
				continue;
			}
			fprintf(file, "%*s", owed, "");
			print_shade(file, grid__level(grid, value, NR_SHADES),
				    width);
			owed = 0;
		}
		fputc('\n', file);
	}
}

void view__matrix(FILE *file, const char *prefix, const json_t *metric)
{
	const json_t *cpus = json_object_get(json_object_get(metric, "matrix"),
					     "cpus");
	const json_t *last = json_array_get(cpus, json_array_size(cpus) - 1);
	const int label_width = json_integer_value(last) > 999 ? 5 : 3;
	const int room = term__width(file) - (int)strlen(prefix) - label_width -
			 2;
	const char *unit = json__text(metric, "unit") ?: "";
	struct grid grid;

	if (!grid__read(&grid, metric, MIN(MAX(room, 4), HEAT_MAP_SIDE)))
		return;
	if (!print_numbers(file, prefix, &grid, unit)) {
		print_map(file, prefix, &grid, label_width, room);
		print_key(file, prefix, &grid, unit);
	}
	grid__exit(&grid);
}
