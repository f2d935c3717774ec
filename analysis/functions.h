/* Which functions a change lies in: see Documentation/verdicts.md. */
#ifndef PERFKIT_ANALYSIS_FUNCTIONS_H
#define PERFKIT_ANALYSIS_FUNCTIONS_H

#include "analysis/verdict.h"

/* For a comparison that has its verdicts, from each row's @sources. */
void comparison__find_functions(struct comparison *comparison,
				const struct row_sources *sources);

/*
 * The mean of one side's profiles, scaled to the @figure of @metric, which has
 * this @unit, if that is what they sampled. Allocated.
 */
struct breakdown *profiles__break_down(const struct profiles *profiles,
				       const char *metric, const char *unit,
				       double figure);

#endif
