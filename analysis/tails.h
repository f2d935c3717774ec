/*
 * A high percentile of few rounds is only their maximum, which may lie far
 * below the true tail. So it is judged only with enough rounds beyond it.
 */
#ifndef PERFKIT_ANALYSIS_TAILS_H
#define PERFKIT_ANALYSIS_TAILS_H

#include "analysis/dataset.h"

/* The fewest rounds for @measure, if a trial is known to have fewer; else 0. */
int64_t tail__rounds_needed(const struct group *group,
			    const struct measure *measure);
/*
 * Adds to @values the percentile of each invocation's pooled histograms. False
 * if a trial has no histogram, or an invocation has too few rounds in all.
 */
bool tail__pool(const struct group *group, const struct measure *measure,
		struct numbers *values);

#endif
