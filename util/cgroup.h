/*
 * The groups that this process runs in, and their limits, in cgroup v1 or v2.
 */
#ifndef PERFKIT_UTIL_CGROUP_H
#define PERFKIT_UTIL_CGROUP_H

#include <sys/types.h>

#include "util/base.h"

struct cpu_quota {
	double cpus; /* the tightest limit up the hierarchy; 0 for none */
	uint64_t nr_throttled;
};

struct cpu_quota cgroup__cpu_quota(void);
/* The tightest limit in bytes; 0 for none. */
double cgroup__memory_limit(void);

/* Each is the tightest up the hierarchy; 0 for none. */
struct cgroup_limits {
	double cpus, memory, pids;
};

struct sysroot;

/* Of this process, or of the one that made a capture. */
struct cgroup_limits cgroup__limits(struct sysroot *root);

/* Moves a process, or one thread, into an existing cgroup. */
int cgroup__enter(const char *name, pid_t id, bool thread);

#endif
