/*
 * A keeper stands between us and a child, so that all that the child starts can
 * be found and ended. It is a subreaper: a descendant whose parent ends, as a
 * daemon's does, becomes the keeper's child. So it needs no mark on them, and
 * cannot mistake another process for one. It outlives a SIGKILL of us, and then
 * ends them all too.
 *
 * It cannot end another user's processes, nor see those that a service manager
 * starts on the child's behalf.
 */
#ifndef PERFKIT_UTIL_KEEPER_H
#define PERFKIT_UTIL_KEEPER_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

/* How the child ended, or that it was stopped for using the terminal. */
struct keeper_report {
	int status; /* as from waitpid() */
	struct rusage usage;
	bool has_left_any; /* of its descendants running */
};

/*
 * Makes this new process, a child of @parent, a keeper. Returns only in the
 * keeper's own child, which leads a process group and has all signals blocked,
 * and gives it the keeper's pid. Writes that child's pid, or -errno, to the
 * pipe @fd, and later a report. Exits once it has no process left.
 */
pid_t keeper__become(pid_t parent, int fd);
/*
 * Has it send SIGTERM to all that is left, and a second later SIGKILL. Waits
 * for that, and fails if any process survives.
 */
int keeper__end(pid_t keeper);

#endif
