/*
 * The charts of a document, as plain data: what to show, and nothing of scales
 * or pixels. Units are those that units__figure() takes; unknown is NAN.
 */
#ifndef PERFKIT_UI_CHARTS_H
#define PERFKIT_UI_CHARTS_H

#include "ui/table.h"

/* A pen is a colour, a dash and a marker. More could not be told apart. */
#define NR_PENS 8

/* A figure, and the span that it may lie in. */
struct estimate {
	double value, low, high;
};

struct bar {
	const char *label, *figure;
	const char *note; /* may be NULL */
	struct estimate length;
	size_t pen;
};

/* Drawn from zero. */
struct bar_chart {
	struct bar *bars;
	size_t nr;
	double longest;
};

struct interval {
	const char *label, *verdict;
	enum style style;
	struct estimate change; /* in percent */
};

struct interval_chart {
	struct interval *intervals;
	size_t nr;
	double threshold; /* in percent */
};

/* The change within each pair of one row, in the order that they ran. */
struct pair_plot {
	const char *title; /* may be "" */
	const double *changes; /* in percent */
	size_t nr;
	double change; /* of the row */
};

#define PAIR_PLOTS_MAX 12

struct pair_plots {
	struct pair_plot items[PAIR_PLOTS_MAX];
	size_t nr;
};

struct vertex {
	double x;
	const char *x_text;
	struct estimate y;
};

struct chart_line {
	const char *name; /* may be "" */
	size_t pen;
	struct vertex *vertices; /* by rising x; at least one */
	size_t nr_vertices;
};

/* A place on the x axis that has a name. */
struct x_mark {
	double x;
	const char *name;
};

/* A terminal marks each line with a letter, and so tells more of them apart. */
#define CHART_LINES_MAX 12

struct curve_chart {
	const char *x_name, *y_name, *unit;
	struct chart_line lines[CHART_LINES_MAX];
	size_t nr_lines;
	bool hides_figures; /* none is spelled out under the pointer */
	struct x_mark *marks;
	size_t nr_marks;
};

#define DISTRIBUTION_BINS_MAX 64

struct outline {
	const char *name;
	size_t pen;
	double shares[DISTRIBUTION_BINS_MAX]; /* in percent */
};

/* Histograms over the same bins, drawn on top of each other. */
struct distribution {
	const char *title, *unit;
	double edges[DISTRIBUTION_BINS_MAX + 1];
	int nr_bins;
	struct outline outlines[NR_PENS];
	size_t nr_outlines;
};

#define DISTRIBUTIONS_MAX 24

struct distributions {
	struct distribution *items[DISTRIBUTIONS_MAX];
	size_t nr;
	bool cut_short; /* there were more */
};

/* A figure for each two CPUs. At least one is above 0; the rest are gaps. */
struct heat_map {
	const char *title;
	size_t nr_cpus;
	const int64_t *cpus;
	const double *values; /* row by row */
};

#define HEAT_MAPS_MAX 6

struct heat_maps {
	const char *unit;
	struct heat_map items[HEAT_MAPS_MAX];
	size_t nr;
};

struct timeline_dot {
	double position; /* along the time axis, from 0 to 1 */
	double value;
	double level; /* the typical value between the steps around it */
};

/* A stretch of the time axis, marked by a letter. */
struct timeline_stretch {
	char mark;
	bool opens; /* nothing comes before it */
	double from;
};

struct timeline_step {
	char mark;
	double position;
	enum style style;
};

struct timeline {
	const char *unit;
	int64_t first_time, last_time; /* seconds since 1970 */
	double least, greatest;
	struct timeline_dot *dots;
	size_t nr_dots;
	struct timeline_stretch *stretches;
	size_t nr_stretches;
	struct timeline_step *steps;
	size_t nr_steps;
};

/* grid.c: a heat map, cut down to the cells and shades that a medium has. */

/* A square whose cells are the means of runs of CPUs. */
struct grid {
	size_t side;
	size_t nr_cpus, cpus_per_cell;
	int64_t *cpus; /* the first of each run */
	double *cells; /* row by row; NAN where nothing was measured */
	double least, greatest;
};

struct grid grid__of(const struct heat_map *map, size_t max_side);
/* From 0 to @nr_shades - 1, in equal ratios. */
int grid__shade(const struct grid *grid, double value, int nr_shades);
/* Where a shade starts. */
double grid__shade_edge(const struct grid *grid, int shade, int nr_shades);
void grid__exit(struct grid *grid);

#endif
