/* The hardware cycle counter of one thread on one CPU. Each fails the trial. */
#ifndef PERFKIT_BENCH_MEM_CYCLES_H
#define PERFKIT_BENCH_MEM_CYCLES_H

#include <perfkit.h>

/* For the main thread, which it pins, or for a pinned @worker. -1 or the fd. */
int cycles__open(struct pk_trial *trial, const struct pk_worker *worker,
		 bool with_kernel);
/* The count so far, or -1. */
int64_t cycles__read(struct pk_trial *trial, int fd);
/* What was counted since the reading @before; -1 if that is nothing. */
int64_t cycles__since(struct pk_trial *trial, int fd, int64_t before);

#endif
