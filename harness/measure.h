/*
 * The three ways to measure, and what they share. Each adds to the record what
 * was complete, even when it returns -1 for an interrupt.
 */
#ifndef PERFKIT_HARNESS_MEASURE_H
#define PERFKIT_HARNESS_MEASURE_H

#include "harness/trial.h"

int measure__rounds(struct pk_trial *trial);
int measure__loops(struct pk_trial *trial);
int measure__work(struct pk_trial *trial);

/* After the first warm-up. The arguments are those of turn__begin(). */
int measure__begin(struct pk_trial *trial, int (*warm)(void *arg),
		   void (*end_turn)(void *arg), void *arg);
/* After the last step. Passes on @error. */
int measure__finish(struct pk_trial *trial, int error);

/* After each kept step. The arguments are those of turn__spend(). */
void measure__spend(struct pk_trial *trial, int64_t wall, double operations,
		    int64_t time);
/* Notes whether a round or run was good. -1 after too many spoiled in a row. */
int measure__note(struct pk_trial *trial, bool spoiled);
int64_t measure__warm_up_time(const struct pk_trial *trial);
/* How long run number @run, from 1, should last, once @spent has gone. */
int64_t measure__run_time(const struct pk_trial *trial, int64_t run,
			  int64_t spent);
/* Where @nr_runs end, if @total is cut into @of equal parts. */
int64_t measure__share(int64_t total, int64_t nr_runs, int64_t of);

/* Adds a metric to the record. Valid until the next is added. */
struct metric *measure__report(struct pk_trial *trial,
			       const struct pk_metric *metric, double value);

#endif
