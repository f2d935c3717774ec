/* Orders the trials of a group by time, and splits them at each new kernel. */
#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct entry {
	const struct trial_summary *trial;
	int64_t workload;
	double value;
};

struct entries {
	struct entry *items;
	size_t nr;
};

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->trial->time != b->trial->time)
		return a->trial->time < b->trial->time ? -1 : 1;
	if (a->workload != b->workload)
		return a->workload < b->workload ? -1 : 1;
	return (a->trial > b->trial) - (a->trial < b->trial);
}

static void add_entries(struct entries *entries, const struct group *group,
			const struct measure *measure)
{
	for (size_t i = 0; i < group->nr_trials; i++) {
		const struct trial_summary *trial = &group->trials[i];
		const struct entry entry = { trial, group->point->workload,
					     trial_summary__value(trial,
								  measure) };

		if (trial->time && !isnan(entry.value))
			array_push(entries->items, entries->nr, entry);
	}
}

static const char *kernel_of(const struct entry *entry)
{
	return entry->trial->kernel ?: "unknown";
}

static bool same_stretch(const struct entry *a, const struct entry *b)
{
	return a->workload == b->workload &&
	       !strcmp(kernel_of(a), kernel_of(b));
}

static bool same_point(const struct entry *a, const struct entry *b)
{
	return a == b || (a->trial->invocation &&
			  a->trial->invocation == b->trial->invocation &&
			  same_stretch(a, b));
}

/* @scratch has room for every entry. */
static void add_points(struct history *history, const struct entries *entries,
		       double *scratch)
{
	const struct entry *items = entries->items;

	for (size_t start = 0, end = 0; start < entries->nr; start = end) {
		for (; end < entries->nr &&
		       same_point(&items[start], &items[end]);
		     end++)
			scratch[end - start] = items[end].value;
		if (!start || !same_stretch(&items[start - 1], &items[start]))
			array_push(history->stretches, history->nr_stretches,
				   (struct stretch){
					   .kernel = kernel_of(&items[start]),
					   .workload = items[start].workload,
					   .first = history->nr_points });
		history->stretches[history->nr_stretches - 1].nr_points++;
		array_push(history->points, history->nr_points,
			   (struct history_point){
				   items[start].trial->time,
				   median(scratch, end - start) });
	}
}

/* Leaves their values in @scratch, sorted. */
static double median_of(const struct history_point *points, size_t nr,
			double *scratch)
{
	for (size_t i = 0; i < nr; i++)
		scratch[i] = points[i].value;
	return median(scratch, nr);
}

static void summarise(struct history *history, double *scratch)
{
	const struct history_point *points = history->points;
	const size_t nr = history->nr_points, tenth = howmany(nr, 10);

	for (size_t i = 0; i < history->nr_stretches; i++) {
		struct stretch *stretch = &history->stretches[i];

		stretch->median = median_of(points + stretch->first,
					    stretch->nr_points, scratch);
	}
	history->start = median_of(points, tenth, scratch);
	history->end = median_of(points + nr - tenth, tenth, scratch);
	median_of(points, nr, scratch);
	history->least = scratch[0];
	history->greatest = scratch[nr - 1];
}

bool history__build(struct history *history, const struct dataset *set,
		    const struct group *group, const char *metric)
{
	const struct point *point = group->point;
	struct entries entries = { 0 };
	bool first = true;

	*history = (struct history){ .group = group,
				     .measure = group__measure(group, metric) };
	do {
		const struct group *sibling = dataset__group(set, point,
							     group->side);

		if (sibling &&
		    group__measure(sibling, metric) == history->measure) {
			first = point->place >= group->point->place;
			add_entries(&entries, sibling, history->measure);
		}
		point = point->sibling;
	} while (first && point != group->point);

	if (first && entries.nr) {
		double *scratch = xcalloc(entries.nr, sizeof(*scratch));

		qsort(entries.items, entries.nr, sizeof(*entries.items),
		      compare_entries);
		add_points(history, &entries, scratch);
		summarise(history, scratch);
		free(scratch);
	}
	free(entries.items);
	return history->nr_points;
}

void history__exit(struct history *history)
{
	free(history->points);
	free(history->stretches);
}
