/* Reads a text file that a user handed us, a line at a time. */
#ifndef PERFKIT_UTIL_LINES_H
#define PERFKIT_UTIL_LINES_H

#include <stdio.h>

#include "util/base.h"

struct lines {
	/* The current line, without its ending. NUL bytes count in @length. */
	char *text;
	size_t length;
	size_t number;
	bool unfinished; /* the file ends within it */
	const char *name;

	FILE *file;
	size_t capacity, total;
	size_t max_line, max_total;
	bool may_be_binary; /* then no format is refused */
};

/* "-" is standard input. The limits are in bytes. */
int lines__open(struct lines *lines, const char *path, size_t max_line,
		size_t max_total);
/* The same over an open stream, which lines__close() closes. */
void lines__attach(struct lines *lines, FILE *file, const char *name,
		   size_t max_line, size_t max_total);
/*
 * 1 for a line, 0 at the end, -1 after an error line. Lines end in LF, CRLF or
 * CR. Byte order marks are dropped; UTF-16 and archives are refused by name.
 */
int lines__next(struct lines *lines);
void lines__close(struct lines *lines);

#endif
