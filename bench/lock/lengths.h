/*
 * A histogram of whole numbers: lengths of streaks and waits. Each thread has
 * its own, so it is smaller and much quicker to add to than struct histogram.
 */
#ifndef PERFKIT_BENCH_LOCK_LENGTHS_H
#define PERFKIT_BENCH_LOCK_LENGTHS_H

#include "record/metric.h"

/* Lengths below 32 are exact, and each doubling above is cut into 16. */
#define LENGTH_BITS 4
#define LENGTH_PARTS (1 << LENGTH_BITS)
#define LENGTH_BUCKETS ((64 - LENGTH_BITS + 1) * LENGTH_PARTS)

/* Zero is empty. */
struct lengths {
	uint64_t sum, max;
	uint64_t counts[LENGTH_BUCKETS];
};

static inline void lengths__add(struct lengths *lengths, uint64_t length)
{
	const int shift = 63 - LENGTH_BITS -
			  __builtin_clzll(length | LENGTH_PARTS);

	lengths->counts[(uint64_t)shift * LENGTH_PARTS + (length >> shift)]++;
	lengths->sum += length;
	lengths->max = MAX(lengths->max, length);
}

void lengths__merge(struct lengths *lengths, const struct lengths *more);
/* Gives @metric their mean and percentiles, which are 0 if there are none. */
void lengths__describe(const struct lengths *lengths, struct metric *metric);

#endif
