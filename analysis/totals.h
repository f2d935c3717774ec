/*
 * Ranks describe the typical observation, and pass over a cost that falls in
 * few of them. The ratio of the sides' totals counts everything, but a single
 * preemption blurs it. So the totals check the ranks, and replace them only
 * where the two disagree.
 */
#ifndef PERFKIT_ANALYSIS_TOTALS_H
#define PERFKIT_ANALYSIS_TOTALS_H

#include "analysis/ranks.h"

struct totals {
	/* The cost of each observation: positive, and at least two a side. */
	const struct numbers *old, *new;
	bool paired;
	bool of_rates; /* the figures are the inverses of these costs */
};

/* Like the ranks' shift, it is in the figures' terms, and in logarithms. */
struct totals_check {
	struct shift shift;
	double old, new; /* the figures of the mean costs */
	bool prevail; /* the row should show these, and not the typical ones */
	bool in_doubt; /* they differ from the typical ones, perhaps by chance
			*/
};

/* @typical is the ranks' result at @level. @threshold is in percent. */
struct totals_check totals__check(const struct totals *totals,
				  const struct shift *typical, double level,
				  double threshold);

#endif
