/* Open addressing, at most half full. Entries never move, only their slots. */
#include "util/map.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define FEWEST_SLOTS 16
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)
#define FNV_PRIME UINT64_C(0x100000001b3)

struct map_entry {
	uint64_t hash;
	void *pointer;
	size_t size;
	char key[];
};

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	for (const unsigned char *byte = bytes; size--; byte++)
		hash = (hash ^ *byte) * FNV_PRIME;
	return hash;
}

/* A word at a time, since most keys are a few pointers. */
static uint64_t hash_key(const char *key, size_t size)
{
	uint64_t hash = HASH_START, word;

	for (; size >= sizeof(word); size -= sizeof(word)) {
		memcpy(&word, key, sizeof(word));
		key += sizeof(word);
		hash = (hash ^ word) * GOLDEN_RATIO;
		hash ^= hash >> 32;
	}
	return hash_bytes(hash, key, size);
}

/* The slot that holds @key, or the empty one where it belongs. */
static struct map_entry **find_slot(const struct map *map, uint64_t hash,
				    const void *key, size_t size)
{
	/* The low bits of this hash depend only on the bytes' low bits. */
	for (size_t i = hash ^ hash >> 32;; i++) {
		struct map_entry **slot = &map->slots[i & (map->nr_slots - 1)];

		if (!*slot || ((*slot)->hash == hash && (*slot)->size == size &&
			       !memcmp((*slot)->key, key, size)))
			return slot;
	}
}

static void grow(struct map *map)
{
	const struct map old = *map;

	map->nr_slots = MAX(2 * old.nr_slots, FEWEST_SLOTS);
	map->slots = xcalloc(map->nr_slots, sizeof(*map->slots));
	array_for_each(slot, old.slots, old.nr_slots)
		if (*slot)
			*find_slot(map, (*slot)->hash, (*slot)->key,
				   (*slot)->size) = *slot;
	free(old.slots);
}

static struct map_entry *enter(struct map *map, const void *key, size_t size)
{
	const uint64_t hash = hash_key(key, size);
	struct map_entry **slot;

	if (2 * map->nr >= map->nr_slots)
		grow(map);
	slot = find_slot(map, hash, key, size);
	if (!*slot) {
		*slot = xmalloc(sizeof(**slot) + size);
		**slot = (struct map_entry){ .hash = hash, .size = size };
		memcpy((*slot)->key, key, size);
		map->nr++;
	}
	return *slot;
}

void *map__get(const struct map *map, const void *key, size_t size)
{
	const struct map_entry *entry =
		map->nr ? *find_slot(map, hash_key(key, size), key, size) :
			  NULL;

	return entry ? entry->pointer : NULL;
}

void **map__place(struct map *map, const void *key, size_t size)
{
	return &enter(map, key, size)->pointer;
}

void map__exit(struct map *map)
{
	array_for_each(slot, map->slots, map->nr_slots)
		free(*slot);
	free(map->slots);
	*map = (struct map){ 0 };
}

const char *intern(const char *text)
{
	static struct map texts;

	return text ? enter(&texts, text, strlen(text) + 1)->key : NULL;
}

const char *intern_take(char *text)
{
	const char *interned = intern(text);

	free(text);
	return interned;
}

const char *intern_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return intern_take(text);
}

const char *intern_ascii(const char *text)
{
	return intern_take(text__ascii(text));
}
