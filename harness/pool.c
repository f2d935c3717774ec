/* Starting and ending workers. How they meet and fail is in worker.c. */
#include "harness/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/trial.h"
#include "util/child.h"
#include "util/signals.h"

/* Small, so that 64 of them can be locked within the usual 8 MB limit. */
#define STACK_SIZE (32 * KIB)
/* Busy threads for each CPU. */
#define CROWD INT64_C(64)
#define JOIN_NAP (50 * NSEC_PER_USEC)
#define NAPS_PER_NUDGE 20
/* In naps, so that a stop does not count: about 30 s, and about 1 s. */
#define PATIENCE 300000
#define PATIENCE_AFTER_FAILURE 10000

/*
 * Among hundreds of busy threads the main one would wait seconds for a CPU,
 * to read their counts or to end them. All step back alike, so that what they
 * do among themselves is the same.
 */
static int make_way(const struct trial *trial)
{
	if (!trial->bench->work ||
	    trial->config.threads <= CROWD * cpuset__count(&trial->cpus))
		return 0;
	return setpriority(PRIO_PROCESS, gettid(), PRIO_MAX - 1);
}

/* By itself: glibc's way waits on a futex, and aborts if that fails. */
static int place(const struct worker *worker)
{
	if (worker->cpu >= 0)
		return cpuset__pin(worker->cpu);
	/* It floats already, unless it was started by a pinned thread. */
	return worker->pool->from_pinned ?
		       cpuset__set_affinity(worker->pool->cpus) :
		       0;
}

static void *run_thread(void *arg)
{
	struct worker *worker = arg;

	worker->tid = gettid();
	if (place(worker))
		worker__fail(worker, errno,
			     "sched_setaffinity (has a CPU gone offline?)");
	else if (make_way(worker->trial))
		worker__fail(worker, errno, "setpriority");
	else
		worker->pool->run(worker);
	return NULL;
}

/* These two return an errno value. */
static int start_thread(struct worker *worker)
{
	pthread_attr_t attr;
	int error = pthread_attr_init(&attr);

	if (error)
		return error;
	/* perf's threads have the default stack, and their exit pays for it. */
	if (!worker->trial->config.classic)
		error = pthread_attr_setstacksize(
			&attr, MAX(STACK_SIZE, PTHREAD_STACK_MIN));
	/* A guard page doubles the mappings, of which a process gets 65530. */
	if (!error && !worker->trial->config.classic)
		error = pthread_attr_setguardsize(&attr, 0);
	if (!error)
		error = pthread_create(&worker->thread, &attr, run_thread,
				       worker);
	pthread_attr_destroy(&attr);
	return error;
}

static int start_process(struct worker *worker)
{
	const pid_t pid = child__fork();

	if (pid < 0)
		return errno;
	if (pid) {
		worker->process = pid;
		return 0;
	}
	if (signals__count_continues_in(&worker->trial->news->continues))
		worker__fail(worker, errno, "sigprocmask");
	/* A lock does not cross fork(). */
	else if (worker->trial->config.mlockall &&
		 mlockall(MCL_CURRENT | MCL_FUTURE))
		worker__fail(worker, errno, "mlockall (see ulimit -l)");
	else
		run_thread(worker);
	/*
	 * A failure travels as news, so any other status is a death.
	 */
	_exit(EXIT_SUCCESS);
}

static int cannot_start(const struct worker *worker, int error)
{
	const struct pool *pool = worker->pool;
	const char *kind = pool->processes ? "processes" : "threads";

	return fail_errno(
		error,
		"started only %d of %d %s; raise %sulimit -u, ulimit -v, kernel.pid_max or the cgroup's pids.max",
		worker->index, pool->nr, kind,
		pool->trial->config.mlockall ? "ulimit -l, " : "");
}

static int start_all(struct pool *pool)
{
	struct trial *trial = pool->trial;
	const bool floating = pool->floating || trial->config.pin == PIN_NONE;
	int cpu = pool->after_cpu;

	for (int i = 0; i < pool->nr; i++) {
		struct worker *worker = &pool->workers[i];
		int error;

		cpu = floating ? -1 : cpuset__next_wrap(pool->cpus, cpu);
		*worker = (struct worker){ .trial = trial,
					   .pool = pool,
					   .index = i,
					   .cpu = cpu,
					   .random = { i } };
		if (signals__poll() || (pool->prepare && pool->prepare(worker)))
			return -1;
		error = pool->processes ? start_process(worker) :
					  start_thread(worker);
		if (error)
			return cannot_start(worker, error);
		worker->running = true;
		pool->nr_running++;
	}
	return 0;
}

static int allocate(struct pool *pool, struct trial *trial)
{
	pool->trial = trial;
	if (!pool->cpus)
		pool->cpus = &trial->cpus;
	pool->meeting = trial__map_as(
		trial,
		sizeof(*pool->meeting) + pool->nr * sizeof(*pool->workers),
		pool->processes ? MAP_SHARED : MAP_PRIVATE);
	if (!pool->meeting)
		return -1;
	pool->workers = (struct worker *)(pool->meeting + 1);
	array_push(trial->pools, trial->nr_pools, pool);
	return 0;
}

int pool__start(struct pool *pool, struct trial *trial)
{
	sigset_t ours, old;
	int error;

	if (!pool->workers && allocate(pool, trial))
		return -1;
	memset(pool->meeting, 0, sizeof(*pool->meeting));
	pool->gatherings = 0;
	pool->from_pinned = trial->pinned;
	trial->steps++;

	/* Workers inherit the mask, which leaves these to the main thread. */
	signals__fill_main_thread(&ours);
	error = pthread_sigmask(SIG_BLOCK, &ours, &old);
	if (error)
		return fail_errno(error, "cannot block signals");
	error = start_all(pool);
	errno = pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (errno && !error)
		return fail_errno(errno, "cannot unblock signals");
	return error;
}

static void mark_ended(struct worker *worker)
{
	worker->running = false;
	worker->pool->nr_running--;
	worker->trial->steps++;
}

static int died(const struct worker *worker, int status)
{
	worker->trial->failed = true;
	/* One that failed by itself has said why. */
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE)
		return -1;
	return fail("worker %d of %d %s", worker->index + 1, worker->pool->nr,
		    child__describe(status).text);
}

int pool__check_alive(const struct pool *pool)
{
	if (!pool->processes)
		return 0;
	pool__for_each(worker, pool) {
		siginfo_t info = { 0 };

		if (!worker->running)
			continue;
		if (waitid(P_PID, worker->process, &info,
			   WEXITED | WNOHANG | WNOWAIT))
			return fail_errno(errno, "cannot wait for process %d",
					  worker->process);
		if (info.si_pid && info.si_code != CLD_EXITED)
			return died(worker, W_EXITCODE(0, info.si_status));
		if (info.si_pid && info.si_status)
			return died(worker, W_EXITCODE(info.si_status, 0));
	}
	return 0;
}

/*
 * Returns an errno value: EBUSY, after a nap, if the thread still runs. Not
 * pthread_join(), in which glibc aborts the process if a futex call fails.
 */
static int try_join(struct worker *worker)
{
	const struct timespec nap = clock__timespec(JOIN_NAP);
	const int error = pthread_tryjoin_np(worker->thread, NULL);

	if (!error)
		mark_ended(worker);
	if (error == EBUSY && nanosleep(&nap, NULL) && errno != EINTR)
		return errno;
	return error;
}

static int join_thread(struct worker *worker)
{
	int error;

	while ((error = try_join(worker))) {
		errno = error == EBUSY ? EINTR : error;
		if (trial__retry(worker->trial, "waiting for a thread"))
			return -1;
	}
	return 0;
}

static int join_process(struct worker *worker)
{
	int status;

	while (waitpid(worker->process, &status, 0) < 0)
		if (trial__retry(worker->trial, "waitpid"))
			return -1;
	mark_ended(worker);
	return status ? died(worker, status) : 0;
}

int pool__join(struct pool *pool)
{
	pool__for_each(worker, pool)
		if (worker->running && (pool->processes ? join_process(worker) :
							  join_thread(worker)))
			return -1;
	return trial__check(pool->trial);
}

/*
 * Returns an errno value. A thread not yet begun, or just ended, is no error.
 */
static int nudge(const struct worker *worker)
{
	const pid_t tid = worker->tid;

	if (worker->pool->processes)
		return kill(worker->process, SIGKILL) ? errno : 0;
	return tid && tgkill(getpid(), tid, SIGNALS_NUDGE) && errno != ESRCH ?
		       errno :
		       0;
}

static int end_worker(struct worker *worker)
{
	const int patience = worker->trial->failed ? PATIENCE_AFTER_FAILURE :
						     PATIENCE;
	int error = EBUSY, status;

	if (worker->pool->processes) {
		while (waitpid(worker->process, &status, 0) < 0)
			if (errno != EINTR)
				return errno;
		mark_ended(worker);
		return 0;
	}
	/* A nudge is lost if it lands just before the thread blocks. */
	for (int naps = 1; naps <= patience && error == EBUSY; naps++) {
		error = try_join(worker);
		if (error == EBUSY && naps % NAPS_PER_NUDGE == 0 &&
		    nudge(worker))
			break;
	}
	return error;
}

int pool__stop(struct pool *pool)
{
	int error = 0;

	if (!pool->nr_running)
		return 0;
	pool->meeting->stop = true;
	if (pool->unblock)
		pool->unblock(pool->trial);
	pool__for_each(worker, pool)
		if (worker->running && !error)
			error = nudge(worker);
	pool__for_each(worker, pool)
		if (worker->running && !error)
			error = end_worker(worker);
	if (!error || pool->trial->failed)
		return error ? -1 : 0;
	pool->trial->failed = true;
	return fail_errno(error, "cannot stop %d worker%s", pool->nr_running,
			  plural(pool->nr_running));
}
