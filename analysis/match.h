/*
 * From sides to a comparison. Every result of every side ends up in a row or
 * among the unmatched, so nothing is passed over in silence.
 */
#ifndef PERFKIT_ANALYSIS_MATCH_H
#define PERFKIT_ANALYSIS_MATCH_H

#include "analysis/dataset.h"

#define DEFAULT_THRESHOLD 2

/* What is asked of a comparison. */
struct question {
	/* Separated by commas. NULL is what compare was given, or headlines. */
	const char *metrics;
	/* In percent. Negative is what compare was given, or the default. */
	double threshold;
};

/* Every side of @set against the first. Free it with comparison__delete(). */
struct comparison *dataset__compare(const struct dataset *set,
				    const struct question *question);
/* The same for the sides of one run of compare, in a set split by origin. */
struct comparison *dataset__compare_again(const struct dataset *set,
					  const char *invocation,
					  const struct question *question);

/* Gives @comparison, which is of @set, those of @metrics that it has no row
 * for. */
void comparison__add_unjudged(struct comparison *comparison,
			      const struct dataset *set, const char *metrics);

/*
 * The commands of one run of compare may differ in an option, and then that
 * option is what is compared. This finds each result's partner despite it.
 */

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
