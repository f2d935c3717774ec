/* The distance at which two cores' counters stop slowing each other down. */
#ifndef PERFKIT_BENCH_CACHE_FALSE_SHARING_H
#define PERFKIT_BENCH_CACHE_FALSE_SHARING_H

#include "record/record.h"

/* The distances tried: this, doubled again and again. */
#define FALSE_SHARING_NEAREST 8
#define FALSE_SHARING_POINTS 8

/*
 * The `measured` part of a cacheline record, using two of @cpus. Without an
 * answer its "false_sharing" is null and its "reason" says why. NULL after an
 * error line. Call signals__catch() first.
 */
json_t *false_sharing__measure(const struct cpuset *cpus);

/* Given the time of an update at each distance: the distance, or 0. */
int false_sharing__distance(const double times[FALSE_SHARING_POINTS]);

#endif
