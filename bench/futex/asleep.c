/*
 * Requeueing a word onto itself moves nobody, and Linux answers with the number
 * of waiters. That walks the queue under its lock, so waiters first count
 * themselves in. Where the answer leaves them out, as gVisor's does, and for
 * requeue -p, /proc is asked about each.
 */
#include "bench/futex/waiters.h"

/*
 * Asks to move exactly as many as there are waiters. When a word is requeued
 * onto itself, gVisor keeps moving them until it reaches that number.
 */
static int requeue_all(struct pk_trial *trial, atomic_uint *from,
		       atomic_uint *to)
{
	const struct waiters *waiters = pk_state(trial);
	const int moved = futex__call(from, FUTEX_CMP_REQUEUE,
				      waiters->futex.shared, 0, waiters->nr, to,
				      waiters->round);

	return moved < 0 ? pk_fail(trial, errno, "futex_cmp_requeue failed") :
			   moved;
}

/*
 * A count of 0 may mean that nobody is asleep yet. Moving them to the target
 * and waking them there tells: those who are woken go back to sleep on @word.
 */
static int probe_requeue(struct pk_trial *trial, atomic_uint *word)
{
	struct waiters *waiters = pk_state(trial);
	atomic_uint *target = &waiters->shared->target;
	const int moved = requeue_all(trial, word, target);
	int woken;

	if (moved < 0)
		return -1;
	woken = futex__wake(target, INT_MAX, waiters->futex.shared);
	if (woken < 0)
		return pk_fail(trial, errno, "futex_wake failed");
	if (woken && !moved) {
		waiters->requeue = REQUEUE_OMITS_MOVED;
		pk_warn(trial, "no_requeue_count",
			"this kernel's requeue does not count the waiters that it moves; a round may begin before all are asleep, and is then redone");
	}
	return 0;
}

int waiters__confirm_asleep(struct pk_trial *trial, atomic_uint *word)
{
	struct waiters *waiters = pk_state(trial);
	int tries = 0;

	while (!waiters->pi && waiters->requeue != REQUEUE_OMITS_MOVED) {
		const int queued = requeue_all(trial, word, word);

		if (queued < 0)
			return -1;
		if (queued)
			waiters->requeue = REQUEUE_COUNTS_MOVED;
		/*
		 * All are queued. Checking that each is off its CPU would be
		 * slow, so check only the last to arrive.
		 */
		if (queued == waiters->nr)
			return pool__wait_last_asleep(waiters->pool);
		if (waiters->requeue == REQUEUE_UNTRIED &&
		    probe_requeue(trial, word))
			return -1;
		if (trial__back_off(trial, &tries))
			return -1;
	}
	return pk_pool_wait_asleep(waiters->pool);
}
