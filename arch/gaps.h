/* Tells the user which CPUs have no id, and which lines would give them one. */
#ifndef PERFKIT_ARCH_GAPS_H
#define PERFKIT_ARCH_GAPS_H

#include "arch/cores.h"

/* -1 after an error line if @cores says nothing at all of @cpus. */
int gaps__check(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus);
void gaps__warn(const struct core_types *cores, const struct system *system,
		const struct cpuset *cpus);

#endif
