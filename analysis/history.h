/* Each figure against time, and the steps in it. */
#ifndef PERFKIT_ANALYSIS_HISTORY_H
#define PERFKIT_ANALYSIS_HISTORY_H

#include "analysis/query.h"

/* The median of one invocation's trials. */
struct history_point {
	const struct trial_summary *trial; /* the first of them */
	int64_t workload;
	double value;
	double level; /* between the steps on either side; NAN if untested */
};

/* Successive points with one kernel and one workload. */
struct stretch {
	const char *kernel; /* never NULL */
	int64_t workload;
	size_t first, nr_points;
	double median;
};

/* It follows one point and side across workloads. */
struct history {
	struct series_steps found;
	struct fields varying; /* the params that differ within its benchmark */
	struct history_point *points; /* in order of time; at least one */
	size_t nr_points;
	struct stretch *stretches;
	size_t nr_stretches;
	double least, greatest;
	/* The medians of the first and of the last tenth of the points. */
	double start, end;
};

/* By benchmark, then by metric. */
struct histories {
	struct history *items;
	size_t nr;
};

/*
 * One for each series with a dated figure. They borrow from @set. A NULL among
 * @metrics is the headline, and @threshold is in percent.
 */
struct histories histories__build(const struct dataset *set,
				  const struct names *metrics,
				  double threshold);
void histories__exit(struct histories *histories);

struct history_counts {
	/* Series, by the worst of their steps that are not undone. */
	size_t verdicts[NR_VERDICTS];
	size_t doubtful, directed;
	size_t noisy; /* their points vary by more than the threshold */
};

struct history_counts histories__count(const struct histories *histories);

/* The steps of one history, and what its figures leave in doubt. */

/*
 * Fills in .found and each point's level, given the series and the threshold.
 * A flat history gets a step with a chance of about @alpha at most.
 */
void history__find_steps(struct history *history, double alpha);

#endif
