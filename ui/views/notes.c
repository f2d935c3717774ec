/* What a reader must know beside a comparison's tables. */
#include <math.h>
#include <stdlib.h>

#include "analysis/counts.h"
#include "analysis/drift.h"
#include "analysis/ranks.h"
#include "ui/views/internal.h"

/* A reader who divides the medians notices a gap of this many percent. */
#define MISMATCH 0.5

#define WARNED_SHOWN 6

static const char *observations_text(const size_t bases[NR_BASES],
				     size_t nr_rows)
{
	if (bases[BASIS_PAIRS] == nr_rows)
		return "pairs of trials, run in random order";
	if (bases[BASIS_BOOTS] == nr_rows)
		return "boots a side";
	if (bases[BASIS_INVOCATIONS] == nr_rows)
		return "invocations a side";
	if (bases[BASIS_TRIALS] == nr_rows)
		return "trials a side";
	return "pairs, boots, invocations or trials";
}

static bool has_ratio(const struct comparison *comparison)
{
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row__ratio(row) > 0)
			return true;
	return false;
}

bool row__medians_disagree(const struct row *row)
{
	const double ratio = row->new.median / row->old.median;
	const double plain = 100 * (ratio - 1);

	return 100 * fabs(ratio / (1 + row->change / 100) - 1) > MISMATCH ||
	       (plain * row->change < 0 && fabs(plain - row->change) > 0.1);
}

/* Why some rows seem not to add up; "" if all do. */
static const char *mismatch_text(const struct comparison *comparison)
{
	const double level = comparison__level(comparison);
	bool paired = false, unpaired = false, chance = false, small = false;
	char *text = xstrdup("");
	const char *note;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		const bool doubted = row->verdict == VERDICT_UNSURE &&
				     (row->low > 0 || row->high < 0);

		paired |= row__medians_disagree(row) &&
			  row->basis == BASIS_PAIRS;
		unpaired |= row__medians_disagree(row) &&
			    row->basis != BASIS_PAIRS;
		chance |= doubted && row->p >= level && comparison->nr_rows > 1;
		small |= doubted && row->p < level &&
			 fabs(row->change) < comparison->threshold;
	}
	if (paired || unpaired)
		text__append(
			&text,
			" A change can differ from the ratio of the medians, as it %s.",
			unpaired ?
				"is the typical ratio of one side's observations to the other's" :
				"is taken within each pair, where drift cancels");
	if (chance)
		text__append(
			&text,
			" An interval can exclude 0 in an \"unsure\" row: among %zu rows that may be chance, which only the verdict allows for.",
			comparison->nr_rows);
	if (small)
		text__append(
			&text,
			" Where an \"unsure\" interval excludes 0 and spans the threshold, there is a change, but perhaps too small to matter.");
	note = intern(text__trim(text));
	free(text);
	return note;
}

static void add_mismatch(struct document *document,
			 const struct comparison *comparison)
{
	const char *text = mismatch_text(comparison);

	if (*text)
		document__add_text(document, ELEMENT_NOTE, "%s", text);
}

static void add_legend(struct document *document,
		       const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;
	char *text = xasprintf("n counts %s.",
			       counts.turns == nr ?
				       "pairs of trials that took turns" :
				       observations_text(counts.bases, nr));

	if (!isnan(comparison->threshold))
		text__append(&text, " The threshold is %g%%.",
			     comparison->threshold);
	if (comparison->nr_sides > 2)
		text__append(
			&text,
			" Changes are from the baseline. Sides that are too close to tell apart share a rank.");
	if (has_ratio(comparison))
		text__append(
			&text,
			" A ratio (2.0x) is the larger figure over the smaller.");
	if (counts.with_needed)
		text__append(
			&text,
			" After \"unsure\" is roughly the n that would settle it.");
	if (counts.too_few)
		text__append(
			&text,
			" %zu row%s too few trials ever to be significant: that takes %zu a side%s.",
			counts.too_few, counts.too_few == 1 ? " has" : "s have",
			counts.fewest,
			counts.tied ? ", not counting ties" : "");
	if (counts.verdicts[VERDICT_CHANGED])
		text__append(&text,
			     " \"changed\": neither direction is better.");
	if (counts.zero)
		text__append(
			&text,
			" A figure of 0 or less has no logarithm, so its row has no change and no test.");
	document__add_text(document, ELEMENT_NOTE, "%s", text);
	free(text);

	if (counts.boots)
		document__add_text(
			document, ELEMENT_NOTE,
			"* Provisional: it rests on %zu boot%s of a side, so the interval is widened by a guess at how far boots differ. To firm it up, boot each side %zu times, in turn.",
			counts.boots, plural(counts.boots),
			ranks__fewest(false, 1));
	else if (counts.nr_provisional)
		document__add_text(
			document, ELEMENT_NOTE,
			"* Provisional: trials of one invocation share the machine's drift, so the interval is widened by a guess at that. To firm it up, alternate the sides until each has %zu invocations, or use perfkit compare.",
			ranks__fewest(false, 1));
}

static void add_turns(struct document *document,
		      const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;

	if (comparison->why_whole && counts.turns)
		document__add_text(
			document, ELEMENT_NOTE,
			"%zu of %zu rows ran whole trials, without turns, as %s.",
			nr - counts.turns, nr, comparison->why_whole);
	else if (comparison->why_whole)
		document__add_text(document, ELEMENT_NOTE,
				   "Whole trials, without turns, as %s.",
				   comparison->why_whole);
}

static void add_unmatched(struct document *document,
			  const struct comparison *comparison)
{
	if (comparison->nr_unmatched)
		document__add_text(document, ELEMENT_NOTE, "Not compared:");
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched) {
		const char *params = params__text(&entry->params, NULL);

		document__add_text(document, ELEMENT_ITEM, "%s%s%s (%s)",
				   entry->benchmark ?: "?", *params ? " " : "",
				   params, entry->reason ?: "no partner");
	}
}

static void add_differences(struct document *document,
			    const struct side_summary *sides, size_t nr)
{
	struct fields differing = { 0 };

	for (size_t i = 1; i < nr; i++)
		fields__add_differing(&differing, &sides[0].machine,
				      &sides[i].machine);
	if (differing.nr)
		document__add_text(document, ELEMENT_NOTE,
				   "The machines differ:");
	fields__for_each(fact, &differing) {
		char *text = xasprintf("%s", fact->name);

		for (size_t i = 0; i < nr; i++) {
			const struct value value =
				fields__get(&sides[i].machine, fact->name);

			text__append(&text, "%s%s",
				     i == 0 ? ": " :
				     i == 1 ? " -> " :
					      ", ",
				     value__text(value) ?: "unknown");
		}
		document__add_text(document, ELEMENT_ITEM, "%s", text);
		free(text);
	}
	fields__exit(&differing);
}

/* " (in futex/wake threads=4, threads=8; sched/pipe)", or "". Interned. */
static const char *warned_text(const struct side_summary *side,
			       const char *code)
{
	const char *last = NULL;
	char *text = NULL;
	size_t nr = 0;

	array_for_each(point, side->warned, side->nr_warned) {
		const char *params;

		if (point->code != code || ++nr > WARNED_SHOWN)
			continue;
		params = params__text(&point->params, &point->params);
		if (point->benchmark == last && *params)
			text__append(&text, ", %s", params);
		else
			text__append(&text, "%s%s%s%s", text ? "; " : " (in ",
				     point->benchmark, *params ? " " : "",
				     params);
		last = point->benchmark;
	}
	if (nr > WARNED_SHOWN)
		text__append(&text, "; and %zu more", nr - WARNED_SHOWN);
	if (nr)
		text__append(&text, ")");
	return intern_take(text) ?: "";
}

void add_warnings(struct document *document, const struct side_summary *sides,
		  size_t nr_sides, const char *const *titles)
{
	const size_t first = document->nr_elements;

	for (size_t i = 0; i < nr_sides; i++) {
		const struct warnings *warnings = &sides[i].warnings;
		const char *title = titles ? titles[i] : sides[i].name;

		if (warnings->nr && document->nr_elements == first)
			document__add_text(document, ELEMENT_NOTE, "Warnings:");
		array_for_each(entry, warnings->items, warnings->nr)
			document__add_text(document, ELEMENT_ITEM,
					   "%s%s%zu of %zu records: %s%s",
					   title, *title ? ", " : "",
					   entry->count, sides[i].nr_records,
					   entry->text,
					   warned_text(&sides[i], entry->code));
	}
}

static void add_drift(struct document *document,
		      const struct comparison *comparison,
		      const char *const *titles)
{
	/* Drift cancels within a pair, as both trials run close in time. */
	if (comparison->interleaved && !comparison->is_adjusted)
		return;
	for (size_t i = 1; i < comparison->nr_sides; i++) {
		const double change = comparison->sides[i].reference_change;

		if (fabs(change) >= NOTABLE_DRIFT)
			document__add_text(
				document, ELEMENT_NOTE,
				"The machine itself ran %s for %s: a fixed loop in user space took %.1f%% %s than for %s.",
				change > 0 ? "slower" : "faster", titles[i],
				fabs(change),
				change > 0 ? "more time" : "less time",
				titles[0]);
	}
}

static void add_adjusted(struct document *document,
			 const struct comparison *comparison)
{
	size_t nr = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows)
		nr += row->is_adjusted;
	if (!nr) {
		document__add_text(
			document, ELEMENT_NOTE,
			"Nothing is adjusted, as no metric here is known to follow the machine's speed.");
		return;
	}
	document__add_text(
		document, ELEMENT_NOTE,
		"Adjusted to the baseline's machine speed, which also hides whatever slowed everything%s",
		nr < comparison->nr_rows ?
			". Only these are known to follow that speed, and the rest are as measured:" :
			".");
	for (size_t i = 0; i < comparison->nr_rows && nr < comparison->nr_rows;
	     i++) {
		const struct row *row = &comparison->rows[i];
		bool listed = !row->is_adjusted;

		for (const struct row *other = row;
		     !listed && other-- > comparison->rows;)
			listed = other->is_adjusted &&
				 other->metric == row->metric &&
				 other->old.benchmark == row->old.benchmark;
		if (!listed)
			document__add_text(document, ELEMENT_ITEM, "%s: %s",
					   row->old.benchmark, row->metric);
	}
}

void add_comparison_notes(struct document *document,
			  const struct comparison *comparison,
			  const char *const *titles)
{
	const char *guests = guests_note(comparison->sides,
					 comparison->nr_sides);

	if (comparison->nr_rows)
		add_legend(document, comparison);
	if (guests)
		document__add_text(document, ELEMENT_NOTE, "%s", guests);
	add_mismatch(document, comparison);
	add_evidence_notes(document, comparison);
	add_turns(document, comparison);
	add_drift(document, comparison, titles);
	if (comparison->is_adjusted)
		add_adjusted(document, comparison);
	add_unmatched(document, comparison);
	add_differences(document, comparison->sides, comparison->nr_sides);
	add_warnings(document, comparison->sides, comparison->nr_sides, titles);
}
