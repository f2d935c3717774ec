/* We do all that we can of the reading, so that the spawner stays small. */
#include "experiment/watchers.h"

#include <math.h>

#include "record/metric.h"

void run_counters__begin(struct run_counters *run, pid_t spawner)
{
	*run = (struct run_counters){ 0 };
	pmu_events__open(&run->pmu, spawner, true);
	usage__add_machine(&run->before);
}

void run_counters__end(struct run_counters *run)
{
	struct usage after = { 0 };

	usage__add_machine(&after);
	usage__add_between(&run->used, &run->before, &after);
	usage__add_pmu(&run->used, &run->pmu);
	pmu_events__close(&run->pmu);
}

struct counters *run_counters__of(const struct run_counters *run,
				  const struct spawn *spawn, bool alone)
{
	struct counters counters = { .per = PER_RUN,
				     .user_only = run->pmu.user_only };
	struct usage usage = run->used;

	usage__add_ended(&usage, &spawn->usage);
	usage__parse_task(&usage, spawn->sched, spawn->schedstat);
	/* Those files are of its first thread, without others or children. */
	if (!usage__covers(&usage, usage.cpu_time))
		usage__drop_tasks(&usage);
	for (int i = 0; i < NR_COUNTERS; i++) {
		const bool shared = counter_kinds[i].whole_machine ||
				    i >= FIRST_PMU_COUNTER;

		counters.values[i] = shared && !alone ?
					     NAN :
					     round_figure(usage.of[i]);
	}
	return counters__copy(&counters);
}
