#include "analysis/match.h"

#include <stdlib.h>

/* What the two sides ran of one benchmark. */
struct sweep_axes {
	struct fields varying; /* the parameters that either side sweeps */
	const struct point *first[2]; /* of each side */
};

static void set_partner(struct partners *partners, const struct group *group,
			const struct group *partner)
{
	const void *key[] = { group, partner->side };

	*map__place(&partners->index, key, sizeof(key)) = (void *)partner;
}

static void join(struct partners *partners, const struct group *old,
		 const struct group *new)
{
	set_partner(partners, old, new);
	set_partner(partners, new, old);
}

/* Two commands of one record each may even run different benchmarks. */
static bool are_lone(const struct side *baseline, const struct side *side)
{
	const struct group *old, *new;

	if (baseline->nr_groups != 1 || side->nr_groups != 1)
		return false;
	old = baseline->groups[0];
	new = side->groups[0];
	return old->nr_trials && new->nr_trials &&
	       old->point->results != new->point->results;
}

static struct sweep_axes **axes_of(struct map *benchmarks,
				   const struct point *point)
{
	const void *key[] = { point->results };

	return (struct sweep_axes **)map__place(benchmarks, key, sizeof(key));
}

/* The place of a point in its sweep, whatever the options that stay fixed. */
static void **place_in_sweep(struct map *places, const struct point *point,
			     const struct fields *varying)
{
	struct fields fixed = fields__without(&point->params, varying);
	struct fields swept = fields__without(&point->params, &fixed);
	const uint64_t key[] = { (uintptr_t)point->results,
				 (uint64_t)point->workload,
				 (uintptr_t)fields__identity(&swept) };

	fields__exit(&fixed);
	fields__exit(&swept);
	return map__place(places, key, sizeof(key));
}

static void join_by_sweep(struct partners *partners,
			  const struct side *baseline, const struct side *side)
{
	const struct side *both[] = { baseline, side };
	struct map benchmarks = { 0 }, places = { 0 };
	struct sweep_axes **all = NULL;
	size_t nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		for (size_t j = 0; j < both[i]->nr_groups; j++) {
			const struct point *point = both[i]->groups[j]->point;
			struct sweep_axes **axes = axes_of(&benchmarks, point);

			if (!*axes) {
				*axes = xcalloc(1, sizeof(**axes));
				array_push(all, nr, *axes);
			}
			if (!(*axes)->first[i])
				(*axes)->first[i] = point;
			fields__add_differing(&(*axes)->varying,
					      &(*axes)->first[i]->params,
					      &point->params);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		for (size_t j = 0; j < both[i]->nr_groups; j++) {
			struct group *group = both[i]->groups[j];
			const struct point *point = group->point;
			void **old = place_in_sweep(
				&places, point,
				&(*axes_of(&benchmarks, point))->varying);

			if (!i)
				*old = group;
			else if (*old)
				join(partners, *old, group);
		}
	}
	for (size_t i = 0; i < nr; i++) {
		fields__exit(&all[i]->varying);
		free(all[i]);
	}
	free(all);
	map__exit(&benchmarks);
	map__exit(&places);
}

void partners__add(struct partners *partners, const struct side *baseline,
		   const struct side *side)
{
	if (are_lone(baseline, side))
		join(partners, baseline->groups[0], side->groups[0]);
	else
		join_by_sweep(partners, baseline, side);
}

const struct group *partners__get(const struct partners *partners,
				  const struct group *group,
				  const struct side *side)
{
	const void *key[] = { group, side };

	return map__get(&partners->index, key, sizeof(key));
}

void partners__exit(struct partners *partners)
{
	map__exit(&partners->index);
}
