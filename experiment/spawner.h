/*
 * The launcher's helper for commands that are timed: a small process that
 * starts them. The kernel counts the memory that a process had before exec()
 * towards its peak, so a command that we started ourselves would seem as large
 * as all the results that we hold.
 *
 * It runs one command at a time, and is a subreaper. So a run lasts until the
 * last process of the command is gone, and has the usage of them all.
 *
 * spawn.c runs in that process. It neither allocates nor prints, and only the
 * start and the wait lie in its timed window.
 */
#ifndef PERFKIT_EXPERIMENT_SPAWNER_H
#define PERFKIT_EXPERIMENT_SPAWNER_H

#include <stdatomic.h>
#include <sys/resource.h>

#include "experiment/launcher.h"
#include "util/clock.h"
#include "util/cpuset.h"

/* What outlives its command by this long is taken for a server. */
#define BACKGROUND_LIMIT NSEC_PER_SEC

struct spawn {
	const char *path;
	char **words;
	const char *input;
	struct cpuset cpus; /* empty leaves the affinity as it is */
	bool discard_stderr; /* from now on */
	bool why;

	atomic_bool is_over;
	/* If it could not be measured: an errno, and "run" or the like. */
	int error;
	const char *failed_action, *failed_object;
	int status; /* as from waitpid() */
	int stop_signal; /* that ended the wait for it; or 0 */
	bool has_left_server;
	int64_t elapsed; /* meaningless if it did not run alone */
	struct rusage usage;
	/* For --why: the start of these files of /proc; "" if unread. */
	char sched[512], schedstat[64];
};

/* The command has a process group, which gets any interrupt that we get. */
void spawn__run(struct spawn *spawn);

struct spawner {
	struct launcher *launcher;
	void (*tick)(void *arg);
	void *arg;

	/* In shared memory: what to run next, and then how it went. */
	struct spawn *spawn;
	/* Its result has the end of stderr, and says if time ran out. */
	struct child child;
	size_t stderr_seen;
	int sockets[2];
};

/*
 * Call it early, while we are small. @tick runs a few times a second during a
 * run, or every @tick_ms. NULL after an error line.
 */
struct spawner *spawner__new(struct launcher *launcher, void (*tick)(void *arg),
			     void *arg, int tick_ms);
/* Ends it and all that its commands started. Takes NULL. */
int spawner__delete(struct spawner *spawner);

/* Describes the next run in a fresh .spawn. The texts are copied. */
int spawner__load(struct spawner *spawner, const char *path,
		  const char *const *words, const char *input);
/* These two return -1 in silence if we were interrupted. */
int spawner__start(struct spawner *spawner);
/*
 * Returns 0 even if the command fails or time runs out. The latter is the end
 * of the spawner.
 */
int spawner__wait(struct spawner *spawner);

/* After .has_left_server: the quoted name of such a process. */
struct phrase spawner__name_server(const struct spawner *spawner);
/* Lets the servers live until it is deleted. It can run nothing more. */
int spawner__retire(struct spawner *spawner);

#endif
