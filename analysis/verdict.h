/* From two groups of trials to a verdict: see Documentation/verdicts.md. */
#ifndef PERFKIT_ANALYSIS_VERDICT_H
#define PERFKIT_ANALYSIS_VERDICT_H

#include "analysis/observations.h"

/*
 * Fills in the figures and verdict of each row, from the @sources at the same
 * index.
 */
void comparison__judge(struct comparison *comparison,
		       struct row_sources *sources);
/* After that: adds a row, and its source, for each mean that has moved. */
void comparison__add_means(struct comparison *comparison,
			   struct row_sources **sources);

/* Which counters moved between the sides: see Documentation/verdicts.md. */

/* For a comparison that has its verdicts, from each row's @sources. */
void comparison__find_moved(struct comparison *comparison,
			    const struct row_sources *sources);

/* Whether any trial of @group has counters. */
bool group__has_counters(const struct group *group);
/* The counters' medians over its trials; each NAN if no trial has it. */
struct counters group__median_counters(const struct group *group);

#endif
