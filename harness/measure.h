/*
 * The three ways to measure. Each fills the trial's metrics with what was
 * complete, even when it returns -1 for an interrupt.
 */
#ifndef PERFKIT_BENCH_MEASURE_H
#define PERFKIT_BENCH_MEASURE_H

#include "harness/trial.h"

#define MAX_REPEAT 100000
#define MAX_SPOILED_IN_A_ROW 100

int measure__rounds(struct trial *trial);
int measure__loops(struct trial *trial);
int measure__work(struct trial *trial);

/* Rises when this process or any worker is continued after a stop. */
unsigned int measure__continues(const struct trial *trial);
/* Notes whether a round or run was good. -1 after too many spoiled in a row. */
int measure__tally(struct trial *trial, bool spoiled);
/* How long to warm up for. */
int64_t measure__warm_up_time(const struct trial *trial);
/*
 * How long run number @run, from 1, should last, when @spent has gone before.
 */
int64_t measure__run_time(const struct trial *trial, int64_t run,
			  int64_t spent);
/* Where @nr_runs end, if @total is cut into @of equal parts. */
int64_t measure__share(int64_t total, int64_t nr_runs, int64_t of);

#endif
