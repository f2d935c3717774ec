/* What only a web page has room for: its cover, and its machines' facts. */
#include "analysis/counts.h"
#include "ui/views/internal.h"
#include "util/date.h"

#define MACHINES_MAX 8

static const char *title_of(const struct report *report)
{
	const struct comparison *only = report->nr_comparisons == 1 ?
						report->comparisons[0] :
						NULL;

	if (only && only->nr_sides == 2 && report->figures->sides.nr <= 2 &&
	    only->sides[0].name && only->sides[1].name)
		return intern_format("Benchmarks: %s against %s",
				     only->sides[1].name, only->sides[0].name);
	return "Benchmark report";
}

static void add_dates(struct cover *cover, const struct dataset *set)
{
	int64_t first = INT64_MAX, last = 0;

	for (size_t i = 0; i < set->nr_results; i++) {
		results__for_each_group(group, set->results[i]) {
			array_for_each(trial, group->trials, group->nr_trials) {
				first = MIN(first, trial->time ?: first);
				last = MAX(last, trial->time);
			}
		}
	}
	if (!last)
		return;
	cover->first_date = intern(format_date(first).text);
	cover->last_date = intern(format_date(last).text);
}

static void add_badges(struct document *document,
		       const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	struct cover *cover = &document->cover;

	cover->badges = document__alloc(document, NR_VERDICTS + 1,
					sizeof(*cover->badges));
	for (int i = 0; i < NR_VERDICTS; i++) {
		const char *text = intern_format("%zu %s", counts.verdicts[i],
						 verdict_names[i]);

		if (counts.provisional[i])
			text = intern_format("%s (%zu provisional)", text,
					     counts.provisional[i]);
		if (counts.verdicts[i])
			cover->badges[cover->nr_badges++] =
				(struct badge){ verdict_names[i], text };
	}
	if (comparison->nr_unmatched)
		cover->badges[cover->nr_badges++] = (struct badge){
			"notice", intern_format("%zu not compared",
						comparison->nr_unmatched)
		};
}

void add_cover(struct document *document, const struct report *report)
{
	const struct dataset *set = report->figures;

	document->cover.title = title_of(report);
	if (set->nr_records)
		document->cover.subtitle =
			intern_format("%zu record%s of %zu benchmark%s",
				      set->nr_records, plural(set->nr_records),
				      set->nr_results, plural(set->nr_results));
	add_dates(&document->cover, set);
	if (report->nr_comparisons == 1)
		add_badges(document, report->comparisons[0]);
}

/* A fact that all share is given once. */
static void add_fact(struct table *table, const struct side_summary *sides,
		     const char *name)
{
	const size_t nr = table->nr_columns - 1;
	const char *values[MACHINES_MAX] = { 0 };
	bool differs = false;

	for (size_t i = 0; i < nr; i++) {
		values[i] = value__text(fields__get(&sides[i].machine, name));
		differs |= values[i] != values[0];
	}
	if (!values[0] && !differs)
		return;
	table__cell(table, "%s", name);
	table__style(table, STYLE_DIM);
	for (size_t i = 0; i < nr; i++) {
		table__cell(table, "%s",
			    i && !differs ? "same" :
			    values[i]	  ?:
					    "unknown");
		table__style(table, differs ? STYLE_NOTICE :
				    i	    ? STYLE_DIM :
					      STYLE_PLAIN);
	}
}

void add_machine_table(struct document *document,
		       const struct side_summary *sides, size_t nr_sides)
{
	const size_t first = document->nr_elements;
	const size_t nr = MIN(nr_sides, MACHINES_MAX);
	struct fields names = { 0 };
	struct table *table;

	document__add_text(document, ELEMENT_CHAPTER, "Machine%s", plural(nr));
	document__add(document, ELEMENT_SECTION)->folds = true;
	table = document__add_table(document, false);
	table__column(table, ALIGN_LEFT, "");
	array_for_each(side, sides, nr) {
		table__column(table, ALIGN_LEFT, side->name);
		fields__for_each(fact, &side->machine)
			fields__set(&names, fact->name, fact->value);
	}
	fields__for_each(fact, &names)
		add_fact(table, sides, fact->name);
	if (nr_sides > nr)
		document__add_text(document, ELEMENT_CAPTION,
				   "The first %zu of %zu series.", nr,
				   nr_sides);
	document__restrict(document, first, MEDIUM_HTML);
	fields__exit(&names);
}
