/*
 * Whether a command could change something that another process feels, such as
 * a sysctl. Such commands must not be alive together: both would feel it, and
 * they would read the same.
 */
#ifndef PERFKIT_CLI_SIDE_EFFECTS_H
#define PERFKIT_CLI_SIDE_EFFECTS_H

#include <sys/stat.h>

/*
 * NULL if @command is PROGRAM bench ..., behind nothing but assignments and
 * wrappers that affect one process. The caller must still see that @program is
 * what runs the benchmark. Otherwise says what else it does: "runs sudo".
 */
const char *command__side_effect(const char *command, struct stat *program);

#endif
