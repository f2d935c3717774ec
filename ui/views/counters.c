/* Tables of counters: those that moved in a comparison, or all of a trial's. */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "analysis/verdict.h"
#include "ui/views/internal.h"

static const char *scope_text(enum counter counter, bool user_only)
{
	if (counter_kinds[counter].whole_machine)
		return "whole machine";
	return user_only ? "our tasks, user mode" : "our tasks";
}

static struct phrase value_text(enum counter counter, double value)
{
	return value == 0 ? phrase("0") :
			    units__figure(value, counter_kinds[counter].unit);
}

static void add_moved_table(struct document *document, const struct row *row,
			    const char *old_title, const char *new_title)
{
	struct table *table = document__add_table(document, false);

	table__columns(table, { "counter", .key = true },
		       { old_title, .align = ALIGN_RIGHT },
		       { new_title, .align = ALIGN_RIGHT },
		       { "change", .align = ALIGN_RIGHT },
		       { "scope", .style = STYLE_DIM });
	array_for_each(moved, row->moved, row->nr_moved)
		if (!moved->minor)
			table__cells(
				table, counter_kinds[moved->counter].name,
				value_text(moved->counter, moved->old).text,
				value_text(moved->counter, moved->new).text,
				units__percent(moved__change(moved)).text,
				scope_text(moved->counter, moved->user_only));
}

/* Which row of its table this is: " at threads=64", or "". */
static const char *place_of(const struct row *row, const struct fields *varying,
			    const char *new_title, size_t nr_sides)
{
	const char *params = params__text(&row->new.params, varying);

	return intern_format("%s%s%s%s", nr_sides > 2 ? " in " : "",
			     nr_sides > 2 ? new_title : "",
			     *params ? " at " : "", params);
}

void add_moved(struct document *document, const struct row *const *rows,
	       size_t nr_rows, const char *const *titles, size_t nr_titles)
{
	struct fields varying = { 0 };
	bool mixed = false;

	array_for_each(row, rows, nr_rows)
		mixed |= (*row)->old.benchmark != rows[0]->old.benchmark;
	array_for_each(row, rows, nr_rows)
		fields__add_differing(&varying, &rows[0]->old.params,
				      &(*row)->old.params);
	for (size_t i = 0; i < nr_rows; i++) {
		const struct row *row = rows[i];
		const char *title = titles[MIN(row->side, nr_titles - 1)],
			   *place;

		if (!row__has_changed(row) ||
		    row->counter_test != COUNTERS_TESTED)
			continue;
		place = place_of(row, &varying, title, nr_titles);
		if (mixed)
			place = intern_format(" of %s%s", row->old.benchmark,
					      place);
		if (!row->nr_moved || row->moved->minor) {
			document__add_text(
				document, ELEMENT_NOTE,
				"No counter clearly moved with %s%s.",
				row->metric, place);
			continue;
		}
		document__add_text(document, ELEMENT_HEADING,
				   "What moved with %s%s, for each %s%s",
				   row->metric, place,
				   counted_per_names[row->moved->per],
				   row->provisional ? " (provisional)" : "");
		add_moved_table(document, row, titles[0], title);
	}
	fields__exit(&varying);
}

void add_counter_notes(struct document *document,
		       const struct comparison *comparison,
		       const char *const *titles)
{
	size_t too_few = 0, absent = 0;
	bool all_have = true;

	if (!comparison->seeks_moved || !comparison->nr_rows)
		return;
	for (size_t i = 0; i < comparison->nr_sides; i++) {
		if (comparison->sides[i].has_counters)
			continue;
		all_have = false;
		document__add_text(
			document, ELEMENT_NOTE,
			"%s has no counters: it ran without --why, or is another tool.",
			titles[i]);
	}
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		if (!row__has_changed(row))
			continue;
		too_few += row->counter_test == COUNTERS_TOO_FEW;
		absent += row->counter_test == COUNTERS_ABSENT;
	}
	if (absent && all_have)
		document__add_text(
			document, ELEMENT_NOTE,
			"In %zu changed row%s the sides have no counters in common.",
			absent, plural(absent));
	if (too_few)
		document__add_text(
			document, ELEMENT_NOTE,
			"Too few observations in %zu changed row%s to tell which counters moved; take more.",
			too_few, plural(too_few));
}

static void add_counter_list(struct document *document,
			     const struct counters *counters)
{
	struct table *table = document__add_table(document, false);

	table__columns(
		table, { "counter", .key = true },
		{ phrase("each %s", counted_per_names[counters->per]).text,
		  .align = ALIGN_RIGHT },
		{ "scope", .style = STYLE_DIM });
	for (int i = 0; i < NR_COUNTERS; i++)
		if (!isnan(counters->values[i]))
			table__cells(table, counter_kinds[i].name,
				     value_text(i, counters->values[i]).text,
				     scope_text(i, counters__omit_kernel(
							   counters, i)));
}

/* The counters that are unknown in @counters, between commas; or NULL. */
static char *list_unknown(const struct counters *counters)
{
	char *names = NULL;

	for (int i = 0; i < NR_COUNTERS; i++)
		if (isnan(counters->values[i]))
			text__append(&names, "%s%s", names ? ", " : "",
				     counter_kinds[i].name);
	return names;
}

void view__counters(struct document *document, const struct counters *counters)
{
	char *unknown;

	if (!counters)
		return;
	add_counter_list(document, counters);
	unknown = list_unknown(counters);
	if (unknown)
		document__add_text(document,
				   document->prefix ? ELEMENT_LINE :
						      ELEMENT_CAPTION,
				   "%scould not be read: %s",
				   document->prefix ?: "", unknown);
	free(unknown);
}

/* A row for each group, and a column for each counter that @any has. */
static void add_counter_grid(struct document *document,
			     const struct layout *layout,
			     const struct counters *any)
{
	struct table *table = document__add_table(document, true);

	table->splits = true;
	key_columns__add(&layout->keys, table);
	for (int i = 0; i < NR_COUNTERS; i++)
		table__columns(table,
			       { counter_kinds[i].name, .align = ALIGN_RIGHT,
				 .omitted = isnan(any->values[i]) });
	results__for_each_group(group, layout->results) {
		const struct counters medians = group__median_counters(group);

		if (!group__has_counters(group))
			continue;
		key_columns__add_group(&layout->keys, table, group);
		for (int i = 0; i < NR_COUNTERS; i++)
			table__cells(table,
				     value_text(i, medians.values[i]).text);
	}
}

void add_counters(struct document *document, const struct layout *layout)
{
	struct counters any = { 0 };
	size_t nr = 0, nr_groups = 0;

	results__for_each_group(group, layout->results) {
		struct counters medians;

		nr_groups++;
		if (!group__has_counters(group))
			continue;
		medians = group__median_counters(group);
		if (!nr++)
			any = medians;
		for (int i = 0; i < NR_COUNTERS; i++)
			any.values[i] = fmax(any.values[i], medians.values[i]);
	}
	if (!nr)
		return;
	document__add_text(document, ELEMENT_HEADING, "%s: counters",
			   layout->results->benchmark);
	if (nr_groups == 1) {
		view__counters(document, &any);
		return;
	}
	document__add_text(
		document, ELEMENT_CAPTION,
		"for each %s; interrupts and idle entries are the whole machine's%s",
		counted_per_names[any.per],
		any.user_only ? ", and the PMU counted user mode only" : "");
	add_counter_grid(document, layout, &any);
}
