/*
 * A benchmark is a const descriptor and its measured operation. The harness
 * owns the rest: see Documentation/extending.md.
 */
#ifndef PERFKIT_BENCH_BENCH_H
#define PERFKIT_BENCH_BENCH_H

#include "record/record.h"
#include "util/options.h"

struct printer;
struct trial;
struct worker;

struct metric {
	const char *name;
	const char *unit;
	const char *better; /* "lower", "higher" or NULL */
	bool averaged; /* a run's figure is the mean, not the median */
};

#define METRIC_TIME(name_)                                       \
	{                                                        \
		.name = (name_), .unit = "ns", .better = "lower" \
	}
#define METRIC_RATE(name_)                                           \
	{                                                            \
		.name = (name_), .unit = "ops/s", .better = "higher" \
	}

/* What a round may return beside 0 and -1: drop it and do it again. */
#define ROUND_SPOILED 1

struct benchmark {
	const char *name; /* "futex/wake" */
	const char *summary;
	const char *example; /* options that follow the name */
	/* Raise it when a release changes what the benchmark does. */
	int workload;
	bool in_perf;

	/* Of its state, which begins with a struct trial; 0 if that is all. */
	size_t size;
	const struct opt *options;
	/* How long to measure when nothing says; 0 for the harness's choice. */
	int64_t default_time, classic_time;
	int64_t default_loops;

	/* Fills in defaults and checks options together. -1 is bad usage. */
	int (*resolve)(struct trial *trial);
	int (*setup)(struct trial *trial);

	/* Exactly one of the next three is the measured operation. */

	/* Times one round and reports it with trial__sample(). */
	int (*round)(struct trial *trial);
	/* Does @count operations, which the harness times. */
	int (*loop)(struct trial *trial, int64_t count);
	/* Called again and again in every worker; calls worker__count(). */
	int (*work)(struct worker *worker);

	/*
	 * For rounds. The first is the headline; ends with one that has no
	 * name.
	 */
	const struct metric *metrics;
	/* For rounds: the last one was good and is being kept. */
	void (*keep)(struct trial *trial);
	/* For rounds: each is a whole run, with no warm-up, and one will do. */
	bool whole_runs;
	/*
	 * For work: names of the kinds of operation, if several. Ends with
	 * NULL.
	 */
	const char *const *counters;
	/*
	 * For work: the headline is the sum over the threads, not their mean.
	 */
	bool total_rate;

	/* After measuring: checks the outcome and adds to the record. */
	int (*finish)(struct trial *trial);
	/* Prints the record. Without it the headline figure is printed. */
	void (*print)(const struct printer *printer);

	/*
	 * A choice whose every value runs unless one is named, and their help.
	 */
	const char *each;
	const char *const *each_help;
	/* An option that is swept unless given, and its list: allocated, or
	 * NULL after an error. */
	const char *swept;
	char *(*default_sweep)(const struct cpuset *cpus);
};

struct collection {
	const char *name;
	const char *summary;
	/* Ends with NULL. */
	const struct benchmark *const *benchmarks;
	/*
	 * As in perf, a stray word after the benchmark's name is passed over.
	 */
	bool ignores_words;
};

/* Ends with one that has no name. */
extern const struct collection collections[];

const struct collection *collection__find(const char *name);
/* By the name within the collection: "wake". */
const struct benchmark *collection__benchmark(
	const struct collection *collection, const char *name);
const char *benchmark__short_name(const struct benchmark *bench);

/* The params of a trial whose options are resolved. */
json_t *bench__params(const struct trial *trial);
/* Gives an older record the params added since, as they were before then. */
void bench__complete_params(json_t *record);

#endif
