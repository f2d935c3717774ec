/*
 * Named values, for the parts of a record whose names are not fixed: its
 * parameters, its machine and its details. A null value counts as missing.
 */
#ifndef PERFKIT_RECORD_FIELDS_H
#define PERFKIT_RECORD_FIELDS_H

#include "util/map.h"

enum value_type {
	VALUE_NULL,
	VALUE_FLAG,
	VALUE_INTEGER,
	VALUE_DECIMAL,
	VALUE_TEXT,
	VALUE_NESTED, /* a list or object that was read; .text spells it */
};

/* Zero is null. */
struct value {
	enum value_type type;
	union {
		bool flag;
		int64_t integer;
		double decimal;
		const char *text; /* interned */
	};
};

struct value value__of_flag(bool flag);
struct value value__of_integer(int64_t integer);
/* Null unless it is finite. */
struct value value__of_decimal(double decimal);
/* Null for NULL. */
struct value value__of_text(const char *text);

/* NAN unless it is a number. */
double value__number(struct value value);
/* NULL unless it is text. */
const char *value__text(struct value value);
bool value__is_true(struct value value);
/* 64 for 64.0: tools that rewrite JSON turn one into the other. */
struct value value__normal(struct value value);
bool value__equal(struct value a, struct value b);
/* As programs want it: 4096, true, text; "" for null. Allocated. */
char *value__plain(struct value value);

enum field_unit {
	UNIT_NONE,
	UNIT_BYTES,
	UNIT_NANOSECONDS,
};

struct field {
	const char *name; /* interned */
	struct value value;
	/* Of a parameter: */
	enum field_unit unit;
	bool is_default;
	/* Of a detail: it and the next fields of its name are one list. */
	bool listed;
};

/* Zero is empty. The fields keep the order in which they were added. */
struct fields {
	struct field *items;
	size_t nr;
	/* Units and defaults are the record's own, not filled in on loading. */
	bool described;
	struct map *index; /* of a long list: each name to its place, plus 1 */
};

#define fields__for_each(field_, fields) \
	array_for_each(field_, (fields)->items, (fields)->nr)

/* Appends a field without looking for another of that name. */
struct field *fields__add(struct fields *fields, const char *name,
			  struct value value);
/* Changes the value of the field, or else appends it. */
struct field *fields__set(struct fields *fields, const char *name,
			  struct value value);
/* Returns whether there was such a field. */
bool fields__remove(struct fields *fields, const char *name);
/* The first of that name, or NULL. */
struct field *fields__find(const struct fields *fields, const char *name);
/* Null if there is no such field. */
struct value fields__get(const struct fields *fields, const char *name);

/* A copy of those that @names lacks; with NULL, of all. */
struct fields fields__without(const struct fields *fields,
			      const struct fields *names);
/* Adds to @names, once each, the fields that differ between @a and @b. */
void fields__add_differing(struct fields *names, const struct fields *a,
			   const struct fields *b);
/* A copy of those that are not null, by name. */
struct fields fields__sorted(const struct fields *fields);
/* An interned key, the same for equal fields whatever their order. */
const char *fields__identity(const struct fields *fields);
/* "threads=64 idle=1000000", for programs. Allocated. */
char *fields__plain(const struct fields *fields);
/* Leaves it empty. */
void fields__exit(struct fields *fields);

/* A user's own facts about a run, such as its commit. Never matched. */

#define TAG_HELP \
	"store this in the records, such as commit=1a2b3c; may be repeated"

/* From "KEY=VALUE". A key that is there already gets the new value. */
int tags__parse(struct fields *tags, const char *text);
/* Sets each of @more. */
void tags__merge(struct fields *tags, const struct fields *more);

#endif
