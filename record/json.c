/* Between jansson's values and ours. */
#include "record/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "record/record.h"
#include "util/number.h"

/* Enough to print whatever round_figure() keeps, without binary noise. */
#define LINE_FLAGS JSON_REAL_PRECISION(15)
#define NESTED_FLAGS (JSON_COMPACT | JSON_SORT_KEYS)

json_t *json__record(const char *kind)
{
	return json_pack("{s:i, s:s, s:s, s:s}", "format", RECORD_FORMAT,
			 "kind", kind, "perfkit", PERFKIT_VERSION, "time",
			 format_time(time(NULL)).text);
}

static char *dump(const json_t *json, size_t flags)
{
	char *text = json_dumps(json, flags);

	if (!text)
		out_of_memory();
	return text;
}

/* For the value of the key @name, or of no key. NULL if @json can stay. */
static json_t *masked_copy(const char *name, const json_t *json)
{
	const char *mask = NULL;
	char *masked;
	json_t *copy;

	if (name && secret__is_named(name))
		mask = secret__mask_value(
			name,
			json_string_value(json) ?:
				phrase("%lld", json_integer_value(json)).text);
	if (mask || !json_is_string(json))
		return json_string(mask);
	masked = secrets__mask(json_string_value(json));
	copy = json__string(masked);
	free(masked);
	return copy;
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
void json__mask(json_t *json)
{
	json_t *value, *masked;
	size_t i;

	for (void *at = json_object_iter(json); at;
	     at = json_object_iter_next(json, at)) {
		value = json_object_iter_value(at);
		if (json_is_object(value) || json_is_array(value))
			json__mask(value);
		else if ((json_is_string(value) || json_is_integer(value)) &&
			 (masked = masked_copy(json_object_iter_key(at),
					       value)))
			json_object_iter_set_new(json, at, masked);
	}
	json_array_foreach(json, i, value) {
		if (json_is_object(value) || json_is_array(value))
			json__mask(value);
		else if (json_is_string(value) &&
			 (masked = masked_copy(NULL, value)))
			json_array_set_new(json, i, masked);
	}
}

char *json__unmasked_line(json_t *record)
{
	char *line = dump(record, LINE_FLAGS);

	json_decref(record);
	text__append(&line, "\n");
	return line;
}

char *json__line(json_t *record)
{
	json__mask(record);
	return json__unmasked_line(record);
}

void json__print(json_t *record, FILE *file)
{
	char *line = json__line(record);

	fputs(line, file);
	free(line);
}

void json__set(json_t *object, const char *key, json_t *value)
{
	char *ascii = NULL;

	value = value ?: json_null();
	/* jansson refuses a key that is not UTF-8. */
	if (json_object_set(object, key, value)) {
		ascii = text__ascii(key);
		json_object_set(object, ascii, value);
	}
	json_decref(value);
	free(ascii);
}

json_t *json__ascii(const char *text)
{
	char *ascii = text && *text ? text__ascii(text) : NULL;
	json_t *string = json_string(ascii);

	free(ascii);
	return string;
}

json_t *json__string(const char *text)
{
	return json_string(text) ?: json__ascii(text);
}

json_t *json__figure(double value)
{
	return json_real(round_figure(value));
}

json_t *json__count(int64_t count)
{
	return count < 0 ? NULL : json_integer(count);
}

json_t *json__cpus(const struct cpuset *cpus)
{
	return json_string(cpuset__list(cpus));
}

json_t *json__value(struct value value)
{
	switch (value.type) {
	case VALUE_FLAG:
		return json_boolean(value.flag);
	case VALUE_INTEGER:
		return json_integer(value.integer);
	case VALUE_DECIMAL:
		return json_real(value.decimal);
	case VALUE_TEXT:
		return json__string(value.text);
	case VALUE_NESTED:
		return json_loads(value.text, JSON_ALLOW_NUL, NULL);
	default:
		return NULL;
	}
}

json_t *json__fields(const struct fields *fields)
{
	json_t *object = json_object();

	fields__for_each(field, fields) {
		json_t *value = json__value(field->value);

		if (!field->listed) {
			json__set(object, field->name, value);
			continue;
		}
		if (!json_object_get(object, field->name))
			json__set(object, field->name, json_array());
		json_array_append_new(json_object_get(object, field->name),
				      value ?: json_null());
	}
	return object;
}

/* A NUL would cut the text short, and make different names equal. */
static const char *read_text(const json_t *string)
{
	const char *text = json_string_value(string), *end;
	char *escaped = NULL;

	if (!text || strlen(text) == json_string_length(string))
		return intern(text);
	end = text + json_string_length(string);
	for (; text <= end; text += strlen(text) + 1)
		text__append(&escaped, "%s%s", escaped ? "\\000" : "", text);
	return intern_take(escaped);
}

const char *json__get_text(const json_t *object, const char *key)
{
	return read_text(json_object_get(object, key));
}

double json__read_number(const json_t *json)
{
	return json_is_number(json) ? json_number_value(json) : NAN;
}

double json__get_number(const json_t *object, const char *key)
{
	return json__read_number(json_object_get(object, key));
}

bool json__get_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

int64_t json__read_integer(const json_t *json, int64_t absent)
{
	const struct value value = value__normal(json__read_value(json));

	return value.type == VALUE_INTEGER ? value.integer : absent;
}

int64_t json__get_integer(const json_t *object, const char *key, int64_t absent)
{
	return json__read_integer(json_object_get(object, key), absent);
}

int64_t json__get_count(const json_t *object, const char *key, int64_t absent)
{
	const int64_t count = json__get_integer(object, key, absent);

	return count < 0 ? absent : count;
}

int json__get_choice(const json_t *object, const char *key,
		     const char *const *names, int nr)
{
	const char *text = json__get_text(object, key);

	for (int i = 0; text && i < nr; i++)
		if (names[i] && !strcmp(text, names[i]))
			return i;
	return -1;
}

struct value json__read_value(const json_t *json)
{
	if (json_is_boolean(json))
		return value__of_flag(json_is_true(json));
	if (json_is_integer(json))
		return value__of_integer(json_integer_value(json));
	if (json_is_real(json))
		return value__of_decimal(json_real_value(json));
	if (json_is_string(json))
		return (struct value){ .type = VALUE_TEXT,
				       .text = read_text(json) };
	if (json_is_array(json) || json_is_object(json))
		return (struct value){ .type = VALUE_NESTED,
				       .text = intern_take(
					       dump(json, NESTED_FLAGS)) };
	return (struct value){ 0 };
}

struct fields json__read_fields(const json_t *object)
{
	struct fields fields = { 0 };
	const char *name;
	json_t *value;

	json_object_foreach((json_t *)object, name, value)
		fields__add(&fields, name, json__read_value(value));
	return fields;
}

const char *json__explain(const json_error_t *error)
{
	switch (json_error_code(error)) {
	case json_error_numeric_overflow:
		return "a number is past the limit, which is 2^63 - 1 for a whole one; write it as a string";
	case json_error_stack_overflow:
		return "it nests deeper than the limit of 2048 levels";
	case json_error_null_byte_in_key:
		return "a key's name holds \\u0000, which only a value may";
	case json_error_premature_end_of_input:
		return "its JSON is cut short";
	case json_error_end_of_input_expected:
		return "other text follows its JSON";
	case json_error_invalid_utf8:
		return "it is not UTF-8";
	default:
		return "it is not valid JSON";
	}
}
