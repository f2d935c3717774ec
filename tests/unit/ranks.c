/*
 * The rank tests, against known values, enumeration and simulation.
 *
 * Known p-values are from SciPy 1.10 (wilcoxon, mannwhitneyu, and with ties
 * a full permutation_test). Estimates and intervals are from sorting all the
 * sums in NumPy, cut where SciPy's null distributions say.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define PAIRED(...)                              \
	ranks__paired((double[]){ __VA_ARGS__ }, \
		      ARRAY_SIZE(((double[]){ __VA_ARGS__ })))
#define UNPAIRED(old, new) \
	ranks__unpaired(old, ARRAY_SIZE(old), new, ARRAY_SIZE(new))

static void check_shift(struct shift shift, double estimate, double low,
			double high, double p)
{
	CHECK_NEAR(shift.estimate, estimate, 0);
	CHECK_NEAR(shift.low, low, 0);
	CHECK_NEAR(shift.high, high, 0);
	CHECK_NEAR(shift.p, p, 1e-9);
}

static void test_paired(void)
{
	double many[80];

	check_shift(PAIRED(1.5, -0.25, 3, 4.75, 2.125, -1, 6, 0.5, 7.25, 3.5),
		    2.625, 0.625, 4.75, 0.013671875);
	check_shift(PAIRED(-1, -2, -3, -4, -5, -6), -3.5, -6, -1, 0.03125);
	check_shift(PAIRED(2, 2, -2, 0, 3, 3, 5, -1, 0, 4, 4, 6), 2, 0.5, 4,
		    0.015625);
	for (size_t i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = (double)(i * 37 % 23) - 9;
	/* This p is counted in Python's integers. */
	check_shift(ranks__paired(many, ARRAY_SIZE(many)), 2, 0, 3.5,
		    0.026401059810769217);
}

static void test_unpaired(void)
{
	double old[] = { 10, 12.5, 9, 14, 11, 13.25 };
	double new[] = { 13, 15.5, 16, 12, 18, 14.75, 17, 19.5 };
	double low[] = { 1, 2, 3, 4 }, high[] = { 5, 6, 7, 8 };
	double tied_old[] = { 1, 2, 2, 3, 3, 3, 5 };
	double tied_new[] = { 3, 3, 4, 5, 5, 6 };
	double many_old[60], many_new[70];

	check_shift(UNPAIRED(old, new), 4, 1.5, 7, 0.012654012654012654);
	check_shift(UNPAIRED(new, old), -4, -7, -1.5, 0.012654012654012654);
	check_shift(UNPAIRED(low, high), 4, 1, 7, 0.02857142857142857);
	check_shift(UNPAIRED(tied_old, tied_new), 2, 0, 3,
		    0.055944055944055944);
	for (size_t i = 0; i < ARRAY_SIZE(many_old); i++)
		many_old[i] = (double)(i * 37 % 23);
	for (size_t i = 0; i < ARRAY_SIZE(many_new); i++)
		many_new[i] = (double)(i * 11 % 19) + 4;
	check_shift(UNPAIRED(many_old, many_new), 2, 0, 4, 0.07486760533464193);
}

static void test_too_few(void)
{
	double old[] = { 1, 2, 3 }, new[] = { 7, 8, 9 };
	const struct shift shift = UNPAIRED(old, new);

	CHECK(isinf(shift.low) && isinf(shift.high));
	CHECK_NEAR(shift.p, 0.1, 1e-12);
	CHECK_NEAR(ranks__least_p_unpaired(3, 3), 0.1, 1e-12);
	CHECK(isinf(PAIRED(1, 2, 3, 4, 5).low));
	check_shift(PAIRED(0, 0, 0, 0, 0, 0), 0, 0, 0, 1);
	CHECK_INT(ranks__fewest(true, 1), 6);
	CHECK_INT(ranks__fewest(true, 10), 9);
	CHECK_INT(ranks__fewest(false, 1), 4);
	CHECK_INT(ranks__fewest(false, 10), 6);
}

static void test_holm(void)
{
	double p[] = { 0.04, 0.01, 0.6, 0.011, 0.7 };
	const double expected[] = { 0.12, 0.05, 1, 0.05, 1 };

	ranks__holm(p, ARRAY_SIZE(p));
	for (size_t i = 0; i < ARRAY_SIZE(p); i++)
		CHECK_NEAR(p[i], expected[i], 1e-12);
}

static void check_agreement(struct shift shift, double alpha)
{
	CHECK(shift.low <= shift.estimate && shift.estimate <= shift.high);
	CHECK(shift.p >= shift.least_p);
	if (shift.p < alpha)
		CHECK(shift.low >= 0 || shift.high <= 0);
	else
		CHECK(shift.low <= 0 && shift.high >= 0);
}

/* The chances of a statistic, gathered one arrangement at a time. */
struct enumeration {
	double observed, all, below, above;
	double min, max, at_min, at_max;
};

static void enumerate(struct enumeration *seen, double statistic, double ways)
{
	if (!seen->all || statistic < seen->min) {
		seen->min = statistic;
		seen->at_min = 0;
	}
	if (!seen->all || statistic > seen->max) {
		seen->max = statistic;
		seen->at_max = 0;
	}
	seen->all += ways;
	seen->below += statistic <= seen->observed ? ways : 0;
	seen->above += statistic >= seen->observed ? ways : 0;
	seen->at_min += statistic == seen->min ? ways : 0;
	seen->at_max += statistic == seen->max ? ways : 0;
}

/* p may exceed the exact one by the fraction @excess, but never fall short. */
static void check_enumerated(struct shift shift, const struct enumeration *seen,
			     double excess)
{
	const double p = fmin(1,
			      2 * fmin(seen->below, seen->above) / seen->all);

	CHECK(shift.p >= p * (1 - 1e-8));
	CHECK_NEAR(shift.p, p, excess + 1e-8);
	CHECK_NEAR(shift.least_p,
		   fmin(1, 2 * fmin(seen->at_min, seen->at_max) / seen->all),
		   1e-8);
	check_agreement(shift, SIGNIFICANCE);
}

/* Among the magnitudes that are not 0. */
static double mean_rank(const double *values, size_t nr, double value)
{
	double rank = 0.5;

	for (size_t i = 0; i < nr; i++)
		if (values[i] != 0 && fabs(values[i]) <= fabs(value))
			rank += fabs(values[i]) < fabs(value) ? 1 : 0.5;
	return value != 0 ? rank : 0;
}

static double sum_of(const double *ranks, unsigned int chosen)
{
	double sum = 0;

	for (; chosen; chosen &= chosen - 1)
		sum += ranks[__builtin_ctz(chosen)];
	return sum;
}

static void test_enumerated_pairs(void)
{
	struct random random = { 1 };

	for (int i = 0; i < 1000; i++) {
		const size_t nr = 1 + random__below(&random, 12);
		const uint64_t spread = 2 + random__below(&random, 12);
		struct enumeration seen = { 0 };
		double values[12], ranks[12];

		for (size_t j = 0; j < nr; j++)
			values[j] = (double)random__below(&random, spread) -
				    i % 5;
		for (size_t j = 0; j < nr; j++) {
			ranks[j] = mean_rank(values, nr, values[j]);
			seen.observed += values[j] > 0 ? ranks[j] : 0;
		}
		for (unsigned int chosen = 0; chosen < 1U << nr; chosen++)
			enumerate(&seen, sum_of(ranks, chosen), 1);
		check_enumerated(ranks__paired(values, nr), &seen, 0);
	}
}

static void test_enumerated_groups(void)
{
	struct random random = { 2 };

	for (int i = 0; i < 1000; i++) {
		const size_t nr = 2 + random__below(&random, 13);
		const size_t nr_old = 1 + random__below(&random, nr - 1);
		const uint64_t spread = 1U << random__below(&random, 8);
		struct enumeration seen = { 0 };
		double values[14], ranks[14];

		for (size_t j = 0; j < nr; j++)
			values[j] = 1 + (double)random__below(&random, spread) +
				    (j < nr_old ? 2 : i % 5);
		for (size_t j = 0; j < nr; j++)
			ranks[j] = mean_rank(values, nr, values[j]);
		seen.observed = sum_of(ranks, (1U << nr_old) - 1);
		for (unsigned int chosen = 0; chosen < 1U << nr; chosen++)
			if ((size_t)__builtin_popcount(chosen) == nr_old)
				enumerate(&seen, sum_of(ranks, chosen), 1);
		check_enumerated(ranks__unpaired(values, nr_old,
						 values + nr_old, nr - nr_old),
				 &seen, 0);
	}
}

/* Large sides with few distinct values: level i is the value i. */
struct level {
	size_t old, new;
};

/* Every way to take @left values from these levels, @below being lower. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels
static void enumerate_levels(struct enumeration *seen,
			     const struct level *levels, size_t nr, size_t left,
			     double below, double sum, double ways)
{
	const size_t size = nr ? levels->old + levels->new : 0;

	if (!left)
		enumerate(seen, sum, ways);
	for (size_t k = 0; nr && left && k <= MIN(left, size); k++) {
		enumerate_levels(seen, levels + 1, nr - 1, left - k,
				 below + (double)size,
				 sum + (double)k * (below + (double)size / 2),
				 ways);
		ways *= (double)(size - k) / (double)(k + 1);
	}
}

static void check_levels(const struct level *levels, size_t nr, double excess)
{
	struct enumeration seen = { 0 };
	double *old = NULL, *new = NULL;
	size_t nr_old = 0, nr_new = 0;

	for (size_t i = 0; i < nr; i++) {
		seen.observed += (double)levels[i].new *(
			(double)(nr_old + nr_new) +
			(double)(levels[i].old + levels[i].new) / 2);
		for (size_t j = 0; j < levels[i].old; j++)
			array_push(old, nr_old, (double)i);
		for (size_t j = 0; j < levels[i].new; j++)
			array_push(new, nr_new, (double)i);
	}
	enumerate_levels(&seen, levels, nr, nr_new, 0, 0, 1);
	check_enumerated(ranks__unpaired(old, nr_old, new, nr_new), &seen,
			 excess);
	free(old);
	free(new);
}

#define CHECK_LEVELS(excess, ...)                                         \
	check_levels((const struct level[]){ __VA_ARGS__ },               \
		     ARRAY_SIZE(((const struct level[]){ __VA_ARGS__ })), \
		     excess)

static void test_unequal_sides(void)
{
	struct random random = { 3 };

	/* One tie, and every new value above every old. */
	CHECK_LEVELS(0, { 100000, 0 }, { 0, 2 }, { 0, 1 });
	/* The normal curve is wrong by many powers of ten for these. */
	CHECK_LEVELS(0, { 99000, 2 }, { 1000, 1 });
	CHECK_LEVELS(0, { 5000, 58 }, { 3, 2 });
	CHECK_LEVELS(0, { 4, 0 }, { 300, 37 }, { 2, 3 });
	CHECK_LEVELS(0, { 20, 8 }, { 15, 12 }, { 5, 10 });
	for (int i = 0; i < 4; i++) {
		struct level levels[100] = { 0 };

		for (size_t j = 0; j < ARRAY_SIZE(levels); j++)
			levels[j].old = 1 + random__below(&random, 2000);
		for (int j = 0; j < 3; j++)
			levels[random__below(&random, 100 >> i)].new ++;
		check_levels(levels, ARRAY_SIZE(levels), 0.01);
	}
}

/* The expected values are counted in Python's integers. */
static void test_large_sides(void)
{
	const size_t nr = 100000;
	double *old = xcalloc(nr, sizeof(*old)), new[30];
	struct shift shift;

	for (size_t i = 0; i < nr; i++)
		old[i] = (double)i;
	for (size_t i = 0; i < ARRAY_SIZE(new); i++)
		new[i] = 50 * (double)i + 0.5;
	/* For 3 values, U is 153. */
	CHECK_NEAR(ranks__unpaired(old, nr, new, 3).p, 1.277407354153595e-09,
		   1e-9);
	CHECK_NEAR(ranks__unpaired(old, 2000, new, 30).p, 0.009439021628004208,
		   1e-9);

	/* 50,000 a side, each new value 50,000 above an old one. */
	shift = ranks__unpaired(old, nr / 2, old + nr / 2, nr / 2);
	CHECK(shift.estimate == 50000 && shift.low > 49000 && shift.p == 0);

	/* Pairs that differ by 1 either way make a sign test. */
	for (size_t i = 0; i < 400; i++)
		old[i] = i < 220 ? 1 : -1;
	CHECK_NEAR(ranks__paired(old, 400).p, 0.05104022312914799, 0.01);
	free(old);
}

/* Without ties, a shift just outside the interval is what the test rejects. */
static void test_levels(void)
{
	static const double alphas[] = { 0.2, 0.05, 0.01, 0.001 };
	struct random random = { 4 };

	for (size_t i = 0; i < 200; i++) {
		const size_t nr = 11 + i / 4, nr_old = 8 + i % 47;
		const double alpha = alphas[i % ARRAY_SIZE(alphas)];
		double old[64], new[64], moved[64];
		struct shift paired, unpaired;

		for (size_t j = 0; j < ARRAY_SIZE(old); j++) {
			old[j] = random__fraction(&random);
			new[j] = random__fraction(&random);
		}
		paired = ranks__paired_at(new, nr, alpha);
		unpaired = ranks__unpaired_at(old, nr_old, new, nr, alpha);
		for (int side = -1; side <= 1; side += 2) {
			for (size_t j = 0; j < nr; j++)
				moved[j] = new[j] - paired.low - side * 1e-12;
			CHECK_INT(ranks__paired(moved, nr).p < alpha, side < 0);
			for (size_t j = 0; j < nr; j++)
				moved[j] = new[j] - unpaired.high -
					   side * 1e-12;
			CHECK_INT(ranks__unpaired(old, nr_old, moved, nr)
					  .p<alpha, side> 0);
		}
	}
}

#define EXPERIMENTS 1000
#define TRUE_SHIFT 8

enum noise {
	NOISE_PLAIN,
	NOISE_OUTLIERS,
	NOISE_TIES,
	NOISE_DRIFT,
};

static double draw(struct random *random, enum noise noise)
{
	const double value = random__fraction(random) +
			     random__fraction(random) +
			     random__fraction(random);

	if (noise == NOISE_OUTLIERS && !random__below(random, 10))
		return value + 100 * random__fraction(random);
	return noise == NOISE_TIES ? round(3 * value) : value;
}

/* Both sides are alike but for @shift. A pair runs in random order. */
static struct shift experiment(struct random *random, enum noise noise,
			       bool paired, size_t nr, double shift)
{
	double old[64], new[64], level = 0;

	for (size_t i = 0; i < nr; i++) {
		const bool old_first = random__below(random, 2);

		for (int turn = 0; turn < 2; turn++) {
			if (noise == NOISE_DRIFT)
				level += 2 * random__fraction(random) - 0.5;
			(turn == old_first ? new : old)[i] =
				level + draw(random, noise);
		}
		new[i] += shift - (paired ? old[i] : 0);
	}
	return paired ? ranks__paired(new, nr) :
			ranks__unpaired(old, nr, new, nr);
}

/* The bounds are three standard errors of the simulation beyond 5%. */
static void simulate(enum noise noise, bool paired)
{
	static const size_t counts[] = { 10, 60 };
	struct random random = { 1 + noise };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		int alarms = 0, missed = 0, found = 0;

		for (int j = 0; j < EXPERIMENTS; j++) {
			const struct shift none = experiment(&random, noise,
							     paired, counts[i],
							     0);
			const struct shift some = experiment(&random, noise,
							     paired, counts[i],
							     TRUE_SHIFT);

			alarms += none.p < SIGNIFICANCE;
			missed += some.low > TRUE_SHIFT ||
				  some.high < TRUE_SHIFT;
			found += some.p < SIGNIFICANCE;
		}
		CHECK(alarms >= 10 && alarms <= 70);
		CHECK(missed <= 70 && (missed >= 20 || noise == NOISE_TIES));
		/*
		 * Among ten pairs, one outlier the wrong way hides any shift.
		 */
		CHECK(found > (counts[i] == 10 ? 300 : 950));
	}
}

static void test_simulated_pairs(void)
{
	for (enum noise noise = NOISE_PLAIN; noise <= NOISE_DRIFT; noise++)
		simulate(noise, true);
}

static void test_simulated_groups(void)
{
	for (enum noise noise = NOISE_PLAIN; noise < NOISE_DRIFT; noise++)
		simulate(noise, false);
}

const struct test_suite suite_ranks = {
	.name = "Rank tests",
	.cases =
		(const struct test_case[]){
			{ "Signed ranks agree with SciPy", test_paired },
			{ "Mann-Whitney agrees with SciPy", test_unpaired },
			{ "Too few values give no interval", test_too_few },
			{ "Signed ranks agree with enumeration",
			  test_enumerated_pairs },
			{ "Mann-Whitney agrees with enumeration",
			  test_enumerated_groups },
			{ "Very unequal sides with ties", test_unequal_sides },
			{ "Large sides", test_large_sides },
			{ "An interval of any level ends where p does",
			  test_levels },
			{ "Holm's correction", test_holm },
			{ "Pairs hold 5% with outliers, ties and drift",
			  test_simulated_pairs },
			{ "Groups hold 5% with outliers and ties",
			  test_simulated_groups },
			{ 0 },
		},
};
