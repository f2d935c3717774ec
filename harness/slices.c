/*
 * Free-running workers run in slices, and sleep between them. The main thread
 * only begins a slice. The workers start its clock and end it, by reading the
 * time now and then in pk_stopping(), so a slice ends on time even if the main
 * thread never gets a CPU, as under SCHED_FIFO.
 *
 * Each worker notes its own counts when it sees that the timed window has
 * opened or closed. One that was off its CPU notes them late, but has done
 * nothing meanwhile. So counts cover whole calls, and on average the window
 * exactly.
 */
#include <sched.h>

#include "harness/pool.h"

#define NEVER INT64_MAX
/* The clock starts after this, even if some CPU still has no worker. */
#define LONGEST_WAKING (2 * NSEC_PER_MSEC)
/*
 * Added for each worker, where the clock waits for all of them: see preempt.c.
 */
#define JOINING_TIME NSEC_PER_MSEC
/* Reading the clock this often costs about a thousandth of the time. */
#define POLL_INTERVAL (25 * NSEC_PER_USEC)
#define MAX_STRIDE 1024
/* A real-time thread that never yields would keep its CPU from all others. */
#define YIELD_INTERVAL (100 * NSEC_PER_USEC)

static void yield(struct pk_trial *trial)
{
	if (sched_yield())
		pk_retry(trial, "sched_yield");
}

static struct counts read_counts(const struct pk_worker *worker)
{
	struct counts counts;

	for (int i = 0; i < MAX_COUNTERS; i++)
		counts.of[i] = __atomic_load_n(&worker->head.counts[i],
					       __ATOMIC_RELAXED);
	return counts;
}

struct counts worker__timed_counts(const struct pk_worker *worker)
{
	/* A worker that is blocked in its hook has not noted its counts yet. */
	struct counts counts = worker->in_window ? read_counts(worker) :
						   worker->on_leaving;

	for (int i = 0; i < MAX_COUNTERS; i++)
		counts.of[i] -= worker->untimed.of[i];
	return counts;
}

const bool *worker__timed_flag(const struct pk_worker *worker)
{
	return &worker->in_kept_window;
}

void worker__note_cpu_time(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	const bool timing = trial__phase(trial) == PHASE_TIMING &&
			    trial->shared->slices.kept;
	struct timespec used = { 0 };

	if (atomic_exchange(&worker->cpu_timed, timing) == timing)
		return;
	if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used))
		pk_fail(trial, errno, "cannot read a worker's CPU time");
	worker->cpu_time += (timing ? -1 : 1) * clock__of_timespec(used);
}

int64_t trial__cpu_time(const struct pk_trial *trial)
{
	int64_t time = 0;

	pool__for_each(worker, trial->work_pool)
		time += worker->cpu_time;
	return time;
}

void trial__advance_slice(struct pk_trial *trial, int64_t now)
{
	struct slices *slices = &trial->shared->slices;
	int64_t due = slices->due;

	if (now < due ||
	    !atomic_compare_exchange_strong(&slices->due, &due, NEVER))
		return;
	if (slices->stage % PHASES == PHASE_WAKING) {
		slices->start = clock__now();
		slices->stage++;
		trial->shared->changes++;
		slices->due = slices->start + slices->length;
		return;
	}
	slices->end = clock__now();
	slices->stage += PHASES - PHASE_TIMING;
	trial->shared->changes++;
	slices->ended++;
	trial__wake(trial, &slices->ended, 1, true);
}

/*
 * The first worker wakes the rest. Were the main thread to do it, a worker on
 * its CPU could preempt it halfway, and leave other CPUs idle.
 */
static void join_slice(struct pk_trial *trial, unsigned int number)
{
	struct slices *slices = &trial->shared->slices;
	int64_t latest = slices->latest_start;

	if (atomic_exchange(&slices->woken, number + 1) != number + 1)
		trial__wake(trial, &slices->stage, INT_MAX, true);
	if (++slices->awake == slices->quorum)
		atomic_compare_exchange_strong(&slices->due, &latest, 0);
}

/* Catches up with the stage. Returns whether the worker should be asleep. */
static bool follow_stage(struct pk_worker *worker)
{
	const unsigned int stage = worker->head.trial->shared->slices.stage;
	const unsigned int seen = worker->stage_seen;

	if (stage == seen)
		return stage % PHASES == PHASE_RESTING;
	worker->stage_seen = stage;
	if (worker->head.trial->contends)
		worker__note_cpu_time(worker);
	if (worker->in_window) {
		worker->on_leaving = read_counts(worker);
		worker->in_window = false;
		worker->in_kept_window = false;
	}
	if (stage % PHASES == PHASE_RESTING)
		return true;
	if (seen % PHASES == PHASE_RESTING || seen / PHASES != stage / PHASES)
		join_slice(worker->head.trial, stage / PHASES);
	if (stage % PHASES == PHASE_TIMING) {
		for (int i = 0; i < MAX_COUNTERS; i++)
			worker->untimed.of[i] += worker->head.counts[i] -
						 worker->on_leaving.of[i];
		worker->in_window = true;
		worker->in_kept_window =
			worker->head.trial->shared->slices.kept;
	}
	return false;
}

static void count_down(struct pk_worker *worker, int64_t now)
{
	const int64_t fitting = worker->stride * POLL_INTERVAL /
				MAX(now - worker->last_poll, 1);

	worker->stride =
		(int)MAX(MIN(fitting, MIN(2 * worker->stride, MAX_STRIDE)), 1);
	worker->head.countdown = worker->stride;
	worker->last_poll = now;
}

bool pk_worker_poll(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	const bool sliced = worker->pool->options.work;
	int64_t now;

	worker->head.changes_seen = trial->shared->changes;
	worker->head.countdown = 0;
	if (trial->shared->stopping)
		return true;
	if (!sliced && !trial->realtime) {
		worker->head.countdown = INT_MAX;
		return false;
	}
	now = clock__now();
	if (sliced) {
		trial__advance_slice(trial, now);
		if (follow_stage(worker))
			return true;
	}
	if (trial->realtime && now - worker->last_yield > YIELD_INTERVAL) {
		yield(trial);
		worker->last_yield = clock__now();
	}
	count_down(worker, now);
	return false;
}

/* Sleeps until a slice is under way. False if the worker should return. */
static bool rest(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	struct shared *shared = trial->shared;

	for (;;) {
		worker->head.changes_seen = shared->changes;
		if (shared->stopping)
			return false;
		if (!follow_stage(worker))
			return true;
		worker->rested = worker->stage_seen;
		if (trial__wait(trial, &shared->slices.stage,
				worker->stage_seen, true))
			return false;
	}
}

int worker__work(struct pk_worker *worker)
{
	int (*const work)(struct pk_worker *) = worker->pool->options.work;
	int result = 0;

	while (!result && rest(worker)) {
		worker->head.countdown = 0;
		worker->in_hook = true;
		do
			result = work(worker);
		while (!result && !pk_stopping(worker));
		worker->in_hook = false;
		/*
		 * Yield, so that workers that were waiting for a CPU go to
		 * sleep first. Futex queues are in order, so those are woken
		 * first for the next slice.
		 */
		if (worker->pool->options.count > worker->head.trial->nr_cpus)
			yield(worker->head.trial);
	}
	return result;
}

/*
 * Waits until the worker sleeps between slices. One that is blocked inside its
 * hook counts as asleep, except among contending workers: there it waits for a
 * lock that is about to be released.
 */
static int wait_rested(struct pk_trial *trial, const struct pk_worker *worker)
{
	for (int tries = 0; worker->rested != trial->shared->slices.stage;) {
		if (worker->in_hook && !trial->contends &&
		    worker__blocking_call(worker) != CALL_NONE)
			break;
		if (trial__back_off(trial, &tries))
			return -1;
	}
	return 0;
}

static int wait_all_rested(struct pk_trial *trial)
{
	trial__for_each_pool(pool, trial)
		pool__for_each(worker, pool)
			if (pool->options.work && worker->running &&
			    wait_rested(trial, worker))
				return -1;
	return 0;
}

int64_t trial__run_slice(struct pk_trial *trial, int64_t length)
{
	struct slices *slices = &trial->shared->slices;
	const unsigned int ended = slices->ended;

	slices->length = length;
	slices->longest = MAX(slices->longest, length);
	slices->quorum = 0;
	trial__for_each_pool(pool, trial)
		if (pool->options.work)
			slices->quorum = MIN(slices->quorum + pool->nr_running,
					     trial->nr_cpus);
	slices->awake = 0;
	slices->latest_start = clock__now() + LONGEST_WAKING;
	if (trial->preempts && !trial->realtime) {
		slices->quorum = trial->work_pool->nr_running;
		slices->latest_start += slices->quorum * JOINING_TIME;
	}
	slices->stage++;
	slices->due = slices->latest_start;
	trial->shared->changes++;
	if (trial__wake(trial, &slices->stage, 1, true))
		return -1;

	while (slices->ended == ended) {
		if (trial__wait(trial, &slices->ended, ended, true))
			return -1;
		/*
		 * Make each worker read the clock at its next pk_stopping(). If
		 * its calls have become slow, its countdown to that would last
		 * too long.
		 */
		trial->shared->changes++;
	}
	return wait_all_rested(trial) ? -1 : slices->end - slices->start;
}
