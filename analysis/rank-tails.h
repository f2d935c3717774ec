/*
 * How likely a sum of ranks is when nothing changed, ties included.
 *
 * With at most SMALL_SIDE values on one side no chance is approximated by a
 * curve: it is counted, or bounded from above (see count_tail()).
 */
#ifndef PERFKIT_ANALYSIS_RANK_TAILS_H
#define PERFKIT_ANALYSIS_RANK_TAILS_H

#include "util/base.h"

#define SMALL_SIDE 30

/* Equal values share their mean rank. Ranks are doubled, to keep them whole. */
struct tie {
	int64_t rank;
	size_t size;
};

struct ranking {
	struct tie *ties; /* by rising rank; a unique value is a tie of one */
	size_t nr_ties;
	size_t nr; /* values */
};

/* The number of ways to choose @k of @n. Infinite if too big for a double. */
double binomial(size_t n, size_t k);

/*
 * A p is twice the smaller tail at @sum. A cut is how many of the lowest sums
 * of untied ranks have a p below @alpha.
 */

/* Each rank is in the sum or not, with equal chance. */
double signed_rank__p(const struct ranking *ranking, int64_t sum);
uint64_t signed_rank__cut(size_t nr, double alpha);

/* The sum is of @few ranks, drawn at random. They are at most half of all. */
double rank_sum__p(const struct ranking *ranking, size_t few, int64_t sum);
double rank_sum__least_p(const struct ranking *ranking, size_t few);
uint64_t rank_sum__cut(size_t few, size_t many, double alpha);

#endif
