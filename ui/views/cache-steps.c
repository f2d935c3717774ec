/* The steps in a curve of sizes, beside the caches that should explain them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/internal.h"

/*
 * A step may lie this many times from its cache's size: one that is shared, or
 * indexed by physical address, overflows before it is full.
 */
#define FURTHEST_RATIO 4

/* A step, and how near to it the nearest cache is. */
struct step_match {
	const struct curve_step *step;
	double nearest;
	bool explained;
};

bool cache_size__holds_data(const struct cache_size *cache)
{
	const char *name = cache->name;

	return name && *name && name[strlen(name) - 1] != 'i' &&
	       cache->size > 0;
}

/* How many times too large or too small the step is; about 1 if it fits. */
static double distance(const struct curve_step *step,
		       const struct cache_size *cache)
{
	const double size = (double)cache->size;

	if (!cache_size__holds_data(cache))
		return INFINITY;
	/* The 1% breaks a tie in favour of the cache where the step starts. */
	return fmax(1, fmax(step->from / size, 1.01 * size / step->to));
}

/* The step nearest to @cache, unless another cache is nearer to it; or NULL. */
static struct step_match *match_of(const struct cache_size *cache,
				   struct step_match *matches, size_t nr)
{
	struct step_match *best = NULL;

	array_for_each(match, matches, nr)
		if (distance(match->step, cache) <= match->nearest &&
		    match->nearest <
			    (best ? best->nearest : FURTHEST_RATIO * 1.02))
			best = match;
	return best;
}

static void add_step(struct table *table, const struct curve_step *step,
		     const char *unit)
{
	table__cell(table, "%s to %s", units__bytes(step->from).text,
		    units__bytes(step->to).text);
	table__cells(table, units__figure(step->before, unit).text,
		     units__figure(step->after, unit).text);
}

static void add_cache(struct table *table, const struct curve *curve,
		      const struct cache_size *cache, struct step_match *match)
{
	const double size = (double)cache->size;
	const bool swept = curve->points[0].x <= size && curve->last_x > size;

	table__cells(table, cache->name, units__bytes(size).text);
	if (match) {
		add_step(table, match->step, curve->measure->unit);
		match->explained = true;
		return;
	}
	table__cells(table, swept ? "none found" : "not swept", "", "");
}

static void fill_table(struct table *table, const struct curve *curve)
{
	const struct detail *detail = &curve->last->detail;
	struct curve_step *steps = xcalloc(curve->nr_points, sizeof(*steps));
	const size_t nr = curve_steps__find(curve->points, curve->nr_points,
					    steps);
	struct step_match *matches = xcalloc(nr, sizeof(*matches));

	for (size_t i = 0; i < nr; i++) {
		matches[i] = (struct step_match){ &steps[i], INFINITY, false };
		array_for_each(cache, detail->caches, detail->nr_caches)
			matches[i].nearest = fmin(matches[i].nearest,
						  distance(&steps[i], cache));
	}
	table__columns(table, { "cache", .align = ALIGN_LEFT },
		       { "size", .align = ALIGN_RIGHT },
		       { "step in the curve", .align = ALIGN_LEFT },
		       { "before", .align = ALIGN_RIGHT },
		       { "after", .align = ALIGN_RIGHT });
	array_for_each(cache, detail->caches, detail->nr_caches)
		if (cache_size__holds_data(cache))
			add_cache(table, curve, cache,
				  match_of(cache, matches, nr));
	array_for_each(match, matches, nr) {
		if (match->explained)
			continue;
		table__cells(table, "-", "-");
		add_step(table, match->step, curve->measure->unit);
	}
	free(matches);
	free(steps);
}

static const char *pages_text(struct value huge_pages)
{
	if (huge_pages.type != VALUE_FLAG)
		return "";
	return huge_pages.flag ?
		       "Huge pages were in use." :
		       "No huge pages, so TLB misses add to the larger sizes.";
}

/* The swept size: the first param in bytes, of results that list caches. */
static const char *size_param(const struct results *results)
{
	results__for_each_group(group, results)
		fields__for_each(param, &group->point->params)
			if (group->detail.lists_caches &&
			    param->unit == UNIT_BYTES)
				return param->name;
	return NULL;
}

void add_cache_steps(struct document *document, const struct layout *layout)
{
	const char *axis = size_param(layout->results);
	struct curves curves;

	if (!axis)
		return;
	curves = curves__along(layout->results, axis);
	array_for_each(curve, curves.items, curves.nr) {
		struct inset *inset;

		if (!curve->last->detail.lists_caches || curve->nr_points < 2)
			continue;
		inset = document__alloc(document, 1, sizeof(*inset));
		inset->topic = "Caches and steps";
		inset->title = layout__curve_title(layout, &curves, curve);
		inset->caption = pages_text(curve->last->detail.huge_pages);
		fill_table(&inset->table, curve);
		document__add(document, ELEMENT_INSET)->inset = inset;
	}
	curves__exit(&curves);
}
