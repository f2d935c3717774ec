/* The trials that share a pair, or an invocation, become one: their median. */
#include "analysis/observations.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"
#include "analysis/turns.h"

struct observation {
	/* Its key. Trials that must stay apart each get their own number. */
	uintptr_t invocation;
	int64_t number;

	size_t pair_side, nr_trials;
	double value;
	const struct turn_figures *turns; /* of its only trial, or NULL */
	bool took_turns;
};

struct observed {
	struct observation *items;
	size_t nr, nr_trials;
};

static int compare_keys(const void *left, const void *right)
{
	const struct observation *a = left, *b = right;

	if (a->invocation != b->invocation)
		return a->invocation < b->invocation ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

static void merge_equal_keys(struct observed *seen)
{
	struct observation *items = seen->items;
	double *values = xcalloc(seen->nr, sizeof(*values));
	size_t kept = 0;

	qsort(items, seen->nr, sizeof(*items), compare_keys);
	for (size_t start = 0, end = 0; start < seen->nr; start = end) {
		while (end < seen->nr &&
		       !compare_keys(&items[start], &items[end])) {
			values[end - start] = items[end].value;
			end++;
		}
		items[kept] = items[start];
		items[kept].nr_trials = end - start;
		if (end - start > 1)
			items[kept].turns = NULL;
		items[kept++].value = median(values, end - start);
	}
	seen->nr = kept;
	free(values);
}

static struct observed observe_side(const struct source *source,
				    enum basis basis)
{
	const struct group *group = source->group;
	struct observed seen = { .items = xcalloc(group->nr_trials,
						  sizeof(*seen.items)) };

	for (size_t i = 0; i < group->nr_trials; i++) {
		const struct trial_summary *trial = &group->trials[i];
		struct observation item = {
			.invocation = (uintptr_t)trial->invocation,
			.number = (int64_t)i,
			.pair_side = trial->pair_side,
			.value = trial_summary__value(trial, source->measure),
			.took_turns = trial->nr_turns,
		};

		if (isnan(item.value))
			continue;
		seen.nr_trials++;
		array_for_each(turns, trial->turns, trial->nr_turns)
			if (turns->measure == source->measure)
				item.turns = turns;
		if (basis == BASIS_PAIRS)
			item.number = trial->pair;
		else if (basis == BASIS_INVOCATIONS && trial->invocation)
			item.number = 0;
		if (item.number != COUNT_UNKNOWN)
			seen.items[seen.nr++] = item;
	}
	merge_equal_keys(&seen);
	return seen;
}

static void keep_whole_pairs(struct observed *old, struct observed *new)
{
	size_t i = 0, j = 0, kept = 0;

	while (i < old->nr && j < new->nr) {
		const int order = compare_keys(&old->items[i], &new->items[j]);

		if (!order &&
		    old->items[i].pair_side != new->items[j].pair_side) {
			old->items[kept] = old->items[i];
			new->items[kept++] = new->items[j];
		}
		i += order <= 0;
		j += order >= 0;
	}
	old->nr = new->nr = kept;
}

/* A pair without turns or blocks stands in with the next best ratio. */
static void observe_turns(struct observations *pairs,
			  const struct observed *old,
			  const struct observed *new)
{
	bool any = false;

	for (size_t i = 0; i < old->nr; i++) {
		pairs->took_turns |= old->items[i].took_turns &&
				     new->items[i].took_turns;
		any |= old->items[i].turns && new->items[i].turns;
	}
	for (size_t i = 0; i < old->nr && any; i++) {
		const struct observation *a = &old->items[i],
					 *b = &new->items[i];
		double by_turns = NAN, by_blocks = NAN;

		if (a->turns && b->turns) {
			by_turns = turns__log_ratio(&a->turns->turns,
						    &b->turns->turns);
			by_blocks = turns__log_ratio(&a->turns->blocks,
						     &b->turns->blocks);
		}
		if (isnan(by_turns))
			by_turns = log(b->value) - log(a->value);
		array_push(pairs->by_turns.items, pairs->by_turns.nr, by_turns);
		array_push(pairs->by_blocks.items, pairs->by_blocks.nr,
			   isnan(by_blocks) ? by_turns : by_blocks);
	}
}

/* Trials that no run of compare made. */
static size_t count_plain(const struct group *group)
{
	size_t nr = 0;

	array_for_each(trial, group->trials, group->nr_trials)
		nr += trial->pair == COUNT_UNKNOWN;
	return nr;
}

/* Frees @seen. */
static struct numbers take_values(struct observed *seen, struct source *source)
{
	struct numbers values = { xcalloc(seen->nr, sizeof(double)), seen->nr };

	source->nr_unpaired = seen->nr_trials;
	for (size_t i = 0; i < seen->nr; i++) {
		values.items[i] = seen->items[i].value;
		source->nr_unpaired -= seen->items[i].nr_trials;
	}
	free(seen->items);
	return values;
}

struct observations observe_on(struct source *old, struct source *new,
			       enum basis basis)
{
	struct observed a = observe_side(old, basis);
	struct observed b = observe_side(new, basis);

	if (basis == BASIS_PAIRS)
		keep_whole_pairs(&a, &b);
	return (struct observations){ .basis = basis,
				      .old = take_values(&a, old),
				      .new = take_values(&b, new) };
}

static struct observations observe_trials(struct source *old,
					  struct source *new,
					  const struct comparison *comparison)
{
	for (enum basis basis = BASIS_PAIRS;; basis++) {
		struct observed a = observe_side(old, basis);
		struct observed b = observe_side(new, basis);
		bool serves = true;

		if (basis == BASIS_PAIRS) {
			/* A few lone trials must not let drift back in. */
			keep_whole_pairs(&a, &b);
			serves = comparison->interleaved ||
				 a.nr > MAX(count_plain(old->group),
					    count_plain(new->group));
		} else if (basis == BASIS_INVOCATIONS) {
			serves = ranks__least_p_unpaired(a.nr, b.nr) *
					 (double)comparison->nr_rows <
				 comparison__level(comparison);
		}
		if (serves) {
			struct observations seen = { .basis = basis };

			if (basis == BASIS_PAIRS)
				observe_turns(&seen, &a, &b);
			seen.old = take_values(&a, old);
			seen.new = take_values(&b, new);
			return seen;
		}
		free(a.items);
		free(b.items);
	}
}

void observations__exit(struct observations *seen)
{
	free(seen->old.items);
	free(seen->new.items);
	free(seen->by_turns.items);
	free(seen->by_blocks.items);
}

struct observations observe(struct source *old, struct source *new,
			    const struct comparison *comparison)
{
	struct observations seen = observe_trials(old, new, comparison);
	struct observations pooled = { .basis = BASIS_INVOCATIONS,
				       .pooled = true };

	/* Leaving out only the short trials would leave out the slow ones. */
	seen.rounds_needed = MAX(tail__rounds_needed(old->group, old->measure),
				 tail__rounds_needed(new->group, new->measure));
	if (!seen.rounds_needed || seen.basis == BASIS_PAIRS)
		return seen;
	if (tail__pool(old->group, old->measure, &pooled.old) &&
	    tail__pool(new->group, new->measure, &pooled.new)) {
		observations__exit(&seen);
		return pooled;
	}
	observations__exit(&pooled);
	return seen;
}
