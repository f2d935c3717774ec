/* A metric's histogram or matrix, cut down to what a chart has room for. */
#ifndef PERFKIT_ANALYSIS_SHAPES_H
#define PERFKIT_ANALYSIS_SHAPES_H

#include "record/metric.h"
#include "util/stats.h"

/* Adds the buckets of a record's metric. Of the stats: count, min and max. */
void histogram__add_metric(struct histogram *histogram,
			   const struct metric *metric);

/* Buckets in runs of equal ratio; @first and @width in 64ths of a doubling. */
struct bins {
	int first, width, nr;
};

/* At most @max bins, two or more, from the value @low to the value @high. */
struct bins bins__covering(double low, double high, int max);
/* Where a bin starts, and the one before it ends. */
double bins__edge(const struct bins *bins, int bin);
/* The first and last bins also count all that lies beyond them. */
double bins__count(const struct bins *bins, int bin,
		   const struct histogram *histogram);

/* A square matrix whose cells are the means of runs of CPUs. */
struct grid {
	size_t side;
	size_t nr_cpus, cpus_per_cell;
	int64_t *cpus; /* the first of each run */
	double *cells; /* row by row; NAN where nothing was measured */
	double least, greatest;
};

/* False, with nothing to free, unless the matrix holds a figure. */
bool grid__read(struct grid *grid, const struct matrix *matrix, size_t max_side);
/* From 0 to @nr_levels - 1, in equal ratios. */
int grid__level(const struct grid *grid, double value, int nr_levels);
/* Where a level starts. */
double grid__level_edge(const struct grid *grid, int level, int nr_levels);
void grid__exit(struct grid *grid);

#endif
