/* Parses and spells numbers, sizes and durations. */
#include "util/number.h"

#include <bsd/stdlib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "util/clock.h"

struct unit {
	const char *name;
	int64_t scale;
};

/* Largest first; the first name of each scale is the one printed. */
static const struct unit size_units[] = {
	{ "TB", TIB },	{ "T", TIB },	{ "TiB", TIB }, { "GB", GIB },
	{ "G", GIB },	{ "GiB", GIB }, { "MB", MIB },	{ "M", MIB },
	{ "MiB", MIB }, { "KB", KIB },	{ "K", KIB },	{ "KiB", KIB },
	{ "B", 1 },	{ "", 1 },	{ NULL, 0 },
};

static const struct unit time_units[] = {
	{ "h", NSEC_PER_HOUR },
	{ "m", NSEC_PER_MIN },
	{ "min", NSEC_PER_MIN },
	{ "s", NSEC_PER_SEC },
	{ "ms", NSEC_PER_MSEC },
	{ "us", NSEC_PER_USEC },
	{ "ns", 1 },
	{ NULL, 0 },
};

bool parse_integer(const char *text, int64_t *value)
{
	const char *error;

	*value = strtonum(text, INT64_MIN, INT64_MAX, &error);
	return !error;
}

/* Returns what follows the number, or NULL if there is none. */
static const char *leading_decimal(const char *text, double *value)
{
	const size_t length = strspn(text, "0123456789.");
	char *end;

	*value = strtod(text, &end);
	return length && end == text + length && isfinite(*value) ? end : NULL;
}

bool parse_decimal(const char *text, double *value)
{
	const char *rest = leading_decimal(text, value);

	return rest && !*rest;
}

static bool parse_scaled(const char *text, const struct unit *unit,
			 int64_t *value)
{
	double number;
	const char *suffix = leading_decimal(text, &number);

	if (!suffix)
		return false;
	while (unit->name && strcasecmp(unit->name, suffix) != 0)
		unit++;
	if (!unit->name && (number != 0 || *suffix))
		return false;

	number *= (double)unit->scale;
	if (number >= 0x1p62 || (number > 0 && number < 1))
		return false;
	*value = llround(number);
	return true;
}

bool parse_size(const char *text, int64_t *bytes)
{
	return parse_scaled(text, size_units, bytes);
}

bool parse_duration(const char *text, int64_t *ns)
{
	return parse_scaled(text, time_units, ns);
}

double number_after_key(const char *text, const char *key)
{
	const char *at = text ? strstr(text, key) : NULL;
	double number;
	char *end;

	if (!at)
		return NAN;
	at += strlen(key);
	at += strspn(at, " \t:");
	number = strtod(at, &end);
	return end == at ? NAN : number;
}

static struct phrase format_scaled(int64_t value, const struct unit *unit)
{
	if (!value)
		return phrase("0");
	while (unit->scale > 1 && value % unit->scale)
		unit++;
	return phrase("%" PRId64 "%s", value / MAX(unit->scale, 1), unit->name);
}

struct phrase format_size(int64_t bytes)
{
	return format_scaled(bytes, size_units);
}

struct phrase format_duration(int64_t ns)
{
	return format_scaled(ns, time_units);
}
