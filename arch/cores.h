/* Identifies CPUs and groups them into core types. */
#ifndef PERFKIT_ARCH_CORES_H
#define PERFKIT_ARCH_CORES_H

#include "arch/system.h"

#define MAX_CORE_TYPES 256

/* The best first. */
enum id_source {
	SOURCE_ARGUMENT,
	SOURCE_ENVIRONMENT,
	SOURCE_SYSFS,
	SOURCE_MRS,
	SOURCE_CPUID,
	SOURCE_DUMP,
	SOURCE_CPUINFO,
	NR_ID_SOURCES,
};

/* What one CPU is. Its strings live as long as the system does. */
struct core {
	struct cpu_id id;
	struct x86_core_kind kind;
	struct phrase brand;
	/* For architectures that have no id. */
	struct cpuinfo_block described;
};

struct core_type {
	struct core core;
	struct cpuset cpus;
	struct cpuset by_source[NR_ID_SOURCES];
	enum id_source source; /* the best; NR_ID_SOURCES for none */
};

/* In order of first CPU. Zero is empty. */
struct core_types {
	struct core_type *types;
	size_t nr;
};

int core_types__detect(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus);
/* The type of just one of @cpus, the cheapest to ask. */
int core_types__sample(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus);
/* One type with the given id, for @cpus, which may be empty. */
void core_types__assume(struct core_types *cores, const struct cpu_id *id,
			enum id_source source, const struct cpuset *cpus);
/* Drops all other CPUs, and the types left with none. */
void core_types__narrow(struct core_types *cores, const struct cpuset *cpus);
void core_types__exit(struct core_types *cores);

/* The names may point into @core. */
struct part_names core__names(const struct core *core);
const char *id_source__name(enum id_source source);

#endif
