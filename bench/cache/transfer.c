/* Both threads spin, and a batch in which either lost its CPU is not used. */
#include "bench/cache/cache.h"

#include <limits.h>

#include "util/clock.h"
#include "util/stats.h"

#define BATCHES 5
#define TRIPS 40
/* Far longer than any transfer takes: the other side has lost its CPU. */
#define MAX_SPINS 20000
/* How long to keep trying for a time when both have their CPUs. */
#define MAX_WAIT (100 * NSEC_PER_MSEC)
#define DONE UINT_MAX

/*
 * Waits for the word to change. Returns 1 if that took long, and -1 if told to
 * stop. A pause instruction would add its own time. So would pk_stopping(),
 * which yields under a real-time policy, so it is asked only when it is late.
 */
static int await_change(struct pk_worker *worker, const atomic_uint *word,
			uint32_t value)
{
	for (int late = 0; !late || !pk_stopping(worker); late = 1)
		for (int i = 0; i < MAX_SPINS; i++)
			if (atomic_load_explicit(word, memory_order_acquire) !=
			    value)
				return late;
	return -1;
}

/* Gives the one-way time. A late answer ends it; returns as await_change(). */
static int time_batch(struct pk_worker *worker, atomic_uint *word, double *time)
{
	uint32_t value = *word;
	const int64_t start = pk_now();
	int trips = 0, late = 0;

	for (; trips < TRIPS && !late; trips++, value += 2) {
		atomic_store_explicit(word, value + 1, memory_order_release);
		late = await_change(worker, word, value + 1);
	}
	*time = (double)(pk_now() - start) / trips / 2;
	return late;
}

int transfer__time(struct pk_worker *worker, atomic_uint *word,
		   struct transfer *transfer)
{
	double times[BATCHES];
	int64_t deadline;
	int nr = 0;

	/* The first batch waits for the other side, and warms both up. */
	if (time_batch(worker, word, &times[0]) < 0)
		return -1;
	deadline = pk_now() + MAX_WAIT;
	while (nr < BATCHES) {
		const int late = time_batch(worker, word, &times[nr]);

		if (late < 0)
			return -1;
		nr += !late;
		if (late && pk_now() > deadline)
			break;
	}
	*word = DONE;
	*transfer = (struct transfer){ .time = median(times, MAX(nr, 1)),
				       .sliced = !nr };
	pk_count(worker, 1);
	return 0;
}

int transfer__answer(struct pk_worker *worker, atomic_uint *word)
{
	for (uint32_t value = 0;; value += 2) {
		if (await_change(worker, word, value) < 0)
			return -1;
		if (atomic_load_explicit(word, memory_order_relaxed) == DONE)
			return 0;
		atomic_store_explicit(word, value + 2, memory_order_release);
	}
}
