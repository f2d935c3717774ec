/*
 * Two-sided rank tests, each with its Hodges-Lehmann estimate of the shift.
 *
 * When a side is small, p is exact or a close upper bound, whatever the ties
 * and however large the other side. The interval agrees with p: it holds 0 if p
 * is not significant, and otherwise reaches 0 at most, which takes ties.
 */
#ifndef PERFKIT_RESULTS_RANKS_H
#define PERFKIT_RESULTS_RANKS_H

#include "record/comparison.h"

struct shift {
	double estimate;
	double low, high; /* infinite if there are too few values */
	double p;
	/* The least p of any arrangement of these values: ties raise it. */
	double least_p;
};

/* These sort their arguments, which must be finite and not empty. */

/* Wilcoxon's signed ranks. Zeros count towards the estimate but not @p. */
struct shift ranks__paired(double *differences, size_t nr);
/* Mann-Whitney. The shift is from @old to @new. */
struct shift ranks__unpaired(double *old, size_t nr_old, double *new,
			     size_t nr_new);

/* The two above give 95% intervals. These leave out @alpha, such as 0.01. */
struct shift ranks__paired_at(double *differences, size_t nr, double alpha);
struct shift ranks__unpaired_at(double *old, size_t nr_old, double *new,
				size_t nr_new, double alpha);

/* The least p that so many values could give, if none were tied. */
double ranks__least_p_paired(size_t nr);
double ranks__least_p_unpaired(size_t nr_old, size_t nr_new);
/* The fewest pairs, or values a side, that could pass among @nr_tests tests. */
size_t ranks__fewest(bool paired, size_t nr_tests);
size_t ranks__fewest_at(bool paired, size_t nr_tests, double alpha);

/* Holm's correction, in place. */
void ranks__holm(double *p, size_t nr);

#endif
