/* A temporary directory that does not outlive us, even after a SIGKILL. */
#ifndef PERFKIT_UTIL_SCRATCH_H
#define PERFKIT_UTIL_SCRATCH_H

#include <sys/types.h>

struct scratch {
	char *path;
	pid_t cleaner; /* a process that sleeps for as long as we live */
};

/* Where temporary files belong: TMPDIR, or /tmp. */
const char *scratch__parent(void);
/* -1 after an error line, with nothing left to remove. */
int scratch__make(struct scratch *scratch);
/* With all that it holds. Silent: -1 sets errno. */
int scratch__remove(struct scratch *scratch);

#endif
