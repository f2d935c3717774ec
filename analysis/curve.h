/* A benchmark's headline against one numeric param. */
#ifndef PERFKIT_RESULTS_CURVE_H
#define PERFKIT_RESULTS_CURVE_H

#include "analysis/dataset.h"

struct curve_point {
	double x;
	struct summary y;
};

/* The samples of one series that agree in every other param. */
struct curve {
	char *name; /* of those other params that vary; may be empty */
	const struct sample *last; /* the one with the greatest x */
	double last_x;
	const struct measure *measure;
	struct curve_point *points; /* by rising x */
	size_t nr_points;
};

struct curves {
	struct curve *items;
	size_t nr;
};

/* The numeric param with the most values, if any has two. Borrowed. */
const char *family__axis(const struct family *benchmark);
struct curves curves__along(const struct family *benchmark, const char *axis);
void curves__exit(struct curves *curves);

/* A rise from one plateau to the next. */
struct step {
	double from, to; /* the two sizes between which it is steepest */
	double before, after;
};

/* Returns how many it put in @steps, which needs room for @nr. */
size_t steps__find(const struct curve_point *points, size_t nr,
		   struct step *steps);

#endif
