/* Asks the kernel whether the waiters are asleep, instead of hoping so. */
#ifndef PERFKIT_BENCH_FUTEX_ASLEEP_H
#define PERFKIT_BENCH_FUTEX_ASLEEP_H

#include "bench/futex/waiters.h"

/* Returns once all sleep on @word, whose value is the current round. */
int waiters__confirm_asleep(struct pk_trial *trial, atomic_uint *word);

#endif
