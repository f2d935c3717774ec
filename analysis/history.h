/* One figure against time. */
#ifndef PERFKIT_ANALYSIS_HISTORY_H
#define PERFKIT_ANALYSIS_HISTORY_H

#include "analysis/query.h"

/* The median of one invocation's trials. */
struct history_point {
	int64_t time;
	double value;
};

/* Successive points with one kernel and one workload. */
struct stretch {
	const char *kernel; /* never NULL */
	int64_t workload;
	size_t first, nr_points;
	double median;
};

struct history {
	const struct group *group; /* says whose it is */
	const struct measure *measure;
	struct history_point *points; /* in order of time */
	size_t nr_points;
	struct stretch *stretches;
	size_t nr_stretches;
	double least, greatest;
	/* The medians of the first and of the last tenth of the points. */
	double start, end;
};

/*
 * Follows @group's params and side across workloads. False, with nothing to
 * free, if it has no dated figure or if an earlier group has this history.
 */
bool history__build(struct history *history, const struct dataset *set,
		    const struct group *group, const char *metric);
void history__exit(struct history *history);

#endif
