/* Records as JSON Lines. The stream's owner finds any write error. */
#ifndef PERFKIT_RECORD_WRITE_H
#define PERFKIT_RECORD_WRITE_H

#include <stdio.h>

#include "record/record.h"
#include "record/series.h"

/* Whether a file can hold @text as it is, which is so if it is UTF-8. */
bool record__can_hold(const char *text);
/* One line with its newline, allocated. */
char *record__line(const struct record *record);
/* For a pipe to our own parent, which tells all its children's secrets apart.
 */
char *record__unmasked_line(const struct record *record);
void record__print(const struct record *record, FILE *file);
/* As a record that is dated now. */
void comparison__print(const struct comparison *comparison, FILE *file);
void series_summary__print(const struct series_summary *summary, FILE *file);
void series_steps__print(const struct series_steps *found, FILE *file);
/* The record of one case of `perfkit test`. The last two may be NULL. */
void test_record__print(const char *suite, const char *name, const char *status,
			const char *reason, FILE *file);

/* Results for other programs, one at a time: see Documentation/records.md. */

/* What has been printed so far. Zero to start. */
struct exporter {
	bool has_header;
	struct fields param_columns;
	struct map announced; /* Go's configuration and units */
};

/* A row for each metric, and for each cell of a matrix, under one header. */
void export__csv(struct exporter *exporter, const struct record *record,
		 FILE *file);
/* The rows of a comparison, under one header. */
void export__comparison_csv(struct exporter *exporter,
			    const struct comparison *comparison, FILE *file);
/* One row, under one header. */
void export__summary_csv(struct exporter *exporter,
			 const struct series_summary *summary, FILE *file);
/* Go's benchmark format: a line for each record that has a figure. */
void export__go(struct exporter *exporter, const struct record *record,
		FILE *file);
/* -f simple: a line for each row. */
/* A line for each stack, with its old and new cost, as difffolded.pl writes. */
void export__folded(const struct comparison *comparison, FILE *file);
void export__comparison_simple(const struct comparison *comparison, FILE *file);
void exporter__exit(struct exporter *exporter);

/* Appends records to a file that other processes may be appending to. */

/* Zero is closed. */
struct store {
	char *path;
	int fd;
	int read_fd; /* for the last byte of a regular file; else -1 */
	bool is_pipe;
};

/* Refuses a file that is neither empty nor of records. */
int store__open(struct store *store, const char *path);
/* One write. Does nothing to a closed store. */
int store__append(struct store *store, const struct record *record);
int store__close(struct store *store);

#endif
