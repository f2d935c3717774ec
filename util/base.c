/* Allocation that cannot fail: without memory, one line and status 1. */
#include "util/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int out_of_memory_status = EXIT_FAILURE;

_Noreturn void out_of_memory(void)
{
	fputs("perfkit: out of memory; raise ulimit -v or the cgroup's limit\n",
	      stderr);
	/* Not exit(): half a result may sit in stdout's buffer. */
	_exit(out_of_memory_status);
}

static void *allocated(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xmalloc(size_t size)
{
	return allocated(malloc(size ? size : 1));
}

void *xcalloc(size_t nr, size_t size)
{
	return allocated(calloc(nr ? nr : 1, size));
}

void *xreallocarray(void *old, size_t nr, size_t size)
{
	return allocated(reallocarray(old, nr ? nr : 1, size));
}

char *xstrdup(const char *text)
{
	return allocated(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return allocated(strndup(text, length));
}

char *xvasprintf(const char *format, va_list args)
{
	char *text;

	return allocated(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	return text;
}

void *array_grow(void *array, size_t nr, size_t size)
{
	/* The capacity is implied: it doubles at each power of two. */
	if (array && (nr & (nr - 1)))
		return array;
	return xreallocarray(array, 2 * nr, size);
}
