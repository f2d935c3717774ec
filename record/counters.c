/* The names, units and scopes of the counters. */
#include "record/counters.h"

#include <string.h>

const struct counter_kind counter_kinds[NR_COUNTERS] = {
	[COUNTER_CPU_USER] = { "cpu_user", "ns", false },
	[COUNTER_CPU_SYSTEM] = { "cpu_system", "ns", false },
	[COUNTER_SWITCHES] = { "switches", "count", false },
	[COUNTER_FORCED_SWITCHES] = { "forced_switches", "count", false },
	[COUNTER_MIGRATIONS] = { "migrations", "count", false },
	[COUNTER_RUNQUEUE_WAIT] = { "runqueue_wait", "ns", false },
	[COUNTER_FAULTS] = { "faults", "count", false },
	[COUNTER_IPIS] = { "ipis", "count", true },
	[COUNTER_IDLE_ENTRIES] = { "idle_entries", "count", true },
	[COUNTER_CYCLES] = { "cycles", "count", false },
	[COUNTER_INSTRUCTIONS] = { "instructions", "count", false },
	[COUNTER_CACHE_MISSES] = { "cache_misses", "count", false },
};

const char *const counted_per_names[NR_COUNTED_PER] = {
	[PER_OPERATION] = "operation",
	[PER_ROUND] = "round",
	[PER_RUN] = "run",
};

const char *counter__scope(enum counter counter)
{
	return counter_kinds[counter].whole_machine ? "machine" : "tasks";
}

bool counters__omit_kernel(const struct counters *counters,
			   enum counter counter)
{
	return counters->user_only && counter >= FIRST_PMU_COUNTER;
}

struct counters *counters__copy(const struct counters *counters)
{
	return counters ? memcpy(xmalloc(sizeof(*counters)), counters,
				 sizeof(*counters)) :
			  NULL;
}
