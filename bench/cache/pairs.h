/* A worker on each CPU, and a pass in which every two of them meet once. */
#ifndef PERFKIT_BENCH_CACHE_PAIRS_H
#define PERFKIT_BENCH_CACHE_PAIRS_H

#include "bench/cache/rally.h"
#include "harness/trial.h"

/* A benchmark's state begins with this. */
struct pairs {
	struct trial trial;
	bool parallel;
	struct pool pool;
	/* After a pass: how workers a < b did, at pairs__index(). */
	struct rally *rallies;

	int step;
	struct court *courts;
	char *pages;
};

int pairs__setup(struct pairs *pairs);
int pairs__pass(struct pairs *pairs);

static inline size_t pairs__index(int a, int b)
{
	return (size_t)b * (b - 1) / 2 + a;
}

/* Who meets @player in each of the pairs__steps(); -1 for a rest. */
int pairs__opponent(int nr, int step, int player);
int pairs__steps(int nr);

#endif
