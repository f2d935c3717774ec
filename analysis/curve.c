#include "analysis/curve.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"

/* A curve is climbing while it gains this much for each doubling of x... */
#define CLIMB_RATIO 1.25
/* ...and a climb is a step if it gains this much in all. */
#define STEP_RATIO 1.5

static size_t count_values(const struct family *benchmark, const char *key)
{
	double *values = xcalloc(benchmark->nr_points, sizeof(*values));
	size_t nr = 0, distinct = 0;

	for (size_t i = 0; i < benchmark->nr_points; i++) {
		values[nr] = json__number(benchmark->points[i]->params, key);
		nr += !isnan(values[nr]);
	}
	sort_doubles(values, nr);
	for (size_t i = 0; i < nr; i++)
		distinct += !i || values[i] != values[i - 1];
	free(values);
	return distinct;
}

const char *family__axis(const struct family *benchmark)
{
	const char *key, *best = NULL;
	size_t most = 1;
	json_t *value;

	json_object_foreach(benchmark->points[0]->params, key, value) {
		const size_t nr = count_values(benchmark, key);

		if (nr > most) {
			most = nr;
			best = key;
		}
	}
	return best;
}

static int compare_x(const void *left, const void *right)
{
	const struct curve_point *a = left, *b = right;

	return (a->x > b->x) - (a->x < b->x);
}

/* @index maps what a curve's samples share to its place in @curves. */
static void add_sample(struct curves *curves, json_t *index, const char *name,
		       const struct sample *sample, double x)
{
	const struct measure *measure = sample__measure(sample, NULL);
	const struct curve_point point = { x,
					   sample__summary(sample, measure) };
	struct curve *curve;
	char *key;

	if (!point.y.nr)
		return;
	key = xasprintf("%p %p %s", sample->series, measure, name);
	if (!json_object_get(index, key)) {
		json__set(index, key, json_integer((json_int_t)curves->nr));
		array_push(curves->items, curves->nr,
			   (struct curve){ .name = xstrdup(name),
					   .last_x = -INFINITY,
					   .measure = measure });
	}
	curve = &curves->items[json__integer(index, key)];
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it is indexed */
	if (x > curve->last_x) {
		curve->last = sample;
		curve->last_x = x;
	}
	array_push(curve->points, curve->nr_points, point);
	free(key);
}

struct curves curves__along(const struct family *benchmark, const char *axis)
{
	const bool workloads = family__has_workloads(benchmark);
	json_t *others = family__varying(benchmark), *index = json_object();
	struct curves curves = { 0 };

	json_object_del(others, axis);
	for (size_t i = 0; i < benchmark->nr_points; i++) {
		const struct point *point = benchmark->points[i];
		const double x = json__number(point->params, axis);
		char *name = params__text(point->params, others);

		if (workloads)
			text__append(&name, "%sworkload %" PRId64,
				     *name ? " " : "", point->workload);
		for (size_t j = 0; j < point->nr_samples && !isnan(x); j++)
			add_sample(&curves, index, name, point->samples[j], x);
		free(name);
	}
	for (size_t i = 0; i < curves.nr; i++)
		qsort(curves.items[i].points, curves.items[i].nr_points,
		      sizeof(struct curve_point), compare_x);
	json_decref(others);
	json_decref(index);
	return curves;
}

void curves__exit(struct curves *curves)
{
	for (size_t i = 0; i < curves->nr; i++) {
		free(curves->items[i].name);
		free(curves->items[i].points);
	}
	free(curves->items);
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

size_t steps__find(const struct curve_point *points, size_t nr,
		   struct step *steps)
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
			steps[nr_steps++] = (struct step){
				points[steepest].x, points[steepest + 1].x,
				floors[first], floors[last + 1]
			};
		first = last;
	}
	free(floors);
	free(slopes);
	return nr_steps;
}
