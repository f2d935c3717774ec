/* Tells the user how a command that we ran for them went wrong. */
#ifndef PERFKIT_CLI_FAILURE_H
#define PERFKIT_CLI_FAILURE_H

#include "util/child.h"

#define STDERR_SHOWN ((size_t)(16 * KIB))

/* Returns -1 after an error line, unless it exited with 0 within @timeout. */
int failure__check(const char *command, const struct child_result *result,
		   int64_t timeout);
/* The end of it, where the cause usually is. */
void failure__show_stderr(const struct child_output *err);

#endif
