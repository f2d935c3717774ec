/* The points at which one benchmark is to be measured, each of them checked. */
#ifndef PERFKIT_HARNESS_PLAN_H
#define PERFKIT_HARNESS_PLAN_H

#include "harness/run.h"

struct plan {
	const struct benchmark *bench;
	/* Resolved trials. The option typed first varies slowest. */
	struct pk_trial **points;
	size_t nr_points;
	/* Runs of this many points differ only in the benchmark's "each". */
	size_t group;
	/* If planning failed: the benchmark or machine did, not usage. */
	bool usage_is_good;
};

/*
 * Checks the descriptor, multiplies out the options of @line, which must
 * outlive the plan, and resolves every point. Call plan__exit() either way.
 */
int plan__init(struct plan *plan, const struct benchmark *bench,
	       const struct opt_line *line, const struct cpuset *cpus);
void plan__exit(struct plan *plan);

#endif
