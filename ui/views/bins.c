/* Every bucket lies wholly in one bin, so the bins' counts are exact. */
#include "ui/views/internal.h"

#include <math.h>

/* Buckets are evenly spaced within a doubling; bins are in equal ratios. */
static int position_of(double value)
{
	return (int)fmax(
		HISTOGRAM_PARTS * (log2(value) - HISTOGRAM_MIN_EXPONENT), 0);
}

static int first_bucket(const struct bins *bins, int bin)
{
	const int position = bins->first + bin * bins->width;
	const int within = position % HISTOGRAM_PARTS;
	const double ratio = exp2((double)within / HISTOGRAM_PARTS);

	return 1 + position - within +
	       (int)lround(HISTOGRAM_PARTS * (ratio - 1));
}

struct bins bins__covering(double low, double high, int max)
{
	const double limit = histogram__upper_bound(HISTOGRAM_BUCKETS - 2);
	const int first = position_of(fmin(low, limit));
	const int last = MAX(position_of(fmin(high, limit)), first);
	/* In narrower bins, some would hold twice as many buckets as others. */
	int width = 4;

	while (last / width - first / width >= max)
		width *= 2;
	return (struct bins){ .first = first / width * width,
			      .width = width,
			      .nr = last / width - first / width + 1 };
}

double bins__edge(const struct bins *bins, int bin)
{
	return histogram__upper_bound(first_bucket(bins, bin) - 1);
}

double bins__count(const struct bins *bins, int bin,
		   const struct histogram *histogram)
{
	const int end = bin == bins->nr - 1 ? HISTOGRAM_BUCKETS :
					      first_bucket(bins, bin + 1);
	uint64_t count = 0;

	for (int i = bin ? first_bucket(bins, bin) : 0; i < end; i++)
		count += histogram->counts[i];
	return (double)count;
}
