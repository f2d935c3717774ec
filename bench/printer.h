/*
 * A record as text, in perf's words where perf has the benchmark. The figure
 * printed is always the record's own.
 */
#ifndef PERFKIT_BENCH_PRINTER_H
#define PERFKIT_BENCH_PRINTER_H

#include <inttypes.h>

#include "harness/benchmark.h"
#include "util/stats.h"

struct printer {
	FILE *out;
	const struct benchmark *bench;
	const struct record *record;
	const struct metric *headline;
	bool simple, silent;
};

void print_record(FILE *out, const struct benchmark *bench,
		  const struct record *record, bool simple, bool silent);

/* The rest is for print hooks. One that prints a result prints the notes. */

/* "Run summary [PID n]: ", the text, and a blank line. */
void print_summary(const struct printer *printer, const char *format, ...)
	PRINTF_LIKE(2);
/* "@title: figure (+-error)". */
void print_headline(const struct printer *printer, const char *title);
/* "[Run n]: @text in x ms" for each run, with its error if @errors. */
void print_runs(const struct printer *printer, const char *text,
		const struct metric *errors);
/* "@text in x ms (+-@error)". */
void print_milliseconds(const struct printer *printer, const char *text,
			double error);
/* "Averaged n operations/sec". */
void print_average_rate(const struct printer *printer);
/* "# Executed n @what", the total time and the rates. */
void print_loops(const struct printer *printer, const char *what,
		 bool blank_line);
/* "Total time", or in the simple format the number alone. */
void print_total_time(const struct printer *printer, double ns,
		      bool blank_line);

/* 0, false or NULL if the record lacks it. */
int64_t printer__param(const struct printer *printer, const char *name);
bool printer__flag(const struct printer *printer, const char *name);
const char *printer__choice(const struct printer *printer, const char *name);
struct value printer__detail(const struct printer *printer, const char *name);
/* Rounded up. */
int64_t printer__planned_seconds(const struct printer *printer);
/* The standard error of the runs, in percent. */
double printer__error(const struct printer *printer);

/* With these, hooks save in the record what only the printed text needs. */
void detail_percent(struct pk_trial *trial, const char *name, double percent);
void detail_address(struct pk_trial *trial, const char *name,
		    const volatile void *address);
/* Each thread has @nr items of @size bytes, one thread after another. */
void detail_thread_arrays(struct pk_trial *trial, const void *items, int64_t nr,
			  size_t size);
/* Where the items of the thread with this @index lie. */
const char *printer__thread_array(const struct printer *printer, size_t index);

/*
 * perfkit's own "# " lines. Programs that read perf's text must find nothing on
 * them, so they avoid "shared", "/sec", "Averaged" and perf's other key words.
 */

/* "@lead p50 1 us, p90 ..., max ...". Nothing if @metric is NULL. */
void print_percentiles(const struct printer *printer, const char *lead,
		       const struct metric *metric);
/* Call it once, ahead of the result line. */
void print_notes(const struct printer *printer);
/* For output that has no place for notes. */
void print_warnings_to_stderr(const struct record *record);

#endif
