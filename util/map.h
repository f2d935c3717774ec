/* A hash table from keys of any bytes to pointers. Zero is empty. */
#ifndef PERFKIT_UTIL_MAP_H
#define PERFKIT_UTIL_MAP_H

#include "util/base.h"

struct map {
	struct map_entry **slots;
	size_t nr_slots, nr;
};

/* NULL if @key has no pointer. */
void *map__get(const struct map *map, const void *key, size_t size);
/*
 * Where @key's pointer is kept, which is NULL for a new key. The key is copied,
 * and the place stays valid until map__exit().
 */
void **map__place(struct map *map, const void *key, size_t size);
/* Leaves it empty. What the pointers point to is the caller's to free. */
void map__exit(struct map *map);

/* FNV-1a. Pass HASH_START, or the hash of the bytes before. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/*
 * The one copy of @text that lasts as long as the process, so that equal texts
 * have equal pointers. NULL for NULL. For the main thread only.
 */
const char *intern(const char *text);
/* The same, and frees @text. */
const char *intern_take(char *text);
/* Interns @text with all but printable ASCII escaped. */
const char *intern_ascii(const char *text);
const char *intern_format(const char *format, ...) PRINTF_LIKE(1)
	__attribute__((returns_nonnull));

#endif
