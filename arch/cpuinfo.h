/*
 * What a /proc/cpuinfo of any architecture says, as blocks of values. A block
 * never holds the lines of two CPUs, however the file was cut or filtered.
 */
#ifndef PERFKIT_ARCH_CPUINFO_H
#define PERFKIT_ARCH_CPUINFO_H

#include "arch/cpuinfo-fields.h"
#include "arch/id.h"
#include "util/cpuset.h"

#define CPUINFO_NO_CPU (-1)

struct cpuinfo_block {
	/* With runs of blanks collapsed, or NULL. */
	const char *values[NR_CPUINFO_KEYS];
	int cpu; /* CPUINFO_NO_CPU if its "processor" line is missing */
	bool is_cut; /* known to lack some of its lines */
};

/* Zero is empty. */
struct cpuinfo {
	struct cpuset cpus;
	bool has_text, has_fields;
	const char *hypervisor; /* NULL if there is no sign of one */
	const char *arch; /* the one that writes such a file, or NULL */
	enum id_kind id_kind; /* known from fewer lines than @arch is */

	/* The first is for CPUs that are not listed; then the file's order. */
	struct cpuinfo_block *blocks;
	size_t nr_blocks;
	uint16_t *block_of_cpu;
	char **strings;
	size_t nr_strings;

	/* Signs of what is missing. */
	int stated_cpus; /* at least so many are online; 0 if it does not say */
	bool is_uniprocessor; /* of a kernel that does not number its one CPU */
	bool lacks_first_line, is_cut_short, may_end_mid_line, is_spliced;
	bool omits_stepping; /* from every CPU, so not by being cut */
};

void cpuinfo__exit(struct cpuinfo *info);

/* Never NULL: an unlisted CPU gets what the file says of all CPUs. */
const struct cpuinfo_block *cpuinfo__block(const struct cpuinfo *info, int cpu);
/* The first block's value that has one, or NULL. */
const char *cpuinfo__any(const struct cpuinfo *info, enum cpuinfo_key key);
/* Makes the block at @index that of @cpu. */
void cpuinfo__assign(struct cpuinfo *info, size_t index, int cpu);
/*
 * Gives the blocks the numbers of @cpus where the file has its own: lxcfs shows
 * a container its CPUs as 0, 1, and so on.
 */
void cpuinfo__renumber(struct cpuinfo *info, const struct cpuset *cpus);
/*
 * A warning for each sign that @name is not the whole file. Signs in the CPUs'
 * numbers count only if nothing else @knows_online.
 */
void cpuinfo__warn(const struct cpuinfo *info, const char *name,
		   bool knows_online);

/* Decimal, or hex after 0x; -1 unless it lies in 0..@max. */
int cpuinfo_block__number(const struct cpuinfo_block *block,
			  enum cpuinfo_key key, int max);
/* Whether it has a value for every key that @other has. */
bool cpuinfo_block__covers(const struct cpuinfo_block *block,
			   const struct cpuinfo_block *other);

#endif
