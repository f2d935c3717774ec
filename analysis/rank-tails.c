/* The chances of sums of ranks: counted for small sides, normal for large. */
#include "analysis/rank-tails.h"
#include "util/stats.h"

#include <math.h>
#include <stdlib.h>

/* Ties make the normal curve fit later, so they are counted for longer. */
#define EXACT_PAIRS 50
#define EXACT_TIED_PAIRS 200
/* count_tail() keeps this many sums apart, over the root of the ranks drawn. */
#define DISTINCT_SUMS 20000

double binomial(size_t n, size_t k)
{
	const size_t few = MIN(k, n - k);
	double ways = 1;

	for (size_t i = 1; i <= few && isfinite(ways); i++)
		ways = ways * (double)(n - few + i) / (double)i;
	return ways;
}

static double log_binomial(size_t n, size_t k)
{
	return log_gamma((double)n + 1) - log_gamma((double)k + 1) -
	       log_gamma((double)(n - k) + 1);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
	while (b) {
		const int64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/*
 * The chance of lying at most @distance above the mean. Sums are @stride apart,
 * and half a stride corrects for continuity.
 */
static double normal_tail(double distance, double variance, int64_t stride)
{
	return erfc(-(distance + (double)MAX(stride, 2) / 2) /
		    sqrt(2 * variance)) /
	       2;
}

static uint64_t normal_cut(double mean, double variance, double alpha)
{
	const double z = normal_bound(alpha);

	return (uint64_t)fmax(floor(mean + 0.5 - z * sqrt(variance)), 0);
}

/* Below, ways[sum] is how many arrangements give that sum, from 0 to @limit. */
static double *ways__new(size_t limit)
{
	double *ways = xcalloc(limit + 1, sizeof(*ways));

	ways[0] = 1;
	return ways;
}

/* Frees @ways. */
static double ways__total(double *ways, size_t limit)
{
	double total = 0;

	for (size_t sum = 0; sum <= limit; sum++)
		total += ways[sum];
	free(ways);
	return total;
}

/* Frees @ways, which are the lower half of @all arrangements. */
static uint64_t ways__cut(double *ways, size_t limit, double all, double alpha)
{
	double tail = 0;
	size_t nr = 0;

	for (; nr <= limit; nr++) {
		tail += ways[nr];
		if (2 * tail / all >= alpha)
			break;
	}
	free(ways);
	return nr;
}

static void ways__add_optional(double *ways, size_t limit, size_t rank)
{
	for (size_t sum = limit; sum >= rank; sum--)
		ways[sum] += ways[sum - rank];
}

double signed_rank__p(const struct ranking *ranking, int64_t sum)
{
	const size_t nr = ranking->nr;
	const int64_t total = (int64_t)(nr * (nr + 1));
	/* The distribution is symmetric, so the lower tail serves for both. */
	const size_t limit = (size_t)MIN(sum, total - sum);
	double variance = 0, *ways;
	int64_t stride = 0;

	if (nr <= (ranking->nr_ties < nr ? EXACT_TIED_PAIRS : EXACT_PAIRS)) {
		ways = ways__new(limit);
		for (size_t i = 0; i < ranking->nr_ties; i++)
			for (size_t j = 0; j < ranking->ties[i].size; j++)
				ways__add_optional(
					ways, limit,
					(size_t)ranking->ties[i].rank);
		return fmin(1, ldexp(ways__total(ways, limit), 1 - (int)nr));
	}
	for (size_t i = 0; i < ranking->nr_ties; i++) {
		const struct tie *tie = &ranking->ties[i];

		variance += (double)tie->size * pow((double)tie->rank, 2) / 4;
		stride = common_divisor(tie->rank, stride);
	}
	return fmin(1, 2 * normal_tail((double)limit - (double)total / 2,
				       variance, stride));
}

uint64_t signed_rank__cut(size_t nr, double alpha)
{
	const size_t half = nr * (nr + 1) / 4;
	const double n = (double)nr;
	double *ways;

	if (nr > EXACT_PAIRS)
		return normal_cut(n * (n + 1) / 4,
				  n * (n + 1) * (2 * n + 1) / 24, alpha);
	ways = ways__new(half);
	for (size_t rank = 1; rank <= nr; rank++)
		ways__add_optional(ways, half, rank);
	return ways__cut(ways, half, exp2(n), alpha);
}

/*
 * For Mann-Whitney's U without ties: the Gaussian binomial coefficient. It
 * subtracts, and keeps its precision only in the lower half, for a small side.
 */
static double *ways__untied(size_t few, size_t many, size_t limit)
{
	double *ways = ways__new(limit);

	for (size_t i = 1; i <= few; i++) {
		for (size_t u = limit; u >= many + i; u--)
			ways[u] -= ways[u - many - i];
		for (size_t u = i; u <= limit; u++)
			ways[u] += ways[u - i];
	}
	return ways;
}

uint64_t rank_sum__cut(size_t few, size_t many, double alpha)
{
	const size_t half = few * many / 2;
	const double product = (double)few * (double)many;

	if (few > SMALL_SIDE)
		return normal_cut(product / 2,
				  product * (double)(few + many + 1) / 12,
				  alpha);
	return ways__cut(ways__untied(few, many, half), half,
			 binomial(few + many, few), alpha);
}

/* Row k of @ways is for k ranks drawn. Offers @size more, each worth @rank. */
static void ways__add_tie(double *ways, size_t limit, size_t few, size_t rank,
			  size_t size)
{
	/* The ranks still to be drawn are no lower, and need room too. */
	for (size_t k = few; k && (few - k + 1) * rank <= limit; k--) {
		const size_t top = MIN(limit - (few - k) * rank, k * rank);
		double *to = ways + k * (limit + 1), choices = 1;

		for (size_t j = 1; j <= MIN(size, k); j++) {
			const double *from = to - j * (limit + 1);

			choices = choices * (double)(size - j + 1) / (double)j;
			for (size_t sum = j * rank; sum <= top; sum++)
				to[sum] += choices * from[sum - j * rank];
		}
	}
}

/*
 * The chance that @few ranks add up to at most @sum, by counting.
 *
 * When there are too many sums to keep apart, ranks are rounded down to
 * multiples of a stride. That lowers a sum by less than @few strides, so the
 * result lies between the exact chances of @sum and of @sum plus @few strides.
 * That is 0.03% of @sum for 3 ranks, 0.2% for 10 and 0.8% for 30.
 */
static double count_tail(const struct ranking *ranking, size_t few, int64_t sum)
{
	const struct tie *ties = ranking->ties;
	const int64_t base = ties[0].rank, room = sum - (int64_t)few * base;
	const int64_t stride =
		1 + (int64_t)((double)room * sqrt((double)few) / DISTINCT_SUMS);
	const size_t limit = (size_t)(room / stride);
	double *ways = ways__new((few + 1) * (limit + 1)), count = 0;

	for (size_t i = 0; i < ranking->nr_ties;) {
		const int64_t rank = (ties[i].rank - base) / stride;
		size_t size = 0;

		while (i < ranking->nr_ties &&
		       (ties[i].rank - base) / stride == rank)
			size += ties[i++].size;
		ways__add_tie(ways, limit, few, (size_t)rank, size);
	}
	for (size_t i = 0; i <= limit; i++)
		count += ways[few * (limit + 1) + i];
	free(ways);
	return count / binomial(ranking->nr, few);
}

static double approximate_tail(const struct ranking *ranking, size_t few,
			       int64_t sum)
{
	const struct tie *ties = ranking->ties;
	const double n = (double)ranking->nr, k = (double)few;
	double total = 0, squares = 0;
	int64_t stride = 0;

	for (size_t i = 0; i < ranking->nr_ties; i++) {
		total += (double)ties[i].size * (double)ties[i].rank;
		stride = common_divisor(ties[i].rank - ties[0].rank, stride);
	}
	for (size_t i = 0; i < ranking->nr_ties; i++)
		squares += (double)ties[i].size *
			   pow((double)ties[i].rank - total / n, 2);
	return normal_tail((double)sum - total / n * k,
			   squares * k * (n - k) / (n * (n - 1)), stride);
}

static double plain_tail(const struct ranking *ranking, size_t few, int64_t sum)
{
	if (sum < (int64_t)few * ranking->ties[0].rank)
		return 0;
	if (sum >= (int64_t)few * ranking->ties[ranking->nr_ties - 1].rank)
		return 1;
	return few <= SMALL_SIDE ? count_tail(ranking, few, sum) :
				   approximate_tail(ranking, few, sum);
}

/* Adds up the tails for each number of ranks drawn from outside @tie. */
static double tail_around(const struct ranking *ranking, const struct tie *tie,
			  size_t few, int64_t sum)
{
	struct ranking rest = {
		.ties = xcalloc(ranking->nr_ties, sizeof(*rest.ties)),
		.nr = ranking->nr - tie->size,
	};
	double tail = 0;

	for (size_t i = 0; i < ranking->nr_ties; i++)
		if (&ranking->ties[i] != tie)
			rest.ties[rest.nr_ties++] = ranking->ties[i];
	for (size_t k = 0; k <= MIN(few, rest.nr); k++) {
		const double chance = exp(log_binomial(rest.nr, k) +
					  log_binomial(tie->size, few - k) -
					  log_binomial(ranking->nr, few));

		if (chance > 0)
			tail += chance * plain_tail(&rest, k,
						    sum - (int64_t)(few - k) *
								    tie->rank);
	}
	free(rest.ties);
	return tail;
}

/*
 * Where most values are equal, a large side holds only a few of the others, and
 * the normal curve fits it as badly as it fits a small side.
 */
static double lower_tail(const struct ranking *ranking, size_t few, int64_t sum)
{
	for (size_t i = 0; few > SMALL_SIDE && i < ranking->nr_ties; i++) {
		const size_t others = ranking->nr - ranking->ties[i].size;

		if (2 * others < ranking->nr &&
		    few * others <= SMALL_SIDE * ranking->nr)
			return tail_around(ranking, &ranking->ties[i], few,
					   sum);
	}
	return plain_tail(ranking, few, sum);
}

/* The lower tail of the negated ranks. */
static double upper_tail(const struct ranking *ranking, size_t few, int64_t sum)
{
	struct ranking negated = *ranking;
	double tail;

	negated.ties = xcalloc(ranking->nr_ties, sizeof(*negated.ties));
	for (size_t i = 0; i < ranking->nr_ties; i++)
		negated.ties[ranking->nr_ties - 1 - i] = (struct tie){
			-ranking->ties[i].rank, ranking->ties[i].size
		};
	tail = lower_tail(&negated, few, -sum);
	free(negated.ties);
	return tail;
}

double rank_sum__p(const struct ranking *ranking, size_t few, int64_t sum)
{
	const size_t nr = ranking->nr, many = nr - few;
	const bool low = sum <= (int64_t)(few * (nr + 1));
	double tail;

	if (ranking->nr_ties == 1)
		return 1;
	if (ranking->nr_ties == nr && few <= SMALL_SIDE) {
		const size_t u = ((size_t)sum - few * (few + 1)) / 2;
		const size_t limit = MIN(u, few * many - u);

		tail = ways__total(ways__untied(few, many, limit), limit);
		return fmin(1, 2 * tail / binomial(nr, few));
	}
	tail = (low ? lower_tail : upper_tail)(ranking, few, sum);
	/* Ties skew the sums, so the tail across the mean may be smaller. */
	if (tail > 0.5)
		tail = (low ? upper_tail : lower_tail)(ranking, few, sum);
	return fmin(1, 2 * tail);
}

/* The chance of drawing the @few ranks at one end, starting from @tie. */
static double extreme_chance(const struct tie *tie, int direction, size_t few,
			     size_t nr)
{
	const double all = binomial(nr, few);
	size_t left = few;

	for (; left > tie->size; tie += direction)
		left -= tie->size;
	if (isfinite(all))
		return binomial(tie->size, left) / all;
	return exp(log_binomial(tie->size, left) - log_binomial(nr, few));
}

double rank_sum__least_p(const struct ranking *ranking, size_t few)
{
	const struct tie *last = &ranking->ties[ranking->nr_ties - 1];

	return fmin(1,
		    2 * fmin(extreme_chance(ranking->ties, 1, few, ranking->nr),
			     extreme_chance(last, -1, few, ranking->nr)));
}
