/* What every file needs: common types, errors and memory. */
#ifndef PERFKIT_UTIL_BASE_H
#define PERFKIT_UTIL_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define UNUSED __attribute__((unused))

/*
 * Whoever meets a fault prints its one line and returns -1. Callers pass the
 * -1 up in silence, and the command turns it into an exit status.
 */
#define fail(...) (complain(0, __VA_ARGS__), -1)
#define fail_errno(error, ...) (complain(error, __VA_ARGS__), -1)
#define warning(...) complain(0, __VA_ARGS__)

/* One line on stderr, with control characters escaped. Keeps errno. */
void complain(int error, const char *format, ...) PRINTF_LIKE(2);
/* Lines that another program printed, indented under an error line. */
void complain__quote(const char *text);
/* How many lines complain() has printed. */
unsigned int complain__count(void);
/* What to print first, to wipe a progress line. */
void complain__set_lead(const char *text);
/* Names where the input came from in each line, until it is set to NULL. */
void complain__set_source(const char *name);

/*
 * These never return NULL: when memory runs out the process ends with one line
 * and status 1. jansson allocates through xmalloc(), so no record lacks a key.
 * Buffers whose size the user chose are mapped and checked instead.
 */
void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t nr, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t nr, size_t size)
	__attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length)
	__attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1)
	__attribute__((returns_nonnull));
extern int out_of_memory_status;
char *xvasprintf(const char *format, va_list args)
	__attribute__((format(printf, 1, 0), returns_nonnull));
_Noreturn void out_of_memory(void);

/* Returns @array with room for element @nr. Start from NULL and 0. */
void *array_grow(void *array, size_t nr, size_t size)
	__attribute__((returns_nonnull));

/* Appends a value to an array that has only ever grown this way. */
#define array_push(array, nr, ...)                                 \
	do {                                                       \
		(array) = array_grow(array, nr, sizeof(*(array))); \
		(array)[(nr)++] = __VA_ARGS__;                     \
	} while (0)

/* Points @item at each of the @nr elements of @array, which may be NULL. */
#define array_for_each(item, array, nr)          \
	for (typeof((array)[0]) *item = (array); \
	     (item) && (item) < (array) + (nr); (item)++)

#endif
