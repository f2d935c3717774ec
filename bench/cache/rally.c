#include "bench/cache/rally.h"

#include <errno.h>
#include <sched.h>

#include "util/clock.h"
#include "util/stats.h"

#define BATCHES 5
#define TRIPS 40
#define WARMING_TRIPS 8
/* Far longer than any transfer takes: the other side has lost its CPU. */
#define PATIENT_SPINS 20000
/* Past this, a rally between threads that seldom run together is cut short. */
#define RALLY_TIME (20 * NSEC_PER_MSEC)
#define OVER UINT_MAX

/*
 * Waits for the ball to change, with no pause instruction, which would add its
 * own time. Returns 1 if it had to yield, and -1 if told to stop.
 */
static int await_change(struct worker *worker, const atomic_uint *ball,
			uint32_t value)
{
	for (int yielded = 0;; yielded = 1) {
		for (int i = 0; i < PATIENT_SPINS; i++)
			if (atomic_load_explicit(ball, memory_order_acquire) !=
			    value)
				return yielded;
		if (worker__stopping(worker))
			return -1;
		if (sched_yield())
			return worker__fail(worker, errno, "sched_yield");
	}
}

/* Returns the one-way time of up to @trips round trips, or -1. */
static double time_batch(struct worker *worker, atomic_uint *ball,
			 uint32_t *hits, int trips, int64_t deadline)
{
	const int64_t start = clock__now();
	uint32_t value = *hits;
	int done = 0, slow;

	do {
		atomic_store_explicit(ball, value + 1, memory_order_release);
		slow = await_change(worker, ball, value + 1);
		if (slow < 0)
			return -1;
		value += 2;
	} while (++done < trips && !(slow && clock__now() > deadline));
	*hits = value;
	return (double)(clock__now() - start) / done / 2;
}

double rally__serve(struct worker *worker, atomic_uint *ball)
{
	const int64_t deadline = clock__now() + RALLY_TIME;
	double times[BATCHES];
	uint32_t hits = 0;

	if (time_batch(worker, ball, &hits, WARMING_TRIPS, deadline) < 0)
		return -1;
	for (int i = 0; i < BATCHES; i++) {
		times[i] = time_batch(worker, ball, &hits, TRIPS, deadline);
		if (times[i] < 0)
			return -1;
	}
	*ball = OVER;
	worker__count(worker, 1);
	return median(times, BATCHES);
}

int rally__return(struct worker *worker, atomic_uint *ball)
{
	for (uint32_t value = 0;; value += 2) {
		if (await_change(worker, ball, value) < 0)
			return -1;
		if (atomic_load_explicit(ball, memory_order_relaxed) == OVER)
			return 0;
		atomic_store_explicit(ball, value + 2, memory_order_release);
	}
}
