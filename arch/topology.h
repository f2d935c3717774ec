/* How the live machine's CPUs relate. */
#ifndef PERFKIT_ARCH_TOPOLOGY_H
#define PERFKIT_ARCH_TOPOLOGY_H

#include "util/cpuset.h"

/* The closest thing that two CPUs share. */
enum cpu_relation {
	CPU_RELATION_SMT,
	CPU_RELATION_LLC,
	CPU_RELATION_PACKAGE,
	CPU_RELATION_REMOTE,
	CPU_RELATION_UNKNOWN,
	NR_CPU_RELATIONS,
};

struct sysroot;

/* NULL after an error line. What sysfs does not say is unknown. */
struct topology *topology__new(const struct cpuset *cpus);
/* The same under any root. */
struct topology *topology__read(struct sysroot *root,
				const struct cpuset *cpus);
void topology__delete(struct topology *topology);
/* In constant time. Unknown for a CPU that the topology was not made for. */
enum cpu_relation topology__relation(const struct topology *topology, int a,
				     int b);

struct data_cache {
	char name[8];
	int64_t size;
	int line_size; /* 0 if unknown */
};

/*
 * The data and unified caches of @cpu whose size is known, innermost first.
 * Returns how many, or -1 after an error line.
 */
int topology__data_caches(int cpu, struct data_cache *caches, size_t max);

#endif
