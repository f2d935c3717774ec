/* What the records of a side say of its machines and warnings. */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"

#define FACT_VALUES_SHOWN 3

/* Adds a fact's value to those seen, which @index lists under its name. */
static void note_fact(struct fields *machine, struct map *index,
		      const struct field *fact)
{
	char *text = value__plain(fact->value);
	const char *key[] = { fact->name, intern(text) };
	void **values = map__place(index, key, sizeof(key[0]));
	void **seen = map__place(index, key, sizeof(key));
	struct names *names;

	if (!*values) {
		*values = xcalloc(1, sizeof(*names));
		fields__add(machine, fact->name, value__of_text(NULL));
	}
	names = *values;
	if (*text && !*seen)
		array_push(names->items, names->nr, key[1]);
	*seen = names;
	free(text);
}

static struct value join_values(const struct names *values)
{
	struct value joined;
	char *text = NULL;

	for (size_t i = 0; i < MIN(values->nr, FACT_VALUES_SHOWN); i++)
		text__append(&text, "%s%s", i ? " / " : "", values->items[i]);
	if (values->nr > FACT_VALUES_SHOWN)
		text__append(&text, " and %zu more",
			     values->nr - FACT_VALUES_SHOWN);
	joined = value__of_text(text);
	free(text);
	return joined;
}

static void list_warned(struct side_summary *summary, const struct side *side)
{
	const struct results *results = NULL;
	struct fields varying = { 0 };

	for (size_t i = 0; i < side->nr_groups && side->nr_groups > 1; i++) {
		const struct group *group = side->groups[i];
		const struct fields *params = &group->point->params;
		struct fields shared;

		if (!group->warnings.nr)
			continue;
		if (!results || results != group->point->results) {
			results = group->point->results;
			fields__exit(&varying);
			varying = results__varying(results);
		}
		shared = fields__without(params, &varying);
		array_for_each(entry, group->warnings.items, group->warnings.nr)
			array_push(summary->warned, summary->nr_warned,
				   (struct warned_point){
					   entry->code,
					   group->point->results->benchmark,
					   fields__without(params, &shared) });
		fields__exit(&shared);
	}
	fields__exit(&varying);
}

struct side_summary side__summary(const struct side *side)
{
	struct side_summary summary = { .name = side->name,
					.command = side->command,
					.guest = side->guest,
					.nr_records = side->nr_records,
					.steal = NAN,
					.reference_change = NAN };
	struct map index = { 0 };

	for (size_t i = 0; i < side->nr_machines; i++)
		fields__for_each(fact, side->machines[i])
			note_fact(&summary.machine, &index, fact);
	fields__for_each(fact, &summary.machine) {
		struct names *values = map__get(&index, &fact->name,
						sizeof(fact->name));

		fact->value = join_values(values);
		free(values->items);
		free(values);
	}
	map__exit(&index);
	if (side->steals.nr)
		summary.steal = round_figure(
			median(side->steals.items, side->steals.nr));
	array_for_each(entry, side->warnings.items, side->warnings.nr)
		array_push(summary.warnings.items, summary.warnings.nr, *entry);
	list_warned(&summary, side);
	if (side->command_lines.nr <= COMMAND_LINES_MAX)
		for (size_t i = 0; i < side->command_lines.nr; i++)
			summary.command_lines[i] = side->command_lines.items[i];
	return summary;
}

static int check_alike(const struct side *side, const struct trial_context *a,
		       const struct trial_context *b)
{
	const struct fields none = { 0 };
	struct fields differing = { 0 };
	const char *tag;

	if (a->command && b->command && a->command != b->command)
		return fail(
			"'%s' mixes the commands '%s' and '%s'; save each to its own file, or under its own label",
			side->name, a->command, b->command);
	if (a->tags == b->tags)
		return 0;
	fields__add_differing(&differing, a->tags ?: &none, b->tags ?: &none);
	tag = differing.nr ? differing.items->name : NULL;
	fields__exit(&differing);
	if (!tag)
		return 0;
	return fail(
		"'%s' mixes values of the tag %s; compare them with --sides %s, or pool them with --ignore %s",
		side->name, tag, tag, tag);
}

int side__check_alike(const struct side *side)
{
	array_for_each(group, side->groups, side->nr_groups)
		array_for_each(trial, (*group)->trials, (*group)->nr_trials)
			if (check_alike(side, (*group)->trials->context,
					trial->context))
				return -1;
	return 0;
}
