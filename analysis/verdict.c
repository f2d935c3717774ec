/* Tests each row, corrects for the number of rows, and names the outcome. */
#include "analysis/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/rerun.h"
#include "analysis/totals.h"

#define MOST_NEEDED 100000
#define Z_POWER 0.84 /* four chances in five */

/* What the verdict on one row needs to know of the others. */
struct rules {
	double threshold, level;
	size_t nr_tests;
	double z; /* how many standard errors are significant among them */
	double z_interval; /* and how many an interval spans either way */
};

/* From a base of 0, any difference is infinite. */
static double to_percent(const struct row_test *test, double shift)
{
	if (!test->by_differences)
		return 100 * expm1(shift);
	return shift == 0 ? 0 : 100 * shift / test->base;
}

static void describe_side(struct row_side *side, const struct numbers *values)
{
	const struct numbers copy = numbers__copy(values);

	side->nr = copy.nr;
	side->median = round_figure(median(copy.items, copy.nr));
	free(copy.items);
}

static double least_of(const struct numbers *values)
{
	double least = INFINITY;

	array_for_each(value, values->items, values->nr)
		least = fmin(least, *value);
	return least;
}

static void take_logs(struct numbers *values)
{
	array_for_each(value, values->items, values->nr)
		*value = log(*value);
}

static bool is_timed(const char *unit)
{
	return text__starts_with(unit, "ns") ||
	       text__starts_with(unit, "cycles") || strstr(unit, "/s");
}

/*
 * Sides that do not overlap are the most extreme outcome. If their p is above
 * the formula's least, through ties or rounding, then it is the true least.
 */
static struct row_test run_test(struct observations *seen, double level)
{
	const size_t nr_old = seen->old.nr, nr_new = seen->new.nr;
	double *a = seen->old.items, *b = seen->new.items;
	struct row_test test = { 0 };
	bool apart;

	if (seen->basis == BASIS_PAIRS) {
		for (size_t i = 0; i < nr_new; i++)
			b[i] -= a[i];
		test.shift = ranks__paired_at(b, nr_new, level);
		test.least_p = ranks__least_p_paired(nr_new);
		apart = b[0] > 0 || b[nr_new - 1] < 0;
	} else {
		test.shift = ranks__unpaired_at(a, nr_old, b, nr_new, level);
		test.least_p = ranks__least_p_unpaired(nr_old, nr_new);
		apart = b[0] > a[nr_old - 1] || b[nr_new - 1] < a[0];
	}
	if (apart)
		test.least_p = fmax(test.least_p, test.shift.p);
	return test;
}

/* Lets the totals stand in for the typical figures where those mislead. */
static void check_totals(struct row *row, struct row_test *test,
			 const struct totals *totals,
			 const struct comparison *comparison)
{
	const struct totals_check check =
		totals__check(totals, &test->shift,
			      comparison__level(comparison),
			      comparison->threshold);

	row->by_totals = check.prevail;
	row->in_doubt = check.in_doubt;
	row->other_change = round_figure(to_percent(
		test, (check.prevail ? test->shift : check.shift).estimate));
	if (!check.prevail)
		return;
	test->shift = check.shift;
	row->old.median = round_figure(check.old);
	row->new.median = round_figure(check.new);
}

/* Percentiles do not add up, nor does a rate of 0 among an invocation's others.
 */
static bool has_totals(const struct observations *seen,
		       const struct measure *measure)
{
	const struct stats old = numbers__stats(&seen->old_costs);
	const struct stats new = numbers__stats(&seen->new_costs);

	return measure->percentile < 0 && old.min > 0 && new.min > 0 &&
	       isfinite(old.mean + new.mean);
}

static struct row_test test_ratios(const struct comparison *comparison,
				   struct row *row, struct observations *seen,
				   const struct row_sources *sources)
{
	const struct measure *measure = sources->old.measure;
	const struct rerun rerun = rerun__of(sources, seen,
					     is_timed(row->unit));
	struct row_test test;

	take_logs(&seen->old);
	take_logs(&seen->new);
	for (size_t i = 0; i < seen->log_ratios.nr; i++) {
		seen->old.items[i] = 0;
		seen->new.items[i] = seen->log_ratios.items[i];
	}
	test = run_test(seen, comparison__level(comparison));
	test.rerun = rerun;
	if (has_totals(seen, measure) && isfinite(test.shift.low))
		check_totals(row, &test,
			     &(struct totals){ .old = &seen->old_costs,
					       .new = &seen->new_costs,
					       .paired = seen->basis ==
							 BASIS_PAIRS,
					       .of_rates = measure->better ==
							   BETTER_HIGHER },
			     comparison);
	return test;
}

/*
 * Where many counts tie, ranks put the shift and even its whole interval at 0,
 * whatever the other counts do. Then the means must speak too.
 */
static void allow_for_ties(struct shift *shift, double mean_change,
			   double error, double level)
{
	const double margin = normal_bound(level) * error;

	if (shift->estimate != 0 ||
	    (shift->p >= level && shift->low != shift->high))
		return;
	if (shift->p < level)
		shift->estimate = mean_change;
	shift->low = fmin(shift->low, mean_change - margin);
	shift->high = fmax(shift->high, mean_change + margin);
}

static struct row_test test_differences(const struct row *row,
					struct observations *seen, double level)
{
	const struct stats old = numbers__stats(&seen->old);
	const struct stats new = numbers__stats(&seen->new);
	struct row_test test = run_test(seen, level);
	/* With pairs, run_test() has left their differences in seen->new. */
	const struct stats differences = numbers__stats(&seen->new);
	struct shift *shift = &test.shift;

	test.by_differences = true;
	test.base = fabs(row->old.median != 0 ? row->old.median : old.mean);
	if (seen->basis == BASIS_PAIRS)
		allow_for_ties(shift, differences.mean,
			       stats__standard_error(&differences), level);
	else
		allow_for_ties(shift, new.mean - old.mean,
			       hypot(stats__standard_error(&old),
				     stats__standard_error(&new)),
			       level);
	/* A count cannot fall by more than all of it. */
	if (old.min >= 0 && new.min >= 0 && test.base > 0 &&
	    isfinite(shift->low)) {
		shift->low = fmax(shift->low, -test.base);
		shift->estimate = fmax(shift->estimate, -test.base);
		shift->high = fmax(shift->high, -test.base);
	}
	return test;
}

static struct row_test test_row(const struct comparison *comparison,
				struct row *row, struct row_sources *sources)
{
	struct observations seen = observe(&sources->old, &sources->new,
					   comparison);
	struct row_test test = { .shift = { NAN, NAN, NAN, NAN, 1 },
				 .least_p = 1 };

	row->basis = seen.basis;
	row->provisional = seen.provisional;
	row->nr_boots = seen.nr_boots;
	row->pooled = seen.pooled;
	row->log_ratios = numbers__copy(&seen.log_ratios);
	row->turns = seen.took_turns;
	row->rounds_needed = seen.rounds_needed;
	describe_side(&row->old, &seen.old);
	describe_side(&row->new, &seen.new);
	if (row->rounds_needed) {
		/* Such figures can be a hundred times too low. */
		row->old.median = row->new.median = NAN;
	} else if (seen.old.nr && seen.new.nr) {
		if (least_of(&seen.old) > 0 && least_of(&seen.new) > 0)
			test = test_ratios(comparison, row, &seen, sources);
		/* A time or a rate of 0 was not measured, and is no gain. */
		else if (!is_timed(row->unit))
			test = test_differences(row, &seen,
						comparison__level(comparison));
	}
	observations__exit(&seen);
	return test;
}

/* Supposing that the estimate is right, and the interval goes as 1/sqrt(n). */
static size_t estimate_needed(const struct row *row,
			      const struct row_test *test,
			      const struct rules *rules)
{
	const struct shift *shift = &test->shift;
	const size_t have = MIN(row->old.nr, row->new.nr);
	const size_t fewest =
		ranks__fewest_at(row->basis == BASIS_PAIRS,
				 row__rivals(row, rules->nr_tests),
				 rules->level);
	const double error = (shift->high - shift->low) /
			     (2 * rules->z_interval);
	const double size = fabs(shift->estimate);
	const double limit = test->by_differences ?
				     test->base * rules->threshold / 100 :
				     log1p(rules->threshold / 100);
	double wanted, nr, round_to;

	if (!isfinite(error) || error == 0)
		return MAX(fewest, have + 1);
	/*
	 * A change of exactly the threshold would need endless observations.
	 * But more of them move the estimate, so it is taken to lie a third
	 * away.
	 */
	wanted = size >= limit ?
			 size / (rules->z + Z_POWER) :
			 fmax(limit - size, limit / 3) / rules->z_interval;
	nr = (double)have * fmax(pow(error / wanted, 2), 1.25);
	nr = fmax(fmin(nr, MOST_NEEDED), (double)MAX(fewest, have + 1));
	round_to = pow(10, fmax(floor(log10(nr)) - 1, 0));
	return (size_t)(ceil(nr / round_to) * round_to);
}

static enum verdict decide(const struct row_test *test, enum better better,
			   const struct rules *rules)
{
	const struct shift *shift = &test->shift;
	const double change = to_percent(test, shift->estimate);
	const double threshold = rules->threshold;

	/* Exactly 2% must not fall short by a rounding error. */
	if (shift->p < rules->level && fabs(change) >= threshold - 1e-9 &&
	    change != 0) {
		if (better == BETTER_NEITHER)
			return VERDICT_CHANGED;
		return change * better > 0 ? VERDICT_BETTER : VERDICT_WORSE;
	}
	if (isfinite(shift->low) &&
	    to_percent(test, shift->low) >= -threshold &&
	    to_percent(test, shift->high) <= threshold)
		return VERDICT_SAME;
	return VERDICT_UNSURE;
}

static double shown_percent(const struct row_test *test, double shift)
{
	const double percent = to_percent(test, shift);

	return isfinite(shift) && isfinite(percent) ? round_figure(percent) :
						      NAN;
}

static void conclude(struct row *row, const struct row_test *test,
		     const struct rules *rules)
{
	const struct shift *shift = &test->shift;
	const bool is_coarse =
		100 * (test->rerun.old_rounding + test->rerun.new_rounding) >
		rules->threshold;
	double least_p = test->least_p;

	row->change = shown_percent(test, shift->estimate);
	row->low = shown_percent(test, shift->low);
	row->high = shown_percent(test, shift->high);
	if (test->by_differences && (isnan(row->low) || isnan(row->high)))
		row->low = row->high = NAN;
	row->by_differences = test->by_differences;
	row->difference = test->by_differences ? round_figure(shift->estimate) :
						 NAN;
	row->p = round_figure(shift->p);
	row->verdict = decide(test, row->better, rules);
	/*
	 * Ties raise the least p, so they can leave an unsure row with too few
	 * observations, which fails a gate. A count without a direction is
	 * spared: it often ties at 0, and could not have been worse anyway.
	 */
	if (row->verdict == VERDICT_UNSURE &&
	    !(row->by_differences && row->better == BETTER_NEITHER))
		least_p = fmax(least_p, shift->least_p);
	row->too_few = row->rounds_needed ||
		       (shift->p >= rules->level &&
			least_p * (double)row__rivals(row, rules->nr_tests) >=
				rules->level);
	/* More trials remove neither one boot's luck nor a tool's rounding. */
	if (row->verdict == VERDICT_UNSURE && !isnan(shift->p) && !is_coarse &&
	    (row->too_few || !row->provisional))
		row->needed = estimate_needed(row, test, rules);
}

void comparison__judge(struct comparison *comparison,
		       struct row_sources *sources)
{
	const size_t nr = comparison->nr_rows;
	struct rules rules = { .threshold = comparison->threshold,
			       .level = comparison__level(comparison) };
	struct row_test *tests = xcalloc(nr, sizeof(*tests));
	double *p = xcalloc(nr, sizeof(*p));

	for (size_t i = 0; i < nr; i++)
		tests[i] = test_row(comparison, &comparison->rows[i],
				    &sources[i]);
	rerun__widen(comparison, tests);
	for (size_t i = 0; i < nr; i++)
		if (!isnan(tests[i].shift.p))
			p[rules.nr_tests++] = tests[i].shift.p;
	ranks__holm(p, rules.nr_tests);
	rules.z = normal_bound(rules.level / (double)MAX(rules.nr_tests, 1));
	rules.z_interval = normal_bound(rules.level);
	for (size_t i = 0, next = 0; i < nr; i++) {
		if (!isnan(tests[i].shift.p))
			tests[i].shift.p = p[next++];
		conclude(&comparison->rows[i], &tests[i], &rules);
	}
	free(tests);
	free(p);
}
