/* Notes on how much evidence a comparison has: its looks, rounds and counts. */
#include <inttypes.h>

#include "analysis/counts.h"
#include "ui/views/internal.h"

static void add_totals(struct document *document, const struct row *row,
		       bool named)
{
	const char *params = params__text(&row->old.params, NULL);
	const char *name = intern_format("%s%s%s, %s of %s: ",
					 row->old.benchmark, *params ? " " : "",
					 params, row->metric, row->new.name);

	if (!row->by_totals)
		document__add_text(
			document, ELEMENT_NOTE,
			"%sThe totals differ by %+.1f%%, through a few observations that may be chance.",
			named ? name : "", row->other_change);
	else
		document__add_text(
			document, ELEMENT_NOTE,
			"%sThe typical change is %+.1f%%, but %s, so the figures are means and the change is that of the totals.",
			named ? name : "", row->other_change,
			row->in_doubt ? "it may hide a rare or late cost" :
					"rare or late costs count too");
}

static void add_reach(struct document *document,
		      const struct comparison *comparison)
{
	if (comparison->why_longer)
		document__add_text(document, ELEMENT_NOTE,
				   "It ran past the default time, as %s.",
				   comparison->why_longer);
	if (comparison->nr_runs)
		document__add_text(
			document, ELEMENT_NOTE,
			"It looked at %" PRId64
			" run%s a side: a rarer cost would not show.",
			comparison->nr_runs, plural(comparison->nr_runs));
	else if (comparison->longest_life)
		document__add_text(
			document, ELEMENT_NOTE,
			"Trials lasted up to %s: a cost that comes later would not show.",
			units__short_figure((double)comparison->longest_life,
					    "ns")
				.text);
}

void add_evidence_notes(struct document *document,
			const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);

	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->by_totals || row->in_doubt)
			add_totals(document, row, comparison->nr_rows > 1);
	add_reach(document, comparison);
	if (comparison->level > 0 && comparison->nr_rows)
		document__add_text(
			document, ELEMENT_NOTE,
			"The run could stop at any of several looks, so intervals are wider than 95%%.");
	if (comparison->limit_reached)
		document__add_text(
			document, ELEMENT_NOTE,
			"The time limit was reached before a look found enough evidence; see --time.");
	if (comparison->tail_rounds)
		document__add_text(
			document, ELEMENT_NOTE,
			"Trials were lengthened to %" PRId64
			" rounds, so that %d lie beyond the percentile. That can take longer than --time.",
			comparison->tail_rounds, ROUNDS_BEYOND_TAIL);
	if (counts.few_rounds)
		document__add_text(
			document, ELEMENT_NOTE,
			"A percentile needs %d rounds beyond it, and %zu row%s too few rounds: give each trial %" PRId64
			", as with --rounds %" PRId64 " --repeat 1.",
			ROUNDS_BEYOND_TAIL, counts.few_rounds,
			counts.few_rounds == 1 ? " has" : "s have",
			counts.rounds_needed, counts.rounds_needed);
	if (counts.pooled)
		document__add_text(
			document, ELEMENT_NOTE,
			"Single trials have too few rounds for the percentile of %zu row%s, so it comes from all the rounds of each invocation.",
			counts.pooled, plural(counts.pooled));
	if (counts.by_differences)
		document__add_text(
			document, ELEMENT_NOTE,
			"A count of 0 has no logarithm, so %zu row%s judged by differences.",
			counts.by_differences,
			counts.by_differences == 1 ? " is" : "s are");
}
