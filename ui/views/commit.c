/* Results for a commit message: the machine, one table and a paragraph. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/counts.h"
#include "analysis/drift.h"
#include "ui/views/internal.h"

/* Blank lines are left out if more than this many would surround the rows... */
#define SURROUNDING_LINES_MAX 10
/* ...unless the whole is no longer than this. */
#define SHORT_MESSAGE_LINES 24
/* About so many characters go on a line that is broken between words. */
#define FILLED_COLUMNS 64
/* A list in the paragraph names no more than this. */
#define LISTED_MAX 8
/* Of the counters that moved with a row. */
#define MOVED_MAX 2

static size_t count_lines(const char *text)
{
	const size_t length = strlen(text);

	return length <= COMMIT_COLUMNS ? 1 : length / FILLED_COLUMNS + 1;
}

/* Names, each once, for a sentence. Zero is empty. */
struct list {
	const char *items[LISTED_MAX];
	size_t nr;
	bool more;
};

static void list__add(struct list *list, const char *name)
{
	array_for_each(item, list->items, list->nr)
		if (!strcmp(*item, name))
			return;
	if (list->nr < LISTED_MAX)
		list->items[list->nr++] = name;
	else
		list->more = true;
}

/* Adds @lead and the names to @text, as a sentence, if there are any. */
static void list__tell(const struct list *list, char **text, const char *lead)
{
	for (size_t i = 0; i < list->nr; i++)
		text__append(text, "%s%s", i ? ", " : lead, list->items[i]);
	if (list->nr)
		text__append(text, "%s.", list->more ? " and more" : "");
}

static bool share_system(const struct side_summary *sides, size_t nr)
{
	array_for_each(side, sides, nr)
		if (system_text(&side->machine) != system_text(&sides->machine))
			return false;
	return true;
}

static void add_machine(struct document *document,
			const struct side_summary *sides, size_t nr)
{
	const char *system = nr && share_system(sides, nr) ?
				     system_text(&sides->machine) :
				     "";
	const char *cpu = nr && cpu_is_worth_naming(&sides->machine) ?
				  cpu_text(&sides->machine) :
				  "";
	const char *line = intern_format("%s%s%s", system,
					 *system && *cpu ? " on " : "", cpu);

	if (*line)
		document__add_text(document, ELEMENT_FACT, "%s",
				   shortened_text(intern_ascii(line),
						  COMMIT_COLUMNS));
}

/* A long command that only adds to the baseline's need not repeat it. */
static const char *command_text(const struct side_summary *sides, size_t index,
				const char *title)
{
	const char *command = sides[index].command, *rest;

	if (!index || !sides->command ||
	    strlen(title) + strlen(": ") + strlen(command) <= COMMIT_COLUMNS ||
	    !text__starts_with(command, sides->command))
		return command;
	rest = command + strlen(sides->command);
	if (!*rest)
		return "the same command as the first";
	return *rest == ' ' ? intern_format("the first command, and%s", rest) :
			      command;
}

static void add_sides(struct document *document,
		      const struct side_summary *sides, size_t nr,
		      const struct names *titles)
{
	for (size_t i = 0; i < nr; i++) {
		const char *title = titles ? titles->items[i] : sides[i].name;
		char *text = NULL;

		if (!share_system(sides, nr))
			text__append(&text, ", %s",
				     system_text(&sides[i].machine));
		if (sides[i].name && strcmp(sides[i].name, title) != 0)
			text__append(&text, ", %s", sides[i].name);
		if (sides[i].command)
			text__append(&text, ", %s",
				     command_text(sides, i, title));
		if (text)
			document__add_text(document, ELEMENT_FACT, "%s:%s",
					   title, text + 1);
		free(text);
	}
}

static void tell_machines(char **text, const struct side_summary *sides,
			  size_t nr)
{
	struct list facts = { 0 }, warnings = { 0 };
	struct fields differing = { 0 };

	array_for_each(side, sides, nr) {
		fields__add_differing(&differing, &sides->machine,
				      &side->machine);
		array_for_each(entry, side->warnings.items, side->warnings.nr)
			list__add(&warnings, entry->code);
	}
	/* The lines of the sides name their kernels. */
	fields__for_each(fact, &differing)
		if (share_system(sides, nr) ||
		    !text__starts_with(fact->name,
				       machine_fact_names[MACHINE_KERNEL]))
			list__add(&facts, fact->name);
	list__tell(&facts, text, " The machines differ in ");
	list__tell(&warnings, text, " Warnings: ");
	fields__exit(&differing);
}

static void tell_figures(char **text, const struct comparison *comparison,
			 const struct row_keys *keys)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const char *common = params__text(&keys->common, NULL);
	struct list metrics = { 0 }, bases = { 0 };
	size_t least = SIZE_MAX, most = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		list__add(&metrics,
			  units__is_rate(row->unit) ?
				  intern_format("%s (%s)", row->metric,
						row->unit) :
				  row->metric);
		list__add(&bases, basis_names[row->basis]);
		least = MIN(least, MIN(row->old.nr, row->new.nr));
		most = MAX(most, MAX(row->old.nr, row->new.nr));
	}
	list__tell(&metrics, text, " Medians of ");
	if (*common)
		text__append(text, " With %s.", common);
	text__append(text, " n=%zu", least);
	if (most > least)
		text__append(text, "-%zu", most);
	list__tell(&bases, text, " ");
	if (comparison->nr_sides > 2)
		text__append(text, " Intervals are %.4g%%.",
			     100 * (1 - comparison__level(comparison)));
	if (!isnan(comparison->threshold))
		text__append(text, " Threshold %g%%.", comparison->threshold);
	if (counts.bases[BASIS_TRIALS])
		text__append(text, " *Provisional: may be drift.");
	if (counts.too_few)
		text__append(text, " Too few for a verdict in %zu row%s.",
			     counts.too_few, plural(counts.too_few));
}

/* With a column for each, the sides' own work has no place among the keys. */
static void tell_differences(char **text, const struct comparison *comparison,
			     const struct names *titles)
{
	struct list differences = { 0 };

	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (*row__difference_text(row) &&
		    (titles->nr > 2 ||
		     row->new.benchmark != row->old.benchmark))
			list__add(&differences,
				  intern_format(
					  "%s runs %s",
					  titles->items[MIN(row->side,
							    titles->nr - 1)],
					  row__difference_text(row)));
	list__tell(&differences, text, " Here ");
}

static const char *moved_text(double change)
{
	return isfinite(change) ?
		       intern_format("%s%%", units__change(change).text) :
		       intern("up from 0");
}

/* Each changed row's largest movers, with their range over all such rows. */
static void tell_moved(char **text, const struct comparison *comparison)
{
	double least[NR_COUNTERS], most[NR_COUNTERS];
	struct list counters = { 0 };

	for (int i = 0; i < NR_COUNTERS; i++)
		least[i] = most[i] = NAN;
	array_for_each(row, comparison->rows, comparison->nr_rows) {
		array_for_each(moved, row->moved,
			       MIN(row->nr_moved, MOVED_MAX)) {
			const double change = moved__change(moved);

			if (moved->minor || !row__has_changed(row))
				continue;
			least[moved->counter] = fmin(least[moved->counter],
						     change);
			most[moved->counter] = fmax(most[moved->counter],
						    change);
		}
	}
	for (int i = 0; i < NR_COUNTERS; i++) {
		const char *from = moved_text(least[i]),
			   *to = moved_text(most[i]);

		if (!isnan(least[i]))
			list__add(&counters,
				  intern_format("%s %s%s%s",
						counter_kinds[i].name, from,
						from == to ? "" : " to ",
						from == to ? "" : to));
	}
	list__tell(&counters, text, " Moved: ");
}

static void tell_drift(char **text, const struct comparison *comparison,
		       const struct names *titles)
{
	size_t nr = 0;

	for (size_t i = 1; i < comparison->nr_sides; i++) {
		const double change = comparison->sides[i].reference_change;

		if (!comparison->interleaved && fabs(change) >= NOTABLE_DRIFT)
			text__append(
				text,
				" The machine itself ran %s for %s (a fixed loop: %+.1f%%).",
				change > 0 ? "slower" : "faster",
				titles->items[i], change);
	}
	array_for_each(row, comparison->rows, comparison->nr_rows)
		nr += row->is_adjusted;
	if (nr)
		text__append(
			text,
			" Adjusted for the machine's speed in %zu of %zu row%s.",
			nr, comparison->nr_rows, plural(comparison->nr_rows));
}

/* A table of counters for each of several rows would swamp the message. */
static bool has_moved_table(const struct comparison *comparison)
{
	return comparison->nr_rows == 1;
}

/* Allocated. Each sentence has a blank before it. */
static char *paragraph_of(const struct comparison *comparison,
			  const struct row_keys *keys,
			  const struct names *titles)
{
	const char *mismatch = mismatch_text(comparison, true);
	char *text = xstrdup("");

	if (comparison->nr_rows)
		tell_figures(&text, comparison, keys);
	tell_differences(&text, comparison, titles);
	if (!has_moved_table(comparison))
		tell_moved(&text, comparison);
	if (*mismatch)
		text__append(&text, " %s", mismatch);
	if (comparison->limit_reached)
		text__append(&text, " Stopped at the time limit.");
	if (comparison->interrupted)
		text__append(&text, " Interrupted.");
	if (comparison->nr_unmatched)
		text__append(&text, " %zu result%s not compared.",
			     comparison->nr_unmatched,
			     plural(comparison->nr_unmatched));
	tell_drift(&text, comparison, titles);
	tell_machines(&text, comparison->sides, comparison->nr_sides);
	return text;
}

static struct row_keys keys_of(const struct point_list *points, size_t nr_sides)
{
	struct row_keys keys = { 0 };

	array_for_each(point, points->items, points->nr) {
		const struct row *row = point->first;

		array_push(keys.items, keys.nr,
			   (struct row_key){ .benchmark = row->old.benchmark,
					     .metric = row->metric,
					     .workload = row->workload,
					     .old = &row->old.params,
					     .new = nr_sides > 2 ?
							    &row->old.params :
							    &row->new.params });
	}
	row_keys__choose(&keys);
	return keys;
}

static void add_body(struct document *document, size_t first,
		     const struct comparison *comparison,
		     const struct point_list *points,
		     const struct names *titles)
{
	struct row_keys keys = keys_of(points, titles->nr);
	char *paragraph = paragraph_of(comparison, &keys, titles);
	/* Two blank lines and the titles. A lifted title adds one, below. */
	size_t lines = count_lines(paragraph) + 3;
	bool roomy;

	for (size_t i = first; i < document->nr_elements; i++)
		lines += count_lines(document->elements[i].text);
	roomy = lines <= SURROUNDING_LINES_MAX ||
		lines + points->nr <= SHORT_MESSAGE_LINES;
	if (points->nr && roomy && document->nr_elements > first)
		document__add(document, ELEMENT_BLANK_LINE);
	if (points->nr)
		add_commit_tables(document, points, &keys, titles,
				  comparison__level(comparison));
	if (*paragraph)
		document__add_text(document,
				   roomy ? ELEMENT_NOTE : ELEMENT_CAPTION, "%s",
				   paragraph + 1);
	free(paragraph);
	row_keys__exit(&keys);
}

void view__commit(struct document *document,
		  const struct comparison *comparison)
{
	const size_t first = document->nr_elements;
	struct names titles = side_titles(comparison);
	const struct row **rows = xcalloc(comparison->nr_rows, sizeof(*rows));
	struct point_list points;

	for (size_t i = 0; i < comparison->nr_rows; i++)
		rows[i] = &comparison->rows[i];
	points = point_list__of(rows, comparison->nr_rows, titles.nr);
	document->prefix = "";
	add_machine(document, comparison->sides, comparison->nr_sides);
	add_sides(document, comparison->sides, comparison->nr_sides, &titles);
	add_body(document, first, comparison, &points, &titles);
	if (has_moved_table(comparison))
		add_moved(document, rows, comparison->nr_rows, titles.items,
			  titles.nr);
	add_counter_notes(document, comparison, titles.items);
	point_list__exit(&points);
	free(rows);
	free(titles.items);
}

void view__commit_figures(struct document *document, const struct dataset *set,
			  const struct names *metrics, const char *command)
{
	const size_t nr = set->sides.nr;
	struct side_summary *sides = xcalloc(nr, sizeof(*sides));
	char *text = NULL;

	for (size_t i = 0; i < nr; i++)
		sides[i] = side__summary(set->sides.items[i]);
	document->prefix = "";
	add_machine(document, sides, nr);
	add_sides(document, sides, nr, NULL);
	if (command)
		document__add_text(document, ELEMENT_FACT, "$ %s", command);
	document__add(document, ELEMENT_BLANK_LINE);
	add_all_figures(document, set, metrics->items, metrics->nr);
	tell_machines(&text, sides, nr);
	if (text)
		document__add_text(document, ELEMENT_NOTE, "%s", text + 1);
	free(text);
	array_for_each(side, sides, nr)
		side_summary__exit(side);
	free(sides);
}
