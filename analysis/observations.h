/*
 * Turns trials into the independent observations that a test needs: pairs,
 * else invocations, else the trials themselves.
 */
#ifndef PERFKIT_ANALYSIS_OBSERVATIONS_H
#define PERFKIT_ANALYSIS_OBSERVATIONS_H

#include "analysis/query.h"

/* One side's figures for a row. */
struct source {
	const struct group *group;
	const struct measure *measure;
	size_t nr_unpaired; /* trials that observe() left out of the pairs */
};

struct observations {
	enum basis basis;
	/* Pairs have the same index in both. Free the .items of each. */
	struct numbers old, new;
	/* If any pair took turns, each pair's log ratio in these two ways. */
	struct numbers by_turns, by_blocks;
};

/* On the best basis that could be significant among @nr_tests tests. */
struct observations observe(struct source *old, struct source *new,
			    bool interleaved, size_t nr_tests);

#endif
