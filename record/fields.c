/* Making, finding and matching named values. */
#include "record/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

/* Lists gathered from many records can grow too long to search one by one. */
#define UNINDEXED_MAX 64

struct value value__of_flag(bool flag)
{
	return (struct value){ .type = VALUE_FLAG, .flag = flag };
}

struct value value__of_integer(int64_t integer)
{
	return (struct value){ .type = VALUE_INTEGER, .integer = integer };
}

struct value value__of_decimal(double decimal)
{
	return (struct value){ .type = isfinite(decimal) ? VALUE_DECIMAL :
							   VALUE_NULL,
			       .decimal = decimal };
}

struct value value__of_text(const char *text)
{
	return (struct value){ .type = text ? VALUE_TEXT : VALUE_NULL,
			       .text = intern(text) };
}

double value__number(struct value value)
{
	if (value.type == VALUE_INTEGER)
		return (double)value.integer;
	return value.type == VALUE_DECIMAL ? value.decimal : NAN;
}

const char *value__text(struct value value)
{
	return value.type == VALUE_TEXT ? value.text : NULL;
}

bool value__is_true(struct value value)
{
	return value.type == VALUE_FLAG && value.flag;
}

struct value value__normal(struct value value)
{
	const double number = value__number(value);

	if (fabs(number) < 0x1p53 && number == floor(number))
		return value__of_integer((int64_t)number);
	return value;
}

/* Equal for equal values of one type, once they are normal. */
static uint64_t value__bits(struct value value)
{
	switch (value.type) {
	case VALUE_NULL:
		return 0;
	case VALUE_FLAG:
		return value.flag;
	case VALUE_INTEGER:
	case VALUE_DECIMAL:
		return value.integer;
	default:
		return (uintptr_t)value.text;
	}
}

bool value__equal(struct value a, struct value b)
{
	a = value__normal(a);
	b = value__normal(b);
	return a.type == b.type && value__bits(a) == value__bits(b);
}

char *value__plain(struct value value)
{
	switch (value.type) {
	case VALUE_NULL:
		return xstrdup("");
	case VALUE_FLAG:
		return xstrdup(value.flag ? "true" : "false");
	case VALUE_INTEGER:
		return xasprintf("%" PRId64, value.integer);
	case VALUE_DECIMAL:
		return xasprintf("%.15g", value.decimal);
	default:
		return xstrdup(value.text);
	}
}

/* @name is interned. */
static struct field *find(const struct fields *fields, const char *name)
{
	if (fields->index) {
		const uintptr_t place =
			(uintptr_t)map__get(fields->index, &name, sizeof(name));

		/* The list may have been shortened since it was indexed. */
		if (!place || place > fields->nr)
			return NULL;
		return fields->items[place - 1].name == name ?
			       &fields->items[place - 1] :
			       NULL;
	}
	fields__for_each(field, fields)
		if (field->name == name)
			return field;
	return NULL;
}

static void index_field(struct fields *fields, size_t i)
{
	const char *name = fields->items[i].name;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): never followed */
	void *position = (void *)(i + 1);

	if (!find(fields, name))
		*map__place(fields->index, &name, sizeof(name)) = position;
}

static struct field *append(struct fields *fields, struct field field)
{
	size_t first = fields->nr;

	array_push(fields->items, fields->nr, field);
	if (!fields->index && fields->nr > UNINDEXED_MAX) {
		fields->index = xcalloc(1, sizeof(*fields->index));
		first = 0;
	}
	for (size_t i = first; fields->index && i < fields->nr; i++)
		index_field(fields, i);
	return &fields->items[fields->nr - 1];
}

struct field *fields__add(struct fields *fields, const char *name,
			  struct value value)
{
	return append(fields,
		      (struct field){ .name = intern(name), .value = value });
}

struct field *fields__find(const struct fields *fields, const char *name)
{
	return find(fields, intern(name));
}

struct field *fields__set(struct fields *fields, const char *name,
			  struct value value)
{
	struct field *field = fields__find(fields, name);

	if (!field)
		return fields__add(fields, name, value);
	field->value = value;
	return field;
}

struct value fields__get(const struct fields *fields, const char *name)
{
	const struct field *field = fields__find(fields, name);

	return field ? field->value : (struct value){ 0 };
}

struct fields fields__without(const struct fields *fields,
			      const struct fields *names)
{
	struct fields rest = { .described = fields->described };

	fields__for_each(field, fields)
		if (!names || !find(names, field->name))
			append(&rest, *field);
	return rest;
}

bool fields__remove(struct fields *fields, const char *name)
{
	struct field *field = fields__find(fields, name);
	struct fields rest;

	if (!field)
		return false;
	rest = fields__without(fields,
			       &(struct fields){ .items = field, .nr = 1 });
	fields__exit(fields);
	*fields = rest;
	return true;
}

static void add_unequal(struct fields *names, const struct fields *from,
			const struct fields *other)
{
	fields__for_each(field, from)
		if (!find(names, field->name) &&
		    !value__equal(field->value,
				  fields__get(other, field->name)))
			append(names, *field);
}

void fields__add_differing(struct fields *names, const struct fields *a,
			   const struct fields *b)
{
	add_unequal(names, a, b);
	add_unequal(names, b, a);
}

static int compare_names(const void *left, const void *right)
{
	const struct field *a = left, *b = right;

	return strcmp(a->name, b->name);
}

struct fields fields__sorted(const struct fields *fields)
{
	struct fields sorted = { 0 };

	fields__for_each(field, fields)
		if (field->value.type != VALUE_NULL)
			array_push(sorted.items, sorted.nr, *field);
	if (sorted.nr)
		qsort(sorted.items, sorted.nr, sizeof(*sorted.items),
		      compare_names);
	return sorted;
}

const char *fields__identity(const struct fields *fields)
{
	/* Each field is three words: its name, its type and its value. */
	static struct map identities;
	struct fields sorted = fields__sorted(fields);
	uint64_t *key = xcalloc(3 * fields->nr, sizeof(*key));
	size_t length = 0;
	void **identity;

	fields__for_each(field, &sorted) {
		const struct value value = value__normal(field->value);

		key[length++] = (uintptr_t)field->name;
		key[length++] = value.type;
		key[length++] = value__bits(value);
	}
	identity = map__place(&identities, key, length * sizeof(*key));
	if (!*identity)
		*identity = (void *)intern_format("%zu", identities.nr);
	fields__exit(&sorted);
	free(key);
	return *identity;
}

char *fields__plain(const struct fields *fields)
{
	char *text = xstrdup("");

	fields__for_each(field, fields) {
		char *value = value__plain(field->value);

		if (field->value.type != VALUE_NULL)
			text__append(&text, "%s%s=%s", *text ? " " : "",
				     field->name, value);
		free(value);
	}
	return text;
}

void fields__exit(struct fields *fields)
{
	if (fields->index)
		map__exit(fields->index);
	free(fields->index);
	free(fields->items);
	*fields = (struct fields){ 0 };
}
