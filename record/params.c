#include "record/params.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"

/* Records hold bare numbers, so the key says what one measures. */
static const struct {
	const char *key;
	struct phrase (*format)(int64_t value);
} scaled_params[] = {
	{ "idle", format_duration },   { "size", format_size },
	{ "chunk", format_size },      { "stride", format_size },
	{ "write-size", format_size },
};

struct phrase side_name(size_t side, size_t nr_sides)
{
	if (!side)
		return phrase("old");
	return nr_sides > 2 ? phrase("new%zu", side) : phrase("new");
}

json_t *json__string(const char *text)
{
	char *ascii = text__ascii(text);
	json_t *string = json_string(text) ?: json_string(ascii);

	free(ascii);
	return string;
}

static bool is_missing(const json_t *value)
{
	return !value || json_is_null(value);
}

static char *dump(const json_t *value)
{
	char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT |
					       JSON_SORT_KEYS);

	if (!text)
		out_of_memory();
	return text;
}

char *json__plain(const json_t *value)
{
	if (is_missing(value))
		return xstrdup("");
	if (json_is_string(value))
		return xstrdup(json_string_value(value));
	if (json_is_real(value))
		return xasprintf("%.15g", json_real_value(value));
	return dump(value);
}

char *param__text(const char *key, const json_t *value)
{
	const double number = json_number_value(value);

	if (is_missing(value))
		return xstrdup("-");
	if (number < 1 || number > 0x1p53 || number != floor(number))
		return json__plain(value);
	for (size_t i = 0; i < ARRAY_SIZE(scaled_params); i++)
		if (!strcmp(key, scaled_params[i].key))
			return xstrdup(
				scaled_params[i].format((int64_t)number).text);
	return json__plain(value);
}

static bool param__equal(const json_t *a, const json_t *b)
{
	if (is_missing(a) || is_missing(b))
		return is_missing(a) && is_missing(b);
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return json_equal(a, b);
}

static char *join(const json_t *params, const json_t *keys, bool plain)
{
	char *text = xstrdup("");
	const char *key;
	json_t *unused;

	json_object_foreach((json_t *)(keys ? keys : params), key, unused) {
		const json_t *value = json_object_get(params, key);
		char *spelled;

		if (is_missing(value) ||
		    (json_is_false(value) && !keys && !plain))
			continue;
		spelled = plain ? json__plain(value) : param__text(key, value);
		text__append(&text, "%s%s=%s", *text ? " " : "", key, spelled);
		free(spelled);
	}
	return text;
}

char *params__text(const json_t *params, const json_t *keys)
{
	return join(params, keys, false);
}

char *params__plain(const json_t *params)
{
	return join(params, NULL, true);
}

char *params__identity(const json_t *params)
{
	json_t *normal = json_object(), *value;
	const char *key;
	char *identity;

	json_object_foreach((json_t *)params, key, value) {
		const double number = json_real_value(value);

		/* Tools that rewrite JSON turn 64 into 64.0, and back. */
		if (json_is_real(value) && fabs(number) < 0x1p53 &&
		    number == floor(number))
			json__set(normal, key,
				  json_integer((json_int_t)number));
		else if (!json_is_null(value))
			json_object_set_nocheck(normal, key, value);
	}
	identity = dump(normal);
	json_decref(normal);
	return identity;
}

static void add_unmatched(json_t *keys, const json_t *from, const json_t *other)
{
	const char *key;
	json_t *value;

	json_object_foreach((json_t *)from, key, value)
		if (!param__equal(value, json_object_get(other, key)))
			json__set(keys, key, NULL);
}

void params__add_differing(json_t *keys, const json_t *a, const json_t *b)
{
	add_unmatched(keys, a, b);
	add_unmatched(keys, b, a);
}

json_t *params__without(const json_t *params, const json_t *keys)
{
	json_t *rest = json_object(), *value;
	const char *key;

	json_object_foreach((json_t *)params, key, value)
		if (!json_object_get(keys, key))
			json_object_set(rest, key, value);
	return rest;
}
