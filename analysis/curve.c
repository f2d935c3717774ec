/* Gathers groups into curves, and finds where a curve steps up. */
#include "analysis/curve.h"

#include <math.h>
#include <stdlib.h>

/* A curve is climbing while it gains this much for each doubling of x... */
#define CLIMB_RATIO 1.25
/* ...and a climb is a step if it gains this much in all. */
#define STEP_RATIO 1.5

static size_t count_values(const struct results *results, const char *key)
{
	double *values = xcalloc(results->nr_points, sizeof(*values));
	size_t nr = 0, distinct = 0;

	for (size_t i = 0; i < results->nr_points; i++) {
		values[nr] = value__number(
			fields__get(&results->points[i]->params, key));
		nr += !isnan(values[nr]);
	}
	sort_doubles(values, nr);
	for (size_t i = 0; i < nr; i++)
		distinct += !i || values[i] != values[i - 1];
	free(values);
	return distinct;
}

const struct field *results__axis(const struct results *results)
{
	const struct field *best = NULL;
	size_t most = 1;

	fields__for_each(param, &results->points[0]->params) {
		const size_t nr = count_values(results, param->name);

		if (nr > most) {
			most = nr;
			best = param;
		}
	}
	return best;
}

static int compare_x(const void *left, const void *right)
{
	const struct curve_point *a = left, *b = right;

	return (a->x > b->x) - (a->x < b->x);
}

/* @index leads from what a curve's groups share to the curve. */
static void add_group(struct curves *curves, struct map *index,
		      const char *others, const struct group *group, double x)
{
	const struct measure *measure = group__measure(group, NULL);
	const uint64_t key[] = { (uintptr_t)group->side, (uintptr_t)measure,
				 (uintptr_t)others, group->point->workload };
	void **place = map__place(index, key, sizeof(key));
	struct curve *curve = *place;

	if (!curve) {
		*place = curve = &curves->items[curves->nr++];
		*curve = (struct curve){ .last_x = -INFINITY,
					 .measure = measure };
	}
	if (x > curve->last_x) {
		curve->last = group;
		curve->last_x = x;
	}
	array_push(curve->points, curve->nr_points,
		   (struct curve_point){ x, group__summary(group, measure) });
}

struct curves curves__along(const struct results *results, const char *axis)
{
	struct field axis_field = { .name = intern(axis) };
	const struct fields axes = { .items = &axis_field, .nr = 1 };
	struct fields varying = results__varying(results);
	struct curves curves = { .others = fields__without(&varying, &axes) };
	struct map index = { 0 };
	size_t nr_groups = 0;

	for (size_t i = 0; i < results->nr_points; i++)
		nr_groups += results->points[i]->nr_groups;
	curves.items = xcalloc(nr_groups, sizeof(*curves.items));
	results__for_each_group(group, results) {
		const struct fields *params = &group->point->params;
		const double x = value__number(fields__get(params, axis));
		struct fields others;

		if (isnan(x) || !group->nr_trials)
			continue;
		others = fields__without(params, &axes);
		add_group(&curves, &index, fields__identity(&others), group, x);
		fields__exit(&others);
	}
	array_for_each(curve, curves.items, curves.nr)
		qsort(curve->points, curve->nr_points, sizeof(*curve->points),
		      compare_x);
	fields__exit(&varying);
	map__exit(&index);
	return curves;
}

void curves__exit(struct curves *curves)
{
	array_for_each(curve, curves->items, curves->nr)
		free(curve->points);
	free(curves->items);
	fields__exit(&curves->others);
}

/*
 * The last segment of the climb that starts at segment @first. A climb ends
 * where it flattens, or where it eases to half its pace and then doubles it.
 */
static size_t follow_climb(const double *slopes, size_t nr, size_t first,
			   size_t *steepest)
{
	size_t last = first, easiest = first;

	*steepest = first;
	while (last + 1 < nr && slopes[last + 1] >= log(CLIMB_RATIO)) {
		last++;
		if (2 * slopes[easiest] < fmin(slopes[*steepest], slopes[last]))
			return easiest;
		if (slopes[last] > slopes[*steepest])
			*steepest = easiest = last;
		else if (slopes[last] < slopes[easiest])
			easiest = last;
	}
	return last;
}

size_t curve_steps__find(const struct curve_point *points, size_t nr,
			 struct curve_step *steps)
{
	double *floors = xcalloc(nr, sizeof(*floors));
	double *slopes = xcalloc(nr, sizeof(*slopes));
	size_t nr_steps = 0;

	/* Noise only adds time, and a larger size is never truly quicker. */
	for (size_t i = nr; i--;)
		floors[i] = fmin(points[i].y.median,
				 i + 1 < nr ? floors[i + 1] : INFINITY);
	for (size_t i = 0; i + 1 < nr; i++)
		if (floors[i] > 0 && points[i].x > 0)
			slopes[i] = log(floors[i + 1] / floors[i]) /
				    log2(points[i + 1].x / points[i].x);

	for (size_t first = 0; first + 1 < nr; first++) {
		size_t steepest, last;

		if (!(slopes[first] >= log(CLIMB_RATIO)))
			continue;
		last = follow_climb(slopes, nr - 1, first, &steepest);
		if (floors[last + 1] >= STEP_RATIO * floors[first])
			steps[nr_steps++] = (struct curve_step){
				points[steepest].x, points[steepest + 1].x,
				floors[first], floors[last + 1]
			};
		first = last;
	}
	free(floors);
	free(slopes);
	return nr_steps;
}
