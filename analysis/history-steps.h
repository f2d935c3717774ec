/* The steps of one history, and what its figures leave in doubt. */
#ifndef PERFKIT_ANALYSIS_HISTORY_STEPS_H
#define PERFKIT_ANALYSIS_HISTORY_STEPS_H

#include "analysis/history.h"

/*
 * Fills in .found and each point's level, given the series and the threshold.
 * A flat history gets a step with a chance of about @alpha at most.
 */
void history__find_steps(struct history *history, double alpha);

#endif
