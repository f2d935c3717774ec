/* Two pinned threads pass one cache line back and forth, and one times it. */
#ifndef PERFKIT_BENCH_CACHE_TRANSFER_H
#define PERFKIT_BENCH_CACHE_TRANSFER_H

#include <perfkit.h>
#include <stdatomic.h>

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

#endif
