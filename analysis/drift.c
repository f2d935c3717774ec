/*
 * Speeds are compared point by point, since a benchmark that keeps other cores
 * busy, or sleeps, itself changes how fast the loop runs.
 */
#include "analysis/drift.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"

/* Frees @numbers. NAN if there are none. */
static double take_median(struct numbers *numbers)
{
	const double middle = median(numbers->items, numbers->nr);

	free(numbers->items);
	return middle;
}

/* @group may be NULL. */
static double median_reference(const struct group *group)
{
	struct numbers times = { 0 };

	for (size_t i = 0; group && i < group->nr_trials; i++)
		if (!isnan(group->trials[i].reference))
			array_push(times.items, times.nr,
				   group->trials[i].reference);
	return take_median(&times);
}

double drift__change(const struct dataset *set, const struct side *baseline,
		     const struct side *side)
{
	struct numbers ratios = { 0 };

	for (size_t i = 0; i < baseline->nr_groups; i++) {
		const struct group *old = baseline->groups[i];
		const double ratio = median_reference(dataset__group(
					     set, old->point, side)) /
				     median_reference(old);

		if (isfinite(ratio))
			array_push(ratios.items, ratios.nr, log(ratio));
	}
	return round_figure(100 * expm1(take_median(&ratios)));
}

/* Adjusting only some of a row's figures would make a change out of nothing. */
static bool all_follow(const struct point *point, const struct measure *measure)
{
	for (size_t i = 0; i < point->nr_groups; i++) {
		const struct group *group = point->groups[i];

		array_for_each(trial, group->trials, group->nr_trials) {
			const struct figure *figure =
				trial_summary__figure(trial, measure);

			if (figure && !figure->follows_reference)
				return false;
		}
	}
	return measure->better != BETTER_NEITHER;
}

static void scale_numbers(struct numbers *numbers, double factor)
{
	array_for_each(number, numbers->items, numbers->nr)
		*number *= factor;
}

/* A time grows with the loop's, and a rate falls. */
static void adjust_trial(struct trial_summary *trial,
			 const struct measure *measure, double reference)
{
	struct figure *figure = trial_summary__figure(trial, measure);
	const double factor = pow(trial->reference / reference,
				  measure->better);

	if (!figure)
		return;
	figure->value *= factor;
	figure->is_adjusted = true;
	array_for_each(turns, trial->turns, trial->nr_turns)
		if (turns->measure == measure)
			scale_numbers(&turns->turns, factor);
}

static void adjust_point(const struct group *baseline)
{
	const struct point *point = baseline->point;
	const struct trial_summary *first = baseline->trials;
	const double reference = median_reference(baseline);

	array_for_each(figure, first->figures, first->nr_figures) {
		if (!all_follow(point, figure->measure))
			continue;
		for (size_t i = 0; i < point->nr_groups; i++)
			array_for_each(trial, point->groups[i]->trials,
				       point->groups[i]->nr_trials)
				adjust_trial(trial, figure->measure, reference);
	}
}

static int check_references(const struct side *side)
{
	size_t nr = 0;

	for (size_t i = 0; i < side->nr_groups; i++)
		array_for_each(trial, side->groups[i]->trials,
			       side->groups[i]->nr_trials)
			nr += isnan(trial->reference) != 0;
	if (nr)
		return fail(
			"--adjust needs the key 'reference' in every record, but %zu of %zu in '%s' lack%s it, as those of --classic, perfkit 0.1 and other tools do",
			nr, side->nr_records, side->name, nr == 1 ? "s" : "");
	return 0;
}

int drift__adjust(struct dataset *set)
{
	const struct side *baseline = set->sides.items[0];

	for (size_t i = 0; i < set->sides.nr; i++)
		if (check_references(set->sides.items[i]))
			return -1;
	for (size_t i = 0; i < baseline->nr_groups; i++)
		if (baseline->groups[i]->nr_trials &&
		    baseline->groups[i]->point->nr_groups > 1)
			adjust_point(baseline->groups[i]);
	set->is_adjusted = true;
	return 0;
}

bool group__is_adjusted(const struct group *group,
			const struct measure *measure)
{
	const struct figure *figure = trial_summary__figure(group->trials,
							    measure);

	return figure && figure->is_adjusted;
}
