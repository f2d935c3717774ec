/* Error lines. Whatever text they quote, each is one line and safe to show. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
	char *message, *printable;
	va_list args;
	size_t length;

	va_start(args, format);
	message = without_secrets(xvasprintf(format, args));
	va_end(args);
	length = strlen(message);
	message[MIN(length, MESSAGE_MAX - 1)] = '\0';

	printable = text__printable(message);
	fprintf(stderr, "%sperfkit: %s%s%s%s%s%s\n", lead, source ? source : "",
		source ? ": " : "", printable,
		length >= MESSAGE_MAX ? "..." : "", error ? ": " : "",
		error ? strerror(error) : "");
	free(printable);
	free(message);
	nr_complaints++;
	errno = saved_errno;
}

void complain__quote(const char *text)
{
	char *lines = without_secrets(xstrdup(text));

	for (char *rest = lines; rest && *rest;) {
		char *line = text__printable(strsep(&rest, "\n"));

		fprintf(stderr, "  %s\n", line);
		free(line);
	}
	free(lines);
}
