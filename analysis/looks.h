/*
 * Stopping as soon as the evidence is enough. The figures are looked at only at
 * planned counts of pairs, and each look has a share of the 5%. So however many
 * are taken, the chance that any of them errs stays below 5%.
 */
#ifndef PERFKIT_ANALYSIS_LOOKS_H
#define PERFKIT_ANALYSIS_LOOKS_H

#include "record/comparison.h"

struct looks {
	/* What is enough. With both, both must hold. */
	bool until_sure;
	double precision; /* in percentage points either way; 0 for any */

	size_t nr_taken;
	size_t due; /* the count of pairs at the next look */
};

static inline bool looks__are_wanted(const struct looks *looks)
{
	return looks->until_sure || looks->precision > 0;
}

/* The first is due once each of @nr_rows rows could be significant. */
void looks__plan(struct looks *looks, size_t nr_rows);
/*
 * The level of the next look. A run that is cut short before it is judged at
 * this level too, in its place.
 */
double looks__level(const struct looks *looks);
/* Takes the look that is due. True if there is no reason to go on. */
bool looks__take(struct looks *looks, const struct comparison *comparison);

#endif
