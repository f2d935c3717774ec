/* What the kernel counted during a trial, for --why. */
#ifndef PERFKIT_RECORD_COUNTERS_H
#define PERFKIT_RECORD_COUNTERS_H

#include "util/base.h"

enum counter {
	COUNTER_CPU_USER,
	COUNTER_CPU_SYSTEM,
	COUNTER_SWITCHES,
	COUNTER_FORCED_SWITCHES,
	COUNTER_MIGRATIONS,
	COUNTER_RUNQUEUE_WAIT,
	COUNTER_FAULTS,
	COUNTER_IPIS,
	COUNTER_IDLE_ENTRIES,
	COUNTER_CYCLES,
	COUNTER_INSTRUCTIONS,
	COUNTER_CACHE_MISSES,
	NR_COUNTERS,
};

#define FIRST_PMU_COUNTER COUNTER_CYCLES
#define NR_PMU_COUNTERS (NR_COUNTERS - FIRST_PMU_COUNTER)

struct counter_kind {
	const char *name, *unit;
	bool whole_machine; /* and not just the trial's own tasks */
};

extern const struct counter_kind counter_kinds[NR_COUNTERS];

/* What the counts were divided by. */
enum counted_per {
	PER_OPERATION,
	PER_ROUND,
	PER_RUN,
	NR_COUNTED_PER,
};

extern const char *const counted_per_names[NR_COUNTED_PER];

struct counters {
	double values[NR_COUNTERS]; /* NAN if it could not be read */
	enum counted_per per;
	bool user_only; /* the PMU was not allowed to count the kernel */
};

/* "tasks" or "machine". */
const char *counter__scope(enum counter counter);
bool counters__omit_kernel(const struct counters *counters,
			   enum counter counter);
/* Allocated; NULL for NULL. */
struct counters *counters__copy(const struct counters *counters);

#endif
