/* Descendants that have lost their parent, such as daemons, become ours. */
#ifndef PERFKIT_UTIL_ORPHANS_H
#define PERFKIT_UTIL_ORPHANS_H

#include "util/proc.h"

/* Zero is ready for orphans__end(). */
struct orphans {
	/* Children from before our exec(), such as the tee of >(tee log). */
	struct pids inherited;
	bool adopting;
};

/* Does nothing where the kernel cannot list a process's children. */
void orphans__adopt(struct orphans *orphans);

/* A child that was started later, and is not to be taken for an orphan. */
void orphans__spare(struct orphans *orphans, pid_t pid);

/* Call these only while every running child of yours is spared. */

/* Collects those that have ended. */
void orphans__reap(const struct orphans *orphans);
/* Asks the rest to end, and kills those that linger. */
void orphans__end(struct orphans *orphans);

#endif
