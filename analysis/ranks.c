/*
 * Ranks the values, and estimates the shift between the sides. The chances that
 * turn a sum of ranks into p come from rank-tails.c.
 */
#include "analysis/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/rank-tails.h"
#include "util/stats.h"

/* Every a[i] + b[j] of two sorted arrays; if @triangle, only for j >= i. */
struct sums {
	const double *a, *b;
	size_t nr_a, nr_b;
	bool triangle;
};

static uint64_t count_up_to(const struct sums *sums, double limit)
{
	size_t end = sums->nr_b;
	uint64_t count = 0;

	for (size_t i = 0; i < sums->nr_a; i++) {
		while (end && sums->a[i] + sums->b[end - 1] > limit)
			end--;
		count += sums->triangle ? end - MIN(i, end) : end;
	}
	return count;
}

/* Maps the integers onto the doubles, in order. */
static double nth_double(int64_t n)
{
	const int64_t bits = llabs(n);
	double value;

	memcpy(&value, &bits, sizeof(value));
	return n < 0 ? -value : value;
}

/* Counting from 1. It bisects, since two large sides have billions of sums. */
static double nth_sum(const struct sums *sums, uint64_t rank)
{
	const int64_t infinity = INT64_C(0x7ff) << 52;
	int64_t low = -infinity, high = infinity;

	while (low < high) {
		const int64_t middle =
			low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);

		if (count_up_to(sums, nth_double(middle)) >= rank)
			high = middle;
		else
			low = middle + 1;
	}
	return nth_double(low);
}

/* The median of the sums, and the interval from the @cut-th at either end. */
static void estimate(struct shift *shift, const struct sums *sums, uint64_t cut)
{
	const uint64_t nr = count_up_to(sums, INFINITY);
	const double middle = nth_sum(sums, (nr + 1) / 2);

	shift->estimate = nr % 2 ? middle :
				   (middle + nth_sum(sums, nr / 2 + 1)) / 2;
	shift->low = cut ? nth_sum(sums, cut) : -INFINITY;
	shift->high = cut ? nth_sum(sums, nr + 1 - cut) : INFINITY;
}

/*
 * The interval is cut as if there were no ties, while p allows for them. Where
 * the two then disagree about a shift of 0, p is right, and an end moves to 0.
 */
static void agree_with_p(struct shift *shift, bool rose, double alpha)
{
	if (shift->p >= alpha) {
		shift->low = fmin(shift->low, 0);
		shift->high = fmax(shift->high, 0);
	} else if (shift->low < 0 && shift->high > 0) {
		if (shift->estimate > 0 || (shift->estimate == 0 && rose))
			shift->low = 0;
		else
			shift->high = 0;
	}
}

struct ranked {
	double value;
	bool summed; /* its rank counts towards the test's sum */
};

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	return (a->value > b->value) - (a->value < b->value);
}

/* Sorts @items and sets @sum. The caller frees the ties. */
static struct ranking assign_ranks(struct ranked *items, size_t nr,
				   int64_t *sum)
{
	struct ranking ranking = { .ties = xcalloc(nr, sizeof(struct tie)),
				   .nr = nr };

	*sum = 0;
	qsort(items, nr, sizeof(*items), compare_ranked);
	for (size_t start = 0, end = 0; start < nr; start = end) {
		struct tie *tie = &ranking.ties[ranking.nr_ties++];
		int64_t summed = 0;

		while (end < nr && items[end].value == items[start].value)
			summed += items[end++].summed;
		*tie = (struct tie){ (int64_t)(start + 1 + end), end - start };
		*sum += summed * tie->rank;
	}
	return ranking;
}

struct shift ranks__paired_at(double *differences, size_t nr, double alpha)
{
	struct ranked *items = xcalloc(nr, sizeof(*items));
	double *halves = xcalloc(nr, sizeof(*halves));
	struct ranking ranking;
	struct shift shift;
	size_t nonzero = 0;
	int64_t sum;

	sort_doubles(differences, nr);
	for (size_t i = 0; i < nr; i++) {
		halves[i] = differences[i] / 2;
		if (differences[i] != 0)
			items[nonzero++] = (struct ranked){
				fabs(differences[i]), differences[i] > 0
			};
	}
	ranking = assign_ranks(items, nonzero, &sum);
	shift.least_p = ranks__least_p_paired(nonzero);
	shift.p = fmax(signed_rank__p(&ranking, sum), shift.least_p);
	estimate(&shift, &(struct sums){ halves, halves, nr, nr, true },
		 signed_rank__cut(nr, alpha));
	agree_with_p(&shift, 2 * (size_t)sum > nonzero * (nonzero + 1), alpha);
	free(ranking.ties);
	free(halves);
	free(items);
	return shift;
}

struct shift ranks__unpaired_at(double *old, size_t nr_old, double *new,
				size_t nr_new, double alpha)
{
	const size_t nr = nr_old + nr_new, few = MIN(nr_old, nr_new);
	const bool few_are_new = nr_new < nr_old;
	struct ranked *items = xcalloc(nr, sizeof(*items));
	double *negated = xcalloc(nr_old, sizeof(*negated));
	struct ranking ranking;
	struct shift shift;
	int64_t sum;

	sort_doubles(old, nr_old);
	sort_doubles(new, nr_new);
	for (size_t i = 0; i < nr_old; i++) {
		negated[nr_old - 1 - i] = -old[i];
		items[i] = (struct ranked){ old[i], !few_are_new };
	}
	for (size_t i = 0; i < nr_new; i++)
		items[nr_old + i] = (struct ranked){ new[i], few_are_new };
	ranking = assign_ranks(items, nr, &sum);
	shift.least_p = rank_sum__least_p(&ranking, few);
	shift.p = fmax(rank_sum__p(&ranking, few, sum), shift.least_p);
	estimate(&shift, &(struct sums){ negated, new, nr_old, nr_new, false },
		 rank_sum__cut(few, nr - few, alpha));
	agree_with_p(&shift, ((size_t)sum > few * (nr + 1)) == few_are_new,
		     alpha);
	free(ranking.ties);
	free(negated);
	free(items);
	return shift;
}

struct shift ranks__paired(double *differences, size_t nr)
{
	return ranks__paired_at(differences, nr, SIGNIFICANCE);
}

struct shift ranks__unpaired(double *old, size_t nr_old, double *new,
			     size_t nr_new)
{
	return ranks__unpaired_at(old, nr_old, new, nr_new, SIGNIFICANCE);
}

double ranks__least_p_paired(size_t nr)
{
	return fmin(1, exp2(1 - (double)nr));
}

double ranks__least_p_unpaired(size_t nr_old, size_t nr_new)
{
	return fmin(1, 2 / binomial(nr_old + nr_new, nr_old));
}

size_t ranks__fewest_at(bool paired, size_t nr_tests, double alpha)
{
	size_t nr = 1;

	while ((double)MAX(nr_tests, 1) *
		       (paired ? ranks__least_p_paired(nr) :
				 ranks__least_p_unpaired(nr, nr)) >=
	       alpha)
		nr++;
	return nr;
}

size_t ranks__fewest(bool paired, size_t nr_tests)
{
	return ranks__fewest_at(paired, nr_tests, SIGNIFICANCE);
}

static int compare_pointed(const void *left, const void *right)
{
	const double a = **(double *const *)left, b = **(double *const *)right;

	return (a > b) - (a < b);
}

void ranks__holm(double *p, size_t nr)
{
	double **order = xcalloc(nr, sizeof(*order));
	double highest = 0;

	for (size_t i = 0; i < nr; i++)
		order[i] = &p[i];
	qsort(order, nr, sizeof(*order), compare_pointed);
	for (size_t i = 0; i < nr; i++) {
		highest = fmax(highest, *order[i] * (double)(nr - i));
		*order[i] = fmin(highest, 1);
	}
	free(order);
}
