/*
 * Watches for other tasks over a whole experiment, whose single trials are too
 * short to tell. Its own processes and their children never count as others.
 */
#ifndef PERFKIT_CLI_BUSY_H
#define PERFKIT_CLI_BUSY_H

#include "harness/noise.h"

/* The kernel counts CPU time in ticks, so a shorter span tells nothing. */
#define NOISE_SPAN (200 * NSEC_PER_MSEC)

/* Zero watches no CPU yet. */
struct busy_watch {
	struct cpuset cpus;
	struct noise last;
	const char *warning; /* about the latest span, or NULL */
};

/* Watches these CPUs too. */
void busy_watch__add_cpus(struct busy_watch *watch, const struct cpuset *cpus);
/*
 * Ends the span if it is long enough. Call it when all children are reaped, or
 * give as @unreaped all the CPU time that the others have used so far.
 */
void busy_watch__look(struct busy_watch *watch, int64_t unreaped);
/* Gives a new record the warning, for as long as the latest span had one. */
void busy_watch__warn(const struct busy_watch *watch, struct record *record);

#endif
