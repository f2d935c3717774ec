/* Identifies CPUs and groups them into core types. */
#ifndef PERFKIT_ARCH_CORE_TYPES_H
#define PERFKIT_ARCH_CORE_TYPES_H

#include "arch/core.h"

#define MAX_CORE_TYPES 256

struct core_type {
	struct core core;
	struct cpuset cpus; /* empty if unknown */
	struct cpuset by_source[NR_ID_SOURCES];
	enum id_source source; /* the best; NR_ID_SOURCES for none */
};

/* In order of first CPU. Zero is empty. */
struct core_types {
	struct core_type *types;
	size_t nr;
};

/* Leaves out CPUs of which too little is known, unless that is all of them. */
int core_types__detect(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus);
/* Adds, first, the types that a capture's cpuinfo gives no CPU number for. */
int core_types__add_unnumbered(struct core_types *cores, struct system *system);
/* The type of just one of @cpus, the cheapest to ask. */
int core_types__sample(struct core_types *cores, struct system *system,
		       const struct cpuset *cpus);
/* One type with the given id, for @cpus, which may be empty. */
void core_types__assume(struct core_types *cores, const struct cpu_id *id,
			enum id_source source, const struct cpuset *cpus);
/* Drops all other CPUs, and the types left with none. */
void core_types__narrow(struct core_types *cores, const struct cpuset *cpus);
void core_types__exit(struct core_types *cores);

/* Tells the user which CPUs have no id, and which lines would give them one. */

/* -1 after an error line if @cores says nothing at all of @cpus. */
int gaps__check(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus);
void gaps__warn(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus);

#endif
