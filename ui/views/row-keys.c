/* Chooses what tells the rows of several benchmarks apart, and spells it. */
#include "ui/views/internal.h"

#include <inttypes.h>
#include <stdlib.h>

/* With more names than this, most of their cells would be empty. */
#define NAMED_COLUMNS_MAX 2
/* A higher limit, for rows that all have every name. */
#define FULL_COLUMNS_MAX 3
/* Checking whether a param follows another costs a pass over the rows. */
#define FOLLOWERS_MAX 8

/* What differs between the rows of one benchmark. */
struct variation {
	const struct row_key *first;
	struct fields params;
	bool metrics, workloads;
};

static void note_variation(struct variation *variation,
			   const struct row_key *key)
{
	const struct row_key *first = variation->first ?: key;

	variation->first = first;
	fields__add_differing(&variation->params, first->old, key->old);
	fields__add_differing(&variation->params, first->old, key->new);
	variation->metrics |= key->metric && first->metric &&
			      key->metric != first->metric;
	variation->workloads |= key->workload != first->workload;
}

static void show(struct row_key *key, const char *name, const char *text)
{
	fields__set(&key->shown, name, value__of_text(text));
}

static void show_params(struct row_key *key, const struct fields *params,
			const struct fields *varying)
{
	fields__for_each(param, params) {
		const char *old, *new;

		if (param->value.type == VALUE_NULL ||
		    (param->is_default && !fields__find(varying, param->name)))
			continue;
		old = param__text(fields__find(key->old, param->name));
		new = param__text(fields__find(key->new, param->name));
		show(key, param->name,
		     old == new ? old : intern_format("%s->%s", old, new));
	}
}

static void choose_shown(struct row_keys *keys)
{
	struct variation *variations = xcalloc(keys->nr, sizeof(*variations));
	struct map index = { 0 };
	bool metrics = false;
	size_t nr = 0;

	array_for_each(key, keys->items, keys->nr) {
		void **place = map__place(&index, &key->benchmark,
					  sizeof(key->benchmark));

		*place = *place ?: &variations[nr++];
		note_variation(*place, key);
		metrics |= ((struct variation *)*place)->metrics;
	}
	array_for_each(key, keys->items, keys->nr) {
		const struct variation *variation = map__get(
			&index, &key->benchmark, sizeof(key->benchmark));

		show_params(key, key->old, &variation->params);
		show_params(key, key->new, &variation->params);
		if (variation->workloads)
			show(key, "workload",
			     phrase("%" PRId64, key->workload).text);
		if (metrics && key->metric)
			show(key, "metric", key->metric);
		if (key->series)
			show(key, "series", key->series);
	}
	array_for_each(variation, variations, nr)
		fields__exit(&variation->params);
	free(variations);
	map__exit(&index);
}

static bool is_common(const struct row_keys *keys, const struct field *field)
{
	array_for_each(key, keys->items, keys->nr)
		if (!value__equal(fields__get(&key->shown, field->name),
				  field->value))
			return false;
	return true;
}

/* Whether, in every row that has it, @name shows the same as @leader. */
static bool follows(const struct row_keys *keys, const char *name,
		    const char *leader)
{
	array_for_each(key, keys->items, keys->nr) {
		const struct value value = fields__get(&key->shown, name);

		if (fields__find(key->old, name) ?
			    !value__text(value) ||
				    !value__equal(value,
						  fields__get(&key->shown,
							      leader)) :
			    value__text(value) != NULL)
			return false;
	}
	return true;
}

/* A param that always equals the swept one is named once, not in a column. */
static void find_followers(struct row_keys *keys)
{
	struct fields names = { 0 };

	array_for_each(key, keys->items, keys->nr)
		fields__for_each(field, &key->shown)
			if (!fields__find(&keys->common, field->name))
				fields__set(&names, field->name, field->value);
	for (size_t i = 1; i < MIN(names.nr, FOLLOWERS_MAX); i++)
		if (follows(keys, names.items[i].name, names.items[0].name))
			fields__add(&keys->common, names.items[i].name,
				    value__of_text(names.items[0].name));
	fields__exit(&names);
}

void row_keys__choose(struct row_keys *keys)
{
	if (!keys->nr)
		return;
	choose_shown(keys);
	fields__for_each(field, &keys->items[0].shown)
		if (is_common(keys, field))
			fields__add(&keys->common, field->name, field->value);
	find_followers(keys);
	array_for_each(key, keys->items, keys->nr) {
		struct fields own = fields__without(&key->shown, &keys->common);

		fields__exit(&key->shown);
		key->shown = own;
		fields__for_each(field, &own)
			fields__set(&keys->names, field->name, field->value);
	}
	keys->are_full = true;
	array_for_each(key, keys->items, keys->nr)
		keys->are_full &= key->shown.nr == keys->names.nr;
}

static bool has_named_columns(const struct row_keys *keys)
{
	return keys->names.nr <= NAMED_COLUMNS_MAX ||
	       (keys->are_full && keys->names.nr <= FULL_COLUMNS_MAX);
}

void row_keys__add_columns(const struct row_keys *keys, struct table *table)
{
	table__columns(table, { "benchmark", .key = true },
		       { "parameters", .key = true,
			 .omitted = has_named_columns(keys) });
	if (has_named_columns(keys))
		fields__for_each(name, &keys->names)
			table__columns(table,
				       { name->name, .align = ALIGN_RIGHT,
					 .key = true });
}

void row_keys__add_cells(const struct row_keys *keys, size_t index,
			 struct table *table)
{
	const struct row_key *key = &keys->items[index];

	table__cells(table, key->benchmark, params__text(&key->shown, NULL));
	if (has_named_columns(keys))
		fields__for_each(name, &keys->names)
			table__cells(
				table,
				value__text(fields__get(&key->shown, name->name)) ?:
					"");
}

const char *row_keys__label(const struct row_keys *keys, size_t index)
{
	const struct row_key *key = &keys->items[index];

	return intern_format("%s%s%s", key->benchmark, key->shown.nr ? " " : "",
			     params__text(&key->shown, NULL));
}

void row_keys__exit(struct row_keys *keys)
{
	array_for_each(key, keys->items, keys->nr)
		fields__exit(&key->shown);
	free(keys->items);
	fields__exit(&keys->common);
	fields__exit(&keys->names);
}
