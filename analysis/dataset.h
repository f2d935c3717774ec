/*
 * Many bench records, each reduced to its figures as it arrives. A group holds
 * the trials of one point (what was run) on one side. Everything but the sides
 * of a comparison is listed in order of first appearance. Strings are interned.
 */
#ifndef PERFKIT_ANALYSIS_DATASET_H
#define PERFKIT_ANALYSIS_DATASET_H

#include "analysis/sides.h"
#include "record/metric.h"
#include "util/stats.h"

#define MEASURE_VALUE (-1)
#define MEASURE_MEAN (-2)

/* A metric, its mean or one of its percentiles. Equal ones share a pointer. */
struct measure {
	const char *name; /* "latency", "latency.p99" */
	const char *unit;
	enum better better;
	const char *metric; /* "latency" for both */
	int percentile; /* or MEASURE_VALUE, or MEASURE_MEAN */
};

/* Costs add up, and rates do not: a rate's cost is its inverse, and back. */
static inline double measure__cost(const struct measure *measure, double value)
{
	return measure->better == BETTER_HIGHER ? 1 / value : value;
}

#define FIGURE_SAMPLES_MAX ((1 << 29) - 1)

/* A large file has millions of these, so they are kept to 24 bytes. */
struct figure {
	const struct measure *measure;
	double value;
	float resolution; /* as in its metric */
	signed int samples : 30; /* as in its metric, or the most that fits */
	bool follows_reference : 1, is_adjusted : 1; /* see analysis/drift.h */
};

/* The figures of a trial's turns, as in its metric. */
struct turn_figures {
	const struct measure *measure;
	struct numbers turns;
};

/* What many trials have in common, kept once. Each member may be NULL. */
struct trial_context {
	const char *kernel, *cpu, *boot, *command;
	const struct fields *tags;
};

/* What is kept of a record that has a figure. */
struct trial_summary {
	const struct trial_context *context;
	const char *invocation; /* may be NULL */
	int64_t time; /* seconds since 1970; 0 if unknown */
	int64_t pair; /* COUNT_UNKNOWN unless it came from compare */
	uint8_t pair_side;
	bool is_long; /* as in its pair */
	uint32_t nr_figures, nr_turns, nr_buckets;
	int64_t conditions[NR_CONDITIONS];
	double reference; /* NAN if unknown */
	double least_run, greatest_run; /* of the headline */
	struct figure *figures; /* the headline first */
	struct turn_figures *turns;
	int64_t rounds, elapsed; /* each may be COUNT_UNKNOWN */
	/* The headline's histogram, if the dataset keeps buckets. */
	struct bucket *buckets;
	struct counters *counters; /* may be NULL */
};

struct trial_profile {
	const char *invocation, *boot; /* each may be NULL */
	int64_t pair;
	struct profile *profile;
};

/* In the order of their records. */
struct profiles {
	struct trial_profile *items;
	size_t nr;
};

struct group {
	struct point *point;
	size_t place; /* among the point's groups */
	struct side *side;
	struct trial_summary *trials;
	size_t nr_trials;
	struct profiles
		profiles; /* also of profiled records, which are no trials */
	const char *judged; /* as in the first record that has it */
	/* "skipped: REASON" or "interrupted", if any record had no figure. */
	const char *problem;
	/* Of the newest such record. */
	int64_t problem_time;
	const char *problem_invocation;
	size_t nr_problems;
	size_t nr_blank; /* those of them whose status is ok all the same */
	size_t nr_failed; /* and those that another tool says failed */
	struct warnings warnings;
	/* Where the same group with one task is kept; NULL unless it scales. */
	void *const *alone;

	/* These are filled in only if the dataset keeps shapes. */
	struct histogram *histogram; /* of all trials' headlines; may be NULL */
	struct matrix matrix; /* of the last headline that had one */
	const char *matrix_unit;
	/* The caches and huge_pages of the last detail that lists caches. */
	struct detail detail;
};

struct point {
	struct results *results;
	size_t place; /* among the benchmark's points */
	int64_t workload;
	struct fields params;
	/* A ring of the points that differ in workload alone. */
	struct point *sibling;
	struct group **groups;
	size_t nr_groups;
};

/* Those of one benchmark. */
struct results {
	const char *benchmark;
	const char *scales_with; /* as in the first detail that has it */
	struct point **points;
	size_t nr_points;
};

/* Zero is empty. */
struct dataset {
	bool keep_shapes;
	bool keep_buckets; /* so that short trials can be pooled for a tail */
	bool is_adjusted; /* by drift__adjust() */
	struct sides sides;
	struct results **results;
	size_t nr_results;
	struct measure **measures;
	size_t nr_measures;
	size_t nr_records;

	struct map index;
	struct fields **tags; /* each different set once */
	size_t nr_tags;
	struct trial_context **contexts;
	size_t nr_contexts;
	size_t nr_shapes;
};

/*
 * Adds a bench record to the side that sides__choose() gives it, if any. It
 * must name its benchmark, and stays the caller's.
 */
void dataset__add(struct dataset *set, const struct record *record);
/* NULL if there is none. */
struct group *dataset__group(const struct dataset *set,
			     const struct point *point,
			     const struct side *side);
void dataset__exit(struct dataset *set);

/* Saved histograms, read back so that they can be added up. */

/* Adds the buckets of a record's metric. Of the stats: count, min and max. */
void histogram__add_metric(struct histogram *histogram,
			   const struct metric *metric);

/* As saved, or else from its histogram. NAN if it has neither. */
double metric__mean(const struct metric *metric);

#endif
