/*
 * The launcher's helper for commands that are timed: a small process that
 * starts them. The kernel counts the memory that a process had before exec()
 * towards its peak, so a command that we started ourselves would seem as large
 * as all the results that we hold.
 *
 * spawn.c runs in that process. It neither allocates nor prints, and only the
 * start and the wait lie in its timed window.
 */
#ifndef PERFKIT_EXPERIMENT_SPAWNER_H
#define PERFKIT_EXPERIMENT_SPAWNER_H

#include <sys/resource.h>

#include "experiment/launcher.h"
#include "record/comparison.h"
#include "util/cpuset.h"

struct spawn {
	const char *path;
	char **words;
	const char *input;

	_Atomic pid_t pid; /* 0 unless it has started and is not yet reaped */
	/* If it could not be measured: an errno, and "run" or the like. */
	int error;
	const char *failed_action, *failed_object;
	int status; /* as from waitpid() */
	bool wanted_terminal;
	int64_t elapsed; /* meaningless if it did not run alone */
	struct rusage usage; /* with the children that it waited for */
	/* For --why: the start of these files of /proc; "" if unread. */
	char sched[512], schedstat[64];
};

/* Programs that start at once, and share a process group. */
struct spawn_group {
	struct spawn spawns[SIDES_MAX];
	size_t nr;
	struct cpuset cpus; /* empty leaves the affinity as it is */
	bool discard_stderr, why;
};

/*
 * Returns once all have ended, and the rest of their group is killed. Meanwhile
 * *@group_id names the group, which gets any interrupt that we get.
 */
void spawn_group__run(struct spawn_group *group, _Atomic pid_t *group_id);

/* Set the members up to .arg, and zero the rest. */
struct spawner {
	struct launcher *launcher;
	/* Runs a few times a second during a run, or every .tick_ms. */
	void (*tick)(void *arg);
	int tick_ms;
	void *arg;

	/* In shared memory: what to run next, and then how it went. */
	struct spawn_group *group;
	size_t shared_used;
	/* Its result has the end of stderr, and says if time ran out. */
	struct child child;
	size_t stderr_seen, stderr_dropped;
	struct supervisor supervisor;
	int sockets[2];
};

/* Call it early, while we are small. Stop it even if this fails. */
int spawner__start(struct spawner *spawner);
int spawner__stop(struct spawner *spawner);

/* Empties the group. */
void spawner__clear(struct spawner *spawner);
/* Adds a program to it. The texts are copied. */
int spawner__add(struct spawner *spawner, const char *path,
		 const char *const *words, const char *input);
/*
 * Runs the group. Returns 0 even if a program fails or time runs out; the
 * latter is the end of the spawner. Returns -1 in silence if we were
 * interrupted.
 */
int spawner__run(struct spawner *spawner);

#endif
