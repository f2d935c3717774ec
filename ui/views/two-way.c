/*
 * A sweep over a choice and a number: a row for each number, and a column and a
 * line for each choice.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "ui/views/internal.h"

#define CHOICES_MAX 32

/* The groups that differ only in their choice. */
struct two_way_row {
	const struct group *first;
	const struct group *groups[CHOICES_MAX]; /* NULL where none was run */
};

struct two_way {
	const struct layout *layout;
	const struct measure *measure;
	const struct field *axis;
	struct field choice;
	const char *choices[CHOICES_MAX];
	size_t nr_choices;
	struct key_columns others; /* all that vary but the choice */
	struct two_way_row *rows;
	size_t nr_rows;
	bool efficiency;
};

static const char *choice_of(const struct point *point, const char *name)
{
	return value__text(fields__get(&point->params, name));
}

/* The index of @choice, or nr_choices if it is not among them. */
static size_t place_of(const struct two_way *sweep, const char *choice)
{
	size_t place = 0;

	while (place < sweep->nr_choices && sweep->choices[place] != choice)
		place++;
	return place;
}

/* False unless it is text at every point, and has few values. */
static bool take_choice(struct two_way *sweep, const struct field *param)
{
	const struct results *results = sweep->layout->results;

	sweep->choice = *param;
	sweep->nr_choices = 0;
	for (size_t i = 0; i < results->nr_points; i++) {
		const char *choice = choice_of(results->points[i], param->name);
		const size_t place = place_of(sweep, choice);

		if (!choice || place == CHOICES_MAX)
			return false;
		if (place == sweep->nr_choices)
			sweep->choices[sweep->nr_choices++] = choice;
	}
	return true;
}

/* False if most cells would be empty, or would not share a unit. */
static bool sort_into_rows(struct two_way *sweep, const char *metric)
{
	const struct fields choice = { .items = &sweep->choice, .nr = 1 };
	struct map index = { 0 };
	size_t nr_cells = 0;
	bool alike = true;

	results__for_each_group(group, sweep->layout->results)
		nr_cells++;
	sweep->rows = xcalloc(nr_cells, sizeof(*sweep->rows));
	sweep->others = sweep->layout->keys;
	sweep->others.varying = fields__without(&sweep->layout->keys.varying,
						&choice);
	sweep->others.shared = fields__without(&sweep->layout->keys.shared,
					       NULL);
	results__for_each_group(group, sweep->layout->results) {
		const struct point *point = group->point;
		const struct measure *measure = group__measure(group, metric);
		struct fields rest = fields__without(&point->params, &choice);
		const uint64_t key[] = { (uintptr_t)fields__identity(&rest),
					 (uintptr_t)group->side,
					 (uint64_t)point->workload };
		void **place = map__place(&index, key, sizeof(key));
		struct two_way_row *row =
			*place ?: &sweep->rows[sweep->nr_rows++];

		*place = row;
		row->first = row->first ?: group;
		row->groups[place_of(
			sweep, choice_of(point, choice.items->name))] = group;
		alike &= !measure || measure == sweep->measure;
		fields__exit(&rest);
	}
	map__exit(&index);
	return alike && 2 * nr_cells > sweep->nr_rows * sweep->nr_choices;
}

static struct summary cell_of(const struct two_way *sweep,
			      const struct two_way_row *row, size_t choice)
{
	return row->groups[choice] ?
		       group__summary(row->groups[choice], sweep->measure) :
		       (struct summary){ NAN, NAN, NAN, 0 };
}

static void add_cell(struct table *table, const struct two_way *sweep,
		     const struct two_way_row *row, size_t choice)
{
	const struct phrase figure = units__short_figure(
		cell_of(sweep, row, choice).median, sweep->measure->unit);

	if (sweep->efficiency && row->groups[choice])
		table__cell(table, "%s %6s", figure.text,
			    phrase("(%s)", efficiency_text(row->groups[choice]))
				    .text);
	else
		table__cell(table, "%s", figure.text);
}

static void add_table(struct document *document, const struct two_way *sweep)
{
	struct table *table = document__add_table(document, true);

	table->splits = true;
	key_columns__add(&sweep->others, table);
	array_for_each(choice, sweep->choices, sweep->nr_choices)
		table__columns(table, { *choice, .align = ALIGN_RIGHT });
	array_for_each(row, sweep->rows, sweep->nr_rows) {
		key_columns__add_group(&sweep->others, table, row->first);
		for (size_t i = 0; i < sweep->nr_choices; i++)
			add_cell(table, sweep, row, i);
	}
}

/* The cells have no room for how far each may be off, or what went wrong. */
static void add_caption(struct document *document, const struct two_way *sweep)
{
	const struct measure *measure = sweep->measure;
	const bool rate = units__go_in_heading(measure->unit);
	size_t fewest = SIZE_MAX, most = 0;
	struct numbers spreads = { 0 };
	char *text = xasprintf("%s%s%s%s for each %s.", measure->name,
			       rate ? " in " : "", rate ? measure->unit : "",
			       sweep->efficiency ? " (and efficiency)" : "",
			       sweep->choice.name);

	results__for_each_group(group, sweep->layout->results) {
		const struct summary summary = group__summary(group, measure);
		const double spread = summary__spread(summary);

		fewest = MIN(fewest, summary.nr ?: fewest);
		most = MAX(most, summary.nr);
		if (!isnan(spread))
			array_push(spreads.items, spreads.nr, spread);
	}
	if (spreads.nr) {
		const double usual = median(spreads.items, spreads.nr);

		text__append(&text,
			     " Spread, to %s, is typically %s and at most %s.",
			     spread_meaning(fewest, most),
			     spread_text(usual).text,
			     spread_text(spreads.items[spreads.nr - 1]).text);
	}
	document__add_text(document, ELEMENT_CAPTION, "%s", text);
	results__for_each_group(group, sweep->layout->results)
		if (group->problem)
			document__add_text(document, ELEMENT_ITEM, "%s: %s%s",
					   layout__group_title(sweep->layout,
							       group),
					   group->nr_trials ? "others " : "",
					   group->problem);
	free(spreads.items);
	free(text);
}

static int compare_x(const void *left, const void *right)
{
	const struct vertex *a = left, *b = right;

	return (a->x > b->x) - (a->x < b->x);
}

static struct chart_line line_of(struct document *document,
				 const struct two_way *sweep, size_t choice)
{
	struct chart_line line = {
		.name = sweep->choices[choice],
		.vertices = document__alloc(document, sweep->nr_rows,
					    sizeof(*line.vertices)),
	};

	array_for_each(row, sweep->rows, sweep->nr_rows) {
		const struct summary y = cell_of(sweep, row, choice);
		const struct field *x = fields__find(&row->first->point->params,
						     sweep->axis->name);

		if (y.nr && x && !isnan(value__number(x->value)))
			line.vertices[line.nr_vertices++] =
				(struct vertex){ value__number(x->value),
						 param__text(x),
						 { y.median, y.low, y.high } };
	}
	qsort(line.vertices, line.nr_vertices, sizeof(*line.vertices),
	      compare_x);
	return line;
}

/* For the terminal. A page has its own chart, and for any sweep. */
static void add_lines(struct document *document, const struct two_way *sweep)
{
	const size_t first = document->nr_elements;
	struct curve_chart *chart = NULL;

	for (size_t i = 0; i < sweep->nr_choices; i++) {
		struct chart_line line = line_of(document, sweep, i);

		if (!line.nr_vertices)
			continue;
		if (!chart || chart->nr_lines == CHART_LINES_MAX) {
			chart = document__alloc(document, 1, sizeof(*chart));
			chart->x_name = sweep->axis->name;
			chart->y_name = sweep->measure->name;
			chart->unit = sweep->measure->unit;
			document__add(document, ELEMENT_BLANK_LINE);
			document__add(document, ELEMENT_CURVES)->curves = chart;
		}
		line.pen = chart->nr_lines;
		chart->lines[chart->nr_lines++] = line;
	}
	document__restrict(document, first, MEDIUM_TERM);
}

bool add_two_way(struct document *document, const struct layout *layout,
		 const char *metric)
{
	struct two_way sweep = {
		.layout = layout,
		.measure = results__measure(layout->results, metric),
		.axis = results__axis(layout->results),
	};
	bool fits = false;

	sweep.efficiency = results__have_efficiency(layout->results,
						    sweep.measure);
	fields__for_each(param, &layout->keys.varying)
		fits = fits || (sweep.measure && sweep.axis &&
				take_choice(&sweep, param));
	fits = fits && sort_into_rows(&sweep, metric);
	if (fits) {
		add_table(document, &sweep);
		add_caption(document, &sweep);
	}
	if (fits && sweep.others.varying.nr == 1 && !layout->keys.sides &&
	    !layout->keys.workloads)
		add_lines(document, &sweep);
	key_columns__exit(&sweep.others);
	free(sweep.rows);
	return fits;
}
