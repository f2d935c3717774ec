/* Notes on how much evidence a comparison has: its looks, rounds and counts. */
#include <inttypes.h>

#include "analysis/counts.h"
#include "ui/views/internal.h"

void add_evidence_notes(struct document *document,
			const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);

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
