/* What the records of one series have in common. */
#ifndef PERFKIT_RESULTS_SERIES_H
#define PERFKIT_RESULTS_SERIES_H

#include "analysis/dataset.h"

/* A new object: its name, how many records, its machine and its warnings. */
json_t *series__describe(const struct series *series);

#endif
