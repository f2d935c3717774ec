/* Turns a metric's samples into runs and percentiles, in bounded memory. */
#ifndef PERFKIT_HARNESS_METER_H
#define PERFKIT_HARNESS_METER_H

#include "harness/trial.h"
#include "util/random.h"
#include "util/stats.h"

/* A run's median is exact up to this many samples; then of a random draw. */
#define METER_RESERVOIR 8192

struct ratio {
	double amount, per;
};

/* Zero with a metric is empty. */
struct meter {
	const struct pk_metric *metric;
	struct histogram histogram;
	struct stats run;
	struct numbers runs;
	struct ratio run_ratio, ratio;
	/* The samples of this turn, and the median of each earlier one. */
	bool keeps_turns;
	struct numbers turn, turns;
	struct random random;
	double reservoir[METER_RESERVOIR];
};

void meter__sample(struct meter *meter, double value);
/* After meter__sample(), for a sample that is an amount for each of @weight. */
void meter__weigh(struct meter *meter, double value, double weight);
/* Makes a run of the samples since the last, if there are any. */
void meter__end_run(struct meter *meter);
void meter__end_turn(struct meter *meter);
/* Hands its runs, if any, to the record. Only the headline has a histogram. */
void meter__report(struct meter *meter, struct pk_trial *trial);

#endif
