/* Finds the bucket that each saved bound came from. */
#include "analysis/dataset.h"

#include <math.h>

/* No real run counts more, and sums of such counts cannot overflow. */
#define BUCKET_COUNT_MAX UINT64_C(1000000000000)

static void add_bucket(struct histogram *histogram, double value,
		       uint64_t count)
{
	struct stats *stats = &histogram->stats;
	int exponent;
	const double steps = (2 * frexp(value, &exponent) - 1) *
			     HISTOGRAM_PARTS;
	const int bucket = (exponent - 1 - HISTOGRAM_MIN_EXPONENT) *
				   HISTOGRAM_PARTS +
			   (int)steps + 1;

	stats->min = stats->count ? fmin(stats->min, value) : value;
	stats->max = fmax(stats->max, value);
	stats->count += count;
	histogram->counts[MIN(MAX(bucket, 0), HISTOGRAM_BUCKETS - 1)] += count;
}

void histogram__add_metric(struct histogram *histogram,
			   const struct metric *metric)
{
	/* Bounds were rounded when saved, so aim inside the bucket. */
	array_for_each(bucket, metric->buckets, metric->nr_buckets)
		if (bucket->upper_bound > 0 && bucket->count &&
		    bucket->count <= BUCKET_COUNT_MAX)
			add_bucket(histogram, 0.996 * bucket->upper_bound,
				   bucket->count);
}

double metric__mean(const struct metric *metric)
{
	double sum = 0, count = 0;

	if (!isnan(metric->mean) || !metric->nr_buckets)
		return metric->mean;
	/* A bucket's middle lies about half a percent below its bound. */
	array_for_each(bucket, metric->buckets, metric->nr_buckets) {
		sum += 0.995 * bucket->upper_bound * (double)bucket->count;
		count += (double)bucket->count;
	}
	return isfinite(sum / count) ? round_figure(sum / count) : NAN;
}
