/*
 * Waiting for workers to end, and making them end. Neither waits for ever: a
 * thread that cannot be stopped fails the trial, and lives until we exit.
 */
#include <sys/wait.h>

#include "harness/pool.h"
#include "util/futex.h"
#include "util/signals.h"

/*
 * Waits are counted in naps, not by the clock, so that SIGSTOP causes no
 * time-out.
 */
#define NAP_WITH_SLACK (2 * NAP)
#define NAPS_PER_NUDGE 20
#define NAPS_PER_SECOND (NSEC_PER_SEC / NAP_WITH_SLACK)

static void mark_ended(struct pk_worker *worker)
{
	worker->running = false;
	worker->pool->nr_running--;
	worker->head.trial->progress++;
}

/*
 * Returns an errno value: EBUSY, after a nap, if the thread still runs. Not
 * pthread_join(), in which glibc aborts the process if a futex call fails.
 */
static int try_join(const struct pk_worker *worker)
{
	const struct timespec nap = clock__timespec(NAP);
	const int error = pthread_tryjoin_np(worker->thread, NULL);

	if (error == EBUSY && nanosleep(&nap, NULL) && errno != EINTR)
		return errno;
	return error;
}

/* The same, but asleep for up to a tick: naps would disturb perf's figures. */
static int try_join_as_perf(const struct pk_worker *worker)
{
	struct timespec until;
	int error;

	if (clock_gettime(CLOCK_REALTIME, &until))
		return errno;
	until = clock__timespec(clock__of_timespec(until) + SIGNALS_TICK);
	error = pthread_timedjoin_np(worker->thread, NULL, &until);
	return error == ETIMEDOUT ? EBUSY : error;
}

static int join_thread(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	int error;

	while ((error = trial->config.classic ? try_join_as_perf(worker) :
						try_join(worker))) {
		errno = error == EBUSY ? EINTR : error;
		if (pk_retry(trial, "waiting for a thread"))
			return -1;
	}
	mark_ended(worker);
	return 0;
}

static int join_process(struct pk_worker *worker)
{
	int status;

	while (waitpid(worker->process, &status, 0) < 0)
		if (pk_retry(worker->head.trial, "waitpid"))
			return -1;
	mark_ended(worker);
	return status ? worker__died(worker, status) : 0;
}

int pk_pool_join(struct pk_pool *pool)
{
	pool__for_each(worker, pool)
		if (worker->running &&
		    (pool->options.processes ? join_process(worker) :
					       join_thread(worker)))
			return -1;
	return trial__check(pool->trial);
}

/* Makes each thread's blocking call fail, and kills each process. */
static int nudge(const struct pk_pool *pool)
{
	pool__for_each(worker, pool) {
		if (!worker->running)
			continue;
		if (pool->options.processes && kill(worker->process, SIGKILL))
			return errno;
		/* A thread that has not begun, or just ended, is no error. */
		if (!pool->options.processes && worker->tid &&
		    tgkill(pool->trial->pid, worker->tid, SIGNALS_NUDGE) &&
		    errno != ESRCH)
			return errno;
	}
	return 0;
}

/* glibc's locks and condition variables go back to sleep after a signal. */
static bool all_wait_on_futexes(const struct pk_trial *trial)
{
	trial__for_each_pool(pool, trial) {
		pool__for_each(worker, pool) {
			const long call =
				worker->running ?
					worker__blocking_call(worker) :
					CALL_UNKNOWN;

			if (call != CALL_UNKNOWN && call != SYS_futex)
				return false;
		}
	}
	return true;
}

/* How many naps to wait for a thread to end. */
static int64_t patience_of(const struct pk_trial *trial)
{
	const int64_t most = trial->options.stall_limit / NAP_WITH_SLACK;

	if (trial->failed)
		return MIN(most, NAPS_PER_SECOND);
	/* Whoever interrupts a deadlock should not wait for the watchdog. */
	if (trial->contends && signals__interrupt())
		return MIN(most, 2 * NAPS_PER_SECOND);
	return most;
}

/* Returns an errno value: EBUSY if it keeps running, EDEADLK if asleep. */
static int end_thread(const struct pk_worker *worker)
{
	const struct pk_trial *trial = worker->head.trial;
	const int64_t patience = patience_of(trial);
	int error = try_join(worker);

	for (int64_t naps = 1; error == EBUSY; naps++) {
		if ((naps == patience || naps % NAPS_PER_SECOND == 0) &&
		    worker__blocking_call(worker) == SYS_futex &&
		    all_wait_on_futexes(trial))
			return EDEADLK;
		if (naps >= patience)
			break;
		/* A nudge is lost if it lands just before the thread blocks. */
		error = naps % NAPS_PER_NUDGE ? 0 : nudge(worker->pool);
		if (!error)
			error = try_join(worker);
	}
	return error;
}

static int end_pool(struct pk_pool *pool)
{
	pool__for_each(worker, pool) {
		int error = 0;

		if (!worker->running)
			continue;
		if (!pool->options.processes)
			error = end_thread(worker);
		while (pool->options.processes && !error &&
		       waitpid(worker->process, NULL, 0) < 0)
			error = errno == EINTR ? 0 : errno;
		if (error)
			return error;
		mark_ended(worker);
	}
	return 0;
}

/*
 * Wakes the workers that sleep in the harness with one futex call. Those
 * blocked elsewhere need the unblock hook, or else a signal each, which is far
 * slower.
 */
static int wake_pool(struct pk_pool *pool)
{
	struct pk_trial *trial = pool->trial;
	const bool sliced = pool->options.work;
	atomic_uint *word = sliced ? &trial->shared->slices.stage :
				     &pool->barrier->gate;

	if (pool->options.processes)
		return nudge(pool);
	++*word;
	if (futex__wake(word, INT_MAX, sliced) < 0)
		return nudge(pool);
	return trial->bench->pk.unblock ? 0 : nudge(pool);
}

int trial__stop_workers(struct pk_trial *trial)
{
	const struct pk_benchmark *bench = &trial->bench->pk;
	int error = 0, nr_running = 0;

	trial__for_each_pool(pool, trial)
		nr_running += pool->nr_running;
	if (!nr_running || trial->shared->stopping)
		return nr_running ? -1 : 0;
	trial->shared->stopping = true;
	trial->shared->changes++;
	if (bench->unblock)
		bench->unblock(trial);
	trial__for_each_pool(pool, trial)
		error = error ?: wake_pool(pool);
	trial__for_each_pool(pool, trial)
		error = error ?: end_pool(pool);

	if (trial->contends && (error == EDEADLK || error == EBUSY))
		return pk_fail(
			trial, 0,
			"a worker of %s still waits for the lock, as in a deadlock",
			bench->name);
	if (error == EDEADLK)
		return pk_fail(
			trial, 0,
			"a worker of %s is still blocked at the end; wake it in the unblock hook",
			bench->name);
	if (error == EBUSY)
		return pk_fail(
			trial, 0,
			"a worker of %s does not stop; its loops must ask pk_stopping()",
			bench->name);
	return error ? pk_fail(trial, error, "cannot stop the workers") : 0;
}
