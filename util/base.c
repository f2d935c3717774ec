#include "util/base.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/text.h"

#define MESSAGE_MAX 1024

static const char *lead = "", *source;
static unsigned int nr_complaints;

unsigned int complain__count(void)
{
	return nr_complaints;
}

void complain__set_lead(const char *text)
{
	lead = text;
}

void complain__set_source(const char *name)
{
	source = name;
}

void complain(int error, const char *format, ...)
{
	const int saved_errno = errno;
	char message[MESSAGE_MAX];
	char *printable;
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(message, sizeof(message), format, args);
	va_end(args);

	printable = text__printable(message);
	fprintf(stderr, "%sperfkit: %s%s%s%s%s%s\n", lead, source ? source : "",
		source ? ": " : "", printable,
		length >= MESSAGE_MAX ? "..." : "", error ? ": " : "",
		error ? strerror(error) : "");
	free(printable);
	nr_complaints++;
	errno = saved_errno;
}

_Noreturn void out_of_memory(void)
{
	fputs("perfkit: out of memory; raise ulimit -v or the cgroup's limit\n",
	      stderr);
	/* Not exit(): half a result may sit in stdout's buffer. */
	_exit(EXIT_FAILURE);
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

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return allocated(length < 0 ? NULL : text);
}

void *array_grow(void *array, size_t nr, size_t size)
{
	/* The capacity is implied: it doubles at each power of two. */
	if (array && (nr & (nr - 1)))
		return array;
	return xreallocarray(array, 2 * nr, size);
}
