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

enum look {
	LOOK_GO_ON,
	/*
	 * A row reads "same", which a rare or late cost could still overturn.
	 * That is enough only once the default time is spent.
	 */
	LOOK_SAME,
	LOOK_ENOUGH,
};

/* Takes the look that is due. */
enum look looks__take(struct looks *looks, const struct comparison *comparison);

/*
 * A run that passes its default time is judged again each time that its length
 * has doubled. To allow for that, its further records carry this level.
 */
#define LEVEL_WHEN_LONGER 0.01

/* Why a run should go on past its default time, to follow "as"; or NULL. */
const char *comparison__wants_more(const struct comparison *comparison,
				   bool gated);

#endif
