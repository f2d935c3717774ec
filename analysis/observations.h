/*
 * Turns trials into the independent observations that a test needs: pairs,
 * else boots, else invocations, else the trials themselves.
 */
#ifndef PERFKIT_ANALYSIS_OBSERVATIONS_H
#define PERFKIT_ANALYSIS_OBSERVATIONS_H

#include "analysis/dataset.h"
#include "analysis/query.h"

/* One side's figures for a row. */
struct source {
	const struct group *group;
	const struct measure *measure;
	size_t nr_unpaired; /* trials that observe() left out of the pairs */
};

/* Where the figures of a row come from. */
struct row_sources {
	struct source old, new;
};

struct observations {
	enum basis basis;
	bool provisional; /* several share an invocation or a boot */
	size_t nr_boots; /* if the sides differ in boot: the fewer; else 0 */
	/* Pairs have the same index in both. */
	struct numbers old, new;
	bool pooled; /* from the histograms of each invocation */
	bool took_turns; /* any of the pairs */
	/* If one has too few rounds for its percentile, the fewest; else 0. */
	int64_t rounds_needed;
	/* What each cost in all: see measure__cost(). Empty if pooled. */
	struct numbers old_costs, new_costs;
	/* Of each pair: that of its typical turn, or else of its values. */
	struct numbers log_ratios;
};

/* On the best basis that has enough of them to be significant. */
struct observations observe(struct source *old, struct source *new,
			    const struct comparison *comparison);
void observations__exit(struct observations *seen);
/* On a given basis, and without regard to turns. */
struct observations observe_on(struct source *old, struct source *new,
			       enum basis basis);

/*
 * A high percentile of few rounds is only their maximum, which may lie far
 * below the true tail. So it is judged only with enough rounds beyond it.
 */

/* The fewest rounds for @measure, if a trial is known to have fewer; else 0. */
int64_t tail__rounds_needed(const struct group *group,
			    const struct measure *measure);
/*
 * Adds to @values the percentile of each invocation's pooled histograms. False
 * if a trial has no histogram, or an invocation has too few rounds in all.
 */
bool tail__pool(const struct group *group, const struct measure *measure,
		struct numbers *values);

#endif
