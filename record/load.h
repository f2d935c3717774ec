/*
 * Reads a file of records a line at a time, and hands each on. No line is
 * passed over in silence: it is a record, or it is named as damaged.
 */
#ifndef PERFKIT_RECORD_LOAD_H
#define PERFKIT_RECORD_LOAD_H

#include "record/record.h"
#include "util/lines.h"
#include "util/number.h"

/* The matrix of 2048 CPUs takes about half of this. */
#define RECORD_LINE_MAX (64 * MIB)
#define RECORD_FILE_MAX (16 * GIB)

struct loader {
	/* Takes over the record. Returns -1 to give up. */
	int (*take)(void *arg, struct record *record);
	void *arg;
	/* If set, adds to a bench record the params that it is too old for. */
	void (*complete)(const char *benchmark, struct fields *params);
	/* If set, gives units and defaults to params that came without. */
	void (*describe)(const char *benchmark, struct fields *params);
	/* A command's output: other text is expected, and so is no record. */
	bool among_text;

	/* Totals over all that it has read. */
	size_t nr_records, nr_damaged;
};

/*
 * Damaged lines are named on stderr, counted and passed over. Returns -1 if the
 * input is unreadable, has a newer format or holds no record at all.
 */
int loader__read(struct loader *loader, struct lines *lines);
/* "-" is standard input. */
int loader__read_file(struct loader *loader, const char *path);

/* From what record__line() wrote. NULL, in silence, if it is not that. */
struct record *record__parse(const char *line, size_t length);

#endif
