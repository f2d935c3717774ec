/*
 * Splits a sequence into runs with a constant mean, allowing for noise in which
 * each value resembles the last. Documentation/verdicts.md has the method.
 */
#ifndef PERFKIT_ANALYSIS_LEVELS_H
#define PERFKIT_ANALYSIS_LEVELS_H

#include "util/base.h"

/* A shorter run cannot be told from outliers. */
#define LEVEL_VALUES_MIN ((size_t)3)
#define LEVELS_MAX 100

struct level {
	size_t first, nr;
	double mean;
};

struct levels {
	struct level items[LEVELS_MAX];
	size_t nr;
	bool cut_short; /* there may be more than LEVELS_MAX */
	double noise; /* the standard deviation about the levels */
	double correlation; /* of one value's noise with the next */
};

/* An estimate of a standard deviation, and its degrees of freedom. */
struct scatter {
	double size, freedom;
};

/* From the distances between neighbours, which steps and trends hardly swell.
 */
struct scatter levels__jitter(const double *values, size_t nr);

/*
 * @values are logarithms, at least twice LEVEL_VALUES_MIN of them. Outliers
 * among them are overwritten. A flat sequence is split with a chance of about
 * @alpha at most.
 */
void levels__find(struct levels *levels, double *values, size_t nr,
		  double alpha);
/* Half the 95% interval of the change from level @index - 1 to @index. */
double levels__margin(const struct levels *levels, size_t index);

#endif
