/* Two-sided rank tests, each with its Hodges-Lehmann estimate of the shift. */
#ifndef PERFKIT_RESULTS_RANKS_H
#define PERFKIT_RESULTS_RANKS_H

#include "util/base.h"

#define SIGNIFICANCE 0.05

struct shift {
	double estimate;
	double low, high; /* 95%; infinite if there are too few values */
	double p;
};

/* These sort their arguments, which must be finite and not empty. */

/* Wilcoxon's signed ranks. Zeros count towards the estimate but not @p. */
struct shift ranks__paired(double *differences, size_t nr);
/* Mann-Whitney. The shift is from @old to @new. */
struct shift ranks__unpaired(double *old, size_t nr_old, double *new,
			     size_t nr_new);

/* The smallest p that so many values could give. */
double ranks__least_p_paired(size_t nr);
double ranks__least_p_unpaired(size_t nr_old, size_t nr_new);
/* The fewest pairs, or values a side, that could pass among @nr_tests tests. */
size_t ranks__fewest(bool paired, size_t nr_tests);

/* Holm's correction, in place. */
void ranks__holm(double *p, size_t nr);

#endif
