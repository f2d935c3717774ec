/* The built-in locks. */
#ifndef PERFKIT_BENCH_LOCK_KINDS_H
#define PERFKIT_BENCH_LOCK_KINDS_H

#include <perfkit.h>

extern const struct pk_lock lock_pthread, lock_adaptive, lock_pi, lock_spin,
	lock_ticket, lock_mcs, lock_futex;
extern const struct pk_lock rwlock_pthread, rwlock_writer;

/* A lock's functions return nothing, so they report failures to this trial. */
void lock_kinds__report_to(struct pk_trial *trial);

#endif
