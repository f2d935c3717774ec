/* A percentile is the middle of its bucket, so it is within 3% of the truth. */
#include "bench/lock/lengths.h"

#include <math.h>

void lengths__merge(struct lengths *lengths, const struct lengths *more)
{
	lengths->sum += more->sum;
	lengths->max = MAX(lengths->max, more->max);
	for (int i = 0; i < LENGTH_BUCKETS; i++)
		lengths->counts[i] += more->counts[i];
}

static double middle_of(int bucket)
{
	const int shift = MAX(bucket / LENGTH_PARTS - 1, 0);

	return ldexp(bucket - shift * LENGTH_PARTS, shift) +
	       floor(ldexp(1, shift) / 2);
}

/* The @rank-th shortest of the @count streaks or waits, counting from 1. */
static double length_at(const struct lengths *lengths, uint64_t rank,
			uint64_t count)
{
	int bucket = 0;

	if (rank >= count)
		return (double)lengths->max;
	for (uint64_t seen = lengths->counts[0]; seen < rank;)
		seen += lengths->counts[++bucket];
	return fmin(middle_of(bucket), (double)lengths->max);
}

void lengths__describe(const struct lengths *lengths, struct metric *metric)
{
	uint64_t count = 0;

	for (int i = 0; i < LENGTH_BUCKETS; i++)
		count += lengths->counts[i];
	metric->value =
		round_figure((double)lengths->sum / (double)MAX(count, 1));
	for (int i = 0; i < NR_PERCENTILES; i++) {
		const uint64_t per_mille = llround(10 * percentile_ranks[i]);
		const uint64_t rank = howmany(count * per_mille, 1000);

		metric->percentiles[i] = length_at(lengths, MAX(rank, 1),
						   count);
	}
}
