/*
 * Measures one run of a program, or of several at once. Only the spawn and the
 * wait lie in the timed window. It neither allocates nor prints, so the process
 * that calls it stays small: see cli/spawner.h.
 */
#ifndef PERFKIT_CLI_SPAWN_H
#define PERFKIT_CLI_SPAWN_H

#include <stdatomic.h>
#include <sys/resource.h>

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

#endif
