/*
 * Runs the sides of a comparison in pairs, in random order, until there are
 * enough; then saves, judges and prints them. How one pair is run is the
 * command's own business. Only whole pairs count towards the verdict. With a
 * single command a pair is one trial, and there is no verdict.
 */
#ifndef PERFKIT_CLI_EXPERIMENT_H
#define PERFKIT_CLI_EXPERIMENT_H

#include "analysis/looks.h"
#include "cli/judge.h"
#include "record/fields.h"
#include "record/write.h"
#include "ui/term/term.h"
#include "util/clock.h"
#include "util/random.h"

#define PAIRS_MAX 1000000
#define LONGEST_EXPERIMENT (168 * NSEC_PER_HOUR)

struct experiment {
	/* From OPT_EXPERIMENT, and the command line's words. */
	struct judge judge;
	int64_t trials, time, seed, timeout;
	struct string_list commands, names, prepares, tag_texts;
	const char *output;
	bool why;
	struct looks looks;
	bool bisect;

	/*
	 * Runs every side once, in @order, and adds what each yields to its
	 * element of @records. A side that fails adds nothing.
	 */
	int (*run_pair)(struct experiment *experiment, const int *order,
			struct records *records);
	/* Runs the baseline alone and unmeasured, to see whether it works. */
	void (*try_baseline)(struct experiment *experiment);

	/* If set, gets each record of a whole pair, once it is saved. */
	int (*print_trial)(struct experiment *experiment,
			   const struct record *record);
	/* For the progress line. The command may set them as it goes. */
	bool warming_up;
	struct phrase estimate;

	struct fields tags;
	struct dataset set;
	struct progress progress;
	struct store store;
	struct random random;
	const char *invocation;
	int64_t start;
	size_t nr_pairs, fewest_pairs;
	bool has_enough; /* as the last look found */
	bool failed, save_failed;
	bool baseline_failed; /* so no commit of a bisection can be judged */
};

/* The rows, for a struct whose first member is a struct experiment. */
#define OPT_EXPERIMENT                                                                                                          \
	{ PK_INT(0, "trials", struct experiment, trials, 1, PAIRS_MAX),                                                         \
	  .help = "run each command this many times" },                                                                         \
		{ PK_DURATION(0, "time", struct experiment, time,                                                               \
			      NSEC_PER_MSEC, LONGEST_EXPERIMENT),                                                               \
		  .help = "run for this long, or until there are enough trials for a verdict to be possible (default 2s)" },    \
		{ PK_DECIMAL(0, "precision", struct experiment,                                                                 \
			     looks.precision, 0.001, THRESHOLD_MAX),                                                            \
		  .value_name = "PERCENT",                                                                                      \
		  .help = "run until every interval is within this many points either way, for at most --time (default 60s)" }, \
		{ PK_FLAG(0, "until-sure", struct experiment,                                                                   \
			  looks.until_sure),                                                                                    \
		  .help = "run until no row is unsure, with the same limit" },                                                  \
		{ PK_FLAG(0, "bisect", struct experiment, bisect),                                                              \
		  .help = "--until-sure, with the exit statuses of git bisect run" },                                           \
		{ OPT_STRINGS(0, "name", struct experiment, names),                                                             \
		  .value_name = "NAME",                                                                                         \
		  .help = "what to call a side; once for each command" },                                                       \
		{ OPT_STRINGS(0, "prepare", struct experiment, prepares),                                                       \
		  .value_name = "COMMAND",                                                                                      \
		  .help = "run this before each trial; once, or once for each command" },                                       \
		{ PK_INT(0, "seed", struct experiment, seed, 0, UINT32_MAX),                                                    \
		  .initial = -1,                                                                                                \
		  .help = "repeat the order of an earlier comparison" },                                                        \
		{ PK_DURATION(0, "timeout", struct experiment, timeout,                                                         \
			      NSEC_PER_MSEC, LONGEST_EXPERIMENT),                                                               \
		  .initial = 5 * NSEC_PER_MIN,                                                                                  \
		  .help = "give up on a command that takes longer" },                                                           \
		{ PK_STRING('o', "output", struct experiment, output),                                                          \
		  .value_name = "FILE",                                                                                         \
		  .help = "append every trial's records to FILE" },                                                             \
		{ OPT_STRINGS(0, "tag", struct experiment, tag_texts),                                                          \
		  .value_name = "KEY=VALUE", .help = TAG_HELP },                                                                \
		{ PK_FLAG(0, "why", struct experiment, why),                                                                    \
		  .help = "also count switches, faults, CPU time and the like, and show what moved" },                          \
		OPT_JUDGE(struct experiment)

/* As command__parse(), for options that start with @experiment. */
int experiment__parse(struct experiment *experiment,
		      const struct command *command, int argc, char **argv);
/* The option that lets the figures end the run, without dashes; or NULL. */
const char *experiment__stopping_option(const struct experiment *experiment);
/*
 * Checks the options, and opens the output. Returns STATUS_PROCEED, or the
 * status to exit with.
 */
int experiment__begin(struct experiment *experiment);
/*
 * The status for a failure before any command has run. That is no commit's
 * fault, so it ends a bisection instead of skipping every commit.
 */
int experiment__cannot_start(const struct experiment *experiment);
/* Runs the pairs. experiment__judge() knows whether that failed. */
void experiment__run(struct experiment *experiment);
/* After a failure, finds out for --bisect whether the baseline fails too. */
void experiment__check_baseline(struct experiment *experiment);
/* Closes the output. False if a failure left nothing to show. */
bool experiment__close(struct experiment *experiment);
/* That, and the verdicts; or NULL. */
struct comparison *experiment__judge(struct experiment *experiment);
/* Prints and frees that result, and returns the exit status. */
int experiment__end(struct experiment *experiment,
		    struct comparison *comparison);
void experiment__exit(struct experiment *experiment);

/* For run_pair() to call while it waits. */
void experiment__show_progress(void *experiment);
/* For run_pair() to call when a side's command or --prepare has failed. */
void experiment__note_failure(struct experiment *experiment, int side,
			      bool in_prepare);
/* The --prepare of a side, or NULL. */
const char *experiment__prepare(const struct experiment *experiment, int side);

#endif
