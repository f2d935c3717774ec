/*
 * Keeps the processes of a pair alive together, and lets them measure in turns
 * of a millisecond or two, so that all meet the same drift. Only the holder of
 * the turn runs. Documentation/verdicts.md has the method.
 */
#ifndef PERFKIT_CLI_TURNS_H
#define PERFKIT_CLI_TURNS_H

#include <sys/stat.h>

#include "cli/compare-run.h"
#include "cli/experiment.h"

/* Returned, beside 0 and -1, for a pair that must be run another way. */
#define TURNS_GIVEN_UP 1

struct turns {
	/* The user says that the commands are safe, and must take turns. */
	bool vouched;
	/* False once it is known that no trial can take turns. */
	bool possible;
	/* Why some or all of the trials run whole; else NULL. */
	const char *obstacle;

	struct experiment *experiment;
	struct trial_runner *runner;
	struct stat *programs; /* that each side must turn out to be */
	struct random random;
	/* From the first pair: whether each trial of a command runs whole. */
	bool *whole;
	size_t nr_steps;
};

/* Set .vouched first. Fails only if that is set and turns are impossible. */
int turns__init(struct turns *turns, struct experiment *experiment,
		struct trial_runner *runner);
/*
 * As an experiment's run_pair(). If this finds that turns are not possible, it
 * may add no records and return TURNS_GIVEN_UP.
 */
int turns__run_pair(struct turns *turns, const int *order,
		    struct records *records);
void turns__exit(struct turns *turns);

#endif
