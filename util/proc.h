/* Lists and states of tasks, from /proc. One that has gone is passed over. */
#ifndef PERFKIT_UTIL_PROC_H
#define PERFKIT_UTIL_PROC_H

#include <sys/types.h>

#include "util/base.h"

/* Zero is empty. The caller frees @items. */
struct pids {
	pid_t *items;
	size_t nr;
};

bool pids__has(const struct pids *pids, pid_t pid);

/* The tasks in a directory such as /proc or /proc/self/task. */
struct pids proc__list(const char *directory);
/* Adds the process @pid and all its descendants. */
void proc__add_family(struct pids *family, pid_t pid);
/* What the threads of these processes have used so far, in ns. */
int64_t proc__cpu_time(const struct pids *processes);

/* A @task is a directory such as /proc/12 or /proc/12/task/13. */

/* Adds its children. False where the kernel does not list them. */
bool proc__add_children(struct pids *children, const char *task);
/* Its state's letter, as in proc(5), or 0. */
char proc__state(const char *task);

/*
 * Replaces our name and command line, so that a helper which cleans up after
 * perfkit is missed by whoever kills perfkit by either. It destroys argv.
 */
void proc__rename_self(const char *name);

#endif
