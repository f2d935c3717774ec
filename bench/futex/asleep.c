/* Asking the kernel whether the waiters are asleep, rather than hoping so. */
#include <sched.h>
#include <stdlib.h>

#include "bench/futex/waiters.h"
#include "util/file.h"

/* Yield this many times before sleeping between looks. */
#define YIELDS 64
#define NAP (50 * NSEC_PER_USEC)
/*
 * With no way to ask, the best there is; a short count then spoils the round.
 */
#define BLIND_PAUSE NSEC_PER_MSEC

static int back_off(struct trial *trial, int *tries)
{
	const struct timespec nap = clock__timespec(NAP);

	if (*tries < YIELDS) {
		++*tries;
		return sched_yield() ? trial__retry(trial, "sched_yield") : 0;
	}
	return nanosleep(&nap, NULL) ? trial__retry(trial, "nanosleep") :
				       trial__check(trial);
}

/* Requeueing a word onto itself moves nobody, and says how many there are. */
static int await_queued(struct waiters *waiters)
{
	struct trial *trial = &waiters->futex.trial;
	/* futex_waitv queues on its words in order, so the last one tells. */
	atomic_uint *word = waiters__words(waiters, waiters->round) +
			    waiters->nr_words - 1;

	for (int tries = 0;;) {
		const int queued = futex__call(word, FUTEX_CMP_REQUEUE,
					       waiters->futex.shared, 0,
					       INT_MAX, word, waiters->round);

		if (queued < 0)
			return fail_errno(errno, "futex_cmp_requeue failed");
		if (queued == waiters->pool.nr)
			return 0;
		if (back_off(trial, &tries))
			return -1;
	}
}

/*
 * The file holds "running" until the task is off its CPU, and -1 if it is
 * blocked outside a system call, as in a page fault.
 */
static bool is_off_cpu(struct waiters *waiters, const struct worker *worker)
{
	char *call = waiters->pool.processes ?
			     file__read_kernel("/proc/%d/syscall",
					       worker->tid) :
			     file__read_kernel("/proc/self/task/%d/syscall",
					       worker->tid);
	const bool off = call && *call != 'r' && *call != '-';

	waiters->blind = !call;
	if (!call)
		trial__warn(
			&waiters->futex.trial, "no_proc",
			"cannot read the waiters' state in /proc; a round may begin before the last has left its CPU");
	free(call);
	return off;
}

static int await_off_cpu(struct waiters *waiters, const struct worker *worker)
{
	for (int tries = 0; !waiters->blind && !is_off_cpu(waiters, worker);)
		if (back_off(worker->trial, &tries))
			return -1;
	return 0;
}

int waiters__confirm_asleep(struct waiters *waiters)
{
	struct trial *trial = &waiters->futex.trial;
	const struct pool *pool = &waiters->pool;

	/* Reading every waiter's state would cost much of each round. */
	if (!waiters->uncountable)
		return await_queued(waiters) ?
			       -1 :
			       await_off_cpu(
				       waiters,
				       &pool->workers[pool->meeting->last]);

	pool__for_each(worker, pool)
		if (await_off_cpu(waiters, worker))
			return -1;
	if (!waiters->blind)
		return 0;
	return trial__sleep_until(
		trial,
		clock__now() + BLIND_PAUSE * (1 + trial->spoiled_in_a_row));
}
