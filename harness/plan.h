/* The points at which one benchmark is to be measured. */
#ifndef PERFKIT_BENCH_PLAN_H
#define PERFKIT_BENCH_PLAN_H

#include "harness/trial.h"

struct plan {
	const struct benchmark *bench;
	/* Resolved trials. The option typed first varies slowest. */
	struct trial **points;
	size_t nr_points;
	/* Runs of this many points differ only in the benchmark's "each". */
	size_t group;
	/* If planning failed: it was for want of facts, and not bad usage. */
	bool machine_failed;
};

/*
 * Multiplies out the options of @line, which must outlive the plan, and checks
 * every point. Call plan__exit() either way.
 */
int plan__init(struct plan *plan, const struct benchmark *bench,
	       const struct opt_line *line, const struct cpuset *cpus);
void plan__exit(struct plan *plan);

/* The value in force of an option, as typed, or NULL. @line may be NULL. */
const char *last_value(const struct opt_line *line, const char *name);

#endif
