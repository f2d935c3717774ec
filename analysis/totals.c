/*
 * Fieller's method: the totals have the ratio r if new - r * old has a mean of
 * 0, which Student's t tests. The interval holds every r that passes.
 */
#include "analysis/totals.h"

#include <math.h>
#include <stdlib.h>

/* A second test on each row must add few false alarms to those of the first. */
#define TOTALS_LEVEL 0.01
/* A gap smaller than this, in percent, raises no doubt at any threshold. */
#define SMALL_GAP 2
/* One larger than this always does, however the observations scatter. */
#define LARGE_GAP 10
/*
 * Noise hits both sides, so it is suspect if one has this many times the
 * other's excess. One preemption does that too, but seldom makes a gap of this
 * size.
 */
#define LOPSIDED 4
#define LOPSIDED_GAP 3

/* The mean costs, and the variances and covariance of those means. */
struct moments {
	struct stats old, new;
	double old_variance, new_variance, covariance;
	double freedom;
};

static struct moments moments_of(const struct totals *totals)
{
	struct moments m = { .old = numbers__stats(totals->old),
			     .new = numbers__stats(totals->new) };
	const double nr_old = (double)m.old.count, nr_new = (double)m.new.count;
	double a, b;

	m.old_variance = pow(stats__standard_error(&m.old), 2);
	m.new_variance = pow(stats__standard_error(&m.new), 2);
	m.freedom = fmin(nr_old, nr_new) - 1;
	for (size_t i = 0; totals->paired && i < totals->old->nr; i++)
		m.covariance += (totals->old->items[i] - m.old.mean) *
				(totals->new->items[i] - m.new.mean) /
				(nr_old * (nr_old - 1));
	/* Welch's degrees of freedom. */
	a = m.old_variance / pow(m.old.mean, 2);
	b = m.new_variance / pow(m.new.mean, 2);
	if (!totals->paired && a + b > 0)
		m.freedom = pow(a + b, 2) /
			    (a * a / (nr_old - 1) + b * b / (nr_new - 1));
	return m;
}

static double p_of_ratio(const struct moments *m, double ratio)
{
	const double gap = m->new.mean - ratio * m->old.mean;
	const double variance = m->new_variance - 2 * ratio * m->covariance +
				ratio * ratio * m->old_variance;

	/* Figures are saved to seven digits, so no smaller gap is real. */
	if (fabs(gap) < 1e-6 * m->new.mean)
		return 1;
	return variance > 0 ? student_p(gap / sqrt(variance), m->freedom) : 0;
}

/*
 * The ratio nearest to @end that passes. A few huge costs would let the
 * interval run to 0 or infinity, so @end is the most extreme ratio of any two
 * costs.
 */
static double interval_end(const struct moments *m, double t, double end)
{
	const double a = pow(m->old.mean, 2) - t * t * m->old_variance;
	const double b = m->old.mean * m->new.mean - t *t * m->covariance;
	const double c = pow(m->new.mean, 2) - t * t * m->new_variance;
	const double root = sqrt(fmax(b * b - a * c, 0));

	if (end > m->new.mean / m->old.mean)
		return a > 0 ? fmin((b + root) / a, end) : end;
	return c > 0 ? fmax(c / (b + root), end) : end;
}

static struct shift shift_of(const struct moments *m, double level)
{
	const double t = student_bound(level, m->freedom);

	return (struct shift){
		.estimate = log(m->new.mean / m->old.mean),
		.low = log(interval_end(m, t, m->new.min / m->old.max)),
		.high = log(interval_end(m, t, m->new.max / m->old.min)),
		.p = p_of_ratio(m, 1),
	};
}

/* What one side cost beyond the other, at the typical @ratio, and the reverse.
 */
static bool is_lopsided(const struct totals *totals, double ratio)
{
	const struct numbers *sides[] = { totals->old, totals->new };
	double excess[2] = { 0 };

	for (size_t i = 0; i < 2; i++) {
		const struct numbers costs = numbers__copy(sides[i]);
		const double usual = median(costs.items, costs.nr);
		const double to_side = i ? ratio : 1 / ratio;

		for (size_t j = 0; j < costs.nr; j++) {
			const double expected =
				totals->paired ? sides[!i]->items[j] * to_side :
						 usual;

			excess[i] += fmax(sides[i]->items[j] - expected, 0) /
				     (usual * (double)costs.nr);
		}
		free(costs.items);
	}
	return fmax(excess[0], excess[1]) >
	       LOPSIDED * fmin(excess[0], excess[1]);
}

/* -1 or 1 for a change of at least the threshold; else 0. */
static int direction(double shift, double threshold)
{
	if (fabs(100 * expm1(shift)) < threshold)
		return 0;
	return shift > 0 ? 1 : -1;
}

/* Whether believing the totals would change what the row tells its reader. */
static bool gap_matters(const struct shift *typical, double total,
			double threshold)
{
	if (total >= typical->low && total <= typical->high)
		return false;
	return direction(total - typical->estimate,
			 fmax(threshold, SMALL_GAP)) ||
	       (direction(total, threshold) &&
		!direction(typical->low, threshold) &&
		!direction(typical->high, threshold));
}

struct totals_check totals__check(const struct totals *totals,
				  const struct shift *typical, double level,
				  double threshold)
{
	const struct moments m = moments_of(totals);
	const double sign = totals->of_rates ? -1 : 1;
	const double strict = fmin(level / 2, TOTALS_LEVEL);
	const double ratio = exp(sign * typical->estimate);
	const double p_gap = p_of_ratio(&m, ratio);
	const struct shift costs = shift_of(&m, strict);
	const double total = sign * costs.estimate;
	const double gap = total - typical->estimate;
	struct totals_check check = {
		.shift = { .estimate = total,
			   .low = fmin(sign * costs.low, sign * costs.high),
			   .high = fmax(sign * costs.low, sign * costs.high),
			   .p = fmin(costs.p * level / strict, 1),
			   .least_p = typical->least_p },
		.old = pow(m.old.mean, sign),
		.new = pow(m.new.mean, sign),
	};
	/* Then the verdict stands whichever is right, and only its size is
	 * open. */
	const bool alike = typical->p < level &&
			   direction(typical->estimate, threshold) &&
			   direction(typical->estimate, threshold) ==
				   direction(total, threshold);

	if (p_gap < strict || (costs.p < strict && typical->p >= level &&
			       direction(gap, SMALL_GAP))) {
		check.prevail = true;
		return check;
	}
	check.in_doubt =
		gap_matters(typical, total, threshold) &&
		(p_gap < SIGNIFICANCE || direction(gap, LARGE_GAP) ||
		 (direction(gap, LOPSIDED_GAP) && is_lopsided(totals, ratio)));
	check.prevail = check.in_doubt && !alike;
	return check;
}
