/* The limits that this process runs under, in cgroup v1 or v2. */
#ifndef PERFKIT_UTIL_CGROUP_H
#define PERFKIT_UTIL_CGROUP_H

#include <stdint.h>

struct cpu_quota {
	double cpus; /* the tightest limit up the hierarchy; 0 for none */
	uint64_t nr_throttled;
};

struct cpu_quota cgroup__cpu_quota(void);
/* The tightest limit in bytes; 0 for none. */
double cgroup__memory_limit(void);

#endif
