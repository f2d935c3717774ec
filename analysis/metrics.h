/* The list of names that --metric takes. */
#ifndef PERFKIT_RESULTS_METRICS_H
#define PERFKIT_RESULTS_METRICS_H

#include "analysis/dataset.h"

/* A new array of the names in @list; with NULL, of one null. */
json_t *metrics__split(const char *list);
/* Fails, naming the choices, unless some record has each metric of @list. */
int metrics__check(const struct dataset *set, const char *list);

#endif
