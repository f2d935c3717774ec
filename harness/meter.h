/*
 * Turns one metric's samples into runs, and those into JSON, in bounded memory.
 */
#ifndef PERFKIT_BENCH_METER_H
#define PERFKIT_BENCH_METER_H

#include "bench/bench.h"
#include "util/random.h"
#include "util/stats.h"

/* A run's median is exact up to this many samples; then of a random draw. */
#define METER_RESERVOIR 8192

struct meter {
	struct metric metric;
	struct histogram histogram;
	struct stats run, runs;
	json_t *run_figures;
	struct random random;
	double reservoir[METER_RESERVOIR];
};

struct meter *meter__new(const struct metric *metric);
void meter__delete(struct meter *meter);

void meter__sample(struct meter *meter, double value);
/* Makes a run of the samples since the last, if there are any. */
void meter__end_run(struct meter *meter);
/* Adds a run whose figure is known directly. */
void meter__add_run(struct meter *meter, double figure);

/*
 * Adds the metric to @metrics and returns it, unless it has no run. The first
 * one added is the headline, and only that carries its histogram.
 */
json_t *meter__report(const struct meter *meter, json_t *metrics);

#endif
