#include "analysis/comparison.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/metrics.h"
#include "record/params.h"
#include "analysis/series.h"
#include "analysis/verdict.h"

static const char *const basis_names[] = {
	[BASIS_PAIRS] = "pairs",
	[BASIS_INVOCATIONS] = "invocations",
	[BASIS_TRIALS] = "trials",
};

struct matcher {
	const struct comparison_plan *plan;
	json_t *metrics;
	json_t *unmatched;
	struct contest *contests;
	size_t nr_contests;
};

/* Takes over @reason. A gate fails on what the baseline has @lost. */
static void leave_out(struct matcher *matcher, const struct sample *sample,
		      bool lost, char *reason)
{
	const struct point *point = sample->point;

	json_array_append_new(
		matcher->unmatched,
		json_pack("{s:s, s:I, s:O, s:o, s:b, s:o}", "benchmark",
			  point->benchmark->name, "workload",
			  (json_int_t)point->workload, "params", point->params,
			  "name", json__string(sample->series->name), "lost",
			  lost, "reason", json__string(reason)));
	free(reason);
}

static bool has_figures(const struct sample *sample)
{
	return sample && sample->nr_trials;
}

static char *why_absent(const struct matcher *matcher,
			const struct point *point, const struct series *series)
{
	const struct dataset *set = matcher->plan->set;
	const struct sample *sample = dataset__sample(set, point, series);

	if (sample)
		return xasprintf("%s: %s", series->name, sample->problem);
	for (const struct point *other = point->sibling; other != point;
	     other = other->sibling)
		if (dataset__sample(set, other, series))
			return xasprintf("%s has workload %" PRId64
					 ", not %" PRId64,
					 series->name, other->workload,
					 point->workload);
	return xasprintf("missing from %s", series->name);
}

/* Figures in different units cannot be pooled, nor some quietly dropped. */
static bool mixes_units(const struct sample *sample,
			const struct measure *measure)
{
	for (size_t i = 0; i < sample->nr_trials; i++) {
		const struct trial *trial = &sample->trials[i];

		for (size_t j = 0; j < trial->nr_figures; j++)
			if (trial->figures[j].measure != measure &&
			    !strcmp(trial->figures[j].measure->name,
				    measure->name))
				return true;
	}
	return false;
}

/* NULL if they can be compared. */
static char *objection(const struct contender *old, const struct contender *new)
{
	const char *name = new->sample->series->name;

	if (!new->measure)
		return xasprintf("%s has no %s", name, old->measure->name);
	if (old->measure->unit != new->measure->unit)
		return xasprintf("the units differ: %s, but %s in %s",
				 old->measure->unit, new->measure->unit, name);
	if (old->measure->better != new->measure->better)
		return xasprintf("%s disagrees on which way is better", name);
	if (mixes_units(old->sample, old->measure) ||
	    mixes_units(new->sample, new->measure))
		return xasprintf("%s comes in more than one unit",
				 old->measure->name);
	return NULL;
}

static void match_metric(struct matcher *matcher, const struct sample *old,
			 const struct sample *new, const char *name)
{
	struct contest contest = { .old.sample = old, .new.sample = new };
	char *reason;

	contest.old.measure = sample__measure(old, name);
	if (!contest.old.measure) {
		if (sample__measure(new, name))
			leave_out(matcher, old, true,
				  xasprintf("%s has no %s", old->series->name,
					    name));
		return;
	}
	/* Two different benchmarks meet headline to headline. */
	contest.new.measure = sample__measure(
		new, old->point->benchmark == new->point->benchmark ?
			     contest.old.measure->name :
			     name);
	reason = objection(&contest.old, &contest.new);
	if (reason)
		leave_out(matcher, old, true, reason);
	else
		array_push(matcher->contests, matcher->nr_contests, contest);
}

/* Two commands of one record each are paired whatever their params. */
static bool are_lone_partners(const struct comparison_plan *plan,
			      const struct series *side)
{
	const struct point *old, *new;

	if (!plan->interleaved || plan->sides[0]->nr_samples != 1 ||
	    side->nr_samples != 1 || !has_figures(side->samples[0]) ||
	    !has_figures(plan->sides[0]->samples[0]))
		return false;
	old = plan->sides[0]->samples[0]->point;
	new = side->samples[0]->point;
	return old->benchmark != new->benchmark ||
	       old->workload == new->workload;
}

static void match_sample(struct matcher *matcher, const struct sample *old,
			 const struct series *side)
{
	const struct sample *new = are_lone_partners(matcher->plan, side) ?
					   side->samples[0] :
					   dataset__sample(matcher->plan->set,
							   old->point, side);
	json_t *name;
	size_t i;

	if (!has_figures(new)) {
		leave_out(matcher, old, true,
			  why_absent(matcher, old->point, side));
		return;
	}
	json_array_foreach(matcher->metrics, i, name)
		match_metric(matcher, old, new, json_string_value(name));
}

static void match_all(struct matcher *matcher)
{
	const struct comparison_plan *plan = matcher->plan;
	const struct series *baseline = plan->sides[0];

	for (size_t i = 0; i < baseline->nr_samples; i++) {
		const struct sample *old = baseline->samples[i];

		if (!has_figures(old))
			leave_out(matcher, old, false,
				  why_absent(matcher, old->point, baseline));
		for (size_t j = 1; j < plan->nr_sides && has_figures(old); j++)
			match_sample(matcher, old, plan->sides[j]);
	}
	for (size_t j = 1; j < plan->nr_sides; j++) {
		const struct series *side = plan->sides[j];

		if (are_lone_partners(plan, side))
			continue;
		for (size_t i = 0; i < side->nr_samples; i++) {
			const struct point *point = side->samples[i]->point;

			if (!dataset__sample(plan->set, point, baseline))
				leave_out(matcher, side->samples[i], false,
					  why_absent(matcher, point, baseline));
		}
	}
}

/* The rows of such samples rest on fewer trials than were run. */
static void list_partial(struct matcher *matcher, const struct series *side)
{
	for (size_t i = 0; i < side->nr_samples; i++) {
		const struct sample *sample = side->samples[i];

		if (has_figures(sample) && sample->nr_problems)
			leave_out(matcher, sample, false,
				  xasprintf("%s, %zu of %zu records: %s",
					    side->name, sample->nr_problems,
					    sample->nr_problems +
						    sample->nr_trials,
					    sample->problem));
	}
}

static json_t *percent(double logarithm)
{
	return isfinite(logarithm) ? json__figure(log_to_percent(logarithm)) :
				     NULL;
}

static json_t *row_new(const struct contest *contest, size_t side)
{
	static const char *const directions[] = { "lower", NULL, "higher" };
	const struct contender *old = &contest->old, *new = &contest->new;
	const struct point *point = old->sample->point;
	const struct family *other = new->sample->point->benchmark;
	json_t *row = json_pack("{s:s, s:I, s:O, s:O, s:s, s:s, s:s?}",
				"benchmark", point->benchmark->name, "workload",
				(json_int_t)point->workload, "params",
				point->params, "new_params",
				new->sample->point->params, "metric",
				old->measure->name, "unit", old->measure->unit,
				"better", directions[old->measure->better + 1]);

	if (other != point->benchmark)
		json__set(row, "new_benchmark", json_string(other->name));
	json__set(row, "side", json_integer((json_int_t)side));
	json__set(row, "old_name", json__string(old->sample->series->name));
	json__set(row, "new_name", json__string(new->sample->series->name));
	json__set(row, "old", json__figure(old->median));
	json__set(row, "new", json__figure(new->median));
	json__set(row, "n_old", json_integer((json_int_t)old->nr));
	json__set(row, "n_new", json_integer((json_int_t) new->nr));
	json__set(row, "basis", json_string(basis_names[contest->basis]));
	json__set(row, "change", percent(contest->shift.estimate));
	json__set(row, "low", percent(contest->shift.low));
	json__set(row, "high", percent(contest->shift.high));
	json__set(row, "p", json__figure(contest->shift.p));
	json__set(row, "verdict", json_string(contest->verdict));
	json__set(row, "provisional",
		  json_boolean(contest->basis == BASIS_TRIALS));
	json__set(row, "too_few", json_boolean(contest->too_few));
	json__set(row, "needed",
		  contest->needed ? json_integer((json_int_t)contest->needed) :
				    NULL);
	return row;
}

static size_t side_of(const struct comparison_plan *plan,
		      const struct contest *contest)
{
	size_t side = 1;

	while (plan->sides[side] != contest->new.sample->series)
		side++;
	return side;
}

json_t *comparison__new(const struct comparison_plan *plan)
{
	struct matcher matcher = { .plan = plan,
				   .metrics = metrics__split(plan->metrics),
				   .unmatched = json_array() };
	json_t *comparison = record__new("comparison");
	json_t *sides = json_array(), *rows = json_array();
	size_t nr_paired = 0;

	match_all(&matcher);
	contests__judge(matcher.contests, matcher.nr_contests,
			plan->interleaved, plan->threshold);
	for (size_t i = 0; i < matcher.nr_contests; i++) {
		const struct contest *contest = &matcher.contests[i];

		nr_paired += contest->basis == BASIS_PAIRS;
		json_array_append_new(rows,
				      row_new(contest, side_of(plan, contest)));
	}
	for (size_t i = 0; i < plan->nr_sides; i++) {
		list_partial(&matcher, plan->sides[i]);
		json_array_append_new(sides, series__describe(plan->sides[i]));
	}

	json__set(comparison, "interleaved",
		  json_boolean(
			  plan->interleaved ||
			  (nr_paired && nr_paired == matcher.nr_contests)));
	json__set(comparison, "threshold", json__figure(plan->threshold));
	json__set(comparison, "sides", sides);
	json__set(comparison, "rows", rows);
	json__set(comparison, "unmatched", matcher.unmatched);
	json_decref(matcher.metrics);
	free(matcher.contests);
	return comparison;
}
