/*
 * Other tools' output, kept in memory as the tool printed it: without the
 * colour codes, time stamps and indentation that logs add. No line is dropped,
 * so line numbers hold.
 */
#ifndef PERFKIT_RECORD_IMPORT_LOG_H
#define PERFKIT_RECORD_IMPORT_LOG_H

#include "util/lines.h"
#include "util/number.h"

#define LOG_MAX (256 * MIB)

/* Zero is empty. Its owner frees .text. */
struct log {
	char *text; /* each line ends in a NUL */
	size_t length, capacity;
};

/* Adds the current line, and changes its text. Fails past LOG_MAX. */
int log__add(struct log *log, struct lines *lines);

/* Removes terminal codes and NUL bytes from the current line. */
void strip_terminal_codes(struct lines *lines);

#endif
