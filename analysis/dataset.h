/*
 * Many bench records, each reduced to its figures as it arrives, and grouped:
 * a sample holds the trials of one point (what was run) in one series (a side,
 * a label or a file).
 */
#ifndef PERFKIT_RESULTS_DATASET_H
#define PERFKIT_RESULTS_DATASET_H

#include "record/record.h"
#include "util/stats.h"

/* Within a dataset, equal strings, measures and machines share one pointer. */

struct measure {
	char *name; /* "latency", "latency.p99" */
	const char *unit;
	int better; /* the sign of an improvement; 0 if neither is one */
};

struct figure {
	const struct measure *measure;
	double value;
};

struct trial {
	const json_t *machine; /* without its boot; may be NULL */
	const char *invocation; /* may be NULL */
	int64_t time; /* seconds since 1970; 0 if unknown */
	int64_t pair; /* -1 unless it came from compare */
	int64_t side;
	double steal;
	double least_run, greatest_run; /* of the headline */
	struct figure *figures; /* the headline first */
	size_t nr_figures;
};

struct sample {
	struct point *point;
	size_t place; /* among the point's samples */
	struct series *series;
	struct trial *trials; /* only those that are ok */
	size_t nr_trials;
	/* "skipped: REASON" or "interrupted", if any record was. */
	const char *problem;
	size_t nr_problems;

	/* The headline's shapes, when the dataset keeps them; may be NULL. */
	struct histogram *histogram; /* over all trials */
	json_t *matrix; /* the last trial's metric */
	json_t *detail; /* the last trial's, if it lists caches */
};

struct point {
	struct family *benchmark;
	size_t place; /* among the benchmark's points */
	int64_t workload;
	json_t *params;
	/* A ring of the points that differ in workload alone. */
	struct point *sibling;
	struct sample **samples;
	size_t nr_samples;
};

/* The points of one benchmark. */
struct family {
	const char *name;
	struct point **points;
	size_t nr_points;
};

struct series {
	char *name;
	size_t place; /* among the dataset's series */
	struct sample **samples;
	size_t nr_samples;
	const json_t **machines;
	size_t nr_machines;
	json_t *warnings; /* code to { text, count } */
	size_t nr_records;
};

/* Zero is empty. Everything is listed in order of first appearance. */
struct dataset {
	bool keep_shapes;
	struct family **benchmarks;
	size_t nr_benchmarks;
	struct series **series;
	size_t nr_series;
	json_t **machines;
	size_t nr_machines;
	size_t nr_records;

	json_t *index;
	struct measure **measures;
	size_t nr_measures;
	size_t nr_shapes;
	json_t *last_facts;
	const json_t *last_machine;
};

/* Finds the series with this @key, or adds it under @name. */
struct series *dataset__series(struct dataset *set, const char *key,
			       const char *name);
/* @record must be of kind bench, and name its benchmark. */
void dataset__add(struct dataset *set, struct series *series,
		  const json_t *record);
/* NULL if there is none. */
struct sample *dataset__sample(const struct dataset *set,
			       const struct point *point,
			       const struct series *series);
void dataset__exit(struct dataset *set);

/* Walks a benchmark's samples point by point, from NULL back to NULL. */
const struct sample *family__next(const struct family *benchmark,
				  const struct sample *sample);
/* A new object whose keys are the params that differ between the points. */
json_t *family__varying(const struct family *benchmark);
bool family__has_workloads(const struct family *benchmark);

/*
 * @name is a metric, METRIC.p99, or p99 alone for the headline's; NULL is the
 * headline. Returns NULL if no trial has it.
 */
const struct measure *family__measure(const struct family *benchmark,
				      const char *name);
const struct measure *sample__measure(const struct sample *sample,
				      const char *name);
/* NAN if it has none. */
double trial__value(const struct trial *trial, const struct measure *measure);

#define SUMMARY_INTERVAL_TRIALS 6

struct summary {
	double median; /* NAN without trials */
	/*
	 * The median's 95% interval. Below six trials there is none, so these
	 * span the trials, or the runs of a single trial's headline.
	 */
	double low, high;
	size_t nr;
};

struct summary sample__summary(const struct sample *sample,
			       const struct measure *measure);

/* 2026-12-25, or that and T11:00, :00 and a zone; UTC if there is none. */
bool parse_time(const char *text, int64_t *seconds);
/* The date alone; "-" for 0. */
struct phrase format_date(int64_t seconds);

#endif
