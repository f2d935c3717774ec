/* What the units, values and options in other tools' text mean. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

static const struct {
	const char *spellings[5];
	double scale;
} time_units[] = {
	{ { "ns", "nsec", "nanosecond" }, 1 },
	{ { "us", "usec", "microsecond", "\u00b5s", "\u03bcs" }, 1e3 },
	{ { "ms", "msec", "millisecond" }, 1e6 },
	{ { "s", "sec", "second" }, 1e9 },
};

static const char *const byte_units[] = { "B",	 "bytes", "kB", "KB",
					  "KiB", "MB",	  "MiB" };

/* "p99-ms/op" counts "ms", for each "op". */
struct unit_parts {
	struct phrase counted;
	const char *each; /* NULL if it is no ratio */
};

static bool is_spelt(const char *word, const char *spelling)
{
	const char *rest = spelling ? pattern__match(word, spelling, NULL) :
				      NULL;

	return rest && (!*rest || (strlen(spelling) > 2 && !strcmp(rest, "s")));
}

double time_unit_scale(const char *unit)
{
	array_for_each(row, time_units, ARRAY_SIZE(time_units))
		array_for_each(spelling, row->spellings,
			       ARRAY_SIZE(row->spellings))
			if (is_spelt(unit, *spelling))
				return row->scale;
	return 0;
}

static struct unit_parts split_unit(const char *unit)
{
	static const char *const dividers[] = { "/", "_per_", "-per-" };
	const char *end = unit + strlen(unit), *start, *each = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(dividers) && !each; i++) {
		const char *at = strstr(unit, dividers[i]);

		if (at) {
			end = at;
			each = at + strlen(dividers[i]);
		}
	}
	for (start = end; start > unit && !strchr("-_", start[-1]);)
		start--;
	return (struct unit_parts){ phrase("%.*s", (int)(end - start), start),
				    each };
}

double counted_time_scale(const char *unit)
{
	return time_unit_scale(split_unit(unit).counted.text);
}

enum better usual_direction(const char *unit)
{
	const struct unit_parts parts = split_unit(unit);
	const char *slash = strrchr(unit, '/');
	const char *last = slash ? slash + 1 : parts.each;

	if (time_unit_scale(parts.counted.text))
		return BETTER_LOWER;
	if (last && time_unit_scale(last))
		return BETTER_HIGHER;
	if (strcasestr(unit, "alloc"))
		return BETTER_LOWER;
	array_for_each(bytes, byte_units, ARRAY_SIZE(byte_units))
		if (last && !strcmp(last, "op") &&
		    !strcmp(parts.counted.text, *bytes))
			return BETTER_LOWER;
	return BETTER_NEITHER;
}

struct value value__guess(const char *text)
{
	struct value value;
	int64_t integer;
	double decimal;
	char *spelling;
	bool same;

	if (!strcmp(text, "true") || !strcmp(text, "false"))
		return value__of_flag(*text == 't');
	if (parse_integer(text, &integer))
		value = value__of_integer(integer);
	else if (parse_figure(text, &decimal))
		value = value__normal(value__of_decimal(decimal));
	else
		return value__of_text(text);
	/* Versions 1.1 and 1.10 must stay two values. */
	spelling = value__plain(value);
	same = !strcmp(spelling, text);
	free(spelling);
	return same ? value : value__of_text(text);
}

const char *find_option(const char *command, const char *option)
{
	for (const char *at = command; (at = strstr(at, option)); at++) {
		const char *rest = at + strlen(option);

		if (at > command && at[-1] == ' ' &&
		    (*rest == ' ' || *rest == '=' ||
		     isdigit((unsigned char)*rest)))
			return rest + strspn(rest, " =");
	}
	return NULL;
}

size_t count_key(struct map *counts, const char *key)
{
	void **place = map__place(counts, key, strlen(key));
	const uintptr_t count = (uintptr_t)*place + 1;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	*place = (void *)count;
	return count;
}

const char *numbered_name(const char *name, size_t number)
{
	return number > 1 ? intern_format("%s #%zu", name, number) :
			    intern(name);
}
