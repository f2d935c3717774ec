/* This architecture's ways to copy and to fill memory, under perf's names. */
#ifndef PERFKIT_ARCH_MEMORY_H
#define PERFKIT_ARCH_MEMORY_H

#include <stddef.h>

typedef void *copy_function(void *to, const void *from, size_t size);
typedef void *fill_function(void *to, int value, size_t size);

/* All in the same order, the C library's first. The names end with NULL. */
extern const char *const copy_names[], *const fill_names[];
extern const char *const copy_help[], *const fill_help[];
extern copy_function *const copy_functions[];
extern fill_function *const fill_functions[];

#endif
