/* From two samples to a verdict: see Documentation/comparing.md. */
#ifndef PERFKIT_RESULTS_VERDICT_H
#define PERFKIT_RESULTS_VERDICT_H

#include "analysis/dataset.h"
#include "analysis/ranks.h"

/* What one observation is. */
enum basis {
	BASIS_PAIRS,
	BASIS_INVOCATIONS,
	BASIS_TRIALS, /* provisional */
};

struct contender {
	const struct sample *sample;
	const struct measure *measure;
	double median;
	size_t nr; /* observations */
};

struct contest {
	struct contender old, new;

	enum basis basis;
	/* False if a figure has no logarithm, or no pair is whole. */
	bool tested;
	struct shift shift; /* in logarithms */
	double least_p;

	const char *verdict;
	bool too_few; /* ever to be significant */
	size_t needed; /* observations that would settle "unsure"; else 0 */
};

/* Fills in all but each side's sample and measure. @threshold is a percent. */
void contests__judge(struct contest *contests, size_t nr, bool interleaved,
		     double threshold);

double log_to_percent(double logarithm);

#endif
