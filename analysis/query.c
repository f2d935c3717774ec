/* Walks, measures and medians of the groups of a dataset. */
#include "analysis/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct group *results__next(const struct results *results,
				  const struct group *group)
{
	const size_t next_point = group ? group->point->place + 1 : 0;

	if (group && group->place + 1 < group->point->nr_groups)
		return group->point->groups[group->place + 1];
	return next_point < results->nr_points ?
		       results->points[next_point]->groups[0] :
		       NULL;
}

struct fields results__varying(const struct results *results)
{
	struct fields names = { 0 };

	for (size_t i = 1; i < results->nr_points; i++)
		fields__add_differing(&names, &results->points[0]->params,
				      &results->points[i]->params);
	return names;
}

bool results__has_sides(const struct results *results)
{
	results__for_each_group(group, results)
		if (group->side != results->points[0]->groups[0]->side)
			return true;
	return false;
}

bool results__has_workloads(const struct results *results)
{
	for (size_t i = 1; i < results->nr_points; i++)
		if (results->points[i]->workload !=
		    results->points[0]->workload)
			return true;
	return false;
}

static bool is_called(const struct measure *measure, const char *name,
		      const struct measure *headline)
{
	const size_t stem = strlen(headline->name);

	return !strcasecmp(measure->name, name) ||
	       (text__starts_with(measure->name, headline->name) &&
		measure->name[stem] == '.' &&
		!strcasecmp(measure->name + stem + 1, name));
}

const struct measure *group__measure(const struct group *group,
				     const char *name)
{
	const struct measure *found = NULL;

	for (size_t i = 0; i < group->nr_trials && !found; i++) {
		const struct trial_summary *trial = &group->trials[i];

		array_for_each(figure, trial->figures, trial->nr_figures) {
			if (!name || !strcmp(figure->measure->name, name))
				return figure->measure;
			if (!found && is_called(figure->measure, name,
						trial->figures[0].measure))
				found = figure->measure;
		}
	}
	return found;
}

const struct measure *results__measure(const struct results *results,
				       const char *name)
{
	results__for_each_group(group, results) {
		const struct measure *measure = group__measure(group, name);

		if (measure)
			return measure;
	}
	return NULL;
}

struct figure *trial_summary__figure(const struct trial_summary *trial,
				     const struct measure *measure)
{
	array_for_each(figure, trial->figures, trial->nr_figures)
		if (figure->measure == measure)
			return figure;
	return NULL;
}

double trial_summary__value(const struct trial_summary *trial,
			    const struct measure *measure)
{
	const struct figure *figure = trial_summary__figure(trial, measure);

	return figure ? figure->value : NAN;
}

size_t group__count(const struct group *group, const struct measure *measure)
{
	size_t nr = 0;

	array_for_each(trial, group->trials, group->nr_trials)
		nr += !isnan(trial_summary__value(trial, measure));
	return nr;
}

/* How many values at each end lie outside the sign test's 95% interval. */
static size_t outside_interval(size_t nr)
{
	const double n = (double)nr;
	double log_chance = -n * M_LN2, tail = 0;
	size_t k = 0;

	while ((tail += exp(log_chance)) <= 0.025) {
		log_chance += log((n - (double)k) / (double)(k + 1));
		k++;
	}
	return k ? k - 1 : 0;
}

struct summary group__summary(const struct group *group,
			      const struct measure *measure)
{
	double *values = xcalloc(group->nr_trials, sizeof(*values));
	struct summary summary = { NAN, NAN, NAN, 0 };

	for (size_t i = 0; i < group->nr_trials; i++) {
		values[summary.nr] = trial_summary__value(&group->trials[i],
							  measure);
		summary.nr += !isnan(values[summary.nr]);
	}
	if (summary.nr) {
		const size_t outside = outside_interval(summary.nr);

		summary.median = median(values, summary.nr);
		summary.low = values[outside];
		summary.high = values[summary.nr - 1 - outside];
	}
	if (group->nr_trials == 1 && measure == group__measure(group, NULL)) {
		summary.low = group->trials[0].least_run;
		summary.high = group->trials[0].greatest_run;
	}
	free(values);
	return summary;
}

struct origin trial_summary__origin(const struct trial_summary *trial)
{
	return (struct origin){ trial->time, trial->context->kernel,
				trial->context->tags };
}

struct series group__series(const struct group *group,
			    const struct measure *measure)
{
	const struct side *side = group->side;
	const bool labelled = side->labels.nr || side->nr_paired ||
			      side->nr_of_commands;

	return (struct series){ .benchmark = group->point->results->benchmark,
				.workload = group->point->workload,
				.params = &group->point->params,
				.label = labelled ? side->plain_name : NULL,
				.metric = measure->name,
				.unit = measure->unit,
				.better = measure->better };
}

struct series_summary group__series_summary(const struct group *group,
					    const struct measure *measure)
{
	const struct summary summary = group__summary(group, measure);
	const bool spanned = summary.nr > 1 || summary.low < summary.high;
	const struct trial_summary *newest = group->trials;

	array_for_each(trial, group->trials, group->nr_trials)
		if (trial->time >= newest->time)
			newest = trial;
	return (struct series_summary){
		.series = group__series(group, measure),
		.side = group->side->name,
		.newest = trial_summary__origin(newest),
		.value = summary.median,
		.low = spanned ? summary.low : NAN,
		.high = spanned ? summary.high : NAN,
		.span = summary.nr >= SUMMARY_INTERVAL_TRIALS ? "interval" :
			summary.nr > 1			      ? "trials" :
			spanned				      ? "runs" :
								NULL,
		.nr = summary.nr,
	};
}
