/*
 * The only code of an experiment that starts, watches and ends other programs.
 * Each gets a process group, no input, a timeout and a keeper (util/keeper.h),
 * so that nothing it starts outlives its launch, nor our own death. Commands
 * that are timed are started by a helper process: see experiment/spawner.h.
 */
#ifndef PERFKIT_EXPERIMENT_LAUNCHER_H
#define PERFKIT_EXPERIMENT_LAUNCHER_H

#include "util/child.h"
#include "util/scratch.h"

#define STDERR_SHOWN ((size_t)(16 * KIB))

/* A line of standard error that was shown for a command. Both are interned. */
struct shown_line {
	const char *command;
	const char *pattern; /* the line without its numbers */
};

/* Set the members up to .arg, and zero the rest. */
struct launcher {
	int64_t timeout;
	void (*tick)(void *arg); /* called a few times a second */
	void *arg;

	bool is_open;
	struct supervisor supervisor;
	struct scratch links; /* see launcher__put_us_on_path() */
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
	bool lingers; /* what it leaves running lives until launch__exit() */

	struct launcher *launcher;
	struct child child; /* its .pid is 0 once it has ended */
};

/* Close it even if this fails. */
int launcher__open(struct launcher *launcher);
int launcher__close(struct launcher *launcher);
/* Makes our own name mean this program, and changes what no other word runs. */
int launcher__put_us_on_path(struct launcher *launcher);
/* Whether a program that has ended left something that still lingers. */
bool launcher__has_servers(const struct launcher *launcher);

/* Returns -1 in silence if we were interrupted, as do those below. */
int launcher__start(struct launcher *launcher, struct launch *launch);
/* Returns 1 once @fd, unless -1, can be read, or 0 once any launch ends. */
int launcher__wait(struct launcher *launcher, int fd);
/*
 * Runs a shell command to its end, and fails unless it succeeds. What it leaves
 * running lives until launch__exit(), which is needed either way.
 */
int launcher__run(struct launcher *launcher, struct launch *launch,
		  const char *command);

void launch__set(struct launch *launch, const char *format, ...) PRINTF_LIKE(2);
/* Waits for its end. */
int launch__wait(struct launch *launch);
/* Ends it and all that it started, and leaves it zero. */
int launch__exit(struct launch *launch);

/* Fails, and shows standard error, unless @command exited with 0 in time. */
int launcher__check(const struct launcher *launcher, const char *command,
		    const struct child_result *result);
/* Shows the lines of @err that were not shown before, and empties it. */
void launcher__show_new_stderr(struct launcher *launcher, const char *command,
			       struct child_output *err);
/* The end of standard error, where the cause of a failure usually is. */
void launcher__show_stderr(const struct child_result *result);

#endif
