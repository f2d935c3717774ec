/*
 * Runs one benchmark and returns its record. The harness knows no benchmark,
 * and prints nothing but error lines.
 */
#ifndef PERFKIT_HARNESS_RUN_H
#define PERFKIT_HARNESS_RUN_H

#include "harness/benchmark.h"
#include "util/options.h"

/*
 * Runs a resolved trial, once, in this process. Returns its record, which may
 * be skipped or interrupted, or NULL after one error line. Call
 * signals__catch() first.
 */
struct record *trial__run(struct pk_trial *trial,
			  const struct run_options *options);

/* Lists and ranges of option values: 1,8,64 and 1..256 and 4..32:4. */

#define MAX_POINTS 4096

struct sweep {
	const struct pk_option *opt;
	const char **values; /* interned, each as opt__apply() takes it */
	size_t nr;
};

bool sweep__applies_to(const struct pk_option *opt);
/* The caller frees @sweep->values either way. */
int sweep__parse(struct sweep *sweep, const struct pk_option *opt,
		 const char *text);

/* The points at which one benchmark is to be measured, each of them checked. */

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
