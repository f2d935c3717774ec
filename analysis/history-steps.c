/* Turns the levels of each workload into steps, and sees which are undone. */
#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>

/*
 * Half of a history's alpha goes to false steps for the better, which fail no
 * gate. That leaves room for each test behind a doubt to have this share.
 */
#define DOUBT_SHARE 0.08
/* Noise of more than this many times the jitter comes from a slope or bend. */
#define SLOPE_JITTERS 2

/* Whether the figure has come back to level @index - 1. */
static bool is_undone(const struct sequence *sequence, size_t index)
{
	const struct level *levels = sequence->levels.items;
	const double old = levels[index - 1].mean;
	const double last = levels[sequence->levels.nr - 1].mean;
	bool came_back = false;

	for (size_t i = index + 1; i < sequence->levels.nr; i++) {
		const double before = levels[i - 1].mean;

		/* It came back, and a later step that lasts is the regression.
		 */
		if (came_back &&
		    sequence__is_worse(sequence, levels[i].mean - before) &&
		    sequence__is_worse(sequence, last - before))
			return true;
		came_back = !sequence__is_worse(sequence, levels[i].mean - old);
	}
	return came_back;
}

static void add_step(struct sequence *sequence, size_t index)
{
	struct history *history = sequence->history;
	const struct level *new = &sequence->levels.items[index],
			   *old = new - 1;
	struct invocation **first = &sequence->invocations[new->first];
	const double change = new->mean - old->mean;
	const double margin = levels__margin(&sequence->levels, index);
	const double harm = sequence__harm(sequence, change);

	sequence->since_step = index;
	array_push(history->found.steps, history->found.nr_steps,
		   (struct history_step){
			   .first = *first - history->invocations,
			   .before = trial_summary__origin(first[-1]->trial),
			   .after = trial_summary__origin(first[0]->trial),
			   .old = exp(old->mean),
			   .new = exp(new->mean),
			   .change = change_in_percent(change),
			   .low = change_in_percent(change - margin),
			   .high = change_in_percent(change + margin),
			   .verdict = harm > 0 ? VERDICT_WORSE :
				      harm < 0 ? VERDICT_BETTER :
						 VERDICT_CHANGED,
			   .undone = harm > 0 && is_undone(sequence, index),
		   });
}

static void add_steps(struct sequence *sequence)
{
	for (size_t i = 0; i < sequence->levels.nr; i++) {
		const struct level *level = &sequence->levels.items[i];

		for (size_t j = 0; j < level->nr; j++)
			sequence->invocations[level->first + j]->level =
				exp(level->mean);
		if (i &&
		    sequence__matters(sequence, level->mean - level[-1].mean))
			add_step(sequence, i);
	}
}

/* Returns the doubt that is left, if any. */
static const char *test_sequence(struct sequence *sequence, double alpha)
{
	const struct history *history = sequence->history;
	struct stats values = { 0 };

	sequence->levels.noise = NAN;
	if (sequence->nr < HISTORY_TESTED_MIN && !history->is_new)
		return intern_format(
			"%s has %zu invocation%s, too few to test; that takes %zu",
			sequence->nr < history->nr_invocations ?
				"the newest workload" :
				"it",
			sequence->nr, plural(sequence->nr), HISTORY_TESTED_MIN);
	for (size_t i = 0; i < sequence->nr; i++) {
		stats__add(&values, sequence->invocations[i]->value);
		sequence->raw_logs[i] = log(sequence->invocations[i]->value);
		sequence->logs[i] = sequence->raw_logs[i];
	}
	if (values.min <= 0 && values.min < values.max)
		return "a figure of 0 or less has no logarithm, so there is no test";
	if (values.min <= 0) {
		sequence->levels.noise = 0;
		return NULL;
	}
	if (sequence->nr >= HISTORY_TESTED_MIN) {
		levels__find(&sequence->levels, sequence->logs, sequence->nr,
			     alpha);
		add_steps(sequence);
	}
	if (sequence->levels.cut_short)
		return "it has too many steps to find them all; shorten it with --since";
	sequence->doubt_alpha = alpha * DOUBT_SHARE;
	return sequence__doubt(sequence);
}

static void note_ends(const struct sequence *sequence)
{
	const struct invocation *first = sequence->invocations[0];
	const struct invocation *last = sequence->invocations[sequence->nr - 1];
	const struct levels *levels = &sequence->levels;
	struct history *history = sequence->history;

	history->start = levels->nr ? first->level : first->value;
	history->end = levels->nr ? last->level : last->value;
	/* A steady slope may get a single level, which fits neither end. */
	if (levels->nr == 1 &&
	    levels->noise >
		    SLOPE_JITTERS *
			    levels__jitter(sequence->logs, sequence->nr).size) {
		history->start = exp(sequence__median(sequence, 0));
		history->end = exp(sequence__median(
			sequence, sequence->nr - LEVEL_VALUES_MIN));
	}
}

static int compare_workloads(const void *left, const void *right)
{
	const struct invocation *a = *(struct invocation *const *)left;
	const struct invocation *b = *(struct invocation *const *)right;

	if (a->workload != b->workload)
		return a->workload < b->workload ? -1 : 1;
	return (a > b) - (a < b);
}

static int compare_steps(const void *left, const void *right)
{
	const struct history_step *a = left, *b = right;

	return (a->first > b->first) - (a->first < b->first);
}

void history__find_steps(struct history *history, double alpha)
{
	const size_t nr = history->nr_invocations;
	struct series_steps *found = &history->found;
	struct invocation **invocations = xcalloc(nr, sizeof(*invocations));
	double *logs = xcalloc(2 * nr, sizeof(*logs));

	for (size_t i = 0; i < nr; i++)
		invocations[i] = &history->invocations[i];
	qsort(invocations, nr, sizeof(*invocations), compare_workloads);
	for (size_t first = 0, end = 0; first < nr; first = end) {
		const int64_t workload = invocations[first]->workload;
		struct sequence sequence = { history, invocations + first,
					     .raw_logs = logs,
					     .logs = logs + nr };
		const char *doubt;

		while (end < nr && invocations[end]->workload == workload)
			end++;
		sequence.nr = end - first;
		doubt = test_sequence(&sequence,
				      alpha * (double)sequence.nr / (double)nr);
		if (workload == found->series.workload) {
			note_ends(&sequence);
			found->doubt = found->doubt ?: doubt;
			found->noise = change_in_percent(sequence.levels.noise);
		}
	}
	if (found->nr_steps)
		qsort(found->steps, found->nr_steps, sizeof(*found->steps),
		      compare_steps);
	free(invocations);
	free(logs);
}
