/* Expected values are from Python's statistics module. */
#include "util/stats.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/turn-ratios.h"
#include "harness/meter.h"
#include "tests/unit/suites.h"

#define EXACT 1e-12

static struct stats stats_over(const double *values, size_t nr, double offset)
{
	struct stats stats = { 0 };

	for (size_t i = 0; i < nr; i++)
		stats__add(&stats, values[i] + offset);
	return stats;
}

static const double textbook[] = { 2, 4, 4, 4, 5, 5, 7, 9 };

static void test_moments(void)
{
	const struct stats stats = stats_over(textbook, ARRAY_SIZE(textbook),
					      0);
	const struct stats one = stats_over(textbook, 1, 0);

	CHECK_NEAR(stats.mean, 5, EXACT);
	CHECK_NEAR(stats.min, 2, 0);
	CHECK_NEAR(stats.max, 9, 0);
	CHECK_NEAR(stats__stddev(&stats), 2.138089935299395, EXACT);
	CHECK_NEAR(stats__standard_error(&stats), 0.7559289460184544, EXACT);
	CHECK_NEAR(stats__relative_error(&stats), 15.118578920369089, EXACT);
	CHECK_NEAR(stats__stddev(&one), 0, 0);
	CHECK_NEAR(stats__relative_error(&one), 0, 0);
}

static void test_large_mean(void)
{
	const struct stats stats = stats_over(textbook, ARRAY_SIZE(textbook),
					      1e10);

	CHECK_NEAR(stats__stddev(&stats), 2.138089935299395, 1e-5);
}

static void test_median(void)
{
	double odd[] = { 9, 1, 5 }, even[] = { 8, 1, 2, 100 };

	CHECK_NEAR(median(odd, 3), 5, 0);
	CHECK_NEAR(median(even, 4), 5, 0);
	CHECK_NEAR(median(odd, 1), 1, 0);
}

static void test_percentiles(void)
{
	static const int per_mille[] = { 1, 100, 500, 900, 990, 999, 1000 };
	struct random random = { 7 };

	for (size_t nr = 1; nr <= 10000; nr *= 10) {
		struct histogram *histogram = xcalloc(1, sizeof(*histogram));
		double *values = xcalloc(nr, sizeof(*values));

		/* From a tenth of a nanosecond to hours. */
		for (size_t i = 0; i < nr; i++) {
			values[i] = pow(10, 14 * random__fraction(&random) - 1);
			histogram__add(histogram, values[i]);
		}
		sort_doubles(values, nr);
		CHECK_NEAR(histogram__percentile(histogram, 0), values[0], 0);
		for (size_t i = 0; i < ARRAY_SIZE(per_mille); i++)
			CHECK_NEAR(histogram__percentile(histogram,
							 per_mille[i] / 10.0),
				   values[howmany(nr * per_mille[i], 1000) - 1],
				   0.01);
		free(values);
		free(histogram);
	}
}

static void test_long_run(void)
{
	struct meter *meter = xcalloc(1, sizeof(*meter));

	meter->metric = &(struct pk_metric)PK_TIME("time");
	/* Rising, so that keeping only the first or the last would show. */
	for (int i = 1; i <= 50 * METER_RESERVOIR; i++)
		meter__sample(meter, i);
	meter__end_run(meter);
	CHECK_NEAR(meter->runs.items[0], 25 * METER_RESERVOIR, 0.03);
	free(meter->runs.items);
	free(meter);
}

/* Six pairs with 1% of noise in each turn, every other one slower by @luck. */
static bool is_wide(double change, double luck)
{
	double old[] = { 1, 1, 1, 1, 1, 1 }, new[ARRAY_SIZE(old)];
	struct pair_spread spread = { 0 };

	for (int pair = 0; pair < 6; pair++) {
		for (size_t i = 0; i < ARRAY_SIZE(new); i++)
			new[i] = change *(pair % 2 ? luck : 1) *
				 (i % 2 ? 1.01 : 0.99);
		pair_spread__add(&spread,
				 &(struct numbers){ old, ARRAY_SIZE(old) },
				 &(struct numbers){ new, ARRAY_SIZE(new) });
	}
	return pair_spread__is_wide(&spread);
}

static void test_pair_spread(void)
{
	CHECK(!is_wide(1, 1.01));
	CHECK(!is_wide(3, 1.01));
	CHECK(is_wide(1, 1.1));
}

/* One and two degrees of freedom have closed forms. The rest are from tables.
 */
static void test_student(void)
{
	for (int i = 0; i < 20; i++) {
		const double t = exp2(i - 6);
		/* atan() would add 60 KB to the static binary. */
		const double angle = (double)atanl(1 / t);

		CHECK_NEAR(student_p(t, 1), 2 * angle / M_PI, 1e-9);
		CHECK_NEAR(student_p(-t, 2), 1 - t / sqrt(2 + t * t), 1e-6);
	}
	CHECK_NEAR(student_p(0, 5), 1, 1e-9);
	CHECK_NEAR(student_bound(0.05, 4), 2.776, 1e-3);
	CHECK_NEAR(student_bound(0.001, 10), 4.587, 1e-3);
	CHECK_NEAR(student_bound(0.01, 120), 2.617, 1e-3);
	CHECK_NEAR(student_bound(0.1, 90000), 1.645, 1e-3);
	CHECK_NEAR(normal_bound(0.05), 1.960, 1e-3);
}

const struct test_suite suite_stats = {
	.name = "stats",
	.cases =
		(const struct test_case[]){
			{ "Mean, standard deviation and standard error",
			  test_moments },
			{ "Precision beside a large mean", test_large_mean },
			{ "Medians", test_median },
			{ "Student's distribution", test_student },
			{ "Percentiles within 1%", test_percentiles },
			{ "The median of more samples than are kept",
			  test_long_run },
			{ "Pairs that differ more than their turns",
			  test_pair_spread },
			{ 0 },
		},
};
