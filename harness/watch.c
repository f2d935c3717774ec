/*
 * The way out of every wait. A timer makes the main thread's blocking calls
 * fail a few times a second, and each time it looks for an interrupt, a worker
 * that failed or died, a change of affinity, and a trial in which nothing
 * moves.
 */
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "harness/pool.h"
#include "util/child.h"
#include "util/futex.h"
#include "util/signals.h"

/* A tick checks the affinity of only this many workers of each pool. */
#define AFFINITIES_PER_TICK 256
/* Yield this many times before sleeping between checks. */
#define YIELDS 64

int worker__died(const struct pk_worker *worker, int status)
{
	/* One that could not even be set up by child__fork() has said why. */
	if (!worker->tid && status == W_EXITCODE(EXIT_FAILURE, 0))
		worker->head.trial->failed = true;
	return pk_fail(worker->head.trial, 0, "worker %d of %d %s",
		       worker->head.index + 1, worker->pool->options.count,
		       child__describe(status).text);
}

static int check_process(const struct pk_worker *worker)
{
	siginfo_t info = { 0 };

	if (waitid(P_PID, worker->process, &info,
		   WEXITED | WSTOPPED | WNOHANG | WNOWAIT))
		return pk_fail(worker->head.trial, errno,
			       "cannot wait for process %d", worker->process);
	if (!info.si_pid || (info.si_code == CLD_EXITED && !info.si_status))
		return 0;
	if (info.si_code == CLD_STOPPED) {
		pk_spoil(worker->head.trial);
		return 0;
	}
	return worker__died(worker, info.si_code == CLD_EXITED ?
					    W_EXITCODE(info.si_status, 0) :
					    W_EXITCODE(0, info.si_status));
}

/* Leaves @cpus as it is if the task has ended. */
static int read_affinity(struct pk_trial *trial, pid_t tid, struct cpuset *cpus)
{
	if (sched_getaffinity(tid, sizeof(*cpus), (cpu_set_t *)cpus) &&
	    errno != ESRCH)
		return pk_fail(trial, errno, "cannot read the affinity");
	return 0;
}

/* @worker is NULL for the main thread. */
static int check_affinity(struct pk_trial *trial,
			  const struct pk_worker *worker)
{
	struct cpuset given = { 0 }, found;

	if (worker && (!worker->running || !worker->tid))
		return 0;
	if (worker && worker->cpu >= 0)
		cpuset__add(&given, worker->cpu);
	else
		given = worker ? worker->pool->cpus : trial->affinity;
	found = given;
	if (read_affinity(trial, worker ? worker->tid : 0, &found))
		return -1;
	if (cpuset__equal(&found, &given))
		return 0;
	return pk_fail(
		trial, 0,
		"the affinity of %s changed from CPU %s to %s during the run; was it moved, or has a CPU gone offline?",
		worker ? phrase("worker %d of %d", worker->head.index + 1,
				worker->pool->options.count)
				 .text :
			 "the main thread",
		cpuset__list(&given), cpuset__list(&found));
}

/* Checks the main thread, and the next @most workers of each pool. */
static int check_affinities(struct pk_trial *trial, int most)
{
	if (check_affinity(trial, NULL))
		return -1;
	trial__for_each_pool(pool, trial) {
		for (int i = 0; i < MIN(most, pool->options.count); i++) {
			pool->next_checked %= pool->options.count;
			if (check_affinity(trial,
					   pool__worker(pool,
							pool->next_checked++)))
				return -1;
		}
	}
	return 0;
}

int trial__check_affinity(struct pk_trial *trial)
{
	return check_affinities(trial, INT_MAX);
}

int trial__accept_affinity(struct pk_trial *trial)
{
	trial__for_each_pool(pool, trial)
		if (pool->nr_running && pool->options.floating &&
		    read_affinity(trial, pool__worker(pool, 0)->tid,
				  &pool->cpus))
			return -1;
	return read_affinity(trial, 0, &trial->affinity);
}

/* Adds to @activity a number that changes whenever the pool makes progress. */
static int check_pool(const struct pk_pool *pool, uint64_t *activity)
{
	*activity += pool->barrier->started + pool->barrier->arrived;
	pool__for_each(worker, pool) {
		if (worker->running && pool->options.processes &&
		    check_process(worker))
			return -1;
		/*
		 * Counts of free-running workers are no progress: their slices
		 * must end.
		 */
		*activity += worker->progress +
			     (pool->options.run ? pk_counted(worker) : 0);
	}
	return 0;
}

static void show_progress(const struct pk_trial *trial)
{
	const int64_t time = trial->config.time;

	if (trial->started && trial->options.progress)
		trial->options.progress(trial->options.arg,
					time ? (double)(clock__now() -
							trial->started) /
							(double)time :
					       trial->done);
}

/* Without one of its tasks, the load would be less than the record says. */
int trial__check_load(struct pk_trial *trial, int states)
{
	array_for_each(pid, trial->load.pids, trial->load.nr) {
		siginfo_t info = { 0 };

		if (waitid(P_PID, *pid, &info, states | WNOHANG | WNOWAIT))
			return pk_fail(trial, errno,
				       "cannot wait for process %d", *pid);
		if (info.si_pid && !signals__interrupt())
			return pk_fail(trial, 0,
				       "a load task %s during the run",
				       info.si_code == CLD_STOPPED ?
					       "was stopped" :
					       "ended");
	}
	return 0;
}

static int on_tick(struct pk_trial *trial)
{
	uint64_t activity = trial->progress;

	trial__for_each_pool(pool, trial)
		if (check_pool(pool, &activity))
			return -1;
	/* After a stop of our whole group, load tasks may still be stopped. */
	if (check_affinities(trial, AFFINITIES_PER_TICK) ||
	    trial__check_load(trial, WEXITED))
		return -1;
	show_progress(trial);
	trial->idle_ticks = activity == trial->last_activity ?
				    trial->idle_ticks + 1 :
				    0;
	trial->last_activity = activity;
	if (trial->idle_ticks * SIGNALS_TICK <= trial->options.stall_limit)
		return 0;
	return pk_fail(
		trial, 0,
		"%s made no progress for %g s; a worker is stuck or stopped%s",
		trial->bench->pk.name,
		(double)trial->options.stall_limit / NSEC_PER_SEC,
		trial->contends	 ? ", as in a deadlock" :
		trial->work_pool ? ", or counts nothing" :
				   "");
}

int trial__check(struct pk_trial *trial)
{
	const unsigned int tick = signals__ticks();

	if (this_worker)
		return trial->shared->stopping ? -1 : 0;
	if (signals__interrupt() || trial__report_failure(trial))
		return -1;
	if (tick == trial->last_tick)
		return 0;
	trial->last_tick = tick;
	return on_tick(trial);
}

int pk_progress(struct pk_trial *trial)
{
	if (this_worker)
		atomic_store_explicit(&this_worker->progress,
				      this_worker->progress + 1,
				      memory_order_relaxed);
	else
		trial->progress++;
	return trial__check(trial);
}

int pk_retry(struct pk_trial *trial, const char *call)
{
	const int error = errno;

	if (trial__check(trial))
		return -1;
	if (error == EINTR)
		return 0;
	return pk_fail(trial, error, "%s failed%s", call,
		       this_worker ? " in a worker" : "");
}

int trial__wait(struct pk_trial *trial, atomic_uint *word, uint32_t value,
		bool shared)
{
	if (futex__wait(word, value, shared) && errno != EAGAIN)
		return pk_retry(trial, "futex_wait");
	return 0;
}

int trial__wake(struct pk_trial *trial, atomic_uint *word, int count,
		bool shared)
{
	while (futex__wake(word, count, shared) < 0)
		if (pk_retry(trial, "futex_wake"))
			return -1;
	return 0;
}

int pk_sleep_until(struct pk_trial *trial, int64_t time)
{
	const struct timespec until = clock__timespec(time);
	int error;

	if (!this_worker)
		trial->pauses = true;
	while ((error = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until,
					NULL))) {
		/* A long pause that was asked for is no stall. */
		if (pk_progress(trial))
			return -1;
		errno = error;
		if (pk_retry(trial, "clock_nanosleep"))
			return -1;
	}
	return 0;
}

int trial__back_off(struct pk_trial *trial, int *tries)
{
	const struct timespec nap = clock__timespec(NAP);

	if (*tries < YIELDS) {
		++*tries;
		return sched_yield() ? pk_retry(trial, "sched_yield") : 0;
	}
	return nanosleep(&nap, NULL) ? pk_retry(trial, "nanosleep") :
				       trial__check(trial);
}
