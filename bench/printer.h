/* A record as text, in perf's words where perf has the benchmark. */
#ifndef PERFKIT_BENCH_PRINTER_H
#define PERFKIT_BENCH_PRINTER_H

#include <inttypes.h>

#include "bench/bench.h"
#include "util/stats.h"

struct printer {
	FILE *out;
	const json_t *record, *params, *detail, *headline;
	bool simple, silent;
	/* For perf's words that a record does not need. */
	const struct benchmark *bench;
};

void print_record(FILE *out, const struct benchmark *bench,
		  const json_t *record, bool simple, bool silent);
/* For output that has no place for them. */
void print_warnings_to_stderr(const json_t *record);

/* The rest is for a benchmark's print hook. */

/* perfkit's own "# " lines. Call it once, ahead of the final line. */
void print_notes(const struct printer *printer);
/* "Run summary [PID n]: ", the text, and a blank line. */
void print_summary(const struct printer *printer, const char *format, ...)
	PRINTF_LIKE(2);
/* The notes, then "@title: figure (+-error)". */
void print_headline(const struct printer *printer, const char *title);
/*
 * "[Run n]: @each in x ms", the notes, and "@all in x ms (+-error)". If the
 * record has a metric "scatter", its figure ends each run's line.
 */
void print_runs(const struct printer *printer, const char *each,
		const char *all);
/* The notes, and the "Averaged n operations/sec" line. */
void print_average_rate(const struct printer *printer);
/*
 * Of a benchmark that loops: "# Executed n @what", the total time and the
 * rates.
 */
void print_loops(const struct printer *printer, const char *what,
		 bool blank_line);
/* "Total time", or in the simple format the number alone. */
void print_total_time(const struct printer *printer, double ns);

int64_t printer__param(const struct printer *printer, const char *name);
/* Rounded up. */
int64_t printer__planned_seconds(const struct printer *printer);
/* Of thread @index: its rate, and its addresses from detail__set_arrays(). */
double printer__thread_rate(const struct printer *printer, size_t index);
const char *printer__thread_array(const struct printer *printer, size_t index);
struct stats stats_of(const json_t *numbers);

#endif
