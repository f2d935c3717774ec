/*
 * How workers and the main thread wait for each other, and how the kernel is
 * asked whether a worker is asleep.
 */
#include <stdlib.h>

#include "harness/pool.h"
#include "util/file.h"

/*
 * Where /proc cannot tell whether workers are asleep, pause this long instead.
 * The pause grows while rounds are spoiled.
 */
#define BLIND_PAUSE NSEC_PER_MSEC

void pk_arrive(struct pk_worker *worker)
{
	const struct pk_pool *pool = worker->pool;
	struct barrier *barrier = pool->barrier;

	/* Nobody arrives again before all have, so a running total will do. */
	if (++barrier->arrived !=
	    ++worker->arrivals * (uint32_t)pool->options.count)
		return;
	barrier->last = worker->head.index;
	barrier->complete = worker->arrivals;
	trial__wake(pool->trial, &barrier->complete, 1,
		    pool->options.processes);
}

int pool__wait_while(const struct pk_pool *pool, atomic_uint *word,
		     uint32_t value)
{
	while (*word == value && !pool->trial->shared->stopping)
		if (trial__wait(pool->trial, word, value,
				pool->options.processes))
			return -1;
	return trial__check(pool->trial);
}

int pk_pool_gather(struct pk_pool *pool)
{
	return pool__wait_while(pool, &pool->barrier->complete,
				pool->gatherings++);
}

bool pk_await(struct pk_worker *worker)
{
	const uint32_t closed = worker->arrivals;

	pk_arrive(worker);
	return !pool__wait_while(worker->pool, &worker->pool->barrier->gate,
				 closed);
}

int pk_pool_release(struct pk_pool *pool)
{
	pool->barrier->gate = pool->gatherings;
	return trial__wake(pool->trial, &pool->barrier->gate, INT_MAX,
			   pool->options.processes);
}

/* The file holds "running", or -1 if it is blocked outside a system call. */
long worker__blocking_call(const struct pk_worker *worker)
{
	char *text = worker->pool->options.processes ?
			     file__read_kernel("/proc/%d/syscall",
					       worker->tid) :
			     file__read_kernel("/proc/self/task/%d/syscall",
					       worker->tid);
	long call = CALL_UNKNOWN;

	if (text)
		call = *text == 'r' || *text == '-' ? CALL_NONE :
						      strtol(text, NULL, 10);
	free(text);
	return call;
}

static int wait_asleep(const struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;

	for (int tries = 0; !trial->proc_unreadable;) {
		const long call = worker__blocking_call(worker);

		if (call >= 0)
			break;
		trial->proc_unreadable = call == CALL_UNKNOWN;
		if (trial->proc_unreadable)
			pk_warn(trial, "no_proc",
				"cannot read the waiters' state in /proc; a round may begin before the last has left its CPU");
		else if (trial__back_off(trial, &tries))
			return -1;
	}
	return 0;
}

int pool__wait_last_asleep(struct pk_pool *pool)
{
	return wait_asleep(pool__worker(pool, pool->barrier->last));
}

int pk_pool_wait_asleep(struct pk_pool *pool)
{
	struct pk_trial *trial = pool->trial;

	pool__for_each(worker, pool)
		if (wait_asleep(worker))
			return -1;
	if (!trial->proc_unreadable)
		return 0;
	return pk_sleep_until(
		trial,
		clock__now() + BLIND_PAUSE * (1 + trial->spoiled_in_a_row));
}
