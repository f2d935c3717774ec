/*
 * How much the machine's own speed differed between sides, by the time of the
 * reference loop in their records, and taking that out of their figures.
 */
#ifndef PERFKIT_ANALYSIS_DRIFT_H
#define PERFKIT_ANALYSIS_DRIFT_H

#include "analysis/dataset.h"

/* In percent. The loop's own figure varies by about this much. */
#define NOTABLE_DRIFT 2

/*
 * The loop's time on @side against @baseline, in percent: the median over the
 * points that both have. NAN if none has a reference on both.
 */
double drift__change(const struct dataset *set, const struct side *baseline,
		     const struct side *side);
/*
 * Scales the figures that follow the loop to the speed of the first side. Fails
 * if any record has no reference.
 */
int drift__adjust(struct dataset *set);
bool group__is_adjusted(const struct group *group,
			const struct measure *measure);

#endif
