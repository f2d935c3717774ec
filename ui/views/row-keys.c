/* Chooses what tells the rows of several benchmarks apart, and spells it. */
#include "ui/views/internal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* With more names than this, most of their cells would be empty. */
#define NAMED_COLUMNS_MAX 2
/* The limit instead, if no cell would be empty. */
#define FULL_COLUMNS_MAX 3
/* Names this alike at both ends might be shortened to the same. */
#define ALIKE_HEAD 16
#define ALIKE_TAIL ((size_t)8)
/* Each that is tried costs a pass over the rows. */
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

/* A param whose default is the swept one's value needs no column. */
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

static const char *shared_collection(const struct row_keys *keys)
{
	const char *first = keys->items[0].benchmark;
	const char *collection =
		intern_take(xstrndup(first, strcspn(first, "/") + 1));

	array_for_each(key, keys->items, keys->nr)
		if (!strchr(collection, '/') ||
		    !text__starts_with(key->benchmark, collection))
			return "";
	return collection;
}

static const char *label_of(const struct row_key *key, size_t skipped)
{
	return intern_format("%s%s%s", key->benchmark + skipped,
			     key->shown.nr ? " " : "",
			     params__text(&key->shown, NULL));
}

/* The first of the rows whose labels are alike at both ends. */
static struct row_key *first_alike(struct map *index, struct row_key *key,
				   const char *label)
{
	const size_t length = strlen(label);
	const char *ends =
		intern_format("%.*s%s", ALIKE_HEAD, label,
			      label + length - MIN(length, ALIKE_TAIL));
	void **place = map__place(index, &ends, sizeof(ends));

	*place = *place ?: key;
	return *place;
}

static void find_differences(struct row_keys *keys)
{
	const size_t skipped = strlen(keys->collection);
	struct map index = { 0 };

	array_for_each(key, keys->items, keys->nr) {
		const char *label = intern_ascii(label_of(key, skipped));
		struct row_key *first = first_alike(&index, key, label);
		const char *other = intern_ascii(label_of(first, skipped));
		size_t at = 0;

		key->alike = first;
		if (label == other)
			continue;
		while (label[at] == other[at])
			at++;
		/* A number is shown whole. */
		while (at && isdigit((unsigned char)label[at - 1]))
			at--;
		if (!first->differs_at || at < first->differs_at)
			first->differs_at = at;
	}
	map__exit(&index);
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
	keys->collection = shared_collection(keys);
	find_differences(keys);
}

static const char *fit(const char *text, struct key_look look)
{
	if (look.ascii)
		text = intern_ascii(text);
	/* Git drops a line that starts with #, and takes "---" for the end. */
	if (look.ascii && (*text == '#' || text__starts_with(text, "---")))
		text = intern_format(" %s", text);
	return look.most ? shortened_text(text, look.most) : text;
}

static bool has_named_columns(const struct row_keys *keys)
{
	return keys->names.nr <= NAMED_COLUMNS_MAX ||
	       (keys->are_full && keys->names.nr <= FULL_COLUMNS_MAX);
}

void row_keys__add_columns(const struct row_keys *keys, struct table *table,
			   struct key_look look)
{
	const bool moved = look.short_names && *keys->collection;

	table__column(table, ALIGN_LEFT,
		      fit(moved ? keys->collection : "benchmark", look));
	if (!look.most && !has_named_columns(keys))
		table__column(table, ALIGN_LEFT, "parameters");
	else if (!look.most)
		fields__for_each(name, &keys->names)
			table__column(table, ALIGN_RIGHT,
				      fit(name->name, look));
	table->nr_keys = table->nr_columns;
}

const char *row_keys__label(const struct row_keys *keys, size_t index)
{
	return label_of(&keys->items[index], 0);
}

/* Shortens @label, but keeps the place where it differs from those like it. */
static const char *fit_label(const char *label, size_t differs_at,
			     struct key_look look)
{
	const char *text = intern_ascii(label);
	const size_t length = strlen(text), head = look.most / 3;

	if (length <= look.most || look.most < 2 * ALIKE_TAIL ||
	    differs_at <= head + strlen("...") || differs_at + head >= length)
		return fit(label, look);
	return fit(intern_format("%.*s...%s", (int)head, text,
				 shortened_text(text + differs_at,
						look.most - head -
							strlen("..."))),
		   (struct key_look){ .ascii = true, .most = look.most });
}

void row_keys__add_cells(const struct row_keys *keys, size_t index,
			 struct table *table, struct key_look look)
{
	const struct row_key *key = &keys->items[index];
	const size_t skipped = look.short_names ? strlen(keys->collection) : 0;

	if (look.most) {
		table__cell(table, "%s",
			    fit_label(label_of(key, skipped),
				      key->alike->differs_at, look));
		return;
	}
	table__cell(table, "%s", fit(key->benchmark + skipped, look));
	if (!has_named_columns(keys)) {
		table__cell(table, "%s",
			    fit(params__text(&key->shown, NULL), look));
		return;
	}
	fields__for_each(name, &keys->names) {
		const struct value value = fields__get(&key->shown, name->name);

		table__cell(table, "%s", fit(value__text(value) ?: "", look));
	}
}

void row_keys__exit(struct row_keys *keys)
{
	array_for_each(key, keys->items, keys->nr)
		fields__exit(&key->shown);
	free(keys->items);
	fields__exit(&keys->common);
	fields__exit(&keys->names);
}
