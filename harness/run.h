/*
 * Runs one benchmark and returns its record. The harness knows no benchmark,
 * and prints nothing but error lines.
 */
#ifndef PERFKIT_HARNESS_RUN_H
#define PERFKIT_HARNESS_RUN_H

#include "harness/benchmark.h"

/* With its benchmark's default options. plan__init() makes them for users. */
struct pk_trial *trial__new(const struct benchmark *bench,
			    const struct cpuset *cpus);
/* Once the options are set: fills in what they leave open. -1 is bad usage. */
int trial__resolve(struct pk_trial *trial);
void trial__delete(struct pk_trial *trial);

/* Zero will do. */
struct run_options {
	const char *invocation;
	/* Called a few times a second. @done is 0 to 1, or -1 if unknown. */
	void (*progress)(void *arg, double done);
	void *arg;
	bool may_take_turns; /* if compare offers them */
	/* How long nothing may move before the trial fails; 0 for 30 s. */
	int64_t stall_limit;
};

/*
 * Runs a resolved trial, once, in this process. Returns its record, which may
 * be skipped or interrupted, or NULL after one error line. Call
 * signals__catch() first.
 */
struct record *trial__run(struct pk_trial *trial,
			  const struct run_options *options);

#endif
