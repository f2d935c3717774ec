/* Running means and errors, medians, and a logarithmic histogram. */
#include "util/stats.h"

#include <math.h>
#include <stdlib.h>

/* Welford's update, which keeps its precision beside a large mean. */
void stats__add(struct stats *stats, double value)
{
	const double distance = value - stats->mean;

	if (!stats->count || value < stats->min)
		stats->min = value;
	if (!stats->count || value > stats->max)
		stats->max = value;
	stats->count++;
	stats->mean += distance / (double)stats->count;
	stats->squares += distance * (value - stats->mean);
}

double stats__stddev(const struct stats *stats)
{
	if (stats->count < 2)
		return 0;
	return sqrt(stats->squares / (double)(stats->count - 1));
}

double stats__standard_error(const struct stats *stats)
{
	if (stats->count < 2)
		return 0;
	return stats__stddev(stats) / sqrt((double)stats->count);
}

double stats__relative_error(const struct stats *stats)
{
	if (stats->mean == 0)
		return 0;
	return 100 * stats__standard_error(stats) / fabs(stats->mean);
}

struct numbers numbers__copy(const struct numbers *numbers)
{
	struct numbers copy = { 0 };

	array_for_each(number, numbers->items, numbers->nr)
		array_push(copy.items, copy.nr, *number);
	return copy;
}

struct stats numbers__stats(const struct numbers *numbers)
{
	struct stats stats = { 0 };

	array_for_each(number, numbers->items, numbers->nr)
		stats__add(&stats, *number);
	return stats;
}

static int compare_doubles(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t nr)
{
	if (nr)
		qsort(values, nr, sizeof(*values), compare_doubles);
}

double median(double *values, size_t nr)
{
	sort_doubles(values, nr);
	return nr ? (values[(nr - 1) / 2] + values[nr / 2]) / 2 : NAN;
}

double normal_bound(double alpha)
{
	double low = 0, high = 40;

	for (int i = 0; i < 60; i++) {
		const double z = (low + high) / 2;

		if (erfc(z / M_SQRT2) > alpha)
			low = z;
		else
			high = z;
	}
	return high;
}

static int bucket_of(double value)
{
	int exponent, bucket;
	double fraction;

	if (!(value >= histogram__upper_bound(0)))
		return 0;
	if (isinf(value))
		return HISTOGRAM_BUCKETS - 1;
	fraction = 2 * frexp(value, &exponent) - 1;
	bucket = 1 + (exponent - 1 - HISTOGRAM_MIN_EXPONENT) * HISTOGRAM_STEPS +
		 (int)(fraction * HISTOGRAM_STEPS);
	return MIN(bucket, HISTOGRAM_BUCKETS - 1);
}

double histogram__upper_bound(int bucket)
{
	return ldexp(1 + (double)(bucket % HISTOGRAM_STEPS) / HISTOGRAM_STEPS,
		     HISTOGRAM_MIN_EXPONENT + bucket / HISTOGRAM_STEPS);
}

void histogram__add(struct histogram *histogram, double value)
{
	stats__add(&histogram->stats, value);
	histogram->counts[bucket_of(value)]++;
}

double histogram__percentile(const struct histogram *histogram, double percent)
{
	const struct stats *stats = &histogram->stats;
	/*
	 * 99.9% of 1000 must be rank 999, though 99.9 is not exact in binary.
	 */
	const double rank = ceil((double)stats->count * percent / 100 - 1e-7);
	uint64_t seen = histogram->counts[0];
	double middle;
	int bucket = 0;

	if (rank >= (double)stats->count)
		return stats->max;
	if (rank <= 1 || rank <= (double)seen)
		return stats->min;
	while ((double)seen < rank)
		seen += histogram->counts[++bucket];
	middle = (histogram__upper_bound(bucket - 1) +
		  histogram__upper_bound(bucket)) /
		 2;
	return fmin(fmax(middle, stats->min), stats->max);
}
