/* What one cache is, whichever source describes it. */
#ifndef PERFKIT_ARCH_CACHE_GEOMETRY_H
#define PERFKIT_ARCH_CACHE_GEOMETRY_H

#include "util/text.h"

#define CACHE_MAX_LEVEL 9

/* Numbered as in CPUID. */
enum cache_type {
	CACHE_NONE,
	CACHE_DATA,
	CACHE_INSTRUCTION,
	CACHE_UNIFIED,
};

/* Sizes and ways are 0 when unknown. */
struct cache {
	int level;
	enum cache_type type;
	int64_t size;
	int line_size, ways;
};

static inline bool cache__holds_data(const struct cache *cache)
{
	return cache->type != CACHE_INSTRUCTION;
}

static inline bool cache__is_l1_data(const struct cache *cache)
{
	return cache->level == 1 && cache__holds_data(cache);
}

static inline struct phrase cache__name(const struct cache *cache)
{
	static const char *const suffixes[] = { "", "d", "i", "" };

	return phrase("L%d%s", cache->level, suffixes[cache->type]);
}

/* 0 unless a cache could have such a line: firmware reports all sorts. */
static inline int plausible_line_size(int64_t bytes)
{
	return bytes >= 8 && bytes <= 4096 && powerof2(bytes) ? (int)bytes : 0;
}

#endif
