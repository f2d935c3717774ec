/*
 * What a /proc/cpuinfo of any architecture says, as blocks of values. A block
 * never holds the lines of two CPUs, however the file was cut or filtered.
 */
#ifndef PERFKIT_ARCH_CPUINFO_H
#define PERFKIT_ARCH_CPUINFO_H

#include "arch/cpuinfo-fields.h"
#include "arch/id.h"
#include "util/cpuset.h"
#include "util/lines.h"
#include "util/number.h"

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

/* Reads a /proc/cpuinfo, as the kernel writes it or as people paste it. */

#define CPUINFO_MAX_LINE (256 * KIB)
#define CPUINFO_MAX_SIZE (64 * MIB)

/* The last field of a file, which a cut may have shortened. */
struct cpuinfo_ending {
	enum cpuinfo_key key;
	bool is_last; /* no line with a colon has followed it */
	bool lacks_newline;
};

struct cpuinfo_parser {
	struct cpuinfo *info;
	struct lines *lines;
	struct field_scanner scanner;
	size_t block; /* 0 where the next field starts a block */
	bool in_flags, after_ellipsis;
	struct cpuinfo_ending ending;
};

/* For a caller that looks at the lines too, and runs paste__clean() on each. */
void cpuinfo_parser__init(struct cpuinfo_parser *parser, struct cpuinfo *info,
			  struct lines *lines);
/* Cuts up the current line. */
int cpuinfo_parser__read_line(struct cpuinfo_parser *parser);
void cpuinfo_parser__finish(struct cpuinfo_parser *parser);

/* All of the above, for a whole file. */
int cpuinfo__parse(struct cpuinfo *info, struct lines *lines);

/* What only the whole of a cpuinfo can tell about each of its blocks. */

/* Drops the value that ends the file, that of @key, if a cut shortened it. */
void cpuinfo__check_last_value(struct cpuinfo *info, enum cpuinfo_key key,
			       bool lacks_newline);
/* Copies lines that are given once for several CPUs, and marks cut blocks. */
void cpuinfo__repair(struct cpuinfo *info);

/* The architecture and the ids that a cpuinfo's lines spell out. */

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
