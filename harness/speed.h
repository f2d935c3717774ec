/*
 * Follows the machine's speed through a trial, by timing the reference loop
 * between some of its steps. That takes at most 1% of the steps' own time.
 */
#ifndef PERFKIT_HARNESS_SPEED_H
#define PERFKIT_HARNESS_SPEED_H

#include "util/stats.h"

/* The median of so many samples leaves out one that was interrupted. */
#define SPEED_GROUP 5

/* Zero has no samples. */
struct speed {
	int64_t time, steps; /* since the last sample */
	double quickest, latest;
	double group[SPEED_GROUP];
	size_t nr_in_group;
	struct stats medians;
};

/* After each step, which took @wall. The first is always sampled. */
void speed__note_step(struct speed *speed, int64_t wall);
/* The same in two parts: the first returns whether the second is due. */
bool speed__count_step(struct speed *speed, int64_t wall);
void speed__sample(struct speed *speed);
/* The loop's time in ns, as a record holds it; NAN without samples. */
double speed__reference(struct speed *speed);

#endif
