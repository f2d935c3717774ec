/* What it costs CPUs to share a cache line. */
#ifndef PERFKIT_BENCH_CACHE_CACHE_H
#define PERFKIT_BENCH_CACHE_CACHE_H

#include <stdatomic.h>

#include <perfkit.h>

#include "record/hardware.h"

/* Two pinned threads pass one cache line back and forth, and one times it. */

struct transfer {
	double time; /* one way, in ns */
	/* The two never ran at once, so the time is that of a time slice. */
	bool sliced;
};

/* @word must start as zero. These return -1 if told to stop. */
int transfer__time(struct pk_worker *worker, atomic_uint *word,
		   struct transfer *transfer);
/* Answers each change of @word, until transfer__time() has done. */
int transfer__answer(struct pk_worker *worker, atomic_uint *word);

/* A worker on each CPU, and a pass that times a transfer between each two. */

/* A benchmark's state begins with this. Worker n is at CPU position n. */
struct pairs {
	bool parallel;
	int nr_workers;
	/* After a pass: that of workers a < b is at pairs__index(). */
	struct transfer *transfers;

	struct pk_pool *pool;
	int wave;
	struct pair_start *starts;
	char *pages;
};

int pairs__setup(struct pk_trial *trial);
int pairs__pass(struct pk_trial *trial);

static inline size_t pairs__index(int a, int b)
{
	return (size_t)b * (b - 1) / 2 + a;
}

/* A pass of @nr workers has this many waves, each made of disjoint pairs. */
int pairs__waves(int nr);
/* The worker that is paired with @index in a wave; -1 for none. */
int pairs__partner(int nr, int wave, int index);

/* The distance at which two cores' counters stop slowing each other down. */

/*
 * Measures on two of @cpus. Finding no answer is no failure. Returns -1 after
 * an error line or an interrupt. Call signals__catch() first.
 */
int false_sharing__measure(struct false_sharing *result,
			   const struct cpuset *cpus);

/* Given the time of an update at each distance: the distance, or 0. */
int false_sharing__distance(const double times[FALSE_SHARING_DISTANCES]);

#endif
