/* A comparison's outcome in numbers, for the gate, the notes and the page. */
#ifndef PERFKIT_ANALYSIS_COUNTS_H
#define PERFKIT_ANALYSIS_COUNTS_H

#include "record/comparison.h"

/* Each is a number of rows, unless it says otherwise. */
struct verdict_counts {
	size_t verdicts[NR_VERDICTS];
	size_t provisional[NR_VERDICTS];
	size_t nr_provisional; /* with any verdict */
	size_t boots; /* the most that a provisional row rests on; may be 0 */
	size_t looks_far_worse; /* of the unsure ones */
	size_t bases[NR_BASES];
	size_t turns;
	size_t too_few;
	size_t tied; /* of those, that would have enough but for ties */
	size_t few_rounds; /* for their percentile; not among too_few */
	int64_t rounds_needed; /* the most that one of those needs */
	size_t pooled, by_differences;
	size_t with_needed; /* that say how many observations they need */
	size_t zero; /* with no change, as a figure has no logarithm */
	size_t directed; /* whose metric has a worse direction */
	size_t untested; /* of those, with no p */
	size_t out_of_reach; /* that would have to fall by 100% to be worse */
	size_t lost; /* unmatched results in which a regression could hide */
	size_t fewest; /* observations a side with which a row can be
			  significant */
};

struct verdict_counts comparison__count(const struct comparison *comparison);

#endif
