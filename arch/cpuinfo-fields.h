/*
 * Finds the "key : value" fields of /proc/cpuinfo in a line, whatever precedes
 * them, and however many of them were joined into that line.
 */
#ifndef PERFKIT_ARCH_CPUINFO_FIELDS_H
#define PERFKIT_ARCH_CPUINFO_FIELDS_H

#include "util/base.h"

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

	/* The rest are acted on, and not kept. First, those that name a CPU. */
	CPUINFO_PROCESSOR = NR_CPUINFO_KEYS,
	CPUINFO_S390_PROCESSOR,
	CPUINFO_S390_CPU,
	CPUINFO_SPARC_CPU,

	CPUINFO_FLAGS,
	CPUINFO_PLATFORM,
	CPUINFO_S390_CACHE,
	CPUINFO_SIBLINGS,
	CPUINFO_S390_COUNT,
	CPUINFO_SPARC_COUNT,
	CPUINFO_SPARC_PROBED,
};

struct cpuinfo_field {
	enum cpuinfo_key key;
	/* The digits that end a key such as "CPU6"; else NULL. */
	const char *index;
	char *value;
	/* Nothing follows the value, so a cut may have shortened it. */
	bool ends_line;
};

/* Zero is ready for a file's first line. */
struct field_scanner {
	bool pads_colons; /* so a field with no blank before its colon is odd */
	bool has_next;
	struct cpuinfo_field next;
};

/* The fields point into @line, which is cut up as they are read. */
void field_scanner__start(struct field_scanner *scanner, char *line);
bool field_scanner__next(struct field_scanner *scanner,
			 struct cpuinfo_field *field);

const char *cpuinfo__key_name(enum cpuinfo_key key);

/*
 * Undoes what terminals, mail programs and web pages do to the blanks of a
 * line. A line that the kernel wrote keeps its text.
 */

/* Drops colours, and turns every spelling of a blank into a space, in place. */
void paste__clean(char *line);
/* Cuts quotes, table borders and the like from the end of @text, in place. */
char *paste__trim(char *text);
/* Whether @line stands for lines that were left out, as "[...]" does. */
bool paste__is_ellipsis(const char *line);

#endif
