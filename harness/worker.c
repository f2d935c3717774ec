/* How workers meet the main thread, and how they fail. */
#include <signal.h>
#include <unistd.h>

#include "harness/trial.h"
#include "util/futex.h"
#include "util/signals.h"

void worker__arrive(struct worker *worker)
{
	const struct pool *pool = worker->pool;
	struct pool_meeting *meeting = pool->meeting;

	/*
	 * Nobody arrives again before all have, so one running total will do.
	 */
	if (++meeting->arrived != ++worker->arrivals * (uint32_t)pool->nr)
		return;
	meeting->last = worker->index;
	meeting->complete = worker->arrivals;
	if (futex__wake(&meeting->complete, 1, pool->processes) < 0)
		worker__fail(worker, errno, "futex_wake");
}

int pool__gather(struct pool *pool)
{
	atomic_uint *complete = &pool->meeting->complete;
	const uint32_t previous = pool->gatherings++;

	while (*complete == previous)
		if (futex__wait(complete, previous, pool->processes) &&
		    errno != EAGAIN && trial__retry(pool->trial, "futex_wait"))
			return -1;
	return trial__check(pool->trial);
}

bool worker__await(struct worker *worker)
{
	atomic_uint *gate = &worker->pool->meeting->gate;
	const uint32_t closed = worker->arrivals;

	worker__arrive(worker);
	while (*gate == closed && !worker__stopping(worker))
		if (futex__wait(gate, closed, worker->pool->processes) &&
		    errno != EAGAIN && worker__retry(worker, "futex_wait"))
			return false;
	return !worker__stopping(worker);
}

int pool__release(struct pool *pool)
{
	pool->meeting->gate = pool->gatherings;
	while (futex__wake(&pool->meeting->gate, INT_MAX, pool->processes) < 0)
		if (trial__retry(pool->trial, "futex_wake"))
			return -1;
	return 0;
}

uint64_t pool__activity(const struct pool *pool)
{
	uint64_t activity = pool->meeting->arrived;

	pool__for_each(worker, pool)
		for (int i = 0; i < MAX_COUNTERS; i++)
			activity += worker->counts[i];
	return activity;
}

int worker__fail(struct worker *worker, int error, const char *what)
{
	struct worker_news *news = worker->trial->news;
	const pid_t main_thread = worker->pool->processes ? getppid() :
							    getpid();

	if (atomic_flag_test_and_set(&news->claimed))
		return -1;
	news->error = error;
	news->what = what;
	/* Only to save time: if this fails, the next tick finds the fault. */
	tgkill(main_thread, main_thread, SIGNALS_NUDGE);
	return -1;
}

int worker__retry(struct worker *worker, const char *what)
{
	const int error = errno;

	if (worker__stopping(worker))
		return -1;
	return error == EINTR ? 0 : worker__fail(worker, error, what);
}

int worker_news__report(const struct worker_news *news)
{
	const char *what = news->what;

	if (!what)
		return 0;
	return fail_errno(news->error, "%s%s", what,
			  news->error ? " failed in a worker" : "");
}
