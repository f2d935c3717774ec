/* What one CPU is, and where that was read. */
#ifndef PERFKIT_ARCH_CORE_H
#define PERFKIT_ARCH_CORE_H

#include "arch/system.h"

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
	/* What lines too few for an id do say; it serves to find names. */
	struct cpu_id partial_id;
	struct x86_core_kind kind;
	struct phrase brand;
	/* For architectures that have no id. */
	struct cpuinfo_block described;
};

/* These two return NR_ID_SOURCES if the source has nothing. */
enum id_source core__from_registers(struct system *system, int cpu,
				    struct core *core);
enum id_source core__from_block(const struct system *system,
				const struct cpuinfo_block *block,
				struct core *core);
/* Whether @block says all that its architecture has to say of a core. */
bool system__block_is_whole(const struct system *system,
			    const struct cpuinfo_block *block);
/* Whatever their roles. An unknown stepping in @b matches any. */
bool core__same_part(const struct core *a, const struct core *b);

static inline const struct cpu_id *core__best_id(const struct core *core)
{
	return core->id.kind == ID_NONE ? &core->partial_id : &core->id;
}

/* The names may point into @core. */
struct part_names core__names(const struct core *core);
/* These two give NULL for unknown. */
const char *core_role__name(enum core_role role);
const char *id_source__name(enum id_source source);

#endif
