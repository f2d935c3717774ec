/* The CPU's hardware counters, through perf_event_open(). All are silent. */
#ifndef PERFKIT_HARNESS_PMU_H
#define PERFKIT_HARNESS_PMU_H

#include <sys/types.h>

#include "record/counters.h"

#define PMU_DEVICES "/sys/bus/event_source/devices"
/* Kinds of core in one machine. The most known is four. */
#define PMU_TYPES_MAX 8

/* The type of the PMU that lists @cpu under @devices; 0 if none does. */
uint32_t pmu__type_of(const char *devices, int cpu);
/* Of each PMU that lists CPUs under @devices. Returns how many there are. */
size_t pmu__list_types(const char *devices, uint32_t types[PMU_TYPES_MAX]);

/*
 * Counts the cycles of a thread (0 for ours) on @cpu. -1 with errno, or an fd.
 */
int pmu__open_cycles(pid_t tid, int cpu, bool with_kernel);

/* Counts a task and all that it starts later, on any CPU. Zero is closed. */
struct pmu_events {
	int fds[NR_PMU_COUNTERS][PMU_TYPES_MAX];
	size_t nr_types;
	bool user_only;
};

/* With @from_exec, a task counts only once it has called exec(). */
void pmu_events__open(struct pmu_events *pmu, pid_t pid, bool from_exec);
/* NAN unless the event was on a counter for all the time that the tasks ran. */
double pmu_events__read(const struct pmu_events *pmu, enum counter counter);
void pmu_events__close(struct pmu_events *pmu);

#endif
