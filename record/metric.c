/* The names that files use for the parts of a metric, and its memory. */
#include "record/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

const char *const percentile_names[NR_PERCENTILES] = { "min", "p50",  "p90",
						       "p99", "p999", "max" };
const double percentile_ranks[NR_PERCENTILES] = { 0, 50, 90, 99, 99.9, 100 };

int64_t percentile__fewest_rounds(enum percentile percentile)
{
	if (percentile <= PERCENTILE_50 || percentile == PERCENTILE_MAX)
		return 0;
	return llround(ROUNDS_BEYOND_TAIL * 100 /
		       (100 - percentile_ranks[percentile]));
}

const char *better__name(enum better better)
{
	if (better == BETTER_NEITHER)
		return NULL;
	return better == BETTER_LOWER ? "lower" : "higher";
}

struct metric metric__empty(const char *name, const char *unit,
			    enum better better)
{
	struct metric metric = { .name = intern(name),
				 .unit = intern(unit ?: ""),
				 .better = better,
				 .value = NAN,
				 .mean = NAN };

	for (int i = 0; i < NR_PERCENTILES; i++)
		metric.percentiles[i] = NAN;
	return metric;
}

void metric__exit(struct metric *metric)
{
	free(metric->runs.items);
	free(metric->turns.items);
	free(metric->threads.items);
	free(metric->counts.items);
	free(metric->buckets);
	matrix__exit(&metric->matrix);
}

struct matrix matrix__new(size_t nr_cpus)
{
	const struct matrix matrix = {
		.nr_cpus = nr_cpus,
		.cpus = xcalloc(nr_cpus, sizeof(*matrix.cpus)),
		.values = xcalloc(nr_cpus * nr_cpus, sizeof(*matrix.values)),
	};

	return matrix;
}

struct matrix matrix__copy(const struct matrix *matrix)
{
	const size_t nr = matrix->nr_cpus;
	const struct matrix copy = matrix__new(nr);

	if (nr) {
		memcpy(copy.cpus, matrix->cpus, nr * sizeof(*copy.cpus));
		memcpy(copy.values, matrix->values,
		       nr * nr * sizeof(*copy.values));
	}
	return copy;
}

void matrix__exit(struct matrix *matrix)
{
	free(matrix->cpus);
	free(matrix->values);
	*matrix = (struct matrix){ 0 };
}

double round_figure(double value)
{
	const double to_thousandths = round(value * 1000) / 1000;

	/* Rounding by printf() is slow, so a short figure skips it. */
	if (fabs(value) < 1e4 && value != to_thousandths)
		return strtod(phrase("%.7g", value).text, NULL);
	return fabs(value) < 1e12 ? to_thousandths : value;
}

void numbers__add(struct numbers *numbers, double figure)
{
	array_push(numbers->items, numbers->nr, round_figure(figure));
}
