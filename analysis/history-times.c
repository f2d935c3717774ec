/* What the times of invocations show: a series is new, has stopped, or all
 * have. */
#include <math.h>
#include <stdlib.h>

#include "analysis/history.h"
#include "util/number.h"

/* A series is long overdue after this many of its usual gaps, and days. */
#define OVERDUE_GAPS 3
#define OVERDUE_DAYS 7

/* When invocations began, over all series. The lists are sorted. */
struct starts {
	struct map first_trials; /* by invocation */
	struct numbers all;
	struct numbers of_firsts; /* those with which a series begins */
};

static int64_t newest_time(const struct history *history)
{
	return history->invocations[history->nr_invocations - 1].trial->time;
}

/* The median, in seconds; NAN for a single invocation. */
static double usual_gap(const struct history *history)
{
	const size_t nr = history->nr_invocations - 1;
	double *gaps = xcalloc(nr, sizeof(*gaps)), usual;

	for (size_t i = 0; i < nr; i++)
		gaps[i] = (double)(history->invocations[i + 1].trial->time -
				   history->invocations[i].trial->time);
	usual = median(gaps, nr);
	free(gaps);
	return usual;
}

static double start_of(const struct starts *starts,
		       const struct invocation *invocation)
{
	const struct trial_summary *trial = invocation->trial;

	if (trial->invocation)
		trial = map__get(&starts->first_trials, &trial->invocation,
				 sizeof(trial->invocation));
	return (double)trial->time;
}

static void note_trial(struct starts *starts, const struct trial_summary *trial)
{
	void **place = map__place(&starts->first_trials, &trial->invocation,
				  sizeof(trial->invocation));
	const struct trial_summary *first = *place;

	if (!first || trial->time < first->time)
		*place = (void *)trial;
}

static void sort_unique(struct numbers *times)
{
	size_t nr = 0;

	if (times->nr)
		sort_doubles(times->items, times->nr);
	array_for_each(time, times->items, times->nr)
		if (!nr || *time > times->items[nr - 1])
			times->items[nr++] = *time;
	times->nr = nr;
}

static struct starts find_starts(const struct histories *histories)
{
	struct starts starts = { 0 };

	array_for_each(history, histories->items, histories->nr)
		array_for_each(each, history->invocations,
			       history->nr_invocations)
			note_trial(&starts, each->trial);
	array_for_each(history, histories->items, histories->nr) {
		array_push(starts.of_firsts.items, starts.of_firsts.nr,
			   start_of(&starts, history->invocations));
		array_for_each(each, history->invocations,
			       history->nr_invocations)
			array_push(starts.all.items, starts.all.nr,
				   start_of(&starts, each));
	}
	sort_unique(&starts.all);
	sort_unique(&starts.of_firsts);
	return starts;
}

static double count_after(const struct numbers *times, double time)
{
	size_t low = 0, high = times->nr;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (times->items[middle] <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return (double)(times->nr - low);
}

/*
 * A benchmark that hangs or crashes leaves no record. It has stopped once as
 * many invocations have followed its last as usually lie between two of its
 * own.
 */
static bool has_stopped(const struct history *history,
			const struct starts *starts)
{
	const struct invocation *own = history->invocations;
	const size_t nr = history->nr_invocations - 1;
	const double last = start_of(starts, &own[nr]);
	double *between, usual, added;

	if (!nr)
		return false;
	between = xcalloc(nr, sizeof(*between));
	for (size_t i = 0; i < nr; i++)
		between[i] = count_after(&starts->all,
					 start_of(starts, &own[i])) -
			     count_after(&starts->all,
					 start_of(starts, &own[i + 1]));
	/* Series that were added lately show only in the latest count... */
	usual = fmax(between[nr - 1], 1);
	usual = fmax(usual, median(between, nr));
	free(between);
	/* ...and in none on their first night. */
	added = count_after(&starts->of_firsts, last) -
		count_after(&starts->of_firsts, last + usual_gap(history) / 2);
	return count_after(&starts->all, last) >= usual + added;
}

void histories__check_times(struct histories *histories)
{
	struct starts starts = find_starts(histories);
	double established = INFINITY;

	array_for_each(history, histories->items, histories->nr)
		if (history->nr_invocations >= HISTORY_TESTED_MIN)
			established =
				fmin(established,
				     start_of(&starts, history->invocations));
	array_for_each(history, histories->items, histories->nr) {
		history->is_new =
			history->nr_invocations < HISTORY_TESTED_MIN &&
			start_of(&starts, history->invocations) > established;
		if (!history->found.doubt && has_stopped(history, &starts))
			history->found.doubt = intern_format(
				"it stops on %s, while others go on; if that is meant, leave it out with --since or --benchmark",
				format_date(newest_time(history)).text);
	}
	map__exit(&starts.first_trials);
	free(starts.all.items);
	free(starts.of_firsts.items);
}

/* One wrong clock must not keep a history fresh until its date comes. */
static int64_t newest_time_by(const struct history *history, int64_t now)
{
	size_t i = history->nr_invocations - 1;

	while (i && history->invocations[i].trial->time > now + SECONDS_PER_DAY)
		i--;
	return history->invocations[i].trial->time;
}

int64_t histories__stale_since(const struct histories *histories, int64_t now)
{
	int64_t newest = 0;

	array_for_each(history, histories->items, histories->nr) {
		const int64_t last = newest_time_by(history, now);

		if ((double)(now - last) <=
		    fmax(OVERDUE_GAPS * usual_gap(history),
			 OVERDUE_DAYS * SECONDS_PER_DAY))
			return 0;
		newest = MAX(newest, last);
	}
	return newest;
}
