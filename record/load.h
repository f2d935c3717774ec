/* Reads records a line at a time, and hands each on. */
#ifndef PERFKIT_RESULTS_LOAD_H
#define PERFKIT_RESULTS_LOAD_H

#include "record/record.h"
#include "util/lines.h"
#include "util/number.h"

/* The matrix of 2048 CPUs takes about half of this. */
#define RECORD_LINE_MAX (64 * MIB)
#define RECORD_FILE_MAX (16 * GIB)

struct loader {
	/* Borrows the record. Returns -1 to give up. */
	int (*take)(void *arg, json_t *record);
	void *arg;
	/* If set, fills in a bench record's missing params first. */
	void (*complete)(json_t *record);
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

bool record__is(const json_t *record, const char *kind);

#endif
