/*
 * The only code of an experiment that starts, watches and ends other programs.
 * Each gets a process group, no input and a timeout. None outlives
 * launcher__close(), nor our own death. Commands that are timed are started for
 * it by a helper process: see experiment/spawner.h.
 */
#ifndef PERFKIT_EXPERIMENT_LAUNCHER_H
#define PERFKIT_EXPERIMENT_LAUNCHER_H

#include "util/child.h"
#include "util/cleaner.h"
#include "util/orphans.h"

#define STDERR_SHOWN ((size_t)(16 * KIB))

/* A line of standard error that was shown for a command. Both are interned. */
struct shown_line {
	const char *command, *text;
};

/* Set the members up to .arg, and zero the rest. */
struct launcher {
	int64_t timeout;
	void (*tick)(void *arg); /* called a few times a second */
	void *arg;

	struct supervisor supervisor; /* open while there are launches */
	size_t nr_launches;
	struct cleaner cleaner;
	struct orphans orphans;
	struct shown_line *shown;
	size_t nr_shown;
};

/* One program. Zero is ready to be filled in, and for launch__exit(). */
struct launch {
	/* What sh runs. With .words, only what messages call the program. */
	const char *command;
	char *const *words; /* if set, run without a shell */
	/* Each NAME=VALUE is set for it, and each NAME unset. Allocated. */
	char **settings;
	size_t nr_settings;
	int passed_fd; /* a descriptor that it inherits, unless 0 */

	struct launcher *launcher;
	struct child child; /* its .pid is 0 once it has ended */
};

/* @mark tells our programs from others. Close it even if this fails. */
int launcher__open(struct launcher *launcher, const char *mark);
void launcher__close(struct launcher *launcher);

/* Returns -1 in silence if we were interrupted, as do those below. */
int launcher__start(struct launcher *launcher, struct launch *launch);
/* Returns 1 once @fd, unless -1, can be read, or 0 once any launch ends. */
int launcher__wait(struct launcher *launcher, int fd);
/* Runs a shell command to its end. Fails unless it succeeds. */
int launcher__run(struct launcher *launcher, const char *command);

void launch__set(struct launch *launch, const char *format, ...) PRINTF_LIKE(2);
/* Waits for its end. */
int launch__wait(struct launch *launch);
/* Shows the lines of its standard error that were not shown before. */
void launch__show_new_stderr(struct launch *launch);
/* Kills it if it still runs. */
int launch__exit(struct launch *launch);

/* Fails, and shows standard error, unless @command exited with 0 in time. */
int launcher__check(const struct launcher *launcher, const char *command,
		    const struct child_result *result);
/* The end of standard error, where the cause of a failure usually is. */
void launcher__show_stderr(const struct child_result *result);

#endif
