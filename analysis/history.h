/* One figure against time. */
#ifndef PERFKIT_RESULTS_HISTORY_H
#define PERFKIT_RESULTS_HISTORY_H

#include "analysis/dataset.h"

/* The median of one invocation's trials. */
struct moment {
	int64_t time;
	double value;
};

/* A stretch of moments with one kernel and one workload. */
struct era {
	const char *kernel;
	int64_t workload;
	size_t first, nr_moments;
	double median;
};

struct history {
	const struct sample *sample; /* says whose it is */
	const struct measure *measure;
	struct moment *moments; /* in order of time */
	size_t nr_moments;
	struct era *eras;
	size_t nr_eras;
	double least, greatest;
	/* The medians of the first and of the last tenth of the moments. */
	double start, end;
};

/*
 * Follows @sample's params and series across workloads. False, with nothing to
 * free, if it has no dated figure or if an earlier sample has this history.
 */
bool history__build(struct history *history, const struct dataset *set,
		    const struct sample *sample, const char *metric);
void history__exit(struct history *history);

#endif
