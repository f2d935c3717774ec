/*
 * A trial's counters. Without --why, every function here does nothing.
 *
 * A step is a round, a batch of a loop or a slice of work. Counters are read
 * between steps, and divided by the operations of the steps between readings.
 */
#ifndef PERFKIT_HARNESS_COUNTING_H
#define PERFKIT_HARNESS_COUNTING_H

#include "harness/usage.h"

struct pk_trial;

/* The stretches of a trial over which some of the counters are read. */
struct period {
	bool open;
	struct usage opening, used;
	double operations;
};

struct counting {
	struct pmu_events pmu;
	/* Of our own process, which is quick to read; and of all the rest. */
	struct period quick, slow;
	int64_t reading_time, next_slow;
	double own_cpu_time; /* at the last slow reading */
	bool missed_tasks;

	int (*step)(void *arg); /* NULL until the first warm-up is over */
	void *arg;
};

/* Before set-up, so that workers inherit the PMU's events. */
void counting__prepare(struct pk_trial *trial);
/* After the first warm-up. @step takes a step and drops its figures. */
int counting__begin(struct pk_trial *trial, int (*step)(void *arg), void *arg);
/* After every step, kept or not. A plain round is one operation. */
void counting__add(struct pk_trial *trial, double operations);
/* Does @work of the harness's own, and keeps it out of the counters. */
void counting__leave_out(struct pk_trial *trial,
			 void (*work)(struct pk_trial *trial));
/* Before the others' turns, and after the warm-up that follows them. */
void counting__pause(struct pk_trial *trial);
int counting__resume(struct pk_trial *trial);
/* After the last step: gives the record its counters. Passes on @error. */
int counting__finish(struct pk_trial *trial, int error);
void counting__exit(struct pk_trial *trial);

#endif
