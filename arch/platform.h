/* What surrounds the cores: the hypervisor and the kernel's PMUs. */
#ifndef PERFKIT_ARCH_PLATFORM_H
#define PERFKIT_ARCH_PLATFORM_H

#include "arch/system.h"

/* Its name, "unknown" for one that gives none, or "" if there is no sign. */
struct phrase platform__hypervisor(struct system *system);

struct pmu {
	char *name;
	char *cpus, *identifier; /* may be NULL */
	bool is_core;
};

/* Zero is empty. */
struct pmus {
	struct pmu *items;
	size_t nr;
	bool known; /* false if the source does not list PMUs */
};

void pmus__read(struct pmus *pmus, struct system *system);
void pmus__exit(struct pmus *pmus);

#endif
