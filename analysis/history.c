/*
 * Reduces the trials of each series to one figure for each invocation, and
 * notes where the records themselves could hide a regression.
 */
#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/ranks.h"
#include "util/number.h"

/* A trial's figure. */
struct entry {
	const struct trial_summary *trial;
	int64_t workload;
	double value;
	size_t place; /* of its invocation, in order of time */
};

struct entries {
	struct entry *items;
	size_t nr;
	/* The newest record without the figure, and what it has instead. */
	int64_t gap_time;
	const char *gap_invocation, *gap;
};

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->place != b->place)
		return a->place < b->place ? -1 : 1;
	if (a->trial->time != b->trial->time)
		return a->trial->time < b->trial->time ? -1 : 1;
	if (a->workload != b->workload)
		return a->workload < b->workload ? -1 : 1;
	return (a->trial > b->trial) - (a->trial < b->trial);
}

static void note_gap(struct entries *entries, int64_t time,
		     const char *invocation, const char *gap)
{
	if (time < entries->gap_time)
		return;
	entries->gap_time = time;
	entries->gap_invocation = invocation;
	entries->gap = gap;
}

static void add_entries(struct entries *entries, const struct group *group,
			const struct measure *measure)
{
	array_for_each(trial, group->trials, group->nr_trials) {
		const struct entry entry = {
			trial, group->point->workload,
			.value = trial_summary__value(trial, measure)
		};

		if (isnan(entry.value))
			note_gap(entries, trial->time, NULL,
				 "another metric, unit or direction");
		else if (trial->time)
			array_push(entries->items, entries->nr, entry);
	}
	/* A skipped record is no gap if its invocation has a figure too. */
	if (group->problem)
		note_gap(entries, group->problem_time,
			 group->nr_failed ? NULL : group->problem_invocation,
			 group->problem);
}

/* Brings the entries of each invocation together, even if two overlap. */
static void sort_entries(struct entries *entries)
{
	struct map firsts = { 0 };

	qsort(entries->items, entries->nr, sizeof(*entries->items),
	      compare_entries);
	array_for_each(entry, entries->items, entries->nr) {
		const struct trial_summary *trial = entry->trial;
		const uint64_t key[] = { (uintptr_t)trial->invocation,
					 (uintptr_t)trial->context->kernel,
					 entry->workload };
		void **first = map__place(&firsts, key, sizeof(key));

		if (!*first || !trial->invocation)
			*first = entry;
		entry->place = (struct entry *)*first - entries->items;
	}
	qsort(entries->items, entries->nr, sizeof(*entries->items),
	      compare_entries);
	map__exit(&firsts);
}

static const char *kernel_of(const struct entry *entry)
{
	return entry->trial->context->kernel ?: "unknown";
}

static bool same_stretch(const struct entry *a, const struct entry *b)
{
	return a->workload == b->workload &&
	       !strcmp(kernel_of(a), kernel_of(b));
}

/* @scratch has room for every entry. */
static void add_invocations(struct history *history,
			    const struct entries *entries, double *scratch)
{
	const struct entry *items = entries->items;

	for (size_t start = 0, end = 0; start < entries->nr; start = end) {
		for (; end < entries->nr &&
		       items[start].place == items[end].place;
		     end++)
			scratch[end - start] = items[end].value;
		if (!start || !same_stretch(&items[start - 1], &items[start]))
			array_push(history->stretches, history->nr_stretches,
				   (struct stretch){
					   .kernel = kernel_of(&items[start]),
					   .workload = items[start].workload,
					   .first = history->nr_invocations });
		history->stretches[history->nr_stretches - 1].nr_invocations++;
		array_push(history->invocations, history->nr_invocations,
			   (struct invocation){
				   items[start].trial, items[start].workload,
				   median(scratch, end - start), NAN });
	}
}

static void summarise(struct history *history, double *scratch)
{
	struct stats all = { 0 };

	array_for_each(stretch, history->stretches, history->nr_stretches) {
		for (size_t i = 0; i < stretch->nr_invocations; i++) {
			scratch[i] =
				history->invocations[stretch->first + i].value;
			stats__add(&all, scratch[i]);
		}
		stretch->median = median(scratch, stretch->nr_invocations);
	}
	history->least = all.min;
	history->greatest = all.max;
}

/* A command may be reworded, but one that comes back is another benchmark. */
static const char *doubt_commands(const struct history *history)
{
	const char *before = NULL, *doubt = NULL;
	struct map seen = { 0 };

	for (size_t i = 0; i < history->nr_invocations && !doubt; i++) {
		const char *command =
			history->invocations[i].trial->context->command;
		void **place = map__place(&seen, &command, sizeof(command));

		if (*place && command != before && before)
			doubt = intern_format(
				"it goes back and forth between commands ('%s', '%s'); keep a file or folder for each",
				command, before);
		*place = (void *)command;
		before = command;
	}
	map__exit(&seen);
	return doubt;
}

static const char *doubt_records(const struct history *history,
				 const struct entries *entries)
{
	const struct trial_summary *newest =
		history->invocations[history->nr_invocations - 1].trial;

	if (entries->gap_time >= newest->time &&
	    (!entries->gap_invocation ||
	     entries->gap_invocation != newest->invocation))
		return intern_format("its newest record lacks the figure (%s)",
				     entries->gap);
	array_for_each(entry, entries->items, entries->nr) {
		const struct trial_summary *trial = entry->trial;

		if (trial->context->cpu && newest->context->cpu &&
		    trial->context->cpu != newest->context->cpu)
			return intern_format(
				"it mixes CPUs (%s, %s); give each a --label",
				trial->context->cpu, newest->context->cpu);
		for (int i = 0; i < NR_CONDITIONS; i++)
			if (conditions[i].mixes &&
			    condition__differs(trial->conditions[i],
					       newest->conditions[i]))
				return conditions[i].mixes(
					trial->conditions[i],
					newest->conditions[i]);
		/* A command that fails early looks fast. */
		if (trial->time >= newest->time &&
		    trial->conditions[CONDITION_EXIT_STATUS] !=
			    entries->items->trial
				    ->conditions[CONDITION_EXIT_STATUS])
			return "the command's exit status has changed";
	}
	return doubt_commands(history);
}

/* One history covers all workloads of a point, so only the first adds it. */
static void add_history(struct histories *histories, const struct dataset *set,
			const struct group *group, const char *metric)
{
	const struct measure *measure = group__measure(group, metric);
	const struct point *point = group->point;
	struct entries entries = { 0 };
	struct history history = { 0 };
	bool first = measure;

	for (size_t i = 0; first && (!i || point != group->point);
	     i++, point = point->sibling) {
		const struct group *sibling = dataset__group(set, point,
							     group->side);

		if (!sibling)
			continue;
		first = point->place >= group->point->place ||
			group__measure(sibling, metric) != measure;
		add_entries(&entries, sibling, measure);
	}
	if (first && entries.nr) {
		double *scratch = xcalloc(entries.nr, sizeof(*scratch));

		sort_entries(&entries);
		add_invocations(&history, &entries, scratch);
		summarise(&history, scratch);
		history.found = (struct series_steps){
			.series = group__series(group, measure),
			.nr_invocations = history.nr_invocations,
			.doubt = doubt_records(&history, &entries)
		};
		history.found.series.workload =
			history.invocations[history.nr_invocations - 1]
				.workload;
		array_push(histories->items, histories->nr, history);
		free(scratch);
	}
	free(entries.items);
}

static void add_group(struct histories *histories, const struct dataset *set,
		      const struct group *group, const char *metric)
{
	struct names names = metrics__split(metric ?: group->judged);

	array_for_each(name, names.items, names.nr)
		add_history(histories, set, group, *name);
	free(names.items);
}

static void add_benchmark(struct histories *histories,
			  const struct dataset *set,
			  const struct results *results,
			  const struct names *metrics)
{
	struct fields varying = results__varying(results);
	const size_t first = histories->nr;

	array_for_each(metric, metrics->items, metrics->nr)
		results__for_each_group(group, results)
			add_group(histories, set, group, *metric);
	for (size_t i = first; i < histories->nr; i++) {
		struct history *history = &histories->items[i];

		fields__for_each(param, history->found.series.params)
			if (fields__find(&varying, param->name))
				fields__add(&history->varying, param->name,
					    param->value);
	}
	fields__exit(&varying);
}

struct histories histories__build(const struct dataset *set,
				  const struct names *metrics, double threshold)
{
	struct histories histories = { 0 };

	array_for_each(results, set->results, set->nr_results)
		add_benchmark(&histories, set, *results, metrics);
	histories__check_times(&histories);
	array_for_each(history, histories.items, histories.nr) {
		history->found.threshold = threshold;
		history__find_steps(history,
				    SIGNIFICANCE / (double)histories.nr);
	}
	return histories;
}

struct history_counts histories__count(const struct histories *histories)
{
	struct history_counts counts = { 0 };

	array_for_each(history, histories->items, histories->nr) {
		const struct series_steps *found = &history->found;
		bool seen[NR_VERDICTS] = { 0 };

		array_for_each(step, found->steps, found->nr_steps)
			seen[step->verdict] |= !step->undone;
		seen[VERDICT_BETTER] &= !seen[VERDICT_WORSE];
		for (int i = 0; i < NR_VERDICTS; i++)
			counts.verdicts[i] += seen[i];
		counts.new += history->is_new;
		counts.doubtful += !!found->doubt;
		counts.directed += found->series.better != BETTER_NEITHER;
		counts.noisy += found->noise > found->threshold;
	}
	return counts;
}

void histories__exit(struct histories *histories)
{
	array_for_each(history, histories->items, histories->nr) {
		fields__exit(&history->varying);
		free(history->invocations);
		free(history->stretches);
		free(history->found.steps);
	}
	free(histories->items);
}
