/* Runs compare's shell commands, and collects the records that they yield. */
#ifndef PERFKIT_CLI_COMPARE_RUN_H
#define PERFKIT_CLI_COMPARE_RUN_H

#include "record/import/extract.h"
#include "util/child.h"
#include "util/cleaner.h"
#include "util/clock.h"
#include "util/orphans.h"

/* Many short trials give a narrower interval than a few long ones. */
#define SHORT_TRIAL (5 * NSEC_PER_MSEC)

/* A line of standard error that was shown for a command. */
struct shown_line {
	const char *command;
	char *text;
};

struct trial_runner {
	int64_t timeout;
	bool why;
	/* Asked of each benchmark that gives no length of its own. */
	int64_t trial_time;
	int64_t trial_rounds; /* asked instead, unless it is 0 */
	const char *failed_command; /* the last that failed, or NULL */
	void (*tick)(void *arg);
	void *arg;
	const struct extractors *extractors;
	char *records_path;
	bool took_printed; /* results that did not come through that file */
	struct orphans orphans;
	struct cleaner cleaner;
	struct shown_line *shown;
	size_t nr_shown;
};

/* Whether --time or --rounds is among these words. */
bool command__gives_length(const char *words);

/* Makes the file for records, and sets the environment that commands get. */
int trial_runner__start(struct trial_runner *runner);
void trial_runner__exit(struct trial_runner *runner);

/*
 * Adds its bench records, of which there must be one, to @records;
 * with NULL, none is expected. Returns -1 in silence if we were interrupted.
 */
int trial_runner__run(struct trial_runner *runner, const char *command,
		      struct records *records);

/* The same in steps, for commands that are alive together. */
struct command_run {
	struct child child; /* for the caller to supervise */
	struct trial_runner *runner;
	const char *command;
	struct records *records;
	int channel; /* the command's end of a socket for turns, or -1 */
	bool succeeded;
};

/* Before starting any. Returns -1 in silence if we were interrupted. */
int trial_runner__begin(const struct trial_runner *runner);
void command_run__init(struct command_run *run, struct trial_runner *runner,
		       const char *command, struct records *records);
/* All share one file, so take a command's records before another runs. */
int command_run__take_saved(struct command_run *run);
/* Once its child has ended: checks how, and takes the rest of its records. */
int command_run__conclude(struct command_run *run);
/* Once no child is left. Only a command that succeeded keeps its records. */
void command_run__exit(struct command_run *run);

#endif
