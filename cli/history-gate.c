/* Turns histories into an exit status, as Documentation/gating-ci.md says. */
#include "cli/judge.h"

#include "util/file.h"
#include "util/number.h"

/* Errors name so many series, and steps of each. The report has the rest. */
#define NAMED_MAX 5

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

static int check_doubts(const struct histories *histories, size_t nr)
{
	array_for_each(history, histories->items, histories->nr)
		if (history->found.doubt)
			return gate_fails(
				"in %s, %s%s",
				series__key(&history->found.series),
				history->found.doubt,
				nr > 1 ?
					phrase(" (%zu series are in doubt)", nr)
						.text :
					"");
	return 0;
}

/* What no history shows. */
static int check_records(const struct dataset *set, size_t nr_unread)
{
	if (nr_unread)
		return gate_fails("%zu line%s damaged or without a time",
				  nr_unread, nr_unread == 1 ? " is" : "s are");
	for (size_t i = 0; i < set->sides.nr; i++) {
		const struct side *side = set->sides.items[i];

		array_for_each(entry, side->warnings.items, side->warnings.nr)
			if (warning__fails_gate(entry))
				return gate_fails("%s", entry->text);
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

static int check_could_fail(const struct histories *histories,
			    const struct history_counts *counts)
{
	if (!counts->directed)
		return gate_fails(
			"no metric here has a worse direction; choose another with --metric");
	array_for_each(history, histories->items, histories->nr)
		if (history->found.series.better == BETTER_HIGHER &&
		    history->found.threshold >= 100)
			return gate_fails(
				"no figure can fall by %g%%; lower --threshold",
				history->found.threshold);
	return 0;
}

int history_gate__status(const struct histories *histories,
			 const struct dataset *set, size_t nr_unread)
{
	const struct history_counts counts = histories__count(histories);

	/* In a shared log, the reason belongs below the report. */
	if (file__flush_stdout())
		return STATUS_FAILED;
	if (counts.verdicts[VERDICT_WORSE]) {
		name_regressions(histories, counts.verdicts[VERDICT_WORSE]);
		return STATUS_NO;
	}
	if (check_doubts(histories, counts.doubtful) ||
	    check_records(set, nr_unread) ||
	    check_could_fail(histories, &counts))
		return STATUS_FAILED;
	if (counts.verdicts[VERDICT_CHANGED])
		warning("a step in %zu of %zu series, for better or worse",
			counts.verdicts[VERDICT_CHANGED], histories->nr);
	if (counts.noisy)
		warning("noise exceeds the threshold in %zu of %zu series, so a small step could go unseen",
			counts.noisy, histories->nr);
	return STATUS_OK;
}
