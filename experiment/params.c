/* A value reaches the command as it was typed. A range gives its numbers. */
#include "experiment/spec.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/run.h"
#include "record/import/import.h"
#include "util/number.h"

#define PARAMS_MAX 32
#define NUMBER_MAX 0x1p53

static void add_value(struct param *param, const char *text, struct value value,
		      enum field_unit unit)
{
	array_push(param->values, param->nr_values,
		   (struct param_value){ intern(text),
					 { .name = param->name,
					   .value = value,
					   .unit = unit } });
}

/* The first type of option that can take every number of the range. */
static int type_of_range(const char *range)
{
	char *copy = xstrdup(range), *rest = copy, *dots = strstr(copy, "..");
	bool integers = true, sizes = true, durations = true;
	int64_t value;

	dots[0] = dots[1] = ':';
	while (rest) {
		const char *number = strsep(&rest, ":");

		if (!*number)
			continue;
		integers &= parse_integer(number, &value);
		sizes &= parse_size(number, &value);
		durations &= parse_duration(number, &value);
	}
	free(copy);
	if (sizes && !integers)
		return PK_TYPE_SIZE;
	return durations && !integers ? PK_TYPE_DURATION : PK_TYPE_INT;
}

static int add_range(struct param *param, const char *range)
{
	const struct pk_option option = {
		.type = type_of_range(range),
		.name = intern_format("param %s", param->name),
		.min = type_of_range(range) == PK_TYPE_INT ? -NUMBER_MAX : 0,
		.max = NUMBER_MAX,
	};
	struct sweep sweep;
	const int error = sweep__parse(&sweep, &option, range);

	for (size_t i = 0; i < sweep.nr && !error; i++) {
		const int64_t number = strtoll(sweep.values[i], NULL, 10);

		if (option.type == PK_TYPE_DURATION)
			add_value(param, format_duration(number).text,
				  value__of_integer(number), UNIT_NANOSECONDS);
		else
			add_value(param, sweep.values[i],
				  value__of_integer(number),
				  option.type == PK_TYPE_SIZE ? UNIT_BYTES :
								UNIT_NONE);
	}
	free(sweep.values);
	return error;
}

/* A number with a sign and a point, times 10 to the power of @places. */
static bool parse_scaled(const char *text, int places, int64_t *scaled)
{
	double value;

	if (!parse_decimal(text + (*text == '-'), &value))
		return false;
	value = round(value * pow(10, places));
	*scaled = (int64_t)fmin(value, NUMBER_MAX) * (*text == '-' ? -1 : 1);
	return value < NUMBER_MAX;
}

static void add_decimal(struct param *param, int64_t scaled, int places)
{
	const double value = (double)scaled / pow(10, places);
	struct phrase text = phrase("%.*f", places, value);
	char *end = strchr(text.text, '\0');

	while (end[-1] == '0')
		end--;
	end[end[-1] == '.' ? -1 : 0] = '\0';
	add_value(param, text.text, value__normal(value__of_decimal(value)),
		  UNIT_NONE);
}

/* The most digits after a point, if @range has no unit; else 0. */
static int count_places(const char *range)
{
	size_t places = 0;

	if (range[strspn(range, "0123456789.:-")])
		return 0;
	for (const char *dot = range; (dot = strchr(dot + 1, '.'));)
		if (dot[-1] != '.')
			places = MAX(places, strspn(dot + 1, "0123456789"));
	return (int)MIN(places, INT_MAX);
}

/* It is counted in its last place, so that no rounding can lose its end. */
static int add_decimal_range(struct param *param, const char *range)
{
	const int places = count_places(range);
	char *first_text = xstrdup(range), *dots = strstr(first_text, "..");
	char *step_text = dots + strlen("..");
	const char *last_text = strsep(&step_text, ":");
	int64_t value, last, step = 0;
	bool is_sound;

	*dots = '\0';
	is_sound = places <= DBL_DIG &&
		   parse_scaled(first_text, places, &value) &&
		   parse_scaled(last_text, places, &last) && value <= last &&
		   (step_text ?
			    parse_scaled(step_text, places, &step) && step > 0 :
			    value > 0);
	free(first_text);
	if (!is_sound)
		return fail(
			"--param %s needs a range that rises, as in 0..1:0.25 or 0.5..8, not '%s'",
			param->name, range);
	for (; value <= last && param->nr_values <= MAX_POINTS;
	     value += step ?: value)
		add_decimal(param, value, places);
	return 0;
}

/* A path such as ../file or 1/../file is no range. */
static bool is_range(const char *item)
{
	return isdigit((unsigned char)item[*item == '-']) &&
	       strstr(item, "..") && !strchr(item, '/');
}

static int add_values(struct param *param, const char *list)
{
	char *copy = xstrdup(list);
	int error = 0;

	for (char *rest = copy;
	     rest && !error && param->nr_values <= MAX_POINTS;) {
		const char *item = strsep(&rest, ",");

		if (is_range(item) && count_places(item))
			error = add_decimal_range(param, item);
		else if (is_range(item))
			error = add_range(param, item);
		else
			add_value(param, item, value__guess(item), UNIT_NONE);
	}
	free(copy);
	return error;
}

static int add_param(struct params *params, const char *option)
{
	size_t length = 0;
	const char *name;

	while (isalnum((unsigned char)option[length]) ||
	       (option[length] && strchr("_-", option[length])))
		length++;
	if (!length || option[length] != '=' || !option[length + 1])
		return fail(
			"--param needs NAME=LIST, as in level=1,6,9 or jobs=1..16, not '%s'",
			option);
	name = intern_format("%.*s", (int)length, option);
	array_for_each(earlier, params->items, params->nr)
		if (earlier->name == name)
			return fail(
				"--param %s is given twice; put its values in one list",
				name);
	array_push(params->items, params->nr, (struct param){ .name = name });
	return add_values(&params->items[params->nr - 1], option + length + 1);
}

int params__parse(struct params *params, const struct string_list *options)
{
	*params = (struct params){ .nr_points = 1 };
	if (options->nr > PARAMS_MAX)
		return fail("more than the limit of %d --param", PARAMS_MAX);
	array_for_each(option, options->items, options->nr) {
		if (add_param(params, *option))
			return -1;
		params->nr_points *= params->items[params->nr - 1].nr_values;
		if (params->nr_points > MAX_POINTS)
			return fail(
				"--param gives more than the limit of %d combinations",
				MAX_POINTS);
	}
	return 0;
}

void params__exit(struct params *params)
{
	array_for_each(param, params->items, params->nr)
		free(param->values);
	free(params->items);
}

void params__take(struct params *params, const struct param *param,
		  struct params *taken)
{
	const size_t index = param - params->items;

	*taken = (struct params){ .nr_points = param->nr_values };
	array_push(taken->items, taken->nr, *param);
	params->nr_points /= param->nr_values;
	memmove(&params->items[index], &params->items[index + 1],
		(--params->nr - index) * sizeof(*param));
}

static const struct param_value *value_at(const struct params *params,
					  size_t index, size_t point)
{
	const struct param *param = &params->items[index];

	for (size_t i = index + 1; i < params->nr; i++)
		point /= params->items[i].nr_values;
	return &param->values[point % param->nr_values];
}

/* Whether {NAME} stands at @at in @text. ${NAME} is the shell's. */
static bool stands_at(const struct param *param, const char *text,
		      const char *at)
{
	return *at == '{' && (at == text || at[-1] != '$') &&
	       text__starts_with(at + 1, param->name) &&
	       at[1 + strlen(param->name)] == '}';
}

bool param__is_in(const struct param *param, const char *text)
{
	for (const char *at = text; *at; at++)
		if (stands_at(param, text, at))
			return true;
	return false;
}

char *params__expand(const struct params *params, size_t point,
		     const char *text)
{
	const char *copied = text;
	char *result = NULL;

	for (const char *at = text; *at; at++) {
		for (size_t i = 0; i < params->nr; i++) {
			if (!stands_at(&params->items[i], text, at))
				continue;
			text__append(&result, "%.*s%s", (int)(at - copied),
				     copied, value_at(params, i, point)->text);
			copied = strchr(at, '}') + 1;
		}
	}
	text__append(&result, "%s", copied);
	return result;
}

void param__remember_secrets(const struct param *param, const char *text)
{
	struct param copy = *param;
	const struct params alone = { .items = &copy, .nr = 1 };

	if (!param__is_in(param, text))
		return;
	for (size_t i = 0; i < param->nr_values; i++) {
		const char *value = param->values[i].text;
		char *masked = without_secrets(params__expand(&alone, i, text));

		if (secret__is_named(param->name) || !strstr(masked, value))
			secret__remember(value);
		free(masked);
	}
}

int params__add_fields(const struct params *params, size_t point,
		       struct fields *fields)
{
	for (size_t i = 0; i < params->nr; i++) {
		const struct field *field = &value_at(params, i, point)->field;
		const struct field *own = fields__find(fields, field->name);

		if (!own)
			*fields__add(fields, field->name,
				     field->value) = *field;
		else if (!value__equal(own->value, field->value))
			return fail(
				"the results have another parameter named '%s'; rename the --param",
				field->name);
	}
	return 0;
}
