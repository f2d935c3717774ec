/*
 * Reads a file of records a line at a time, and hands each on. No line there is
 * passed over in silence: it is a record, or it is named as damaged. A file
 * without any record is read as other tools' results.
 */
#ifndef PERFKIT_RECORD_LOAD_H
#define PERFKIT_RECORD_LOAD_H

#include "record/import/import.h"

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
	/* If set, lets results that were text match perfkit's own records. */
	struct known_benchmark (*look_up)(const char *benchmark,
					  const struct fields *params);

	/* Totals over all that it has read. */
	size_t nr_records, nr_damaged;
	const char *source; /* the name of the last input with results */
};

/*
 * Damaged lines are named on stderr, counted and passed over. Returns -1 if the
 * input is unreadable, has a newer format or holds no result at all.
 */
int loader__read(struct loader *loader, struct lines *lines);
/* "-" is standard input. A directory stands for its files, in order of name. */
int loader__read_file(struct loader *loader, const char *path);
/*
 * For what a command printed, where other text is expected, and so is no
 * result. The first stream with records is used; without one, the results of
 * them all.
 */
int loader__read_output(struct loader *loader, struct lines *streams,
			size_t nr_streams);

/* From what record__line() wrote. NULL, in silence, if it is not that. */
struct record *record__parse(const char *line, size_t length);

#endif
