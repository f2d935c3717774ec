/*
 * Turns a comparison or a history into an exit status, as
 * Documentation/gating-ci.md says. A gate passes only if it could have failed.
 */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "analysis/counts.h"
#include "cli/command.h"
#include "cli/judge.h"
#include "util/file.h"
#include "util/number.h"

/* To git bisect, a gate that neither passes nor finds a regression is a skip.
 */
#define GATE_FAILS \
	(process__is_bisecting() ? "skip this commit: " : "the gate fails: ")
#define gate_fails(format, ...) fail("%s" format, GATE_FAILS, ##__VA_ARGS__)

/* Errors name so many series, and steps of each. The report has the rest. */
#define NAMED_MAX 5

/* These checks say the first fault that they find, and return -1. */

static int check_warnings(const struct warnings *warnings, const char *side,
			  const char *prefix)
{
	array_for_each(entry, warnings->items, warnings->nr)
		if (warning__fails_gate(entry))
			return fail("%sin %s, %s", prefix, side, entry->text);
	return 0;
}

static int check_sides(const struct comparison *comparison, const char *prefix)
{
	array_for_each(side, comparison->sides, comparison->nr_sides)
		if (check_warnings(&side->warnings, side->name, prefix))
			return -1;
	return 0;
}

static int check_rounds(const struct verdict_counts *counts, const char *prefix)
{
	if (!counts->few_rounds)
		return 0;
	return fail(
		"%stoo few rounds for the percentile of %zu row%s; each trial needs %" PRId64,
		prefix, counts->few_rounds, plural(counts->few_rounds),
		counts->rounds_needed);
}

void comparison__warn_as_gate(const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);

	check_sides(comparison, "");
	check_rounds(&counts, "");
}

static int check_input(const struct result *result)
{
	if (result->nr_damaged)
		return gate_fails("%zu damaged line%s", result->nr_damaged,
				  plural(result->nr_damaged));
	if (result->nr_timeless)
		return gate_fails("%zu record%s without a time",
				  result->nr_timeless,
				  plural(result->nr_timeless));
	return 0;
}

/* @out_of_reach counts the rows that would have to fall by 100% to be worse. */
static int check_directions(size_t directed, size_t out_of_reach,
			    double threshold)
{
	if (out_of_reach)
		return gate_fails(
			"no figure can fall by %g%%, so %zu row%s could never be worse; lower --threshold",
			threshold, out_of_reach, plural(out_of_reach));
	if (!directed)
		return gate_fails(
			"no metric here has a worse direction; choose another with --metric");
	return 0;
}

static int check_rows(const struct comparison *comparison,
		      const struct verdict_counts *counts)
{
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		if (entry->lost && entry->partial)
			return gate_fails("a row of %s is incomplete (%s)",
					  entry->benchmark, entry->reason);
	if (counts->lost)
		return gate_fails("no partner for %zu row%s of the baseline",
				  counts->lost, plural(counts->lost));
	if (check_rounds(counts, GATE_FAILS))
		return -1;
	if (counts->too_few)
		return gate_fails(
			"too few trials in %zu row%s ever to be significant; take at least %zu a side%s",
			counts->too_few, plural(counts->too_few),
			counts->fewest,
			counts->tied ? ", not counting ties" : "");
	if (counts->untested)
		return gate_fails("no test for %zu row%s, as %s",
				  counts->untested, plural(counts->untested),
				  counts->zero ?
					  "a figure of 0 has no logarithm" :
					  "no pair is whole");
	if (counts->looks_far_worse)
		return gate_fails(
			"%zu unsure row%s far worse; measure more to be sure",
			counts->looks_far_worse,
			counts->looks_far_worse == 1 ? " looks" : "s look");
	return check_directions(counts->directed, counts->out_of_reach,
				comparison->threshold);
}

/* A change with no direction may be a regression, as an unsure row may. */
static int check_doubts(const struct verdict_counts *counts, size_t nr_rows,
			bool fatal)
{
	const char *prefix = fatal ? GATE_FAILS : "";
	const size_t unsure = counts->verdicts[VERDICT_UNSURE];
	const size_t changed = counts->verdicts[VERDICT_CHANGED];

	if (unsure)
		complain(0, "%sunsure in %zu of %zu row%s", prefix, unsure,
			 nr_rows, plural(nr_rows));
	if (changed)
		complain(0,
			 "%schanged in %zu of %zu row%s, for better or worse",
			 prefix, changed, nr_rows, plural(nr_rows));
	return fatal && (unsure || changed) ? -1 : 0;
}

static bool writes_to_stderr(const struct side_summary *side)
{
	array_for_each(entry, side->warnings.items, side->warnings.nr)
		if (!strcmp(entry->code, WARNING_STDERR))
			return true;
	return false;
}

/* A pipe whose first stage is mistyped succeeds, and very quickly. */
static int check_stderr(const struct comparison *comparison)
{
	if (writes_to_stderr(comparison->sides))
		return 0;
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->verdict == VERDICT_BETTER &&
		    writes_to_stderr(&comparison->sides[row->side]))
			return gate_fails(
				"%s is better, but only it writes to standard error, so it may have skipped its work; if that is harmless, add 2>/dev/null to its command",
				comparison->sides[row->side].name);
	return 0;
}

static int gate_comparison(const struct result *result, bool fail_on_unsure)
{
	const struct comparison *comparison = result->comparison;
	const struct verdict_counts counts = comparison__count(comparison);
	const size_t nr = comparison->nr_rows;

	if (counts.verdicts[VERDICT_WORSE]) {
		complain(0, "regression: worse in %zu of %zu row%s",
			 counts.verdicts[VERDICT_WORSE], nr, plural(nr));
		return STATUS_NO;
	}
	if (check_sides(comparison, GATE_FAILS) || check_input(result) ||
	    check_stderr(comparison) || check_rows(comparison, &counts) ||
	    check_doubts(&counts, nr, fail_on_unsure))
		return STATUS_FAILED;
	return STATUS_OK;
}

static void name_steps(const struct series_steps *found)
{
	size_t nr = 0;

	array_for_each(step, found->steps, found->nr_steps)
		if (history_step__is_regression(step) && nr++ < NAMED_MAX)
			complain(0, "regression: %+.1f%% since %s in %s",
				 step->change,
				 format_date(step->after.time).text,
				 series__key(&found->series));
	if (nr > NAMED_MAX)
		complain(0, "regression: and %zu later step%s", nr - NAMED_MAX,
			 plural(nr - NAMED_MAX));
}

static void name_regressions(const struct histories *histories, size_t nr)
{
	size_t named = 0;

	array_for_each(history, histories->items, histories->nr)
		if (series_steps__regression(&history->found) &&
		    named++ < NAMED_MAX)
			name_steps(&history->found);
	if (nr > NAMED_MAX)
		complain(0, "regression: and in %zu more series",
			 nr - NAMED_MAX);
}

static int check_series(const struct histories *histories,
			const struct history_counts *counts)
{
	size_t out_of_reach = 0;
	double threshold = 0;

	array_for_each(history, histories->items, histories->nr) {
		const struct series_steps *found = &history->found;

		if (found->doubt)
			return gate_fails(
				"in %s, %s%s", series__key(&found->series),
				found->doubt,
				counts->doubtful > 1 ?
					phrase(" (%zu series are in doubt)",
					       counts->doubtful)
						.text :
					"");
		threshold = found->threshold;
		out_of_reach += found->series.better == BETTER_HIGHER &&
				threshold >= 100;
	}
	return check_directions(counts->directed, out_of_reach, threshold);
}

/* For the faults of records that left no figure in any history. */
static int check_records(const struct dataset *set)
{
	for (size_t i = 0; i < set->sides.nr; i++) {
		const struct side *side = set->sides.items[i];

		if (check_warnings(&side->warnings,
				   *side->name ? side->name : "the records",
				   GATE_FAILS))
			return -1;
		array_for_each(group, side->groups, side->nr_groups)
			if (!(*group)->nr_trials &&
			    ((*group)->nr_failed || (*group)->nr_blank))
				return gate_fails(
					"%s never has a figure (%s)",
					(*group)->point->results->benchmark,
					(*group)->problem);
	}
	return 0;
}

/* A job that has stopped saving leaves a history that would pass for ever. */
static int check_age(const struct histories *histories)
{
	const int64_t newest = histories__stale_since(histories, time(NULL));

	return newest ?
		       gate_fails(
			       "nothing new since %s; see whether the job still runs and saves its results",
			       format_date(newest).text) :
		       0;
}

static int gate_histories(const struct result *result)
{
	const struct histories *histories = result->report.histories;
	const struct history_counts counts = histories__count(histories);

	if (counts.verdicts[VERDICT_WORSE]) {
		name_regressions(histories, counts.verdicts[VERDICT_WORSE]);
		return STATUS_NO;
	}
	if (check_input(result) || check_records(result->report.figures) ||
	    check_series(histories, &counts) || check_age(histories))
		return STATUS_FAILED;
	if (counts.verdicts[VERDICT_CHANGED])
		warning("a step in %zu of %zu series, for better or worse",
			counts.verdicts[VERDICT_CHANGED], histories->nr);
	if (counts.new)
		warning("%zu of %zu series %s too new to test for steps; that takes %zu invocations",
			counts.new, histories->nr,
			counts.new == 1 ? "is" : "are", HISTORY_TESTED_MIN);
	if (counts.noisy)
		warning("noise exceeds the threshold in %zu of %zu series, so a small step could go unseen",
			counts.noisy, histories->nr);
	return STATUS_OK;
}

int result__status(const struct result *result, const struct judge *judge)
{
	const struct comparison *comparison = result->comparison;

	/* In a shared log, the reason belongs below the result. */
	if (file__flush_stdout())
		return STATUS_FAILED;
	if (comparison && !comparison->nr_rows) {
		complain(0, "nothing to compare: %s%s",
			 comparison->nr_unmatched ?
				 comparison->unmatched[0].reason :
				 "the baseline has no such figure",
			 result->advice ?: "");
		return STATUS_FAILED;
	}
	if (!judge__is_gate(judge))
		return STATUS_OK;
	return comparison ? gate_comparison(result, judge->fail_on_unsure) :
			    gate_histories(result);
}
