/* One measured quantity of a record. Strings are interned; unknown is NAN. */
#ifndef PERFKIT_RECORD_METRIC_H
#define PERFKIT_RECORD_METRIC_H

#include "util/map.h"
#include "util/stats.h"

/* The sign of an improvement. */
enum better {
	BETTER_LOWER = -1,
	BETTER_NEITHER,
	BETTER_HIGHER,
};

/* "lower", "higher" or NULL. */
const char *better__name(enum better better);

enum percentile {
	PERCENTILE_MIN,
	PERCENTILE_50,
	PERCENTILE_90,
	PERCENTILE_99,
	PERCENTILE_999,
	PERCENTILE_MAX,
	NR_PERCENTILES,
};

/* "min", "p50" and so on, and the percentage of samples up to each. */
extern const char *const percentile_names[NR_PERCENTILES];
extern const double percentile_ranks[NR_PERCENTILES];

#define MEAN_NAME "mean"

#define ROUNDS_BEYOND_TAIL 5

/* The fewest rounds with so many beyond p90, p99 or p99.9. 0 for the others. */
int64_t percentile__fewest_rounds(enum percentile percentile);

struct bucket {
	double upper_bound;
	uint64_t count;
};

/* A figure for each two CPUs. */
struct matrix {
	size_t nr_cpus; /* 0 if the metric has no matrix */
	int64_t *cpus;
	double *values; /* row by row; NAN where nothing was measured */
};

struct metric {
	const char *name;
	const char *unit; /* never NULL; "" if a file gave none */
	enum better better;
	double value;
	double resolution; /* the step of the last digit that a tool printed, or
			      0 */
	bool follows_reference; /* so diff --adjust may correct its value */
	double mean; /* of all samples, where the value is their median */
	double percentiles[NR_PERCENTILES];
	int64_t samples; /* behind those; 0 if the record's rounds say */
	struct numbers runs;
	struct numbers turns; /* a figure for each */
	struct numbers threads; /* a figure for each thread */
	struct numbers counts; /* of each thread's operations */
	struct bucket *buckets; /* the histogram, without empty buckets */
	size_t nr_buckets;
	struct matrix matrix;
};

/* A metric that has no figure yet. */
struct metric metric__empty(const char *name, const char *unit,
			    enum better better);
void metric__exit(struct metric *metric);

/* Its CPUs and values are 0. */
struct matrix matrix__new(size_t nr_cpus);
struct matrix matrix__copy(const struct matrix *matrix);
void matrix__exit(struct matrix *matrix);

/*
 * To three decimals or seven digits, as files hold it. Whoever makes a figure
 * rounds it, so that it reads the same before and after it is saved.
 */
double round_figure(double value);
/* Appends a figure, rounded as a file will hold it. */
void numbers__add(struct numbers *numbers, double figure);

#endif
