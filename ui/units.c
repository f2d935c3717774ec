/* Rounds figures to four digits in a fitting unit. Params lose no digit. */
#include "ui/units.h"

#include <math.h>
#include <string.h>

#include "record/comparison.h"
#include "util/number.h"

#define RATE_UNIT "ops/s"

/* Each name is for values @factor times those of the name before. */
struct ladder {
	const char *unit;
	double factor;
	const char *names[5];
};

static const struct ladder ladders[] = {
	{ "B",
	  1024,
	  { " B", " KB", " MB", " GB",
	    " TB" } }, /* first: see units__bytes() */
	{ "ns", 1000, { " ns", " us", " ms", " s" } },
	{ RATE_UNIT, 1000, { " ops/s", "k ops/s", "M ops/s", "G ops/s" } },
	{ "B/s", 1024, { " B/s", " KB/s", " MB/s", " GB/s", " TB/s" } },
};

static const char *climb(const struct ladder *ladder, double *value)
{
	size_t rung = 0;

	while (rung + 1 < ARRAY_SIZE(ladder->names) &&
	       ladder->names[rung + 1] &&
	       fabs(*value) >= ladder->factor - 0.05) {
		*value /= ladder->factor;
		rung++;
	}
	return ladder->names[rung];
}

/* Four digits, so that a change of 1% shows. */
static struct phrase rounded(double value)
{
	const double size = fabs(value);

	if (size >= 1e15 || (size < 0.1 && size > 0))
		return phrase("%.4g", value);
	return phrase("%.*f",
		      size >= 999.95 ? 0 :
		      size >= 99.995 ? 1 :
		      size >= 9.9995 ? 2 :
				       3,
		      value);
}

struct phrase units__figure(double value, const char *unit)
{
	if (!isfinite(value))
		return phrase("-");
	if (!strcmp(unit, "%"))
		return phrase("%.2f%%", value);
	if (!strcmp(unit, "count"))
		return value == round(value) ? phrase("%.15g", value) :
					       rounded(value);

	for (size_t i = 0; i < ARRAY_SIZE(ladders); i++) {
		if (!strcmp(unit, ladders[i].unit)) {
			const char *name = climb(&ladders[i], &value);

			return phrase("%s%s", rounded(value).text, name);
		}
	}
	return phrase("%s %s", rounded(value).text, unit);
}

bool units__go_in_heading(const char *unit)
{
	return !strcmp(unit, RATE_UNIT) || !strcmp(unit, UNIT_INSTRUCTIONS);
}

struct phrase units__short_figure(double value, const char *unit)
{
	struct phrase figure = units__figure(value, unit);

	if (units__go_in_heading(unit))
		figure.text[strcspn(figure.text, " ")] = '\0';
	return figure;
}

struct phrase units__bytes(double bytes)
{
	const char *name = climb(&ladders[0], &bytes);

	return phrase("%.4g%s", bytes, name);
}

struct phrase units__change(double percent)
{
	if (fabs(percent) >= 1e6)
		return phrase("%+.0e", percent);
	return phrase("%+.*f", fabs(percent) < 99.95,
		      fabs(percent) < 0.05 ? 0 : percent);
}

struct phrase units__percent(double percent)
{
	return isfinite(percent) ? phrase("%s%%", units__change(percent).text) :
				   phrase("-");
}

const char *param__text(const struct field *param)
{
	double number;
	bool whole;

	if (!param || param->value.type == VALUE_NULL)
		return intern("-");
	number = value__number(param->value);
	whole = number >= 1 && number <= 0x1p53 && number == floor(number);
	if (whole && param->unit == UNIT_BYTES)
		return intern(format_size((int64_t)number).text);
	if (whole && param->unit == UNIT_NANOSECONDS)
		return intern(format_duration((int64_t)number).text);
	return intern_take(value__plain(param->value));
}

const char *params__text(const struct fields *params,
			 const struct fields *names)
{
	const struct fields *wanted = names ?: params;
	char *text = xstrdup("");

	fields__for_each(name, wanted) {
		const struct field *param =
			names ? fields__find(params, name->name) : name;

		if (!param || param->value.type == VALUE_NULL ||
		    (!names && param->value.type == VALUE_FLAG &&
		     !param->value.flag))
			continue;
		text__append(&text, "%s%s=%s", *text ? " " : "", param->name,
			     param__text(param));
	}
	return intern_take(text);
}
