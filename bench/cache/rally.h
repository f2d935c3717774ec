/* Two pinned threads pass one cache line back and forth. */
#ifndef PERFKIT_BENCH_CACHE_RALLY_H
#define PERFKIT_BENCH_CACHE_RALLY_H

#include "bench/pool.h"

/* @ball must be zero. Returns the one-way time in ns, or -1 if told to stop. */
double rally__serve(struct worker *worker, atomic_uint *ball);
/* Answers until the server ends the rally. */
int rally__return(struct worker *worker, atomic_uint *ball);

#endif
