/* Reads a /proc/cpuinfo, as the kernel writes it or as people paste it. */
#ifndef PERFKIT_ARCH_CPUINFO_PARSER_H
#define PERFKIT_ARCH_CPUINFO_PARSER_H

#include "arch/cpuinfo.h"
#include "util/lines.h"
#include "util/number.h"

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

#endif
