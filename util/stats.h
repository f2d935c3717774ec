/* Summaries of a stream of values, in bounded memory. Zero is empty. */
#ifndef PERFKIT_UTIL_STATS_H
#define PERFKIT_UTIL_STATS_H

#include "util/base.h"

struct stats {
	uint64_t count;
	double mean, min, max;
	double squares; /* sum of squared distances from the mean */
};

void stats__add(struct stats *stats, double value);
/* Of the sample, over n - 1. This and the next two are 0 for one value. */
double stats__stddev(const struct stats *stats);
double stats__standard_error(const struct stats *stats);
/* The standard error as a percentage of the mean: perf's "+-". */
double stats__relative_error(const struct stats *stats);

/* Zero is empty. Grow it with array_push(). */
struct numbers {
	double *items;
	size_t nr;
};

struct numbers numbers__copy(const struct numbers *numbers);
struct stats numbers__stats(const struct numbers *numbers);

/* For qsort() and bsearch(). */
int compare_int64(const void *left, const void *right);
void sort_doubles(double *values, size_t nr);
/* Sorts @values. NAN if there are none. */
double median(double *values, size_t nr);

/* The logarithm of the gamma function, for @x above 0. */
double log_gamma(double x);
/* How many standard deviations leave @alpha in a normal curve's two tails. */
double normal_bound(double alpha);
/* The chance in both tails of Student's distribution beyond @t, and back. */
double student_p(double t, double freedom);
double student_bound(double alpha, double freedom);

/*
 * Each doubling from 2^-8 to 2^48 is cut into 64 buckets, so a bucket's middle
 * is within 0.8% of all that it holds. Bucket 0 takes anything smaller.
 */
#define HISTOGRAM_MIN_EXPONENT (-8)
#define HISTOGRAM_PARTS 64
#define HISTOGRAM_BUCKETS (1 + 56 * HISTOGRAM_PARTS)

struct histogram {
	struct stats stats;
	uint64_t counts[HISTOGRAM_BUCKETS];
};

void histogram__add(struct histogram *histogram, double value);
/* The value of rank ceil(count * percent / 100). */
double histogram__percentile(const struct histogram *histogram, double percent);
double histogram__upper_bound(int bucket);

#endif
