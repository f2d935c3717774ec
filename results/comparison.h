/* Matches the sides of a comparison, and builds its record. */
#ifndef PERFKIT_RESULTS_COMPARISON_H
#define PERFKIT_RESULTS_COMPARISON_H

#include "results/dataset.h"

#define DEFAULT_THRESHOLD 2

struct comparison_plan {
	const struct dataset *set;
	struct series *const *sides; /* the baseline first */
	size_t nr_sides;
	const char *metrics; /* separated by commas; NULL for each headline */
	double threshold; /* percent */
	bool interleaved;
};

json_t *comparison__new(const struct comparison_plan *plan);

/* A new array of the names in @list; with NULL, of one null. */
json_t *metrics__split(const char *list);
/* Fails, naming the choices, unless some record has each metric of @list. */
int metrics__check(const struct dataset *set, const char *list);

/* A new object: its name, how many records, its machine and its warnings. */
json_t *series__describe(const struct series *series);

#endif
