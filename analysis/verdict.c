/* Tests each row, corrects for the number of rows, and names the outcome. */
#include "analysis/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"
#include "analysis/turns.h"

#define MOST_NEEDED 100000
#define Z_95 1.96
#define Z_POWER 0.84 /* four chances in five */

struct row_test {
	/* In logarithms. NAN if a figure has none, or if no pair is whole. */
	struct shift shift;
	double least_p; /* that so many observations could give */
};

/* What the verdict on one row needs to know of the others. */
struct rules {
	double threshold;
	size_t nr_tests;
	double z; /* how many standard errors are significant among them */
};

static double log_to_percent(double logarithm)
{
	return 100 * expm1(logarithm);
}

static void describe_side(struct row_side *side, const struct numbers *values)
{
	double *copy = xcalloc(values->nr, sizeof(*copy));

	for (size_t i = 0; i < values->nr; i++)
		copy[i] = values->items[i];
	side->nr = values->nr;
	side->median = side->nr ? round_figure(median(copy, side->nr)) : NAN;
	free(copy);
}

/* False if there is no value, or one without a logarithm. */
static bool take_logs(struct numbers *values)
{
	array_for_each(value, values->items, values->nr) {
		if (*value <= 0)
			return false;
		*value = log(*value);
	}
	return values->nr;
}

/*
 * No outcome is more extreme than sides that do not overlap, so its p is the
 * least there is, whatever a formula or its rounding says.
 */
static struct row_test run_test(enum basis basis, struct numbers *old,
				struct numbers *new)
{
	double *a = old->items, *b = new->items;
	struct row_test test;
	bool apart;

	if (basis == BASIS_PAIRS) {
		for (size_t i = 0; i < new->nr; i++)
			b[i] -= a[i];
		test.shift = ranks__paired(b, new->nr);
		test.least_p = ranks__least_p_paired(new->nr);
		apart = b[0] > 0 || b[new->nr - 1] < 0;
	} else {
		test.shift = ranks__unpaired(a, old->nr, b, new->nr);
		test.least_p = ranks__least_p_unpaired(old->nr, new->nr);
		apart = b[0] > a[old->nr - 1] || b[new->nr - 1] < a[0];
	}
	if (apart)
		test.least_p = fmax(test.least_p, test.shift.p);
	return test;
}

/* Makes the difference within each pair of logarithms that of its turns. */
static void prefer_turns(struct row *row, struct observations *seen,
			 double threshold)
{
	const size_t nr = seen->by_turns.nr;

	row->turns = nr;
	row->by_blocks = nr && turns__hide_stalls(seen->by_turns.items,
						  seen->by_blocks.items, nr,
						  threshold);
	for (size_t i = 0; i < nr; i++) {
		seen->old.items[i] = 0;
		seen->new.items[i] = (row->by_blocks ? seen->by_blocks :
						       seen->by_turns)
					     .items[i];
	}
}

static struct row_test test_row(const struct comparison *comparison,
				struct row *row, struct row_sources *sources)
{
	struct observations seen = observe(&sources->old, &sources->new,
					   comparison->interleaved,
					   comparison->nr_rows);
	struct row_test test = { { NAN, NAN, NAN, NAN, 1 }, 1 };

	row->basis = seen.basis;
	describe_side(&row->old, &seen.old);
	describe_side(&row->new, &seen.new);
	if (take_logs(&seen.old) && take_logs(&seen.new)) {
		prefer_turns(row, &seen, comparison->threshold);
		test = run_test(seen.basis, &seen.old, &seen.new);
	}
	free(seen.by_turns.items);
	free(seen.by_blocks.items);
	free(seen.old.items);
	free(seen.new.items);
	return test;
}

/* Supposing that the estimate is right, and the interval goes as 1/sqrt(n). */
static size_t estimate_needed(const struct row *row, const struct shift *shift,
			      const struct rules *rules)
{
	const size_t have = MIN(row->old.nr, row->new.nr);
	const size_t fewest = ranks__fewest(row->basis == BASIS_PAIRS,
					    rules->nr_tests);
	const double error = (shift->high - shift->low) / (2 * Z_95);
	const double size = fabs(shift->estimate);
	const double limit = log1p(rules->threshold / 100);
	double wanted, nr, round_to;

	if (!isfinite(error) || error == 0)
		return MAX(fewest, have + 1);
	/* On the threshold nothing settles, but an estimate moves off it. */
	wanted = size >= limit ? size / (rules->z + Z_POWER) :
				 fmax(limit - size, limit / 3) / Z_95;
	nr = (double)have * fmax(pow(error / wanted, 2), 1.25);
	nr = fmax(fmin(nr, MOST_NEEDED), (double)MAX(fewest, have + 1));
	round_to = pow(10, fmax(floor(log10(nr)) - 1, 0));
	return (size_t)(ceil(nr / round_to) * round_to);
}

static enum verdict decide(const struct shift *shift, enum better better,
			   double threshold)
{
	const double change = log_to_percent(shift->estimate);

	/* Exactly 2% must not fall short by a rounding error. */
	if (shift->p < SIGNIFICANCE && fabs(change) >= threshold - 1e-9 &&
	    change != 0) {
		if (better == BETTER_NEITHER)
			return VERDICT_CHANGED;
		return change * better > 0 ? VERDICT_BETTER : VERDICT_WORSE;
	}
	if (isfinite(shift->low) && log_to_percent(shift->low) >= -threshold &&
	    log_to_percent(shift->high) <= threshold)
		return VERDICT_SAME;
	return VERDICT_UNSURE;
}

static double shown_percent(double logarithm)
{
	const double percent = log_to_percent(logarithm);

	return isfinite(logarithm) && isfinite(percent) ?
		       round_figure(percent) :
		       NAN;
}

static void conclude(struct row *row, const struct row_test *test,
		     const struct rules *rules)
{
	const struct shift *shift = &test->shift;
	double least_p = test->least_p;

	row->change = shown_percent(shift->estimate);
	row->low = shown_percent(shift->low);
	row->high = shown_percent(shift->high);
	row->p = round_figure(shift->p);
	row->verdict = decide(shift, row->better, rules->threshold);
	/* Ties may rule out a verdict too, unless they make it "same". */
	if (row->verdict == VERDICT_UNSURE)
		least_p = fmax(least_p, shift->least_p);
	row->too_few = shift->p >= SIGNIFICANCE &&
		       least_p * (double)rules->nr_tests >= SIGNIFICANCE;
	if (row->verdict == VERDICT_UNSURE && !isnan(shift->p))
		row->needed = estimate_needed(row, shift, rules);
}

void comparison__judge(struct comparison *comparison,
		       struct row_sources *sources)
{
	const size_t nr = comparison->nr_rows;
	struct rules rules = { .threshold = comparison->threshold, .z = Z_95 };
	struct row_test *tests = xcalloc(nr, sizeof(*tests));
	double *p = xcalloc(nr, sizeof(*p));

	for (size_t i = 0; i < nr; i++) {
		tests[i] = test_row(comparison, &comparison->rows[i],
				    &sources[i]);
		if (!isnan(tests[i].shift.p))
			p[rules.nr_tests++] = tests[i].shift.p;
	}
	ranks__holm(p, rules.nr_tests);
	while (erfc(rules.z / M_SQRT2) * (double)rules.nr_tests > SIGNIFICANCE)
		rules.z += 0.01;
	for (size_t i = 0, next = 0; i < nr; i++) {
		if (!isnan(tests[i].shift.p))
			tests[i].shift.p = p[next++];
		conclude(&comparison->rows[i], &tests[i], &rules);
	}
	free(tests);
	free(p);
}
