/* A heat map, cut down to the cells and shades that a medium has room for. */
#ifndef PERFKIT_UI_GRID_H
#define PERFKIT_UI_GRID_H

#include "ui/charts.h"

/* A square whose cells are the means of runs of CPUs. */
struct grid {
	size_t side;
	size_t nr_cpus, cpus_per_cell;
	int64_t *cpus; /* the first of each run */
	double *cells; /* row by row; NAN where nothing was measured */
	double least, greatest;
};

struct grid grid__of(const struct heat_map *map, size_t max_side);
/* From 0 to @nr_levels - 1, in equal ratios. */
int grid__level(const struct grid *grid, double value, int nr_levels);
/* Where a level starts. */
double grid__level_edge(const struct grid *grid, int level, int nr_levels);
void grid__exit(struct grid *grid);

#endif
