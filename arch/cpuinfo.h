/* /proc/cpuinfo, of any architecture. */
#ifndef PERFKIT_ARCH_CPUINFO_H
#define PERFKIT_ARCH_CPUINFO_H

#include "util/cpuset.h"
#include "util/lines.h"

enum cpuinfo_key {
	CPUINFO_VENDOR,
	CPUINFO_FAMILY,
	CPUINFO_MODEL,
	CPUINFO_STEPPING,
	CPUINFO_LINE_SIZE,

	/* Where each architecture puts the name, the best first. */
	CPUINFO_MODEL_NAME,
	CPUINFO_CPU_MODEL,
	CPUINFO_UARCH,
	CPUINFO_CPU,

	CPUINFO_ARM_IMPLEMENTER,
	CPUINFO_ARM_ARCHITECTURE,
	CPUINFO_ARM_VARIANT,
	CPUINFO_ARM_PART,
	CPUINFO_ARM_REVISION,

	/* Details, shown as they are for architectures that have no id. */
	CPUINFO_ISA,
	CPUINFO_MVENDORID,
	CPUINFO_MARCHID,
	CPUINFO_MIMPID,
	CPUINFO_REVISION,
	CPUINFO_MACHINE,
	CPUINFO_TYPE,
	NR_CPUINFO_KEYS,
	CPUINFO_FIRST_DETAIL = CPUINFO_ISA,
};

struct cpuinfo_block {
	const char *values[NR_CPUINFO_KEYS];
};

/* Zero is empty. */
struct cpuinfo {
	struct cpuset cpus;
	bool has_text;
	const char *hypervisor; /* NULL if there is no sign of one */

	/* The first holds what comes before any CPU; then one for each CPU. */
	struct cpuinfo_block *blocks;
	size_t nr_blocks;
	uint16_t *block_of_cpu;
	char **strings;
	size_t nr_strings;
};

int cpuinfo__parse(struct cpuinfo *info, struct lines *lines);
void cpuinfo__exit(struct cpuinfo *info);

/* With runs of blanks collapsed, or NULL. */
const char *cpuinfo__text(const struct cpuinfo *info, int cpu,
			  enum cpuinfo_key key);
/* Decimal, or hex after 0x; -1 unless it lies in 0..@max. */
int cpuinfo__number(const struct cpuinfo *info, int cpu, enum cpuinfo_key key,
		    int max);
const char *cpuinfo__key_name(enum cpuinfo_key key);
/* The architecture that writes such a file, or NULL. */
const char *cpuinfo__arch(const struct cpuinfo *info);

#endif
