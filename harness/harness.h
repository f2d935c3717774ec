#ifndef PERFKIT_BENCH_HARNESS_H
#define PERFKIT_BENCH_HARNESS_H

#include "harness/trial.h"

/*
 * Runs a resolved trial, once, in this process. Returns its record, which may
 * be skipped or interrupted, or NULL after an error line. @invocation may be
 * NULL. Call signals__catch() first.
 */
json_t *harness__run(struct trial *trial, const char *invocation);

#endif
