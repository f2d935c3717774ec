#include "analysis/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/stats.h"

#define Z_95 1.959963984540054
#define EXACT_PAIRS 50
/* Bounds on the work: the two counts multiplied, without ties and with. */
#define EXACT_PRODUCT 10000
#define EXACT_TIED_PRODUCT 256

/* How many arrangements give each value of a statistic, from 0 to @max. */
struct tally {
	double *ways;
	size_t max;
};

static struct tally tally__new(size_t max)
{
	struct tally tally = { xcalloc(max + 1, sizeof(double)), max };

	tally.ways[0] = 1;
	return tally;
}

static double tally__sum(const struct tally *tally, size_t from, size_t to)
{
	double sum = 0;

	for (size_t i = from; i <= to; i++)
		sum += tally->ways[i];
	return sum;
}

/* Twice the smaller tail. */
static double tally__p(const struct tally *tally, size_t observed)
{
	const double tail = fmin(tally__sum(tally, 0, observed),
				 tally__sum(tally, observed, tally->max));

	return fmin(1, 2 * tail / tally__sum(tally, 0, tally->max));
}

/* How many of the lowest values together have a chance of 2.5% at most. */
static uint64_t tally__critical(const struct tally *tally)
{
	const double allowed = tally__sum(tally, 0, tally->max) / 40;
	double tail = 0;
	size_t nr = 0;

	while ((tail += tally->ways[nr]) <= allowed)
		nr++;
	return nr;
}

/* Both of these correct for continuity. */
static double normal_p(double distance, double variance)
{
	if (variance <= 0)
		return 1;
	return fmin(1, erfc((fabs(distance) - 0.5) / sqrt(2 * variance)));
}

static uint64_t normal_critical(double mean, double variance)
{
	return (uint64_t)fmax(floor(mean + 0.5 - Z_95 * sqrt(variance)), 0);
}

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

/* Counting from 1. Bisection, since a large sample has billions of sums. */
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

static struct shift estimate(const struct sums *sums, uint64_t critical)
{
	const uint64_t nr = count_up_to(sums, INFINITY);

	return (struct shift){
		.estimate = (nth_sum(sums, (nr + 1) / 2) +
			     nth_sum(sums, nr / 2 + 1)) /
			    2,
		.low = critical ? nth_sum(sums, critical) : -INFINITY,
		.high = critical ? nth_sum(sums, nr + 1 - critical) : INFINITY,
	};
}

struct ranked {
	double value;
	bool marked;
	size_t twice_rank; /* ties share their mean rank, which may end in .5 */
};

struct ranking {
	struct ranked *items;
	size_t nr;
	size_t twice_marked; /* the sum over the marked items */
	double ties; /* the sum of t^3 - t over groups of t equal values */
};

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	return (a->value > b->value) - (a->value < b->value);
}

static void assign_ranks(struct ranking *ranking)
{
	struct ranked *items = ranking->items;

	qsort(items, ranking->nr, sizeof(*items), compare_ranked);
	for (size_t start = 0, end = 0; start < ranking->nr; start = end) {
		while (end < ranking->nr &&
		       items[end].value == items[start].value)
			end++;
		for (size_t i = start; i < end; i++) {
			items[i].twice_rank = start + 1 + end;
			if (items[i].marked)
				ranking->twice_marked += items[i].twice_rank;
		}
		ranking->ties += pow((double)(end - start), 3) -
				 (double)(end - start);
	}
}

/* Adds one rank that is counted or not with equal chance. */
static void tally__add_coin(struct tally *tally, size_t rank)
{
	for (size_t sum = tally->max; sum >= rank; sum--)
		tally->ways[sum] += tally->ways[sum - rank];
}

static double signed_rank_variance(size_t nr)
{
	const double n = (double)nr;

	return n * (n + 1) * (2 * n + 1) / 24;
}

static double signed_rank_p(const struct ranking *ranking)
{
	const size_t nr = ranking->nr;
	struct tally tally;
	double p;

	if (nr > EXACT_PAIRS)
		return normal_p((double)ranking->twice_marked / 2 -
					(double)nr * (double)(nr + 1) / 4,
				signed_rank_variance(nr) - ranking->ties / 48);
	tally = tally__new(nr * (nr + 1));
	for (size_t i = 0; i < nr; i++)
		tally__add_coin(&tally, ranking->items[i].twice_rank);
	p = tally__p(&tally, ranking->twice_marked);
	free(tally.ways);
	return p;
}

static uint64_t signed_rank_critical(size_t nr)
{
	struct tally tally;
	uint64_t critical;

	if (nr > EXACT_PAIRS)
		return normal_critical((double)nr * (double)(nr + 1) / 4,
				       signed_rank_variance(nr));
	tally = tally__new(nr * (nr + 1) / 2);
	for (size_t rank = 1; rank <= nr; rank++)
		tally__add_coin(&tally, rank);
	critical = tally__critical(&tally);
	free(tally.ways);
	return critical;
}

struct shift ranks__paired(double *differences, size_t nr)
{
	struct ranking ranking = { .items = xcalloc(nr,
						    sizeof(struct ranked)) };
	double *halves = xcalloc(nr, sizeof(*halves));
	struct shift shift;

	sort_doubles(differences, nr);
	for (size_t i = 0; i < nr; i++) {
		halves[i] = differences[i] / 2;
		if (differences[i] != 0)
			ranking.items[ranking.nr++] =
				(struct ranked){ .value = fabs(differences[i]),
						 .marked = differences[i] > 0 };
	}
	assign_ranks(&ranking);
	shift = estimate(&(struct sums){ halves, halves, nr, nr, true },
			 signed_rank_critical(nr));
	shift.p = signed_rank_p(&ranking);
	free(ranking.items);
	free(halves);
	return shift;
}

static double arrangements(size_t few, size_t many)
{
	double ways = 1;

	for (size_t i = 1; i <= few && isfinite(ways); i++)
		ways = ways * (double)(many + i) / (double)i;
	return ways;
}

/* Mann-Whitney's U without ties: the Gaussian binomial coefficient. */
static struct tally tally_untied(size_t few, size_t many)
{
	struct tally tally = tally__new(few * many);

	for (size_t i = 1; i <= few; i++) {
		for (size_t u = tally.max; u >= many + i; u--)
			tally.ways[u] -= tally.ways[u - many - i];
		for (size_t u = i; u <= tally.max; u++)
			tally.ways[u] += tally.ways[u - i];
	}
	return tally;
}

/* Over every way to mark @few of these very ranks. */
static double tied_p(const struct ranking *ranking, size_t few)
{
	const size_t width = 2 * few * ranking->nr + 1;
	double *ways = xcalloc((few + 1) * width, sizeof(*ways));
	double p;

	ways[0] = 1;
	for (size_t i = 0; i < ranking->nr; i++) {
		const size_t rank = ranking->items[i].twice_rank;

		for (size_t k = MIN(i + 1, few); k; k--)
			for (size_t sum = rank; sum <= k * rank; sum++)
				ways[k * width + sum] +=
					ways[(k - 1) * width + sum - rank];
	}
	p = tally__p(&(struct tally){ ways + few * width, width - 1 },
		     ranking->twice_marked);
	free(ways);
	return p;
}

/* The marked items are the @few. Returns the critical count, and sets @p. */
static uint64_t rank_sum_test(const struct ranking *ranking, size_t few,
			      double *p)
{
	const size_t many = ranking->nr - few;
	const size_t twice_u = ranking->twice_marked - few * (few + 1);
	const double n = (double)ranking->nr;
	const double product = (double)few * (double)many;
	uint64_t critical = normal_critical(product / 2,
					    product * (n + 1) / 12);

	*p = normal_p(((double)twice_u - product) / 2,
		      product / 12 * (n + 1 - ranking->ties / (n * (n - 1))));
	/* The tally subtracts, so its counts must be whole in a double. */
	if (product <= EXACT_PRODUCT && arrangements(few, many) < 0x1p53) {
		const struct tally tally = tally_untied(few, many);

		critical = tally__critical(&tally);
		if (ranking->ties == 0)
			*p = tally__p(&tally, twice_u / 2);
		free(tally.ways);
	}
	if (ranking->ties > 0 && product <= EXACT_TIED_PRODUCT)
		*p = tied_p(ranking, few);
	return critical;
}

struct shift ranks__unpaired(double *old, size_t nr_old, double *new,
			     size_t nr_new)
{
	struct ranking ranking = { .nr = nr_old + nr_new };
	double *negated = xcalloc(nr_old, sizeof(*negated));
	const bool few_are_old = nr_old <= nr_new;
	struct shift shift;
	uint64_t critical;
	double p;

	sort_doubles(old, nr_old);
	sort_doubles(new, nr_new);
	ranking.items = xcalloc(ranking.nr, sizeof(*ranking.items));
	for (size_t i = 0; i < nr_old; i++) {
		negated[nr_old - 1 - i] = -old[i];
		ranking.items[i] = (struct ranked){ old[i], few_are_old, 0 };
	}
	for (size_t i = 0; i < nr_new; i++)
		ranking.items[nr_old + i] = (struct ranked){ new[i],
							     !few_are_old, 0 };
	assign_ranks(&ranking);
	critical = rank_sum_test(&ranking, MIN(nr_old, nr_new), &p);
	shift = estimate(&(struct sums){ negated, new, nr_old, nr_new, false },
			 critical);
	shift.p = p;
	free(ranking.items);
	free(negated);
	return shift;
}

double ranks__least_p_paired(size_t nr)
{
	return fmin(1, exp2(1 - (double)nr));
}

double ranks__least_p_unpaired(size_t nr_old, size_t nr_new)
{
	return fmin(1,
		    2 / arrangements(MIN(nr_old, nr_new), MAX(nr_old, nr_new)));
}

size_t ranks__fewest(bool paired, size_t nr_tests)
{
	size_t nr = 1;

	while ((double)MAX(nr_tests, 1) *
		       (paired ? ranks__least_p_paired(nr) :
				 ranks__least_p_unpaired(nr, nr)) >=
	       SIGNIFICANCE)
		nr++;
	return nr;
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
