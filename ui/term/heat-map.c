/* Draws a heat map in characters: as numbers if they fit, else as shades. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ui/charts.h"
#include "ui/term/term.h"
#include "ui/units.h"
#include "util/map.h"

#define HEAT_MAP_SIDE 64
#define NUMBERS_SIDE 16
#define NR_SHADES 5

/* A denser character is a larger value, so the map reads without colour. */
static const struct {
	const char *ascii, *unicode;
	int colour;
	enum style style; /* for numbers */
} shades[NR_SHADES] = {
	{ ".", "·", 33, STYLE_ACCENT }, { ":", "░", 37, STYLE_GOOD },
	{ "+", "▒", 142, STYLE_PLAIN }, { "%", "▓", 208, STYLE_NOTICE },
	{ "@", "█", 160, STYLE_BAD },
};

static const char *shade_text(FILE *file, int shade)
{
	return term__has_unicode(file) ? shades[shade].unicode :
					 shades[shade].ascii;
}

static void print_shade(FILE *file, int shade, int width)
{
	const bool colour = term__has_colour(file);

	if (colour)
		fprintf(file, "\033[38;5;%dm", shades[shade].colour);
	while (width--)
		fputs(shade_text(file, shade), file);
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
	table__columns(&table,
		       { phrase("CPU, %s", unit).text, .align = ALIGN_RIGHT });
	for (size_t i = 0; i < grid->side; i++)
		table__columns(&table, { phrase("%" PRId64, grid->cpus[i]).text,
					 .align = ALIGN_RIGHT });
	for (size_t i = 0; i < grid->side * grid->side; i++) {
		const double value = grid->cells[i];
		const int shade = grid__shade(grid, value, NR_SHADES);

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
		table__style(&table, shades[shade].style);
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
	for (int shade = 0; shade < NR_SHADES; shade++) {
		const double from = grid__shade_edge(grid, shade, NR_SHADES);
		const double to = grid__shade_edge(grid, shade + 1, NR_SHADES);

		if (from > grid->greatest)
			break;
		fputs(prefix, file);
		print_shade(file, shade, 2);
		term__print_line(
			file, " ",
			intern_format(
				"%s to %s", units__figure(from, unit).text,
				units__figure(fmin(to, grid->greatest), unit)
					.text));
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
			print_shade(file, grid__shade(grid, value, NR_SHADES),
				    width);
			owed = 0;
		}
		fputc('\n', file);
	}
}

void term__draw_heat_maps(FILE *file, const char *prefix,
			  const struct heat_maps *maps)
{
	array_for_each(map, maps->items, maps->nr) {
		const int label_width = map->cpus[map->nr_cpus - 1] > 999 ? 5 :
									    3;
		const int room = term__width(file) - (int)strlen(prefix) -
				 label_width - 2;
		struct grid grid = grid__of(map,
					    MIN(MAX(room, 4), HEAT_MAP_SIDE));

		if (!print_numbers(file, prefix, &grid, maps->unit)) {
			print_map(file, prefix, &grid, label_width, room);
			print_key(file, prefix, &grid, maps->unit);
		}
		grid__exit(&grid);
	}
}
