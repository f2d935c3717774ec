/*
 * Each series against time. It has one figure for each invocation. A level is a
 * run of invocations with one mean, and a step is a change from one level to
 * the next that exceeds the threshold. A doubt is a reason why a regression may
 * be there that no step shows.
 */
#ifndef PERFKIT_ANALYSIS_HISTORY_H
#define PERFKIT_ANALYSIS_HISTORY_H

#include "analysis/levels.h"
#include "analysis/query.h"

/* It takes two levels to make a step. */
#define HISTORY_TESTED_MIN (2 * LEVEL_VALUES_MIN)

struct invocation {
	const struct trial_summary *trial; /* its first */
	int64_t workload;
	double value; /* the median of its trials */
	double level; /* the mean of its level; NAN if untested */
};

/* Successive invocations with one kernel and one workload. */
struct stretch {
	const char *kernel; /* never NULL */
	int64_t workload;
	size_t first, nr_invocations;
	double median;
};

/* It follows one point and side across workloads. */
struct history {
	struct series_steps found;
	struct fields varying; /* the params that differ within its benchmark */
	struct invocation *invocations; /* in order of time; at least one */
	size_t nr_invocations;
	struct stretch *stretches;
	size_t nr_stretches;
	double least, greatest;
	double start, end; /* the first and last level of the newest workload */
	/* Too short to test, but it began later than one that is not. */
	bool is_new;
};

/* By benchmark, then by metric. */
struct histories {
	struct history *items;
	size_t nr;
};

/*
 * One for each series with a dated figure. They borrow from @set. A NULL among
 * @metrics is what the records ask to be judged by. @threshold is in percent.
 */
struct histories histories__build(const struct dataset *set,
				  const struct names *metrics,
				  double threshold);
void histories__exit(struct histories *histories);

struct history_counts {
	/* Series, by the worst of their steps that are not undone. */
	size_t verdicts[NR_VERDICTS];
	size_t doubtful, directed, new;
	size_t noisy; /* their figures vary by more than the threshold */
};

struct history_counts histories__count(const struct histories *histories);

/* In history-times.c */

/* Sets .is_new, and doubts each series that has stopped while others go on. */
void histories__check_times(struct histories *histories);
/* The time of the newest invocation, if every series is long overdue; else 0.
 */
int64_t histories__stale_since(const struct histories *histories, int64_t now);

/* In history-steps.c */

/*
 * Fills in .found and each invocation's level, given the series and threshold.
 * A flat history gets a step with a chance below @alpha, and likewise a
 * regression or a doubt.
 */
void history__find_steps(struct history *history, double alpha);

/* The invocations of one workload. Changes are differences of logarithms. */
struct sequence {
	struct history *history;
	struct invocation **invocations;
	size_t nr;
	double *raw_logs; /* of their values */
	double *logs; /* the same, with outliers replaced */
	struct levels levels;
	size_t since_step; /* the level that the last step led to, or 0 */
	double doubt_alpha; /* the chance that noise may pass one doubt's test
			     */
};

/* In history-sequence.c */

double change_in_percent(double change);
/* Whether @change exceeds the threshold, either way. */
bool sequence__matters(const struct sequence *sequence, double change);
/* The size of @change, positive if it is for the worse. */
double sequence__harm(const struct sequence *sequence, double change);
/* Whether it is for the worse, and matters. */
bool sequence__is_worse(const struct sequence *sequence, double change);
/* Of the LEVEL_VALUES_MIN logarithms from @first on. */
double sequence__median(const struct sequence *sequence, size_t first);

/* In history-doubts.c: NULL, or what the levels of @sequence may be hiding. */
const char *sequence__doubt(const struct sequence *sequence);

#endif
