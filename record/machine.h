/* The `machine` block of a benchmark's record. */
#ifndef PERFKIT_RESULTS_MACHINE_H
#define PERFKIT_RESULTS_MACHINE_H

#include "record/record.h"

/* NULL after an error line. Leaves the thread's affinity as it was. */
json_t *machine__describe(const struct cpuset *used);

/* A machine's own words, as plain ASCII; NULL for NULL or "". */
json_t *json__ascii(const char *text);

#endif
