/*
 * A process that cleans up if we die without the chance to, as by SIGKILL. It
 * ends the commands that we started, and then removes their temporary file.
 */
#ifndef PERFKIT_UTIL_CLEANER_H
#define PERFKIT_UTIL_CLEANER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

/* Zero is ready for cleaner__stop(). */
struct cleaner {
	pid_t pid;
	/* The running command's process group, or 0. Children share this. */
	_Atomic pid_t *group;
};

/*
 * Commands get @value in the environment variable @variable, which also marks
 * those of their processes that leave the process group. If @is_path, it names
 * the file to remove. With no @variable there are no commands, and the path may
 * be a whole directory.
 */
int cleaner__start(struct cleaner *cleaner, const char *variable,
		   const char *value, bool is_path);
/* Ends it before it has done anything. */
void cleaner__stop(struct cleaner *cleaner);

#endif
