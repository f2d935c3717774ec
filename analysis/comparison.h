/* Matches the sides of a comparison, and builds its record. */
#ifndef PERFKIT_RESULTS_COMPARISON_H
#define PERFKIT_RESULTS_COMPARISON_H

#include "analysis/dataset.h"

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

#endif
