/* Arm's Main ID Register and Cache Type Register. */
#ifndef PERFKIT_ARCH_ARM64_MIDR_H
#define PERFKIT_ARCH_ARM64_MIDR_H

#include "arch/id.h"

/* What the architecture field has held since ARMv7. */
#define MIDR_ARCHITECTURE_CURRENT 0xf

struct midr_fields {
	int implementer, variant, architecture, part, revision;
};

struct midr_fields midr__decode(uint64_t midr);
uint64_t midr__encode(const struct midr_fields *fields);
/* "0x" and 1 to 16 hex digits. */
bool midr__parse(const char *text, uint64_t *midr);
/* The same part, at the pattern's (variant, revision) or later. */
bool midr__matches(uint64_t pattern, uint64_t midr);
struct part_names midr__names(uint64_t midr);

/* The shortest line of any data cache, in bytes. */
int ctr__line_size(uint64_t ctr);
/* The most that one eviction may overwrite, in bytes; 0 if not given. */
int ctr__writeback_granule(uint64_t ctr);

#endif
