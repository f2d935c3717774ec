/*
 * perfkit's own "# " lines. Programs that read perf's text must find nothing on
 * them, so they avoid "shared", "/sec", "Averaged" and perf's other key words.
 */
#ifndef PERFKIT_BENCH_NOTES_H
#define PERFKIT_BENCH_NOTES_H

#include "bench/printer.h"

/* "@lead p50 1 us, p90 ..., max ...". Nothing if @metric is NULL. */
void print_percentiles(const struct printer *printer, const char *lead,
		       const struct metric *metric);
/* Call it once, ahead of the result line. */
void print_notes(const struct printer *printer);
/* For output that has no place for notes. */
void print_warnings_to_stderr(const struct record *record);

#endif
