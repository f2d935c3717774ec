#include "analysis/shapes.h"

#include <math.h>
#include <stdlib.h>

static void add_bucket(struct histogram *histogram, double value,
		       uint64_t count)
{
	struct stats *stats = &histogram->stats;
	int exponent;
	const double steps = (2 * frexp(value, &exponent) - 1) *
			     HISTOGRAM_STEPS;
	const int bucket = (exponent - 1 - HISTOGRAM_MIN_EXPONENT) *
				   HISTOGRAM_STEPS +
			   (int)steps + 1;

	stats->min = stats->count ? fmin(stats->min, value) : value;
	stats->max = fmax(stats->max, value);
	stats->count += count;
	histogram->counts[MIN(MAX(bucket, 0), HISTOGRAM_BUCKETS - 1)] += count;
}

void histogram__add_metric(struct histogram *histogram, const json_t *metric)
{
	json_t *pair;
	size_t i;

	json_array_foreach(json_object_get(metric, "histogram"), i, pair) {
		/* Bounds were rounded when saved, so aim inside the bucket. */
		const double value = 0.996 *
				     json_number_value(json_array_get(pair, 0));
		const double count = json_number_value(json_array_get(pair, 1));

		if (value <= 0 || count < 1 || count > 1e12)
			continue;
		add_bucket(histogram, value, (uint64_t)count);
	}
}

/* Buckets are evenly spaced within a doubling; bins are in equal ratios. */
static int position_of(double value)
{
	return (int)fmax(
		HISTOGRAM_STEPS * (log2(value) - HISTOGRAM_MIN_EXPONENT), 0);
}

static int first_bucket(const struct bins *bins, int bin)
{
	const int position = bins->first + bin * bins->width;
	const int within = position % HISTOGRAM_STEPS;
	const double ratio = exp2((double)within / HISTOGRAM_STEPS);

	return 1 + position - within +
	       (int)lround(HISTOGRAM_STEPS * (ratio - 1));
}

struct bins bins__covering(double low, double high, int max)
{
	const double limit = histogram__upper_bound(HISTOGRAM_BUCKETS - 2);
	const int first = position_of(fmin(low, limit));
	const int last = MAX(position_of(fmin(high, limit)), first);
	/* Any narrower, and some bins would get twice the buckets of others. */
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

static double block_mean(const struct grid *grid, const json_t *values,
			 size_t row, size_t column)
{
	const size_t size = grid->cpus_per_cell;
	struct stats stats = { 0 };

	for (size_t i = row * size; i < (row + 1) * size; i++) {
		const json_t *line = json_array_get(values, i);
		const size_t end = MIN((column + 1) * size,
				       json_array_size(line));

		for (size_t j = column * size; j < end; j++) {
			const double value =
				json_number_value(json_array_get(line, j));

			if (value > 0)
				stats__add(&stats, value);
		}
	}
	return stats.count ? stats.mean : NAN;
}

bool grid__read(struct grid *grid, const json_t *metric, size_t max_side)
{
	const json_t *matrix = json_object_get(metric, "matrix");
	const json_t *cpus = json_object_get(matrix, "cpus");
	const json_t *values = json_object_get(matrix, "values");

	*grid = (struct grid){ .nr_cpus = json_array_size(cpus),
			       .cpus_per_cell = 1,
			       .least = NAN,
			       .greatest = NAN };
	/* Powers of two keep blocks from straddling cores and dies. */
	while (howmany(grid->nr_cpus, grid->cpus_per_cell) > max_side)
		grid->cpus_per_cell *= 2;
	grid->side = howmany(grid->nr_cpus, grid->cpus_per_cell);
	grid->cpus = xcalloc(grid->side, sizeof(*grid->cpus));
	grid->cells = xcalloc(grid->side * grid->side, sizeof(*grid->cells));

	for (size_t row = 0; row < grid->side; row++) {
		grid->cpus[row] = json_integer_value(
			json_array_get(cpus, row * grid->cpus_per_cell));
		for (size_t column = 0; column < grid->side; column++) {
			const double mean = block_mean(grid, values, row,
						       column);

			grid->cells[row * grid->side + column] = mean;
			grid->least = fmin(grid->least, mean);
			grid->greatest = fmax(grid->greatest, mean);
		}
	}
	if (isnan(grid->least))
		grid__exit(grid);
	return !isnan(grid->least);
}

/* A narrow scale would paint noise as structure. */
static double log_span(const struct grid *grid)
{
	return fmax(log(grid->greatest) - log(grid->least), log(1.5));
}

int grid__level(const struct grid *grid, double value, int nr_levels)
{
	const double share = (log(value) - log(grid->least)) / log_span(grid);

	return (int)fmin(fmax(share * nr_levels, 0), nr_levels - 1);
}

double grid__level_edge(const struct grid *grid, int level, int nr_levels)
{
	return grid->least * exp(log_span(grid) * level / nr_levels);
}

void grid__exit(struct grid *grid)
{
	free(grid->cpus);
	free(grid->cells);
}
