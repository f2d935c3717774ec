/* The fields of MIDR_EL1 and CTR_EL0. Works on any architecture. */
#include "arch/id.h"

#include <stdlib.h>
#include <string.h>

#define MIDR_MAX_DIGITS 16
/* The variant lies above the revision, so masked values compare in order. */
#define MIDR_VERSION_MASK UINT64_C(0x00f0000f)
#define CTR_WORD_BYTES 4

struct midr_fields midr__decode(uint64_t midr)
{
	return (struct midr_fields){ .implementer = (int)(midr >> 24 & 0xff),
				     .variant = (int)(midr >> 20 & 0xf),
				     .architecture = (int)(midr >> 16 & 0xf),
				     .part = (int)(midr >> 4 & 0xfff),
				     .revision = (int)(midr & 0xf) };
}

uint64_t midr__encode(const struct midr_fields *fields)
{
	return (uint64_t)fields->implementer << 24 |
	       (uint64_t)fields->variant << 20 |
	       (uint64_t)fields->architecture << 16 |
	       (uint64_t)fields->part << 4 | (uint64_t)fields->revision;
}

bool midr__parse(const char *text, uint64_t *midr)
{
	size_t nr_digits;

	if (strncasecmp(text, "0x", 2) != 0)
		return false;
	nr_digits = strspn(text + 2, HEX_DIGITS);
	if (!nr_digits || nr_digits > MIDR_MAX_DIGITS || text[2 + nr_digits])
		return false;
	*midr = strtoull(text, NULL, 16);
	return true;
}

bool midr__matches(uint64_t pattern, uint64_t midr)
{
	return !((pattern ^ midr) & ~MIDR_VERSION_MASK) &&
	       (midr & MIDR_VERSION_MASK) >= (pattern & MIDR_VERSION_MASK);
}

int ctr__line_size(uint64_t ctr)
{
	return CTR_WORD_BYTES << (ctr >> 16 & 0xf);
}

int ctr__writeback_granule(uint64_t ctr)
{
	const int log_words = (int)(ctr >> 24 & 0xf);

	return log_words ? CTR_WORD_BYTES << log_words : 0;
}
