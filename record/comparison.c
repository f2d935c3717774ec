/* The names that files use for a comparison's enums, and its memory. */
#include "record/comparison.h"

#include <stdlib.h>

const char *const verdict_names[NR_VERDICTS] = {
	[VERDICT_WORSE] = "worse",     [VERDICT_BETTER] = "better",
	[VERDICT_CHANGED] = "changed", [VERDICT_UNSURE] = "unsure",
	[VERDICT_SAME] = "same",
};

const char *const basis_names[NR_BASES] = {
	[BASIS_PAIRS] = "pairs",
	[BASIS_BOOTS] = "boots",
	[BASIS_INVOCATIONS] = "invocations",
	[BASIS_TRIALS] = "trials",
};

const char *const counter_test_names[NR_COUNTER_TESTS] = {
	[COUNTERS_ABSENT] = "absent",
	[COUNTERS_TESTED] = "tested",
	[COUNTERS_TOO_FEW] = "too_few",
	[COUNTERS_SHARED] = "shared",
};

double moved__change(const struct moved *moved)
{
	return 100 * (moved->new / moved->old - 1);
}

bool row__has_changed(const struct row *row)
{
	return row->verdict != VERDICT_UNSURE && row->verdict != VERDICT_SAME;
}

bool function_change__is_cause(const struct function_change *line)
{
	return line->verdict == VERDICT_WORSE ||
	       line->verdict == VERDICT_BETTER;
}

bool function_change__is_shown(const struct function_change *line,
			       size_t *nr_causes)
{
	return line->name == intern(OFF_CPU) ||
	       (function_change__is_cause(line) &&
		++*nr_causes <= FUNCTIONS_SHOWN);
}

void breakdown__delete(struct breakdown *breakdown)
{
	if (!breakdown)
		return;
	free(breakdown->lines);
	free(breakdown->stacks);
	free(breakdown->notes.items);
	free(breakdown);
}

void side_summary__exit(struct side_summary *side)
{
	fields__exit(&side->machine);
	free(side->warnings.items);
	array_for_each(point, side->warned, side->nr_warned)
		fields__exit(&point->params);
	free(side->warned);
}

static void row__exit(struct row *row)
{
	fields__exit(&row->old.params);
	fields__exit(&row->new.params);
	free(row->moved);
	breakdown__delete(row->breakdown);
	free(row->log_ratios.items);
}

bool comparison__keep_rows(struct comparison *comparison, row_test *is_wanted,
			   const void *arg)
{
	size_t nr_rows = 0, nr_unmatched = 0;

	array_for_each(row, comparison->rows, comparison->nr_rows) {
		if (is_wanted(arg, row->old.benchmark, &row->old.params))
			comparison->rows[nr_rows++] = *row;
		else
			row__exit(row);
	}
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched) {
		if (is_wanted(arg, entry->benchmark, &entry->params))
			comparison->unmatched[nr_unmatched++] = *entry;
		else
			fields__exit(&entry->params);
	}
	comparison->nr_rows = nr_rows;
	comparison->nr_unmatched = nr_unmatched;
	return nr_rows || nr_unmatched;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void comparison__delete(struct comparison *comparison)
{
	if (!comparison)
		return;
	array_for_each(side, comparison->sides, comparison->nr_sides)
		side_summary__exit(side);
	array_for_each(row, comparison->rows, comparison->nr_rows)
		row__exit(row);
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		fields__exit(&entry->params);
	comparison__delete(comparison->unjudged);
	free(comparison->sides);
	free(comparison->rows);
	free(comparison->unmatched);
	free(comparison);
}
