/* Every kind of cache that some CPUs have, and their line size by source. */
#ifndef PERFKIT_ARCH_CACHES_H
#define PERFKIT_ARCH_CACHES_H

#include "arch/id.h"
#include "arch/system.h"

#define MAX_CACHE_KINDS 256

/* The best first. */
enum line_source {
	LINE_SYSFS,
	LINE_CPUID,
	LINE_CTR,
	LINE_SYSCONF,
	LINE_CPUINFO,
	NR_LINE_SOURCES,
};

struct cache_kind {
	struct cache cache;
	struct cpuset cpus;
	int instances;
	bool sharing_unknown; /* so @instances means nothing */
};

/* Zero is empty, and a size of 0 is unknown. */
struct caches {
	struct cache_kind *kinds; /* innermost first */
	size_t nr_kinds;
	/* The longest L1 data line, as each source has it. */
	int line_sizes[NR_LINE_SOURCES];
	int writeback_granule;
};

/* The table, from sysfs and then the registers. */
int caches__read(struct caches *caches, struct system *system,
		 const struct cpuset *cpus);
void caches__exit(struct caches *caches);
/* Asks sysconf and /proc/cpuinfo too, which know only a line size. */
void caches__ask_other_sources(struct caches *caches, struct system *system,
			       const struct cpuset *cpus);

/* The best source that has a line size, or NR_LINE_SOURCES. */
enum line_source caches__source(const struct caches *caches);
int caches__line_size(const struct caches *caches);
int caches__max_line_size(const struct caches *caches);
const char *line_source__name(enum line_source source);

/* Those who share @cpu's outermost data cache, if sysfs says. */
bool caches__last_level_cpus(struct sysroot *root, int cpu,
			     struct cpuset *sharers);

/* The alignment that keeps two CPUs' data from sharing a line. */

struct padding {
	int bytes; /* 0 if unknown */
	char reason[160];
};

struct padding padding__choose(const struct caches *caches,
			       const struct cpu_id *id);

#endif
