/* The figures of bench lock, and locks that never let a thread in. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "bench/bench.h"
#include "bench/lock/contention.h"
#include "harness/run.h"
#include "tests/unit/suites.h"
#include "util/child.h"
#include "util/futex.h"
#include "util/signals.h"

/* Of the lengths from @first to @last, once each. */
static struct metric describe_range(uint64_t first, uint64_t last)
{
	struct lengths *halves = xcalloc(2, sizeof(*halves));
	struct metric metric = metric__empty("streak", "count", BETTER_LOWER);

	for (uint64_t i = 0; i < last - first + 1; i++)
		lengths__add(&halves[i % 2], first + i);
	lengths__merge(&halves[0], &halves[1]);
	lengths__describe(&halves[0], &metric);
	free(halves);
	return metric;
}

static void test_lengths(void)
{
	struct metric metric = describe_range(1, 30);

	CHECK_NEAR(metric.value, 15.5, 0);
	CHECK_INT(metric.percentiles[PERCENTILE_MIN], 1);
	CHECK_INT(metric.percentiles[PERCENTILE_50], 15);
	CHECK_INT(metric.percentiles[PERCENTILE_90], 27);

	metric = describe_range(1, 100000);
	CHECK_NEAR(metric.value, 50000.5, 0);
	CHECK_NEAR(metric.percentiles[PERCENTILE_50], 50000, 1.0 / 32);
	CHECK_NEAR(metric.percentiles[PERCENTILE_99], 99000, 1.0 / 32);
	CHECK_INT(metric.percentiles[PERCENTILE_MAX], 100000);

	metric = describe_range(UINT64_MAX - 2, UINT64_MAX);
	CHECK_NEAR(metric.percentiles[PERCENTILE_50], 0x1p64, 1.0 / 32);
}

/* Each step squares the value, so the result tells how many there were. */
static void test_delay(void)
{
	CHECK_INT(delay__run(1, 3), 9);
	CHECK_INT(delay__run(4, 3), 43046721);
}

static void sleep_until_free(void *lock)
{
	while (atomic_exchange((atomic_uint *)lock, 1))
		futex__wait(lock, 1, false);
}

static void spin_until_free(void *lock)
{
	while (atomic_exchange((atomic_uint *)lock, 1))
		;
}

static void forget_to_unlock(void *lock UNUSED)
{
}

/* On one CPU, so that the threads are preempted and prompted too. */
static int run_deadlock(void *arg)
{
	const bool *spins = arg;
	const struct pk_lock stuck = { .name = "never-unlocked",
				       .size = sizeof(atomic_uint),
				       .lock = *spins ? spin_until_free :
							sleep_until_free,
				       .unlock = forget_to_unlock };
	const struct run_options options = { .stall_limit = SIGNALS_TICK };
	struct contention *state;
	struct pk_trial *trial;
	struct cpuset cpus;

	CHECK(!cpuset__pin(sched_getcpu()) && !cpuset__get_affinity(&cpus));
	CHECK(!locks__add(&stuck));
	trial = trial__new(collection__benchmark(collection__find("lock"),
						 "mutex"),
			   &cpus);
	state = pk_state(trial);
	while (locks__mutex(state->choice) != &stuck)
		state->choice++;
	trial__config(trial)->threads = 2;
	CHECK(!trial__resolve(trial));
	/* Not back to the caller: the workers are still there. */
	_exit(!trial__run(trial, &options));
}

static void check_deadlock(bool spins)
{
	const struct child_job job = { .run = run_deadlock,
				       .arg = &spins,
				       .errors = CHILD_STDERR_CAPTURE };
	struct child_result child;

	CHECK(!child__run(&job, &child));
	CHECK_INT(child.status, W_EXITCODE(1, 0));
	CHECK(strstr(child.err.text, "lock/mutex made no progress"));
	child_result__exit(&child);
}

static void test_deadlock(void)
{
	CHECK(!signals__catch());
	check_deadlock(false);
	check_deadlock(true);
}

const struct test_suite suite_locks = {
	.name = "locks",
	.cases =
		(const struct test_case[]){
			{ "Percentiles of streaks and waits", test_lengths },
			{ "A delay runs the steps asked for", test_delay },
			{ "A deadlock meets the watchdog", test_deadlock },
			{ 0 },
		},
};
