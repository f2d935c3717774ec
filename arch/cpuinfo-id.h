/* The architecture and the ids that a cpuinfo's lines spell out. */
#ifndef PERFKIT_ARCH_CPUINFO_ID_H
#define PERFKIT_ARCH_CPUINFO_ID_H

#include "arch/cpuinfo.h"

enum id_extent {
	ID_ABSENT,
	/* Enough to name the part, but not its stepping or revision. */
	ID_PART_ONLY,
	ID_WHOLE,
};

/* Sets info->arch and info->id_kind. */
void cpuinfo__find_arch(struct cpuinfo *info);
enum id_extent cpuinfo__id(const struct cpuinfo *info,
			   const struct cpuinfo_block *block,
			   struct cpu_id *id);
/* The lines that @block needs for an id, as an allocated list, or NULL. */
char *cpuinfo__missing_lines(const struct cpuinfo *info,
			     const struct cpuinfo_block *block);
/* NULL in place of "unknown", which is how the kernel says that it has none. */
const char *cpuinfo_block__known(const struct cpuinfo_block *block,
				 enum cpuinfo_key key);

#endif
