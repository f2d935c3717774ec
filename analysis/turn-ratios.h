/*
 * A pair's observation from its turns. The pair stays the observation: turns of
 * one process share its luck in memory layout, so they must never count as
 * more.
 */
#ifndef PERFKIT_ANALYSIS_TURN_RATIOS_H
#define PERFKIT_ANALYSIS_TURN_RATIOS_H

#include "record/metric.h"

/*
 * The median, over the turns that both sides took, of the logarithm
 * of their ratio. NAN if there are none, or if a turn counted nothing.
 */
double turns__log_ratio(const struct numbers *old, const struct numbers *new);

/* Whether pairs differ far more than their own turns explain. Starts as 0. */
struct pair_spread {
	double last_ratio, last_error;
	size_t nr_pairs, nr_jumps;
};

void pair_spread__add(struct pair_spread *spread, const struct numbers *old,
		      const struct numbers *new);
/* If so, more pairs narrow the interval, and longer ones do not. */
bool pair_spread__is_wide(const struct pair_spread *spread);

#endif
