/* Averages a heat map's cells, and sorts them into shades. */
#include "ui/charts.h"

#include <math.h>
#include <stdlib.h>

#include "util/stats.h"

/* Of the square of @size values that starts at @row and @column. */
static double mean_of(const struct heat_map *map, size_t row, size_t column,
		      size_t size)
{
	const size_t nr = map->nr_cpus;
	struct stats stats = { 0 };

	for (size_t i = row; i < MIN(row + size, nr); i++)
		for (size_t j = column; j < MIN(column + size, nr); j++)
			if (map->values[i * nr + j] > 0)
				stats__add(&stats, map->values[i * nr + j]);
	return stats.count ? stats.mean : NAN;
}

struct grid grid__of(const struct heat_map *map, size_t max_side)
{
	struct grid grid = { .nr_cpus = map->nr_cpus,
			     .least = NAN,
			     .greatest = NAN };
	size_t size = 1;

	/* Powers of two keep cells from straddling cores and dies. */
	while (howmany(map->nr_cpus, size) > max_side)
		size *= 2;
	grid.cpus_per_cell = size;
	grid.side = howmany(map->nr_cpus, size);
	grid.cpus = xcalloc(grid.side, sizeof(*grid.cpus));
	grid.cells = xcalloc(grid.side * grid.side, sizeof(*grid.cells));

	for (size_t row = 0; row < grid.side; row++) {
		grid.cpus[row] = map->cpus[row * size];
		for (size_t column = 0; column < grid.side; column++) {
			const double mean = mean_of(map, row * size,
						    column * size, size);

			grid.cells[row * grid.side + column] = mean;
			grid.least = fmin(grid.least, mean);
			grid.greatest = fmax(grid.greatest, mean);
		}
	}
	return grid;
}

/* The shades span at least a factor of 1.5, so that noise looks even. */
static double log_span(const struct grid *grid)
{
	return fmax(log(grid->greatest) - log(grid->least), log(1.5));
}

int grid__shade(const struct grid *grid, double value, int nr_shades)
{
	const double share = (log(value) - log(grid->least)) / log_span(grid);

	return (int)fmin(fmax(share * nr_shades, 0), nr_shades - 1);
}

double grid__shade_edge(const struct grid *grid, int shade, int nr_shades)
{
	return grid->least * exp(log_span(grid) * shade / nr_shades);
}

void grid__exit(struct grid *grid)
{
	free(grid->cpus);
	free(grid->cells);
}
