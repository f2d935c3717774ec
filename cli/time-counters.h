/* The counters of perfkit time --why, for each run of a command. */
#ifndef PERFKIT_CLI_TIME_COUNTERS_H
#define PERFKIT_CLI_TIME_COUNTERS_H

#include "cli/spawn.h"
#include "harness/usage.h"

/* What is read around the run, since it is not in a command's own usage. */
struct run_counters {
	struct pmu_events pmu;
	struct usage before, used;
};

/* These enclose a run of the process @spawner. */
void run_counters__begin(struct run_counters *run, pid_t spawner);
void run_counters__end(struct run_counters *run);
/* Allocated. Commands that ran at once cannot share out what is in @run. */
struct counters *run_counters__of(const struct run_counters *run,
				  const struct spawn *spawn, bool alone);

#endif
