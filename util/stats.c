/* Running means and errors, medians, and a logarithmic histogram. */
#include "util/stats.h"

#include <math.h>
#include <stdlib.h>

#define BETA_TERMS 80
/* With more degrees of freedom, Student's distribution is taken as normal. */
#define NORMAL_FREEDOM 1e5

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

int compare_int64(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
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

/*
 * Stirling's series, which from 16 on is good to the last digit. lgamma() would
 * add 30 KB to the static binary, for negative arguments that never come.
 */
double log_gamma(double x)
{
	double product = 1, y;

	while (x < 16)
		product *= x++;
	y = 1 / (x * x);
	return (x - 0.5) * log(x) - x + 0.5 * log(2 * M_PI) - log(product) +
	       (1.0 / 12 -
		y * (1.0 / 360 -
		     y * (1.0 / 1260 - y * (1.0 / 1680 - y / 1188)))) /
		       x;
}

/* The incomplete beta function's continued fraction (DLMF 8.17.22). */
static double incomplete_beta(double x, double a, double b)
{
	double fraction = 1;

	for (int i = BETA_TERMS; i > 0; i--) {
		const double m = floor(i / 2.0);
		const double term = i % 2 ? -(a + m) * (a + b + m) :
					    m * (b - m);

		fraction = 1 + term * x / ((a + i - 1) * (a + i)) / fraction;
	}
	return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) -
		   log_gamma(a) - log_gamma(b)) /
	       (a * fraction);
}

double student_p(double t, double freedom)
{
	const double x = freedom / (freedom + t * t), a = freedom / 2;

	if (freedom > NORMAL_FREEDOM)
		return erfc(fabs(t) / M_SQRT2);
	/* The fraction converges quickly only on its own side of the mean. */
	return x < (a + 1) / (a + 2.5) ? incomplete_beta(x, a, 0.5) :
					 1 - incomplete_beta(1 - x, 0.5, a);
}

double student_bound(double alpha, double freedom)
{
	double low = 0, high = 40;

	while (student_p(high, freedom) > alpha)
		high *= 2;
	for (int i = 0; i < 60; i++) {
		const double t = (low + high) / 2;

		if (student_p(t, freedom) > alpha)
			low = t;
		else
			high = t;
	}
	return high;
}

double normal_bound(double alpha)
{
	return student_bound(alpha, INFINITY);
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
	bucket = 1 + (exponent - 1 - HISTOGRAM_MIN_EXPONENT) * HISTOGRAM_PARTS +
		 (int)(fraction * HISTOGRAM_PARTS);
	return MIN(bucket, HISTOGRAM_BUCKETS - 1);
}

double histogram__upper_bound(int bucket)
{
	return ldexp(1 + (double)(bucket % HISTOGRAM_PARTS) / HISTOGRAM_PARTS,
		     HISTOGRAM_MIN_EXPONENT + bucket / HISTOGRAM_PARTS);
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
