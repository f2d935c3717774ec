/*
 * The trials that share a pair, a boot or an invocation become one observation.
 * Its value is their median, and its cost is their mean cost.
 */
#include "analysis/observations.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"
#include "analysis/turn-ratios.h"

struct observation {
	/* Trials with equal name and number form one observation. */
	uintptr_t name; /* of its invocation or boot */
	int64_t number;

	double value, cost;
	const struct turn_figures *turns; /* of its only trial, or NULL */
	uint32_t nr_trials;
	uint8_t pair_side;
	bool took_turns;
};

struct observed {
	struct observation *items;
	size_t nr, nr_trials;
};

static int compare_keys(const void *left, const void *right)
{
	const struct observation *a = left, *b = right;

	if (a->name != b->name)
		return a->name < b->name ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

static void merge_equal_keys(struct observed *seen)
{
	struct observation *items = seen->items;
	double *values = xcalloc(seen->nr, sizeof(*values));
	size_t kept = 0;

	qsort(items, seen->nr, sizeof(*items), compare_keys);
	for (size_t start = 0, end = 0; start < seen->nr; start = end) {
		double cost = 0;

		while (end < seen->nr &&
		       !compare_keys(&items[start], &items[end])) {
			values[end - start] = items[end].value;
			cost += items[end++].cost;
		}
		items[kept] = items[start];
		items[kept].nr_trials = (uint32_t)(end - start);
		items[kept].cost = cost / (double)(end - start);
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
		const char *name = basis == BASIS_BOOTS ? trial->context->boot :
				   basis == BASIS_TRIALS ? NULL :
							   trial->invocation;
		struct observation item = {
			.name = (uintptr_t)name,
			.number = (int64_t)i,
			.pair_side = trial->pair_side,
			.value = trial_summary__value(trial, source->measure),
			.took_turns = trial->nr_turns,
		};

		if (isnan(item.value))
			continue;
		seen.nr_trials++;
		item.cost = measure__cost(source->measure, item.value);
		array_for_each(turns, trial->turns, trial->nr_turns)
			if (turns->measure == source->measure)
				item.turns = turns;
		if (basis == BASIS_PAIRS)
			item.number = trial->pair;
		else if (name)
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

static void observe_pairs(struct observations *pairs,
			  const struct observed *old,
			  const struct observed *new)
{
	for (size_t i = 0; i < old->nr; i++) {
		const struct observation *a = &old->items[i],
					 *b = &new->items[i];
		double ratio = NAN;

		pairs->took_turns |= a->took_turns && b->took_turns;
		if (a->turns && b->turns)
			ratio = turns__log_ratio(&a->turns->turns,
						 &b->turns->turns);
		array_push(pairs->log_ratios.items, pairs->log_ratios.nr,
			   isnan(ratio) ? log(b->value) - log(a->value) :
					  ratio);
	}
}

static struct numbers list_costs(const struct observed *seen)
{
	struct numbers costs = { 0 };

	array_for_each(item, seen->items, seen->nr)
		array_push(costs.items, costs.nr, item->cost);
	return costs;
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

/* The fewer of the sides' boots. 0 if one is unknown, or both have the same. */
static size_t count_differing_boots(const struct source *old,
				    const struct source *new)
{
	const struct observed a = observe_side(old, BASIS_BOOTS);
	const struct observed b = observe_side(new, BASIS_BOOTS);
	/* Trials without a boot sort first. */
	const bool known = a.nr && b.nr && a.items->name && b.items->name;
	bool differ = a.nr != b.nr;

	for (size_t i = 0; i < a.nr && !differ; i++)
		differ = a.items[i].name != b.items[i].name;
	free(a.items);
	free(b.items);
	return known && differ ? MIN(a.nr, b.nr) : 0;
}

static struct observations observe_trials(struct source *old,
					  struct source *new,
					  const struct comparison *comparison)
{
	const size_t nr_boots = count_differing_boots(old, new);

	for (enum basis basis = BASIS_PAIRS;; basis++) {
		struct observed a = observe_side(old, basis);
		struct observed b = observe_side(new, basis);
		bool serves = true;

		if (basis == BASIS_PAIRS) {
			/*
			 * Unpaired trials are dropped: they would bring back
			 * the drift that pairing cancels.
			 */
			keep_whole_pairs(&a, &b);
			serves = comparison->interleaved ||
				 a.nr > MAX(count_plain(old->group),
					    count_plain(new->group));
		} else if (basis != BASIS_TRIALS) {
			serves = (basis != BASIS_BOOTS || nr_boots) &&
				 ranks__least_p_unpaired(a.nr, b.nr) <
					 comparison__level(comparison);
		}
		if (serves) {
			struct observations seen = { .basis = basis };

			if (basis == BASIS_PAIRS)
				observe_pairs(&seen, &a, &b);
			else
				seen.nr_boots = nr_boots;
			seen.provisional = basis > (nr_boots ?
							    BASIS_BOOTS :
							    BASIS_INVOCATIONS);
			seen.old_costs = list_costs(&a);
			seen.new_costs = list_costs(&b);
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
	free(seen->old_costs.items);
	free(seen->new_costs.items);
	free(seen->log_ratios.items);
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
		pooled.nr_boots = seen.nr_boots;
		pooled.provisional = seen.nr_boots &&
				     (seen.provisional ||
				      pooled.old.nr > seen.old.nr ||
				      pooled.new.nr > seen.new.nr);
		observations__exit(&seen);
		return pooled;
	}
	observations__exit(&pooled);
	return seen;
}
