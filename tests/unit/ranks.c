/*
 * Expected p-values are from SciPy 1.10 (wilcoxon, mannwhitneyu, and with ties
 * a full permutation_test). Estimates and intervals are from sorting all the
 * sums in NumPy, cut where SciPy's null distributions say.
 */
#include <math.h>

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
	check_shift(ranks__paired(many, ARRAY_SIZE(many)), 2, 0, 3.5,
		    0.027063972472957155);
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
			{ "Holm's correction", test_holm },
			{ "Pairs hold 5% with outliers, ties and drift",
			  test_simulated_pairs },
			{ "Groups hold 5% with outliers and ties",
			  test_simulated_groups },
			{ 0 },
		},
};
