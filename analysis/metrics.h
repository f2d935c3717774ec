/* The list of names that --metric takes. */
#ifndef PERFKIT_ANALYSIS_METRICS_H
#define PERFKIT_ANALYSIS_METRICS_H

#include "analysis/dataset.h"

/* The names in @list; for NULL, one NULL, the headline. Free its .items. */
struct names metrics__split(const char *list);
/* Fails, naming the choices, unless some record has each metric of @list. */
int metrics__check(const struct dataset *set, const char *list);
/* The rounds that a trial needs for the highest percentile in @list, or 0. */
int64_t metrics__fewest_rounds(const char *list);

#endif
