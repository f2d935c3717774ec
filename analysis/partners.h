/*
 * The commands of one run of compare may differ in an option, and then that
 * option is what is compared. This finds each result's partner despite it.
 */
#ifndef PERFKIT_ANALYSIS_PARTNERS_H
#define PERFKIT_ANALYSIS_PARTNERS_H

#include "analysis/dataset.h"

/* Zero is empty. */
struct partners {
	struct map index;
};

/* Pairs the groups of two sides by the parameters that either side sweeps. */
void partners__add(struct partners *partners, const struct side *baseline,
		   const struct side *side);
/* The partner that @group has on the other side, @side, or NULL. */
const struct group *partners__get(const struct partners *partners,
				  const struct group *group,
				  const struct side *side);
void partners__exit(struct partners *partners);

#endif
