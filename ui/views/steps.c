/* The steps in a curve of sizes, beside the caches that should explain them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/figures.h"
#include "ui/units.h"

/* A shared cache, or one indexed by physical address, spills early. */
#define FURTHEST_RATIO 4

bool cache__holds_data(const json_t *cache)
{
	const char *name = json__text(cache, "name");

	return name && *name && name[strlen(name) - 1] != 'i' &&
	       json__number(cache, "size") > 0;
}

/* How many times too large or too small the step is; about 1 if it fits. */
static double distance(const struct step *step, const json_t *cache)
{
	const double size = json__number(cache, "size");

	if (!cache__holds_data(cache))
		return INFINITY;
	/* A cache that just holds the first size is the better explanation. */
	return fmax(1, fmax(step->from / size, 1.01 * size / step->to));
}

/* The step nearest to @cache, unless another cache is nearer to it; or @nr. */
static size_t step_of(const json_t *cache, const json_t *caches,
		      const struct step *steps, size_t nr)
{
	size_t best = nr;
	double nearest = FURTHEST_RATIO * 1.02;

	for (size_t i = 0; i < nr; i++) {
		const double own = distance(&steps[i], cache);
		bool taken = false;
		json_t *other;
		size_t j;

		json_array_foreach(caches, j, other)
			taken |= distance(&steps[i], other) < own;
		if (!taken && own < nearest) {
			nearest = own;
			best = i;
		}
	}
	return best;
}

static void add_step(struct table *table, const struct step *step,
		     const char *unit)
{
	table__cell(table, "%s to %s", units__bytes(step->from).text,
		    units__bytes(step->to).text);
	table__cell(table, "%s", units__figure(step->before, unit).text);
	table__cell(table, "%s", units__figure(step->after, unit).text);
}

static void add_cache(struct table *table, const struct curve *curve,
		      const json_t *cache, const struct step *step)
{
	const double size = json__number(cache, "size");
	const bool swept = curve->points[0].x <= size &&
			   curve->points[curve->nr_points - 1].x > size;

	table__cell(table, "%s", json__text(cache, "name"));
	table__cell(table, "%s", units__bytes(size).text);
	if (step) {
		add_step(table, step, curve->measure->unit);
		return;
	}
	table__cell(table, "%s", swept ? "none found" : "not swept");
	table__cell(table, "%s", "");
	table__cell(table, "%s", "");
}

bool steps__table(struct table *table, const struct curve *curve)
{
	const json_t *caches = json_object_get(curve->last->detail, "caches");
	struct step *steps;
	bool *explained;
	json_t *cache;
	size_t i, nr;

	if (!caches || curve->nr_points < 2)
		return false;
	steps = xcalloc(curve->nr_points, sizeof(*steps));
	nr = steps__find(curve->points, curve->nr_points, steps);
	explained = xcalloc(nr + 1, sizeof(*explained));

	table__column(table, ALIGN_LEFT, "cache");
	table__column(table, ALIGN_RIGHT, "size");
	table__column(table, ALIGN_LEFT, "step in the curve");
	table__column(table, ALIGN_RIGHT, "before");
	table__column(table, ALIGN_RIGHT, "after");
	json_array_foreach(caches, i, cache) {
		const size_t step = step_of(cache, caches, steps, nr);

		if (cache__holds_data(cache))
			add_cache(table, curve, cache,
				  step < nr ? &steps[step] : NULL);
		explained[step] = true;
	}
	for (i = 0; i < nr; i++) {
		if (explained[i])
			continue;
		table__cell(table, "-");
		table__cell(table, "-");
		add_step(table, &steps[i], curve->measure->unit);
	}
	free(explained);
	free(steps);
	return true;
}

const char *steps__pages(const struct curve *curve)
{
	const json_t *huge = json_object_get(curve->last->detail, "huge_pages");

	if (!json_is_boolean(huge))
		return NULL;
	return json_is_true(huge) ?
		       "Huge pages were in use." :
		       "No huge pages, so TLB misses add to the larger sizes.";
}

void steps__print(FILE *file, const char *prefix,
		  const struct family *benchmark)
{
	const bool with_series = figures__has_series(benchmark);
	struct curves curves = curves__along(benchmark, "size");

	for (size_t i = 0; i < curves.nr; i++) {
		const struct curve *curve = &curves.items[i];
		struct table table = { .prefix = prefix };
		char *raw, *title;

		if (!steps__table(&table, curve))
			continue;
		raw = curve__title(curve, with_series);
		title = text__printable(raw);
		/* Among indented tables, a blank line sets this one apart. */
		if (*prefix == ' ' && !prefix[strspn(prefix, " ")])
			fputc('\n', file);
		if (*title)
			fprintf(file, "%s%s\n", prefix, title);
		table__print(&table, file);
		if (steps__pages(curve))
			fprintf(file, "%s%s\n", prefix, steps__pages(curve));
		table__exit(&table);
		free(title);
		free(raw);
	}
	curves__exit(&curves);
}
