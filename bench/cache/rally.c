#include "bench/cache/rally.h"

#include "util/clock.h"
#include "util/stats.h"

#define BATCHES 5
#define TRIPS 40
/* Far longer than any transfer takes: the other side has lost its CPU. */
#define PATIENT_SPINS 20000
/* How long to try for a moment at which both have their CPUs. */
#define RALLY_TIME (100 * NSEC_PER_MSEC)
#define OVER UINT_MAX

/*
 * Waits for the ball to change. Returns 1 if that took long, and -1 if told to
 * stop. A pause instruction would add its own time, and yielding would make it
 * rarer for both to run at once.
 */
static int await_change(const struct worker *worker, const atomic_uint *ball,
			uint32_t value)
{
	for (int late = 0; !worker__stopping(worker); late = 1)
		for (int i = 0; i < PATIENT_SPINS; i++)
			if (atomic_load_explicit(ball, memory_order_acquire) !=
			    value)
				return late;
	return -1;
}

/*
 * Gives the one-way time, and returns as await_change(): a late answer ends it.
 */
static int time_batch(const struct worker *worker, atomic_uint *ball,
		      double *time)
{
	uint32_t value = *ball;
	const int64_t start = clock__now();
	int trips = 0, late = 0;

	for (; trips < TRIPS && !late; trips++, value += 2) {
		atomic_store_explicit(ball, value + 1, memory_order_release);
		late = await_change(worker, ball, value + 1);
	}
	*time = (double)(clock__now() - start) / trips / 2;
	return late;
}

int rally__serve(struct worker *worker, atomic_uint *ball, struct rally *rally)
{
	double times[BATCHES];
	int64_t deadline;
	int nr = 0;

	/* The first batch waits for the other side, and warms both up. */
	if (time_batch(worker, ball, &times[0]) < 0)
		return -1;
	deadline = clock__now() + RALLY_TIME;
	while (nr < BATCHES) {
		const int late = time_batch(worker, ball, &times[nr]);

		if (late < 0)
			return -1;
		nr += !late;
		if (late && clock__now() > deadline)
			break;
	}
	*ball = OVER;
	*rally = (struct rally){ .time = median(times, MAX(nr, 1)),
				 .apart = !nr };
	worker__count(worker, 1);
	return 0;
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
