/* A worker on each CPU, and a pass that times a transfer between each two. */
#ifndef PERFKIT_BENCH_CACHE_PAIRS_H
#define PERFKIT_BENCH_CACHE_PAIRS_H

#include "bench/cache/transfer.h"

/* A benchmark's state begins with this. Worker n is at CPU position n. */
struct pairs {
	bool parallel;
	int nr_workers;
	/* After a pass: that of workers a < b is at pairs__index(). */
	struct transfer *transfers;

	struct pk_pool *pool;
	int step;
	struct pair_start *starts;
	char *pages;
};

int pairs__setup(struct pk_trial *trial);
int pairs__pass(struct pk_trial *trial);

static inline size_t pairs__index(int a, int b)
{
	return (size_t)b * (b - 1) / 2 + a;
}

/* A pass of @nr workers has this many steps, each made of disjoint pairs. */
int pairs__steps(int nr);
/* The worker that is paired with @index in a step; -1 for none. */
int pairs__partner(int nr, int step, int index);

#endif
