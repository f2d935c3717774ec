/* Tables of functions: where a row's change went, or one side's costliest. */
#include <math.h>
#include <stdlib.h>

#include "analysis/functions.h"
#include "analysis/query.h"
#include "ui/views/internal.h"

/* C++ names can run to thousands of letters. The record has them whole. */
#define LONGEST_NAME 60
#define LONGEST_OBJECT 20
/* Fewer CPUs than this at once are not worth a word. */
#define PARALLEL 1.1

static struct phrase cost_text(double cost, const char *unit)
{
	return cost == 0 ? phrase("0") : units__figure(cost, unit);
}

/* Under a heading that has said the unit. */
static struct phrase cell_text(double cost, const char *unit)
{
	return cost == 0 ? phrase("0") : units__short_figure(cost, unit);
}

static const char *name_of(const struct function_change *line)
{
	return line->name ? shortened_text(line->name, LONGEST_NAME) :
			    "[other code]";
}

static const char *object_of(const struct function_change *line)
{
	return shortened_text(line->object ?: "", LONGEST_OBJECT);
}

/* What rounding leaves of nothing, as off the CPU, is shown as nothing. */
static double visible(double cost, double total)
{
	return fabs(cost) < total * 1e-5 ? 0 : cost;
}

static struct function_change sum_of(const struct breakdown *breakdown)
{
	struct function_change sum = { 0 };

	array_for_each(line, breakdown->lines, breakdown->nr_lines) {
		sum.old += line->old;
		sum.new += line->new;
	}
	return sum;
}

static void add_notes(struct document *document,
		      const struct breakdown *breakdown, struct map *said)
{
	array_for_each(note, breakdown->notes.items, breakdown->notes.nr) {
		void **place = map__place(said, &note->text,
					  sizeof(note->text));

		if (!*place)
			document__add_text(document,
					   document->prefix ? ELEMENT_LINE :
							      ELEMENT_NOTE,
					   "%s%s", document->prefix ?: "",
					   note->text);
		*place = said;
	}
}

static void add_captions(struct document *document,
			 const struct breakdown *breakdown)
{
	const enum element_kind kind = document->prefix ? ELEMENT_LINE :
							  ELEMENT_CAPTION;

	if (!breakdown->scaled)
		document__add_text(
			document, kind,
			"%sas measured while sampling, which slows the work",
			document->prefix ?: "");
	if (breakdown->cpus >= PARALLEL)
		document__add_text(
			document, kind,
			"%sup to %.1f CPUs were busy, so each time is CPU time over that",
			document->prefix ?: "", breakdown->cpus);
}

static const char *mark_of(const struct function_change *line)
{
	if (line->moved_only)
		return " (moved)";
	if (!line->object || (line->old > 0 && line->new > 0))
		return "";
	return line->old > 0 ? " (gone)" : " (new)";
}

/* The difference and its interval share the unit that suits the largest. */
static void add_difference(struct table *table,
			   const struct function_change *line, const char *unit,
			   double total)
{
	const double difference = visible(line->new - line->old, total);
	const double largest = fmax(fmax(fabs(line->low), fabs(line->high)),
				    fmax(fabs(difference), total / 1000));
	const struct phrase text = units__short_figure(largest, unit);
	char *suffix;
	const double shown = strtod(text.text, &suffix);
	const double scale = pow(10, round(log10(shown / largest)));
	const int places = (shown < 100) + (shown < 10);

	table__cell(table, "%+.*f%s", places, difference * scale, suffix);
	if (function_change__is_cause(line))
		table__style(table, verdict_styles[line->verdict]);
	if (isnan(line->low))
		table__cell(table, "-");
	else
		table__cell(table, "[%+.*f, %+.*f]", places, line->low * scale,
			    places, line->high * scale);
}

static void add_change(struct table *table, const char *name,
		       const struct function_change *line, const char *unit,
		       double total)
{
	table__cells(table, name, object_of(line),
		     cell_text(visible(line->old, total), unit).text,
		     cell_text(visible(line->new, total), unit).text);
	add_difference(table, line, unit, total);
}

static void add_changes(struct document *document,
			const struct breakdown *breakdown,
			const char *old_title, const char *new_title)
{
	struct table *table = document__add_table(document, true);
	const double total = sum_of(breakdown).old;
	const struct function_change *off_cpu = NULL; /* unless it is a cause */
	size_t nr_causes = 0, nr_others = 0;

	table__columns(table, { "function", .key = true, .juts = true },
		       { "object", .align = ALIGN_LEFT },
		       { old_title, .align = ALIGN_RIGHT },
		       { new_title, .align = ALIGN_RIGHT },
		       { "difference", .align = ALIGN_RIGHT },
		       { "interval", .style = STYLE_DIM });
	array_for_each(line, breakdown->lines, breakdown->nr_lines) {
		if (!function_change__is_shown(line, &nr_causes))
			nr_others++;
		else if (!function_change__is_cause(line))
			off_cpu = line;
		else
			add_change(table,
				   intern_format("%s%s", name_of(line),
						 mark_of(line)),
				   line, breakdown->unit, total);
	}
	if (off_cpu)
		add_change(table, off_cpu->name, off_cpu, breakdown->unit,
			   total);
	if (nr_others)
		add_change(table,
			   phrase("%zu other%s", nr_others, plural(nr_others))
				   .text,
			   &breakdown->others, breakdown->unit, total);
}

/* Which row this is, as far as there are others: " in futex/wake threads=8". */
static const char *place_of(const struct comparison *comparison,
			    const struct row *row, const struct names *titles)
{
	struct fields varying = { 0 };
	bool benchmarks = false, metrics = false;
	const char *params;

	array_for_each(other, comparison->rows, comparison->nr_rows) {
		benchmarks |= other->old.benchmark != row->old.benchmark;
		if (other->old.benchmark != row->old.benchmark)
			continue;
		metrics |= other->metric != row->metric &&
			   row->breakdown->scaled;
		fields__add_differing(&varying, &row->old.params,
				      &other->old.params);
	}
	params = params__text(&row->new.params, &varying);
	fields__exit(&varying);
	return intern_format(
		"%s%s%s%s%s%s%s%s", metrics ? " in " : "",
		metrics ? row->metric : "", benchmarks ? " of " : "",
		benchmarks ? row->old.benchmark : "", *params ? " at " : "",
		params, comparison->nr_sides > 2 ? " for " : "",
		comparison->nr_sides > 2 ? row__side_title(row, titles) : "");
}

static void add_row(struct document *document,
		    const struct comparison *comparison, const struct row *row,
		    const struct names *titles)
{
	const struct breakdown *breakdown = row->breakdown;
	const struct function_change sum = sum_of(breakdown);
	const char *place = place_of(comparison, row, titles);
	bool has_cause = false;

	array_for_each(line, breakdown->lines, breakdown->nr_lines)
		has_cause |= function_change__is_cause(line);
	if (breakdown->nr < 2) {
		document__add_text(
			document, ELEMENT_NOTE,
			"One profile cannot tell which function changed%s; that takes several runs with --why a side.",
			place);
		return;
	}
	if (!has_cause) {
		document__add_text(
			document, ELEMENT_NOTE,
			"No function clearly changed%s, in %zu profiles a side.",
			place, breakdown->nr);
		return;
	}
	document__add_text(
		document, ELEMENT_HEADING, "Where the %s (%s%s%s)%s went%s",
		units__percent(100 * (sum.new / sum.old - 1)).text,
		cost_text(fabs(sum.new - sum.old), breakdown->unit).text,
		breakdown->per ? " for each " : "", breakdown->per ?: "", place,
		row->provisional ? " (provisional)" : "");
	if (breakdown->per && row->better == BETTER_HIGHER)
		document__add_text(
			document, ELEMENT_CAPTION,
			"in time for each %s, which rises as the rate falls",
			breakdown->per);
	add_changes(document, breakdown, titles->items[0],
		    row__side_title(row, titles));
	add_captions(document, breakdown);
}

static void explain_marks(struct document *document,
			  const struct comparison *comparison)
{
	bool moved = false, one_sided = false;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		size_t nr_causes = 0;

		for (size_t i = 0;
		     row->breakdown && i < row->breakdown->nr_lines; i++) {
			const struct function_change *line =
				&row->breakdown->lines[i];

			if (!function_change__is_shown(line, &nr_causes))
				continue;
			moved |= line->moved_only;
			one_sided |= !line->moved_only && *mark_of(line);
		}
	}
	if (moved)
		document__add_text(
			document, ELEMENT_NOTE,
			"A moved function has its old size at a new alignment, which alone can change its speed, so the patch may be innocent.");
	if (one_sided)
		document__add_text(
			document, ELEMENT_NOTE,
			"A function that is new or gone ran on one side only; on the other it may be inlined or renamed.");
}

void add_functions(struct document *document,
		   const struct comparison *comparison,
		   const struct names *titles)
{
	struct map said = { 0 };

	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->breakdown && row->breakdown->nr_lines)
			add_row(document, comparison, row, titles);
	explain_marks(document, comparison);
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->breakdown)
			add_notes(document, row->breakdown, &said);
	map__exit(&said);
}

void view__functions(struct document *document,
		     const struct comparison *comparison)
{
	const struct names titles = side_titles(comparison);

	add_functions(document, comparison, &titles);
	free(titles.items);
}

static void add_cost(struct table *table, const char *name, const char *object,
		     double cost, const char *unit, double total)
{
	table__cells(table, name, object,
		     cost_text(visible(cost, total), unit).text,
		     phrase("%.1f%%", fabs(100 * cost / total)).text);
}

static void add_cost_table(struct document *document,
			   const struct breakdown *breakdown)
{
	struct table *table = document__add_table(document, true);
	const double total = sum_of(breakdown).new;
	size_t nr_shown = 0, nr_others = 0;
	double others = 0;

	table__columns(table, { "function", .key = true, .juts = true },
		       { "object", .spare = true },
		       { breakdown->per ?
				 intern_format("each %s", breakdown->per) :
				 "cost",
			 .align = ALIGN_RIGHT },
		       { "share", .align = ALIGN_RIGHT });
	array_for_each(line, breakdown->lines, breakdown->nr_lines) {
		if (!line->object || nr_shown++ < FUNCTIONS_SHOWN) {
			add_cost(table, name_of(line), object_of(line),
				 line->new, breakdown->unit, total);
		} else {
			others += line->new;
			nr_others++;
		}
	}
	if (nr_others)
		add_cost(table,
			 phrase("%zu other%s", nr_others, plural(nr_others))
				 .text,
			 "", others, breakdown->unit, total);
	add_captions(document, breakdown);
}

static void add_costs(struct document *document, struct breakdown *breakdown,
		      struct map *said)
{
	if (breakdown->nr_lines)
		add_cost_table(document, breakdown);
	add_notes(document, breakdown, said);
	breakdown__delete(breakdown);
}

void view__costliest(struct document *document, const struct record *record)
{
	const struct metric *headline = record__metric(record, NULL);
	struct trial_profile only = { .profile = record->profile };
	struct map said = { 0 };

	if (!record->profile || !headline)
		return;
	add_costs(document,
		  profiles__break_down(&(struct profiles){ &only, 1 },
				       headline->name, headline->unit,
				       record__figure(record)),
		  &said);
	map__exit(&said);
}

void add_costliest(struct document *document, const struct layout *layout)
{
	struct map said = { 0 };

	results__for_each_group(group, layout->results) {
		const struct measure *headline = group__measure(group, NULL);
		const char *title = layout__group_title(layout, group);

		if (!group->profiles.nr || !headline)
			continue;
		document__add_text(document, ELEMENT_HEADING,
				   "%s: costliest functions%s%s",
				   layout->results->benchmark,
				   *title ? ", " : "", title);
		add_costs(document,
			  profiles__break_down(
				  &group->profiles, headline->name,
				  headline->unit,
				  group__summary(group, headline).median),
			  &said);
	}
	map__exit(&said);
}
