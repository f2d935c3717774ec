/* What charts are drawn from: steps, bins, grids and a median's interval. */
#include <math.h>
#include <stdlib.h>

#include "analysis/curve.h"
#include "analysis/dataset.h"
#include "tests/unit/suites.h"
#include "ui/charts.h"
#include "ui/views/internal.h"

/* Sizes double from 4 KB. Returns where the steps start, in KB. */
static struct phrase steps_of(const double *latencies, size_t nr)
{
	struct curve_point points[20];
	struct phrase found = { "" };
	struct curve_step steps[20];

	for (size_t i = 0; i < nr; i++)
		points[i] = (struct curve_point){ .x = ldexp(4096, (int)i),
						  .y.median = latencies[i] };
	nr = curve_steps__find(points, nr, steps);
	for (size_t i = 0; i < nr; i++)
		found = phrase("%s %g", found.text, steps[i].from / 1024);
	return found;
}

#define STEPS(...)                          \
	steps_of((double[]){ __VA_ARGS__ }, \
		 ARRAY_SIZE(((double[]){ __VA_ARGS__ })))

static void test_steps(void)
{
	CHECK_STR(STEPS(1.2, 1.2, 1.2, 1.2, 2.7, 3.4, 3.8, 4.1, 9.5, 12, 13, 14,
			15, 15, 60, 79, 88)
			  .text,
		  " 32 512 32768");
	/* A spike, a slow rise, and two steps with no plateau between them. */
	CHECK_STR(STEPS(1, 1, 9, 1, 1).text, "");
	CHECK_STR(STEPS(1, 1.1, 1.25, 1.4, 1.6, 1.8).text, "");
	CHECK_STR(STEPS(1, 1, 3, 4, 16, 16).text, " 8 32");
	CHECK_STR(STEPS(1).text, "");
	CHECK_STR(STEPS(0, 0, 5).text, "");
}

static void test_bins(void)
{
	struct bucket buckets[] = {
		{ 1024, 5 }, { 1040, 90 }, { 4096, 4 }, { 1e6, 1 }
	};
	const struct metric metric = { .buckets = buckets,
				       .nr_buckets = ARRAY_SIZE(buckets) };
	struct histogram *histogram = xcalloc(1, sizeof(*histogram));
	const struct bins bins = bins__covering(1020, 4090, 3);

	histogram__add_metric(histogram, &metric);
	CHECK_INT(bins.nr, 3);
	CHECK_NEAR(bins__edge(&bins, 1), 1024, 0);
	CHECK_INT(bins__count(&bins, 0, histogram), 5);
	CHECK_INT(bins__count(&bins, 1, histogram), 90);
	CHECK_INT(bins__count(&bins, 2, histogram), 5);
	free(histogram);
}

static void test_grid(void)
{
	int64_t cpus[] = { 4, 5, 9 };
	double values[] = { NAN, 10, 80, 20, NAN, 100, 70, 70, NAN };
	struct grid grid = grid__of(&(struct heat_map){ "", 3, cpus, values },
				    2);

	CHECK_INT(grid.cpus[1], 9);
	CHECK_NEAR(grid.cells[0], 15, 0);
	CHECK_NEAR(grid.cells[1], 90, 0);
	CHECK(isnan(grid.cells[3]));
	CHECK_INT(grid__shade(&grid, 15, 5), 0);
	CHECK_INT(grid__shade(&grid, 90, 5), 4);
	grid__exit(&grid);
}

/* SciPy's binom.ppf(0.025, 20, 0.5) is 6: the 6th value from each end. */
static void test_median_interval(void)
{
	struct record *record = record__new();
	struct metric *metric = record__add_metric(record, "time", "ns",
						   BETTER_LOWER);
	struct dataset set = { 0 };
	struct summary summary;

	record->benchmark = intern("a/b");
	for (int i = 1; i <= 20; i++) {
		metric->value = i;
		dataset__add(&set, record);
	}
	summary = group__summary(set.sides.items[0]->groups[0],
				 set.measures[0]);
	CHECK_NEAR(summary.median, 10.5, 0);
	CHECK_NEAR(summary.low, 6, 0);
	CHECK_NEAR(summary.high, 15, 0);
	dataset__exit(&set);
	record__delete(record);
}

const struct test_suite suite_shapes = {
	.name = "Shapes",
	.cases =
		(const struct test_case[]){
			{ "Steps in a latency curve", test_steps },
			{ "Histogram bins lose nothing", test_bins },
			{ "A matrix shrinks by blocks", test_grid },
			{ "The median's interval", test_median_interval },
			{ 0 },
		},
};
