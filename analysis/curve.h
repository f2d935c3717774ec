/* A benchmark's headline against one numeric param, and the steps in it. */
#ifndef PERFKIT_ANALYSIS_CURVE_H
#define PERFKIT_ANALYSIS_CURVE_H

#include "analysis/query.h"

struct curve_point {
	double x;
	struct summary y;
};

/* The groups of one side that agree in the workload and every other param. */
struct curve {
	const struct group *last; /* the one with the greatest x */
	double last_x;
	const struct measure *measure;
	struct curve_point *points; /* by rising x */
	size_t nr_points;
};

struct curves {
	struct curve *items;
	size_t nr;
	struct fields others; /* the params that vary, except the axis */
};

/* The numeric param with the most values; NULL unless one has two. */
const struct field *results__axis(const struct results *results);
struct curves curves__along(const struct results *results, const char *axis);
void curves__exit(struct curves *curves);

/* A rise from one plateau to the next. */
struct curve_step {
	double from, to; /* the two sizes between which it is steepest */
	double before, after;
};

/* Returns how many it put in @steps, which needs room for @nr. */
size_t curve_steps__find(const struct curve_point *points, size_t nr,
			 struct curve_step *steps);

#endif
