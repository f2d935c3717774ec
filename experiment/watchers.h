/* What is observed beside the commands' own figures. */
#ifndef PERFKIT_EXPERIMENT_WATCHERS_H
#define PERFKIT_EXPERIMENT_WATCHERS_H

#include "experiment/spawner.h"
#include "harness/noise.h"
#include "harness/usage.h"

/*
 * busy.c watches for other tasks over a whole experiment, whose single trials
 * are too short to tell. Our own processes and their children never count.
 */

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
void busy_watch__update(struct busy_watch *watch, int64_t unreaped);
/* Gives a new record the warning, for as long as the latest span had one. */
void busy_watch__warn(const struct busy_watch *watch, struct record *record);

/*
 * activity.c finds out whether a command's CPU time can stand for its wall
 * time, by sampling the states of its tasks. A task that waits for a CPU counts
 * as running, so neither another side nor other load looks like sleep.
 */

#define ACTIVITY_SAMPLE_MS 1

/* Totals over all the runs of one command. Zero is empty. */
struct activity {
	size_t nr_samples, nr_asleep, nr_parallel;
	int64_t time_asleep, cpu_time;
	/* In some run on its own. Other load makes the rest look idle. */
	bool used_several_cpus, only_computed;
};

/* Fails unless /proc shows our tasks. */
int activity__check(void);
/* Looks at the descendants of @spawner. The sample stands for @span ns. */
void activity__sample(struct activity *activity, pid_t spawner, int64_t span);
/* Tells of a run that had all the CPUs to itself. */
void activity__add_lone_run(struct activity *activity, int64_t elapsed,
			    int64_t cpu_time);
/* Tells of a sampled run, and adds what the runs so far give cause for. */
void activity__warn(struct activity *activity, int64_t cpu_time,
		    struct warnings *warnings);

/* run-counters.c has the counters of --why, for each run of a command. */

/* What is read around the run, since it is not in a command's own usage. */
struct run_counters {
	struct pmu_events pmu;
	struct usage before, used;
};

/* These enclose a run that the process @spawner starts, or with 0, that we do.
 */
void run_counters__begin(struct run_counters *run, pid_t spawner);
void run_counters__end(struct run_counters *run);
/* Allocated. Commands that ran at once cannot share out what is in @run. */
struct counters *run_counters__of(const struct run_counters *run,
				  const struct spawn *spawn, bool alone);

#endif
