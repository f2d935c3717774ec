/* The distance at which two cores' counters stop slowing each other down. */
#ifndef PERFKIT_BENCH_CACHE_FALSE_SHARING_H
#define PERFKIT_BENCH_CACHE_FALSE_SHARING_H

#include "record/hardware.h"

/*
 * Measures on two of @cpus. Finding no answer is no failure. Returns -1 after
 * an error line or an interrupt. Call signals__catch() first.
 */
int false_sharing__measure(struct false_sharing *result,
			   const struct cpuset *cpus);

/* Given the time of an update at each distance: the distance, or 0. */
int false_sharing__distance(const double times[FALSE_SHARING_POINTS]);

#endif
