/* The locks that --lock chooses among: the built-in ones, and any added. */
#ifndef PERFKIT_BENCH_LOCK_LOCKS_H
#define PERFKIT_BENCH_LOCK_LOCKS_H

#include <perfkit.h>

#include "harness/benchmark.h"

#define MAX_LOCKS 128

/* The choices of each benchmark's --lock. They end with NULL. */
extern const char *mutex_names[MAX_LOCKS + 1], *rwlock_names[MAX_LOCKS + 1];

/* By its place among the names. */
const struct pk_lock *locks__mutex(int index);
const struct pk_lock *locks__rwlock(int index);

/* -1 after an error line if the descriptor has a mistake. */
int locks__add(const struct pk_lock *lock);

/* A lock that is ready for use and lasts as long as the trial, or NULL. */
void *lock__new(struct pk_trial *trial, const struct pk_lock *kind);

/* The built-in locks. */

extern const struct pk_lock lock_pthread, lock_adaptive, lock_pi, lock_spin,
	lock_ticket, lock_mcs, lock_futex;
extern const struct pk_lock rwlock_pthread, rwlock_writer;

/* A lock's functions return nothing, so they report failures to this trial. */
void lock_kinds__report_to(struct pk_trial *trial);

#endif
