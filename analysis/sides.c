/* The rules that put a record on a side. */
#include "analysis/sides.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One index serves everything, so a key starts with what it leads to. */
enum key_kind {
	KEY_NAMED_SIDE,
	KEY_COMPARED_SIDE,
	KEY_COMMAND_SIDE,
	KEY_FIRST_OF_COMMAND,
	KEY_VARIANT_SIDE,
	KEY_FIRST_OF_NAME,
	KEY_FIRST_OF_COMPARISON,
	KEY_MACHINE,
	KEY_LISTED,
};

static void **place_of(struct sides *sides, enum key_kind kind,
		       const void *thing, uintptr_t other)
{
	const uintptr_t key[] = { kind, (uintptr_t)thing, other };

	return map__place(&sides->index, key, sizeof(key));
}

/* Whether @item is new to @list, in which the caller then puts it. */
static bool is_new(struct sides *sides, void *list, const void *item)
{
	void **place = place_of(sides, KEY_LISTED, item, (uintptr_t)list);
	const bool known = *place;

	*place = list;
	return !known;
}

static void add_once(struct sides *sides, struct names *names, const char *name)
{
	if (name && is_new(sides, names, name))
		array_push(names->items, names->nr, name);
}

struct phrase side_name(size_t side, size_t nr_sides)
{
	if (!side)
		return phrase("old");
	return nr_sides > 2 ? phrase("new%zu", side) : phrase("new");
}

static struct side *new_side(struct sides *sides, const char *name)
{
	struct side *side = xmalloc(sizeof(*side));

	*side = (struct side){ .name = name,
			       .plain_name = name,
			       .place = sides->nr };
	array_push(sides->items, sides->nr, side);
	return side;
}

static void show_number(struct side *side)
{
	if (side->number)
		side->name = intern_format("%s #%zu", side->plain_name,
					   side->number);
}

static void tell_apart(struct sides *sides, struct side *side)
{
	void **first = place_of(sides, KEY_FIRST_OF_NAME, side->plain_name, 0);

	if (*first) {
		show_number(*first);
		show_number(side);
	} else {
		*first = side;
	}
}

static struct side *named_side(struct sides *sides, const char *name)
{
	void **place = place_of(sides, KEY_NAMED_SIDE, name, 0);

	if (!*place) {
		*place = new_side(sides, name);
		tell_apart(sides, *place);
	}
	return *place;
}

/* The sides of a pair run in random order, but the baseline is listed first. */
static void move_up(struct sides *sides, struct side *side, size_t pair_side)
{
	while (side->place) {
		struct side *before = sides->items[side->place - 1];

		if (before->number != side->number ||
		    before->pair.side < pair_side)
			return;
		sides->items[++before->place] = before;
		sides->items[--side->place] = side;
	}
}

/* Runs of compare reuse the names old and new for whatever they compare. */
static struct side *compared_side(struct sides *sides,
				  const struct record *record,
				  const char *invocation)
{
	const size_t place = record->pair.side;
	void **known = place_of(sides, KEY_COMPARED_SIDE, invocation, place);
	const char *name = record->pair.name ?: record->label;
	struct side *side, *first;
	void **first_place;

	if (*known)
		return *known;
	side = new_side(sides,
			name ?: intern(side_name(place, place + 1).text));
	first_place = place_of(sides, KEY_FIRST_OF_COMPARISON, invocation, 0);
	first = *first_place;
	side->number = first ? first->number : sides->comparisons.nr;
	tell_apart(sides, side);
	move_up(sides, side, place);
	*known = *first_place = side;
	return side;
}

static void show_file(struct side *side)
{
	if (side->files.nr)
		side->name = intern_format("%s (%s)", side->plain_name,
					   side->files.items[0]);
}

/* The same command in two files was run twice, perhaps of two builds. */
static struct side *command_side(struct sides *sides, const char *command)
{
	const char *file = sides->file ?: intern("");
	void **known = place_of(sides, KEY_COMMAND_SIDE, command,
				(uintptr_t)file);
	void **first = place_of(sides, KEY_FIRST_OF_COMMAND, command, 0);
	struct side *side = *known;

	if (side)
		return side;
	*known = side = new_side(sides, command);
	add_once(sides, &side->files, file);
	if (*first) {
		show_file(*first);
		show_file(side);
	} else {
		*first = side;
	}
	return side;
}

/* What @record ran and its tags, as "'gzip -9', commit=1a2b3c"; or "". */
static const char *variant_of(const struct record *record)
{
	char *text = record->command ? xasprintf("'%s'", record->command) :
				       NULL;

	fields__for_each(tag, &record->tags) {
		char *value = value__plain(tag->value);

		text__append(&text, "%s%s=%s", text ? ", " : "", tag->name,
			     value);
		free(value);
	}
	return intern_take(text) ?: intern("");
}

static void show_variant(struct side *side)
{
	if (*side->variant)
		side->name = intern_format("%s (%s)", side->plain_name,
					   side->variant);
}

/* Under one name, other commands or tags are other things. */
static struct side *variant_side(struct sides *sides, const char *name,
				 const struct record *record)
{
	const char *identity = intern_format("%s\n%s", record->command ?: "",
					     fields__identity(&record->tags));
	struct side *first = named_side(sides, name), *side = first;
	void **known = place_of(sides, KEY_VARIANT_SIDE, identity,
				(uintptr_t)name);

	if (*known)
		return *known;
	if (first->variant)
		side = new_side(sides, name);
	side->variant = variant_of(record);
	if (side != first) {
		show_variant(first);
		show_variant(side);
	}
	return *known = side;
}

bool sides__part_commands(const struct sides *sides)
{
	return sides->rule != SIDES_BY_FILE && sides->rule != SIDES_BY_PAIR;
}

struct side *sides__of_comparison(const struct sides *sides,
				  const char *invocation, size_t place)
{
	const uintptr_t key[] = { KEY_COMPARED_SIDE, (uintptr_t)invocation,
				  place };

	return map__get(&sides->index, key, sizeof(key));
}

bool sides__add(struct sides *sides, const char *name)
{
	const size_t nr = sides->nr;

	return *name && named_side(sides, intern(name))->place == nr;
}

void sides__start_file(struct sides *sides, const char *path)
{
	sides->file = intern(strcmp(path, "-") ? path : "standard input");
	if (sides->rule == SIDES_BY_FILE)
		new_side(sides, sides->file);
}

/* @comparison is the record's invocation, if it came from compare. */
static struct side *apply_rule(struct sides *sides, const struct record *record,
			       const char *comparison)
{
	const char *label = record->label;
	struct side *side;

	switch (sides->rule) {
	case SIDES_BY_FILE:
		return sides->items[sides->nr - 1];
	case SIDES_BY_LABEL:
		return *place_of(sides, KEY_NAMED_SIDE, label, 0);
	case SIDES_BY_PAIR:
		return sides->items[record->pair.side];
	case SIDES_OVER_TIME:
		return named_side(sides, record->pair.name ?:
						 label	   ?:
							     intern(""));
	case SIDES_BY_ORIGIN:
		break;
	}
	if (comparison)
		return compared_side(sides, record, comparison);
	if (record__is_one_command(record))
		return command_side(sides, label);
	side = variant_side(sides, label ?: sides->file ?: intern(""), record);
	add_once(sides, &side->files, sides->file);
	return side;
}

static bool is_same_machine(const struct fields *machine,
			    const struct fields *facts, const char *boot)
{
	size_t nr = 0;

	fields__for_each(fact, facts) {
		if (fact->name == boot)
			continue;
		if (nr == machine->nr ||
		    machine->items[nr].name != fact->name ||
		    !value__equal(machine->items[nr++].value, fact->value))
			return false;
	}
	return nr == machine->nr;
}

static void note_machine(struct sides *sides, struct side *side,
			 const struct fields *facts)
{
	struct field boot = { .name = intern(
				      machine_fact_names[MACHINE_BOOT]) };
	struct fields machine;
	void **known;

	/* Usually it is the side's latest, which is quick to see. */
	if (side->nr_machines &&
	    is_same_machine(side->machines[side->nr_machines - 1], facts,
			    boot.name))
		return;
	machine = fields__without(facts,
				  &(struct fields){ .items = &boot, .nr = 1 });
	known = place_of(sides, KEY_MACHINE, fields__identity(&machine), 0);
	if (*known) {
		fields__exit(&machine);
	} else {
		*known = memcpy(xmalloc(sizeof(machine)), &machine,
				sizeof(machine));
		array_push(sides->machines, sides->nr_machines, *known);
	}
	if (is_new(sides, &side->machines, *known))
		array_push(side->machines, side->nr_machines, *known);
}

struct side *sides__choose(struct sides *sides, const struct record *record)
{
	const char *comparison = record__is_paired(record) ?
					 record->invocation ?: intern("") :
					 NULL;
	struct side *side;

	add_once(sides, &sides->labels, record->label);
	add_once(sides, &sides->comparisons, comparison);
	side = apply_rule(sides, record, comparison);
	if (!side || record->profiled)
		return side;
	if (!side->nr_records++) {
		side->pair = record->pair;
		side->command = record->pair.command;
	} else if (side->command != record->pair.command) {
		side->command = NULL;
	}
	add_once(sides, &side->command_lines, record->command_line);
	side->took_turns |= record->took_turns;
	side->nr_paired += record__is_paired(record);
	if (record__is_one_command(record))
		side->nr_of_commands++;
	else
		add_once(sides, &side->labels, record->label);
	add_once(sides, &side->comparisons, comparison);
	if (!side->guest.accel)
		side->guest = record->guest;
	if (record->machine.nr)
		note_machine(sides, side, &record->machine);
	if (record->status == TRIAL_OK && !isnan(record->detail.steal))
		array_push(side->steals.items, side->steals.nr,
			   record->detail.steal);
	array_for_each(entry, record->warnings.items, record->warnings.nr)
		warnings__add(&side->warnings, entry->code, entry->text);
	return side;
}

void sides__exit(struct sides *sides)
{
	for (size_t i = 0; i < sides->nr; i++) {
		struct side *side = sides->items[i];

		free(side->groups);
		free(side->command_lines.items);
		free(side->files.items);
		free(side->labels.items);
		free(side->comparisons.items);
		free(side->machines);
		free(side->steals.items);
		free(side->warnings.items);
		free(side);
	}
	for (size_t i = 0; i < sides->nr_machines; i++) {
		fields__exit(sides->machines[i]);
		free(sides->machines[i]);
	}
	free(sides->items);
	free(sides->labels.items);
	free(sides->comparisons.items);
	free(sides->machines);
	map__exit(&sides->index);
	*sides = (struct sides){ 0 };
}
