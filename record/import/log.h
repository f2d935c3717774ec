/*
 * Other tools' output, kept in memory as the tool printed it: without the
 * colour codes, prefixes and wrapping that logs add. No line is dropped, so
 * line numbers hold.
 */
#ifndef PERFKIT_RECORD_IMPORT_LOG_H
#define PERFKIT_RECORD_IMPORT_LOG_H

#include "util/lines.h"
#include "util/map.h"
#include "util/number.h"

#define LOG_MAX (256 * MIB)

/* Zero is empty. */
struct log {
	char *text; /* each line ends in a NUL */
	size_t length, capacity, nr_lines;
	bool unfinished; /* the file ends within the last line */
	const char *file_name; /* without its directory; interned */
	int64_t file_time;
	struct stamp *stamps; /* the lines at which the time changes */
	size_t nr_stamps;
	struct map packages; /* to the line that go test -json has begun */
	struct go_output *outputs; /* the same, as a list */
};

/* Adds the current line, and changes its text. Fails past LOG_MAX. */
int log__add(struct log *log, struct lines *lines);
bool log__has(const struct log *log, const char *text);
/* From the last time stamp up to that line, or else from the file; or 0. */
int64_t log__time(const struct log *log, size_t line);
void log__exit(struct log *log);

/* Whether the line is meant as one of go test -json. */
bool is_go_event(const char *line);
/* The date in its name, or else when it was last written. 0 for a pipe. */
int64_t time_of_file(const struct lines *lines);
/* Removes terminal codes and NUL bytes from the current line. */
void strip_terminal_codes(struct lines *lines);

#endif
