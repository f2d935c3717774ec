/*
 * A rank test's interval says what more observations of the same moment would
 * give. A rerun meets another moment, and perhaps another boot. This widens the
 * interval by whatever shows how far those lie apart.
 */
#ifndef PERFKIT_ANALYSIS_RERUN_H
#define PERFKIT_ANALYSIS_RERUN_H

#include "analysis/observations.h"
#include "analysis/ranks.h"

/* How a rerun of one row could differ, beyond what its ranks allow. */
struct rerun {
	bool is_timed; /* a time or a rate, which follows the machine's speed */
	/* Variances of the change: from its course in time, and assumed. */
	double drift, unseen;
	double old_rounding, new_rounding; /* as shares of the figures */
};

struct row_test {
	/* In logarithms, or in differences. NAN if the row has no test. */
	struct shift shift;
	double least_p; /* that so many observations could give */
	bool by_differences;
	double base; /* that differences are a percentage of; may be 0 */
	struct rerun rerun;
};

/* @seen must be positive, and not yet sorted by a test. */
struct rerun rerun__of(const struct row_sources *sources,
		       const struct observations *seen, bool is_timed);
/* Corrects the intervals and p of @tests, of which there is one for each row.
 */
void rerun__widen(const struct comparison *comparison, struct row_test *tests);

#endif
