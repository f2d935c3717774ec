/* Two pinned threads pass one cache line back and forth. */
#ifndef PERFKIT_BENCH_CACHE_RALLY_H
#define PERFKIT_BENCH_CACHE_RALLY_H

#include "harness/pool.h"

struct rally {
	double time; /* one way, in ns */
	/* The two never ran at once, so the time is the scheduler's. */
	bool apart;
};

/* @ball must be zero. These return -1 if told to stop. */
int rally__serve(struct worker *worker, atomic_uint *ball, struct rally *rally);
/* Answers until the server ends the rally. */
int rally__return(struct worker *worker, atomic_uint *ball);

#endif
