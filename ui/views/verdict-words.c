/* Names the sides and words the rows of a comparison, alike for every table. */
#include "ui/views/internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A longer name loses its middle above a column, and is given whole nearby. */
#define TITLE_MAX 40
/* From here on a ratio is easier to grasp than a percentage. */
#define LARGE_RATIO 2

const enum style verdict_styles[NR_VERDICTS] = {
	[VERDICT_WORSE] = STYLE_BAD,	  [VERDICT_BETTER] = STYLE_GOOD,
	[VERDICT_CHANGED] = STYLE_NOTICE, [VERDICT_UNSURE] = STYLE_NOTICE,
	[VERDICT_SAME] = STYLE_PLAIN,
};

/* The length of the ending that shows all names to be files of results. */
static size_t shared_file_type(const struct names *names)
{
	static const char *const types[] = { ".jsonl", ".json", ".txt",
					     ".log" };

	array_for_each(type, types, ARRAY_SIZE(types)) {
		bool shared = true;

		array_for_each(name, names->items, names->nr)
			shared &= !strchr(*name, ' ') &&
				  !strcmp(strrchr(*name, '.') ?: "", *type);
		if (shared)
			return strlen(*type);
	}
	return 0;
}

static size_t shared_directory(const struct names *names)
{
	const char *first = names->items[0];
	size_t length = strlen(first);

	array_for_each(name, names->items, names->nr)
		while (length && (first[length - 1] != '/' ||
				  strncmp(first, *name, length) != 0))
			length--;
	return length;
}

static void shorten_titles(struct names *titles)
{
	const size_t type = shared_file_type(titles);
	const size_t directory = type ? shared_directory(titles) : 0;

	array_for_each(title, titles->items, titles->nr)
		*title = shortened_text(intern_take(xstrndup(*title + directory,
							     strlen(*title) -
								     directory -
								     type)),
					TITLE_MAX);
}

struct names side_titles(const struct comparison *comparison)
{
	struct names titles = { 0 };
	struct map distinct = { 0 };

	for (size_t i = 0; i < MAX(comparison->nr_sides, 2); i++)
		array_push(titles.items, titles.nr,
			   i < comparison->nr_sides ?
				   comparison->sides[i].name ?: "" :
				   "");
	shorten_titles(&titles);
	array_for_each(title, titles.items, titles.nr)
		if (**title)
			map__place(&distinct, title, sizeof(*title));
	for (size_t i = 0; distinct.nr < titles.nr && i < titles.nr; i++)
		titles.items[i] = intern(side_name(i, titles.nr).text);
	map__exit(&distinct);
	return titles;
}

const char *row__side_title(const struct row *row, const struct names *titles)
{
	/* A file can hold any number here. */
	return titles->items[MIN(row->side, titles->nr - 1)];
}

struct phrase interval_title(double level)
{
	return phrase("%.4g%% interval", 100 * (1 - level));
}

struct phrase row__change_text(const struct row *row)
{
	if (isnan(row->change) && row->by_differences)
		return phrase(
			"%s%s", row->difference > 0 ? "+" : "",
			units__short_figure(row->difference, row->unit).text);
	return units__percent(row->change);
}

struct phrase row__interval_text(const struct row *row)
{
	return isnan(row->low) ?
		       phrase("-") :
		       phrase("[%s, %s]", units__change(row->low).text,
			      units__change(row->high).text);
}

double row__ratio(const struct row *row)
{
	double ratio = 1 + row->change / 100;

	/* A saved change this near -100% has too few digits left. */
	if (ratio < 1e-4)
		ratio = row->new.median / row->old.median;
	ratio = fmax(ratio, 1 / ratio);
	return isfinite(ratio) && ratio >= LARGE_RATIO ? ratio : 0;
}

struct phrase row__ratio_text(const struct row *row)
{
	const double ratio = row__ratio(row);

	if (ratio == 0 || row->rounds_needed)
		return phrase("%s", "");
	return ratio >= 1e6 ? phrase("(%.0ex)", ratio) :
			      phrase("(%.*fx)", ratio < 9.95, ratio);
}

struct phrase row__bare_verdict_text(const struct row *row)
{
	if (row->rounds_needed)
		return phrase("too few rounds");
	return phrase("%s%s", verdict_names[row->verdict],
		      row->provisional ? "*" : "");
}

struct phrase row__verdict_text(const struct row *row)
{
	const struct phrase ratio = row__ratio_text(row);

	return phrase("%s%s%s%s", row__bare_verdict_text(row).text,
		      row->needed && !row->rounds_needed ?
			      phrase(" ~%zu", row->needed).text :
			      "",
		      *ratio.text ? " " : "", ratio.text);
}

struct phrase row__count_text(const struct row *row)
{
	return row->old.nr == row->new.nr ?
		       phrase("%zu", row->old.nr) :
		       phrase("%zu/%zu", row->old.nr, row->new.nr);
}

const char *row__difference_text(const struct row *row)
{
	struct fields differing = { 0 };
	const char *text;

	if (row->new.benchmark != row->old.benchmark)
		return row->new.benchmark;
	fields__add_differing(&differing, &row->old.params, &row->new.params);
	text = params__text(&row->new.params, &differing);
	fields__exit(&differing);
	return text;
}

struct point_list point_list__of(const struct row *const *rows, size_t nr_rows,
				 size_t nr_sides)
{
	struct point_list points = { .items = xcalloc(nr_rows,
						      sizeof(*points.items)) };
	struct map index = { 0 };

	for (size_t i = 0; i < nr_rows; i++) {
		const struct row *row = rows[i];
		const uint64_t key[] = {
			(uintptr_t)row->old.benchmark, (uintptr_t)row->metric,
			(uintptr_t)fields__identity(&row->old.params),
			(uint64_t)row->workload
		};
		/* A file can hold any number here. */
		const size_t side = MAX(MIN(row->side, nr_sides - 1), 1);
		void **place = map__place(&index, key, sizeof(key));
		struct point_rows *point = *place;

		if (!point || point->by_side[side]) {
			*place = point = &points.items[points.nr++];
			point->first = row;
			point->by_side = xcalloc(nr_sides,
						 sizeof(*point->by_side));
		}
		point->by_side[side] = row;
	}
	map__exit(&index);
	return points;
}

void point_list__exit(struct point_list *points)
{
	array_for_each(point, points->items, points->nr)
		free(point->by_side);
	free(points->items);
}
