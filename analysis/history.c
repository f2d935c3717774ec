#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct entry {
	const struct trial *trial;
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

static void add_entries(struct entries *entries, const struct sample *sample,
			const struct measure *measure)
{
	for (size_t i = 0; i < sample->nr_trials; i++) {
		const struct trial *trial = &sample->trials[i];
		const struct entry entry = { trial, sample->point->workload,
					     trial__value(trial, measure) };

		if (trial->time && !isnan(entry.value))
			array_push(entries->items, entries->nr, entry);
	}
}

static const char *kernel_of(const struct entry *entry)
{
	return json__text(entry->trial->machine, "kernel") ?: "unknown";
}

static bool same_era(const struct entry *a, const struct entry *b)
{
	return a->workload == b->workload &&
	       !strcmp(kernel_of(a), kernel_of(b));
}

static bool same_moment(const struct entry *a, const struct entry *b)
{
	return a == b ||
	       (a->trial->invocation &&
		a->trial->invocation == b->trial->invocation && same_era(a, b));
}

/* @scratch has room for every entry. */
static void add_moments(struct history *history, const struct entries *entries,
			double *scratch)
{
	const struct entry *items = entries->items;

	for (size_t start = 0, end = 0; start < entries->nr; start = end) {
		for (; end < entries->nr &&
		       same_moment(&items[start], &items[end]);
		     end++)
			scratch[end - start] = items[end].value;
		if (!start || !same_era(&items[start - 1], &items[start]))
			array_push(history->eras, history->nr_eras,
				   (struct era){
					   .kernel = kernel_of(&items[start]),
					   .workload = items[start].workload,
					   .first = history->nr_moments });
		history->eras[history->nr_eras - 1].nr_moments++;
		array_push(history->moments, history->nr_moments,
			   (struct moment){ items[start].trial->time,
					    median(scratch, end - start) });
	}
}

/* Leaves their values in @scratch, sorted. */
static double median_of(const struct moment *moments, size_t nr,
			double *scratch)
{
	for (size_t i = 0; i < nr; i++)
		scratch[i] = moments[i].value;
	return median(scratch, nr);
}

static void summarise(struct history *history, double *scratch)
{
	const struct moment *moments = history->moments;
	const size_t nr = history->nr_moments, tenth = howmany(nr, 10);

	for (size_t i = 0; i < history->nr_eras; i++) {
		struct era *era = &history->eras[i];

		era->median = median_of(moments + era->first, era->nr_moments,
					scratch);
	}
	history->start = median_of(moments, tenth, scratch);
	history->end = median_of(moments + nr - tenth, tenth, scratch);
	median_of(moments, nr, scratch);
	history->least = scratch[0];
	history->greatest = scratch[nr - 1];
}

bool history__build(struct history *history, const struct dataset *set,
		    const struct sample *sample, const char *metric)
{
	const struct point *point = sample->point;
	struct entries entries = { 0 };
	bool first = true;

	*history = (struct history){
		.sample = sample, .measure = sample__measure(sample, metric)
	};
	do {
		const struct sample *part = dataset__sample(set, point,
							    sample->series);

		if (part && sample__measure(part, metric) == history->measure) {
			first = point->place >= sample->point->place;
			add_entries(&entries, part, history->measure);
		}
		point = point->sibling;
	} while (first && point != sample->point);

	if (first && entries.nr) {
		double *scratch = xcalloc(entries.nr, sizeof(*scratch));

		qsort(entries.items, entries.nr, sizeof(*entries.items),
		      compare_entries);
		add_moments(history, &entries, scratch);
		summarise(history, scratch);
		free(scratch);
	}
	free(entries.items);
	return history->nr_moments;
}

void history__exit(struct history *history)
{
	free(history->moments);
	free(history->eras);
}
