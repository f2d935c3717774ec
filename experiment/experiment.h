/*
 * Runs sides against each other in pairs, in random order, until the budget or
 * the stopping rule ends it. Every record is saved, but only whole pairs count
 * towards the verdict. With a single side a pair is one trial. Nothing here
 * prints a result.
 */
#ifndef PERFKIT_EXPERIMENT_EXPERIMENT_H
#define PERFKIT_EXPERIMENT_EXPERIMENT_H

#include "experiment/launcher.h"
#include "experiment/spec.h"
#include "record/write.h"
#include "util/random.h"

#define DONE_UNKNOWN (-1.0)

/* How the caller follows an experiment. */
struct observer {
	/* Called a few times a second. @done is 0 to 1, or DONE_UNKNOWN. */
	void (*progress)(void *arg, const char *activity, double done);
	/* If set, gets each record of a whole pair. -1 ends the experiment. */
	int (*record)(void *arg, const struct record *record);
	void *arg;
};

/* See profiled-pairs.c and profiled-trials.c. */
struct outer_profiling {
	pid_t starter; /* the parent of the commands, unless we are */
	size_t nr_pairs;
	int64_t expected; /* length of a trial */
	bool samples_itself[SIDES_MAX];
	/* Of the current trial. */
	struct sampler *sampler;
	int64_t start;
	size_t nr_records; /* that its side had before */
};

/* Set .spec and .observer, and zero the rest. */
struct experiment {
	const struct experiment_spec *spec;
	struct observer observer;

	/* The outcome. */
	struct dataset set;
	size_t nr_pairs;
	bool failed;
	bool save_failed, cleanup_failed; /* which spoil no result */
	bool baseline_failed; /* so no commit of a bisection can be judged */
	bool suits_together; /* timed commands that compute, on one CPU each */
	bool cannot_start; /* for a reason that lies with no side */

	/* The rest is for experiment/ alone. */
	const char *invocation;
	struct store store;
	struct launcher launcher;
	struct launch prepared; /* the --prepare of the running trial */
	struct launch **setups;
	size_t nr_setups;
	size_t nr_set_up; /* of the sides, counting one whose --setup failed */
	void *kind_state;
	int64_t seed;
	struct random random;
	/* Unless NULL, progress shows this in place of the pair's number. */
	const char *activity;

	enum schedule schedule;
	const char *why_no_turns; /* for some or all of the trials; or NULL */
	struct turns *turns;
	struct outer_profiling profiling;

	/* See stopping.c. */
	int64_t start, time, last_pair_time;
	size_t nr_tests, fewest_pairs;
	struct looks looks;
	enum look look; /* the outcome of the last */
	bool has_enough;
	const char *why_longer; /* than the default time; or NULL */

	/* See long-pairs.c. */
	size_t nr_points; /* at which each side yields a record */
	bool was_shortened; /* some trial ran for less than it would alone */
	int64_t own_time; /* the longest that any would; 0 if unknown */
	bool was_checked;
	struct records check; /* the last one's, until its outcome is known */
	const char *why_long; /* only long pairs count; or NULL */
	size_t nr_given_up; /* the pairs before those */

	int64_t tail_rounds; /* that some trial was lengthened to; else 0 */
	int64_t tail_time; /* the longest that those took in the first pair */
};

/*
 * Runs it to its end, and ends what it started. False if a failure left nothing
 * to show.
 */
bool experiment__run(struct experiment *experiment);
/* The verdicts of two or more sides. Free it with comparison__delete(). */
struct comparison *experiment__judge(const struct experiment *experiment);
void experiment__exit(struct experiment *experiment);

#endif
