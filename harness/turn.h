/*
 * A trial's part in taking turns with the other sides of `compare`. In a trial
 * that takes none, every function here does nothing.
 *
 * A step is a round, a batch of a loop or a slice of work. Turns end between
 * steps, and every step counts, but for those that warm a large working set.
 */
#ifndef PERFKIT_HARNESS_TURN_H
#define PERFKIT_HARNESS_TURN_H

#include "harness/turn-protocol.h"
#include "record/metric.h"

struct pk_trial;

#define STEPS_KEPT 64

struct turn {
	bool taking;
	int channel;
	struct turn_report report;
	struct turn_grant grant;
	int64_t warm_up; /* that its own memory needs */
	int64_t spent; /* of the current turn */
	unsigned int disturbances;
	double operations, time; /* counted in the current turn */
	/* For each turn, the usual time of an operation; NAN if disturbed. */
	struct numbers typical;
	/* The time an operation in each step of the current turn. */
	double steps[STEPS_KEPT];
	size_t nr_steps;

	int (*warm)(void *arg);
	void (*end)(void *arg);
	void *arg;
};

/* Before set-up: waits for leave to do it, if compare has offered turns. */
int turn__arrive(struct pk_trial *trial);
/* Notes how much memory the set-up has touched. */
void turn__note_set_up(struct pk_trial *trial);
/*
 * After the first warm-up: waits for the first turn. @warm takes a step and
 * drops its figures. @end, unless NULL, is told when the kept steps of a turn
 * are over.
 */
int turn__begin(struct pk_trial *trial, int (*warm)(void *arg),
		void (*end)(void *arg), void *arg);
/* Before each kept step: waits for the next turn, if this one is used up. */
int turn__hold(struct pk_trial *trial);
/* @length, or what is left of the turn if that is less. */
int64_t turn__limit(const struct pk_trial *trial, int64_t length);
/* After each kept step, which took @wall, and counted over @time. */
void turn__spend(struct pk_trial *trial, int64_t wall, double operations,
		 int64_t time);
/* After the last step: waits until all sides are done. Passes on @error. */
int turn__finish(struct pk_trial *trial, int error);

/*
 * Gives @metric a figure for each turn: the operations a nanosecond
 * times @scale, or with a @scale of 0 the nanoseconds an operation.
 */
void turn__report(const struct pk_trial *trial, struct metric *metric,
		  double scale);

#endif
