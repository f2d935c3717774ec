/*
 * The command line that compare and time share: from options to a spec, and
 * from the experiment's outcome to the output and the exit status.
 */
#ifndef PERFKIT_CLI_EXPERIMENT_LINE_H
#define PERFKIT_CLI_EXPERIMENT_LINE_H

#include "cli/judge.h"
#include "experiment/spec.h"

#define LONGEST_EXPERIMENT (168 * NSEC_PER_HOUR)

/* Options that need no more than parsing go straight into the spec. */
struct experiment_line {
	struct experiment_spec spec;
	struct judge judge;
	struct string_list commands, names, prepares, tags, params, extracts;
	struct string_list setups, cleanups, kernels, appends;
	const char *input;
	bool input_is_redirected; /* as with <FILE, in place of --input */
	const char *sides; /* the name of the --param that gives them */
	struct params sides_param; /* that one, taken out of the spec */
	int schedule;
	bool bisect;
};

/* The rows that both commands have. */
#define OPT_EXPERIMENT                                                                                                          \
	{ PK_INT(0, "trials", struct experiment_line, spec.nr_pairs, 1,                                                         \
		 PAIRS_MAX),                                                                                                    \
	  .help = "run each command this many times" },                                                                         \
		{ PK_DURATION(0, "time", struct experiment_line, spec.time,                                                     \
			      NSEC_PER_MSEC, LONGEST_EXPERIMENT),                                                               \
		  .help = "run for this long, or until there are enough trials for a verdict to be possible (default 2s)" },    \
		{ PK_DECIMAL(0, "precision", struct experiment_line,                                                            \
			     spec.looks.precision, 0.001, THRESHOLD_MAX),                                                       \
		  .value_name = "PERCENT",                                                                                      \
		  .help = "run until every interval is within this many points either way, for at most --time (default 60s)" }, \
		{ PK_FLAG(0, "until-sure", struct experiment_line,                                                              \
			  spec.looks.until_sure),                                                                               \
		  .help = "run until no row is unsure, with the same limit" },                                                  \
		{ PK_FLAG(0, "bisect", struct experiment_line, bisect),                                                         \
		  .help = "--until-sure, with the exit statuses of git bisect run" },                                           \
		{ OPT_STRINGS(0, "name", struct experiment_line, names),                                                        \
		  .value_name = "NAME",                                                                                         \
		  .help = "what to call a side; once for each command" },                                                       \
		{ OPT_STRINGS(0, "param", struct experiment_line, params),                                                      \
		  .value_name = "NAME=LIST",                                                                                    \
		  .help = "put each value for {NAME}, as in level=1,6,9 or jobs=1..16" },                                       \
		{ PK_STRING(0, "sides", struct experiment_line, sides),                                                         \
		  .value_name = "NAME",                                                                                         \
		  .help = "make the values of this --param the sides of one command" },                                         \
		{ OPT_STRINGS(0, "setup", struct experiment_line, setups),                                                      \
		  .value_name = "COMMAND",                                                                                      \
		  .help = "run this before all trials, as to start a server; once, or once for each command" },                 \
		{ OPT_STRINGS(0, "cleanup", struct experiment_line, cleanups),                                                  \
		  .value_name = "COMMAND",                                                                                      \
		  .help = "run this after them, even after a failure; likewise" },                                              \
		{ OPT_STRINGS(0, "prepare", struct experiment_line, prepares),                                                  \
		  .value_name = "COMMAND",                                                                                      \
		  .help = "run this before each trial; once, or once for each command" },                                       \
		{ PK_INT(0, "seed", struct experiment_line, spec.seed, 0,                                                       \
			 UINT32_MAX),                                                                                           \
		  .initial = -1,                                                                                                \
		  .help = "repeat the order of an earlier comparison" },                                                        \
		{ PK_DURATION(0, "timeout", struct experiment_line,                                                             \
			      spec.timeout, NSEC_PER_MSEC,                                                                      \
			      LONGEST_EXPERIMENT),                                                                              \
		  .initial = 5 * NSEC_PER_MIN,                                                                                  \
		  .help = "give up on a command that takes longer" },                                                           \
		{ PK_STRING('o', "output", struct experiment_line,                                                              \
			    spec.output),                                                                                       \
		  .value_name = "FILE",                                                                                         \
		  .help = "append every trial's records to FILE" },                                                             \
		{ OPT_STRINGS(0, "tag", struct experiment_line, tags),                                                          \
		  .value_name = "KEY=VALUE", .help = TAG_HELP },                                                                \
		{ PK_FLAG(0, "why", struct experiment_line, spec.why),                                                          \
		  .help = "show which functions and counters changed, from extra pairs" },                                      \
		{ PK_STRING(0, "folded", struct experiment_line, spec.folded),                                                  \
		  .value_name = "FILE",                                                                                         \
		  .help = "with --why, write both sides' stacks for a differential flame graph" },                              \
		OPT_JUDGE(struct experiment_line)

/*
 * The whole of a command. @complete checks what is particular to it, and sets
 * the spec's kind; -1 from it is bad usage. Returns the exit status.
 */
int experiment_line__run(const struct command *command, int argc, char **argv,
			 int (*complete)(struct experiment_line *line));

/* experiment-session.c. Runs the finished spec, and returns the exit status. */
int session__run(struct experiment_line *line, int argc, char **argv);

/* kernel-line.c. With --kernel, sets the kind and a command for every side. */
int experiment_line__add_guests(struct experiment_line *line);
/* Finds bad usage in what they are to run, as a boot is a slow way to. */
int guests__check_sides(const struct experiment_spec *spec);

#endif
