/*
 * Finds out whether a command's CPU time can stand for its wall time, by
 * sampling the states of its tasks. A task that waits for a CPU counts as
 * running, so neither another side nor other load looks like sleep.
 */
#ifndef PERFKIT_CLI_ACTIVITY_H
#define PERFKIT_CLI_ACTIVITY_H

#include <sys/types.h>

#include "record/warnings.h"

#define ACTIVITY_SAMPLE_MS 1

/* Totals over all the runs of one command. Zero is empty. */
struct activity {
	size_t nr_samples, nr_asleep, nr_parallel;
	int64_t time_asleep, cpu_time;
	bool used_several_cpus; /* in a run on its own */
};

/* Fails unless /proc shows our tasks. */
int activity__check(void);
/* Looks at @pid and its descendants. The sample stands for @span ns. */
void activity__sample(struct activity *activity, pid_t pid, int64_t span);
/* Tells of a run that had all the CPUs to itself. */
void activity__add_lone_run(struct activity *activity, int64_t elapsed,
			    int64_t cpu_time);
/* Tells of a sampled run, and adds what the runs so far give cause for. */
void activity__warn(struct activity *activity, int64_t cpu_time,
		    struct warnings *warnings);

#endif
