/* What only the whole of a cpuinfo can tell about each of its blocks. */
#ifndef PERFKIT_ARCH_CPUINFO_REPAIR_H
#define PERFKIT_ARCH_CPUINFO_REPAIR_H

#include "arch/cpuinfo.h"

/* Drops the value that ends the file, that of @key, if a cut shortened it. */
void cpuinfo__check_last_value(struct cpuinfo *info, enum cpuinfo_key key,
			       bool lacks_newline);
/* Copies lines that are given once for several CPUs, and marks cut blocks. */
void cpuinfo__repair(struct cpuinfo *info);

#endif
