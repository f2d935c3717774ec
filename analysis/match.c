/* Finds each result's partner, and says why wherever there is none. */
#include "analysis/match.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/counts.h"
#include "analysis/drift.h"
#include "analysis/functions.h"
#include "analysis/query.h"
#include "analysis/verdict.h"

struct matcher {
	const struct dataset *set;
	struct side *const *sides; /* the baseline first */
	size_t nr_sides;
	const char *metrics; /* as given to --metric, or NULL */
	struct partners partners;

	struct comparison *comparison;
	struct row_sources *sources; /* of each row */
	size_t nr_sources;
};

/* Within one run of compare, its sides need no number. */
static const char *name_of(const struct matcher *matcher,
			   const struct side *side)
{
	return matcher->comparison->interleaved ? side->plain_name : side->name;
}

/* A gate fails on what is @lost, since a regression could hide there. */
static void leave_out(struct matcher *matcher, const struct group *group,
		      bool lost, const char *reason)
{
	const struct point *point = group->point;

	array_push(matcher->comparison->unmatched,
		   matcher->comparison->nr_unmatched,
		   (struct unmatched){
			   .benchmark = point->results->benchmark,
			   .workload = point->workload,
			   .params = fields__without(&point->params, NULL),
			   .name = name_of(matcher, group->side),
			   .reason = reason,
			   .lost = lost });
}

static void leave_out_some(struct matcher *matcher, const struct group *group,
			   size_t nr, bool lost, const char *reason)
{
	struct comparison *comparison = matcher->comparison;

	leave_out(matcher, group, lost,
		  intern_format("%s, %zu of %zu records: %s",
				name_of(matcher, group->side), nr,
				group->nr_problems + group->nr_trials, reason));
	comparison->unmatched[comparison->nr_unmatched - 1].partial = true;
}

static bool has_figures(const struct group *group)
{
	return group && group->nr_trials;
}

static const char *why_absent(const struct matcher *matcher,
			      const struct point *point,
			      const struct side *side)
{
	const struct group *group = dataset__group(matcher->set, point, side);
	const char *name = name_of(matcher, side);

	if (group)
		return intern_format("%s: %s", name, group->problem);
	for (const struct point *other = point->sibling; other != point;
	     other = other->sibling)
		if (dataset__group(matcher->set, other, side))
			return intern_format("%s has workload %" PRId64
					     ", not %" PRId64,
					     name, other->workload,
					     point->workload);
	return intern_format(REASON_MISSING " %s", name);
}

/* Figures in different units cannot be pooled, nor some quietly dropped. */
static bool mixes_units(const struct source *source)
{
	array_for_each(trial, source->group->trials, source->group->nr_trials)
		array_for_each(figure, trial->figures, trial->nr_figures)
			if (figure->measure != source->measure &&
			    figure->measure->name == source->measure->name)
				return true;
	return false;
}

/* NULL if they can be compared. @name is the new side's. */
static const char *objection(const struct source *old, const struct source *new,
			     const char *name)
{
	if (!new->measure)
		return intern_format("%s has no %s", name, old->measure->name);
	if (old->measure->unit != new->measure->unit)
		return intern_format("the units differ: %s, but %s in %s",
				     old->measure->unit, new->measure->unit,
				     name);
	if (old->measure->better != new->measure->better)
		return intern_format("%s disagrees on which way is better",
				     name);
	if (mixes_units(old) || mixes_units(new))
		return intern_format("%s comes in more than one unit",
				     old->measure->name);
	return NULL;
}

static void list_lacking(struct matcher *matcher, const struct source *source)
{
	const struct group *group = source->group;
	const size_t nr = group->nr_trials -
			  group__count(group, source->measure);

	if (nr)
		leave_out_some(matcher, group, nr, true,
			       intern_format("no %s", source->measure->name));
}

static bool starts_with_copy(const struct group *new, const struct group *old)
{
	if (new->nr_trials <= old->nr_trials)
		return false;
	for (size_t i = 0; i < old->nr_trials; i++) {
		const struct trial_summary *a = &old->trials[i];
		const struct trial_summary *b = &new->trials[i];

		if (a->time != b->time || a->invocation != b->invocation ||
		    a->pair_side != b->pair_side ||
		    a->figures[0].value != b->figures[0].value)
			return false;
	}
	return true;
}

/* When a copy of the old file was appended to, old trials outvote the new. */
static void list_copies(struct matcher *matcher, const struct source *old,
			const struct source *new)
{
	const size_t nr = old->group->nr_trials;
	double before, after;

	if (!starts_with_copy(new->group, old->group))
		return;
	before = group__summary(old->group, old->measure).median;
	after = group__summary(
			&(struct group){ .trials = new->group->trials + nr,
					 .nr_trials = new->group->nr_trials -
						      nr },
			new->measure)
			.median;
	if (100 * (before - after) * old->measure->better >
	    fabs(before) * matcher->comparison->threshold)
		leave_out_some(
			matcher, new->group, nr, true,
			"copies of the baseline's, which hide worse ones");
}

static struct row_side row_side_of(const struct matcher *matcher,
				   const struct group *group)
{
	return (struct row_side){
		.name = name_of(matcher, group->side),
		.benchmark = group->point->results->benchmark,
		.params = fields__without(&group->point->params, NULL),
	};
}

static void add_row(struct matcher *matcher, const struct row_sources *sources,
		    size_t side)
{
	const struct source *old = &sources->old, *new = &sources->new;

	array_push(matcher->sources, matcher->nr_sources, *sources);
	array_push(matcher->comparison->rows, matcher->comparison->nr_rows,
		   (struct row){ .old = row_side_of(matcher, old->group),
				 .new = row_side_of(matcher, new->group),
				 .side = side,
				 .workload = old->group->point->workload,
				 .metric = old->measure->name,
				 .unit = old->measure->unit,
				 .better = old->measure->better,
				 .is_adjusted = group__is_adjusted(
					 old->group, old->measure) });
	list_lacking(matcher, old);
	list_lacking(matcher, new);
	list_copies(matcher, old, new);
}

/* False if neither group has the metric. */
static bool match_metric(struct matcher *matcher, const struct group *old,
			 const struct group *new, size_t side, const char *name)
{
	struct row_sources sources = {
		.old = { .group = old, .measure = group__measure(old, name) },
		.new = { .group = new, .measure = group__measure(new, name) },
	};
	const char *reason;

	if (!sources.old.measure && !sources.new.measure)
		return false;
	/* Two different benchmarks meet headline to headline. */
	if (sources.old.measure && old->point->results == new->point->results)
		sources.new.measure = group__measure(new,
						     sources.old.measure->name);
	reason = sources.old.measure ?
			 objection(&sources.old, &sources.new,
				   name_of(matcher, new->side)) :
			 intern_format("%s has no %s",
				       name_of(matcher, old->side), name);
	if (reason || !sources.old.measure)
		leave_out(matcher, old, true, reason);
	else
		add_row(matcher, &sources, side);
	return true;
}

/* The group of @side that @group is compared with, or NULL. */
static const struct group *partner_of(const struct matcher *matcher,
				      const struct group *group,
				      const struct side *side)
{
	return partners__get(&matcher->partners, group, side) ?:
		       dataset__group(matcher->set, group->point, side);
}

static void match_group(struct matcher *matcher, const struct group *old,
			size_t place)
{
	const struct side *side = matcher->sides[place];
	const struct group *new = partner_of(matcher, old, side);
	struct names metrics;
	bool any = false;

	if (!has_figures(new)) {
		leave_out(matcher, old, true,
			  why_absent(matcher, new ? new->point : old->point,
				     side));
		return;
	}
	metrics = metrics__split(matcher->metrics ?: old->judged);
	array_for_each(name, metrics.items, metrics.nr)
		any |= match_metric(matcher, old, new, place, *name);
	free(metrics.items);
	if (!any)
		leave_out(matcher, old, false, "it has no chosen metric");
}

static void match_all(struct matcher *matcher)
{
	const struct side *baseline = matcher->sides[0];

	for (size_t j = 1;
	     j < matcher->nr_sides && matcher->comparison->interleaved; j++)
		partners__add(&matcher->partners, baseline, matcher->sides[j]);
	for (size_t i = 0; i < baseline->nr_groups; i++) {
		const struct group *old = baseline->groups[i];

		if (!has_figures(old))
			leave_out(matcher, old, old->nr_blank,
				  why_absent(matcher, old->point, baseline));
		for (size_t j = 1; j < matcher->nr_sides && has_figures(old);
		     j++)
			match_group(matcher, old, j);
	}
	for (size_t j = 1; j < matcher->nr_sides; j++) {
		const struct side *side = matcher->sides[j];

		for (size_t i = 0; i < side->nr_groups; i++) {
			const struct point *point = side->groups[i]->point;

			if (!partner_of(matcher, side->groups[i], baseline) &&
			    (side->groups[i]->nr_trials ||
			     !side->groups[i]->nr_failed))
				leave_out(matcher, side->groups[i], false,
					  why_absent(matcher, point, baseline));
		}
	}
}

/* The rows of such groups rest on fewer trials than were run. */
static void list_problems(struct matcher *matcher, const struct side *side)
{
	for (size_t i = 0; i < side->nr_groups; i++) {
		const struct group *group = side->groups[i];

		/* A benchmark that failed counts even if it is new. */
		if (has_figures(group) ?
			    group->nr_problems :
			    group->nr_failed && !partner_of(matcher, group,
							    matcher->sides[0]))
			leave_out_some(matcher, group, group->nr_problems,
				       group->nr_blank || group->nr_failed,
				       group->problem);
	}
}

/*
 * A partner without a figure has been listed, and each run of compare may end
 * in half a pair. The baseline loses nothing by trials that ran with other
 * sides.
 */
static void list_unpaired(struct matcher *matcher, const struct source *source,
			  const struct source *partner)
{
	const bool interleaved = matcher->comparison->interleaved;
	const struct side *side = source->group->side;
	const struct group *other = partner->group;
	const size_t listed = other->nr_problems + other->nr_trials -
			      group__count(other, partner->measure);

	if (source->nr_unpaired > listed + interleaved)
		leave_out_some(
			matcher, source->group, source->nr_unpaired,
			(interleaved || side != matcher->sides[0]) &&
				source->nr_unpaired >
					listed + MAX(side->comparisons.nr, 1),
			"not in a whole pair");
}

static void check_trial(struct warnings *warnings, const int64_t *own,
			const int64_t *usual)
{
	for (int i = 0; i < NR_CONDITIONS; i++)
		if (condition__differs(own[i], usual[i]))
			warnings__add(warnings, conditions[i].warning,
				      conditions[i].differs(own[i], usual[i]));
}

static void check_trials(struct warnings *warnings, const struct group *old,
			 const struct group *group)
{
	array_for_each(first, old->trials, 1)
		array_for_each(trial, group->trials, group->nr_trials)
			check_trial(warnings, trial->conditions,
				    first->conditions);
}

static void check_sides(struct matcher *matcher)
{
	struct side_summary *sides = matcher->comparison->sides;

	for (size_t i = 0; i < matcher->nr_sources; i++) {
		const struct row_sources *row = &matcher->sources[i];
		const struct group *old = row->old.group, *new = row->new.group;

		if (!i || old != row[-1].old.group)
			check_trials(&sides[0].warnings, old, old);
		if (!i || new != row[-1].new.group)
			check_trials(&sides[matcher->comparison->rows[i].side]
					      .warnings,
				     old, new);
	}
}

/* Each row looked as far as its shorter side, and the least of them counts. */
static void measure_reach(struct matcher *matcher)
{
	int64_t life = INT64_MAX, runs = INT64_MAX;

	for (size_t i = 0; i < 2 * matcher->nr_sources; i++) {
		const struct row_sources *row = &matcher->sources[i / 2];
		const struct group *group = (i % 2 ? row->new : row->old).group;
		int64_t longest = 0, nr = 0;

		array_for_each(trial, group->trials, group->nr_trials) {
			longest = MAX(longest, trial->elapsed);
			nr += trial->conditions[CONDITION_EXIT_STATUS] !=
			      COUNT_UNKNOWN;
		}
		life = MIN(life, longest);
		runs = MIN(runs, nr);
		matcher->comparison->longest_life = life;
		matcher->comparison->nr_runs = runs;
	}
}

static struct comparison *compare_sides(struct matcher *matcher,
					const struct question *question,
					bool interleaved)
{
	struct comparison *comparison = xcalloc(1, sizeof(*comparison));

	comparison->interleaved = interleaved;
	comparison->is_adjusted = matcher->set->is_adjusted;
	comparison->threshold = question->threshold >= 0 ?
					round_figure(question->threshold) :
					DEFAULT_THRESHOLD;
	array_for_each(side, matcher->sides, matcher->nr_sides)
		comparison->level = level__stricter(comparison->level,
						    (*side)->level);
	matcher->comparison = comparison;
	matcher->metrics = question->metrics;
	match_all(matcher);
	comparison__judge(comparison, matcher->sources);
	comparison__add_means(comparison, &matcher->sources);
	matcher->nr_sources = comparison->nr_rows;
	array_for_each(row, matcher->sources, matcher->nr_sources) {
		/* The rows of one group follow each other. */
		if (row > matcher->sources &&
		    row[-1].new.group == row->new.group)
			continue;
		list_unpaired(matcher, &row->old, &row->new);
		list_unpaired(matcher, &row->new, &row->old);
	}
	for (size_t i = 0; i < matcher->nr_sides; i++) {
		struct side_summary summary = side__summary(matcher->sides[i]);

		summary.name = name_of(matcher, matcher->sides[i]);
		if (i)
			summary.reference_change =
				drift__change(matcher->set, matcher->sides[0],
					      matcher->sides[i]);
		array_push(comparison->sides, comparison->nr_sides, summary);
		list_problems(matcher, matcher->sides[i]);
	}
	comparison__find_moved(comparison, matcher->sources);
	comparison__find_functions(comparison, matcher->sources);
	check_sides(matcher);
	measure_reach(matcher);
	if (comparison->nr_rows &&
	    comparison__count(comparison).bases[BASIS_PAIRS] ==
		    comparison->nr_rows)
		comparison->interleaved = true;
	free(matcher->sources);
	partners__exit(&matcher->partners);
	return comparison;
}

/* Whether they are different sides of one run of compare, and nothing else. */
static bool are_one_comparison(const struct sides *sides)
{
	const struct side *first = sides->items[0];

	for (size_t i = 0; i < sides->nr; i++) {
		const struct side *side = sides->items[i];

		if (side->nr_paired != side->nr_records ||
		    side->comparisons.nr != 1 ||
		    side->comparisons.items[0] != first->comparisons.items[0] ||
		    (i && side->pair.side == first->pair.side))
			return false;
	}
	return true;
}

struct comparison *dataset__compare(const struct dataset *set,
				    const struct question *question)
{
	struct matcher matcher = { .set = set,
				   .sides = set->sides.items,
				   .nr_sides = set->sides.nr };

	return compare_sides(&matcher, question,
			     set->sides.rule == SIDES_BY_PAIR ||
				     are_one_comparison(&set->sides));
}

struct comparison *dataset__compare_again(const struct dataset *set,
					  const char *invocation,
					  const struct question *question)
{
	struct side *sides[SIDES_MAX], empty[2] = { 0 };
	struct matcher matcher = { .set = set, .sides = sides };
	struct question asked = *question;
	struct comparison *comparison;
	size_t nr = SIDES_MAX;
	const struct side *last;

	while (!(last = sides__of_comparison(&set->sides, invocation, nr - 1)))
		nr--;
	nr = MAX(nr, 2);
	/* A side with no record selected is left out, while two remain. */
	for (size_t i = 0; i < nr; i++) {
		struct side *side = sides__of_comparison(&set->sides,
							 invocation, i);

		if (!side && matcher.nr_sides + nr - i <= 2) {
			side = &empty[matcher.nr_sides];
			side->plain_name = intern(side_name(i, i + 1).text);
		}
		if (side)
			sides[matcher.nr_sides++] = side;
	}
	if (!asked.metrics)
		asked.metrics = last->pair.metrics;
	if (asked.threshold < 0)
		asked.threshold = last->pair.threshold;
	comparison = compare_sides(&matcher, &asked, true);
	comparison->invocation = invocation;
	return comparison;
}

void comparison__add_unjudged(struct comparison *comparison,
			      const struct dataset *set, const char *metrics)
{
	struct names names = metrics__split(metrics);
	char *others = NULL;

	array_for_each(name, names.items, names.nr) {
		bool judged = false;

		array_for_each(row, comparison->rows, comparison->nr_rows)
			judged |= row->metric == *name;
		if (!judged)
			text__append(&others, "%s%s", others ? "," : "", *name);
	}
	if (others)
		comparison->unjudged = dataset__compare(
			set, &(struct question){ .metrics = others });
	free(others);
	free(names.items);
}
