/* Gives options their values. Taking a command line apart is options-scan.c. */
#include "util/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/cpuset.h"
#include "util/number.h"

const struct pk_option *opt__find(const struct pk_option *table,
				  const char *name)
{
	opt__for_each(opt, table)
		if (!strcmp(opt->name, name))
			return opt;
	return NULL;
}

bool opt__takes_value(const struct pk_option *opt)
{
	return opt->type != PK_TYPE_FLAG && opt->type != OPT_TYPE_COUNTER &&
	       opt->type != OPT_TYPE_PRESET;
}

bool opt__is_number(const struct pk_option *opt)
{
	return opt->type == PK_TYPE_INT || opt->type == PK_TYPE_SIZE ||
	       opt->type == PK_TYPE_DURATION;
}

char *opt__join_choices(const struct pk_option *opt, const char *separator)
{
	char *joined = NULL;

	for (const char *const *choice = opt->choices; *choice; choice++)
		text__append(&joined, "%s%s", joined ? separator : "", *choice);
	return joined;
}

/*
 * An option's limit is a double, and INT64_MAX rounds up to one that overflows.
 */
static int64_t whole(double number)
{
	return number < 0x1p63 ? (int64_t)number : INT64_MAX;
}

struct phrase opt__format_number(const struct pk_option *opt, double number)
{
	const int64_t value = whole(number);

	switch (opt->type) {
	case PK_TYPE_DECIMAL:
		return phrase("%.15g", number);
	case PK_TYPE_SIZE:
		return format_size(value);
	case PK_TYPE_DURATION:
		return format_duration(value);
	case PK_TYPE_CHOICE:
		return phrase("%s", opt->choices[value]);
	default:
		return phrase("%" PRId64, value);
	}
}

static int bad_value(const struct pk_option *opt, const char *text,
		     const char *wanted)
{
	const struct phrase letter = phrase("-%c/", opt->letter);

	return fail("invalid value '%.100s' for %s--%s: expected %s", text,
		    opt->letter ? letter.text : "", opt->name, wanted);
}

static int out_of_range(const struct pk_option *opt, const char *text,
			const char *kind)
{
	char *wanted = xasprintf("%s from %s to %s", kind,
				 opt__format_number(opt, opt->min).text,
				 opt__format_number(opt, opt->max).text);

	bad_value(opt, text, wanted);
	free(wanted);
	return -1;
}

/* 4K and 4096 are the choice "4KB". */
static bool is_choice(const char *choice, const char *text)
{
	int64_t size, typed;

	return !strcasecmp(choice, text) ||
	       (parse_size(choice, &size) && parse_size(text, &typed) &&
		size == typed);
}

static int parse_choice(const struct pk_option *opt, const char *text,
			int64_t *index)
{
	char *choices, *wanted;

	for (*index = 0; opt->choices[*index]; ++*index)
		if (is_choice(opt->choices[*index], text))
			return 0;

	choices = opt__join_choices(opt, ", ");
	wanted = xasprintf("one of %s", choices);
	bad_value(opt, text, wanted);
	free(wanted);
	free(choices);
	return -1;
}

int opt__parse_number(const struct pk_option *opt, const char *text,
		      int64_t *value)
{
	const char *kind;
	bool valid;

	if (opt->type == PK_TYPE_CHOICE)
		return parse_choice(opt, text, value);
	if (opt->type == PK_TYPE_SIZE) {
		kind = "a size";
		valid = parse_size(text, value);
	} else if (opt->type == PK_TYPE_DURATION) {
		kind = "a time with its unit (us, ms, s),";
		valid = parse_duration(text, value);
	} else {
		kind = "a whole number";
		valid = parse_integer(text, value);
	}
	if (valid && *value >= whole(opt->min) && *value <= whole(opt->max))
		return 0;
	return out_of_range(opt, text, kind);
}

static int set_decimal(const struct pk_option *opt, const char *text,
		       double *field)
{
	/* Many a decimal option is a percentage, so let the sign be typed. */
	char *number = xstrndup(text, strcspn(text, "%"));
	const bool valid = strlen(text) <= strlen(number) + 1 &&
			   parse_decimal(number, field);

	free(number);
	if (valid && *field >= opt->min && *field <= opt->max)
		return 0;
	return out_of_range(opt, text, "a number");
}

static int set_cpus(const struct pk_option *opt, const char *text,
		    struct cpuset *field)
{
	if (cpuset__parse(field, text) && !cpuset__empty(field))
		return 0;
	return bad_value(opt, text,
			 phrase("a list such as 0-3,8 of CPUs below %d",
				CPUSET_MAX)
				 .text);
}

void opt__reset(const struct pk_option *opt, void *target)
{
	void *field = opt__field(opt, target);

	switch (opt->type) {
	case PK_TYPE_FLAG:
		*(bool *)field = false;
		break;
	case OPT_TYPE_COUNTER:
	case OPT_TYPE_PRESET:
		*(int *)field = 0;
		break;
	case PK_TYPE_CHOICE:
		*(int *)field = (int)opt->initial;
		break;
	case PK_TYPE_DECIMAL:
		*(double *)field = opt->initial;
		break;
	case PK_TYPE_STRING:
		*(const char **)field = NULL;
		break;
	case OPT_TYPE_STRINGS:
		((struct string_list *)field)->nr = 0;
		break;
	case OPT_TYPE_CPUS:
		memset(field, 0, sizeof(struct cpuset));
		break;
	default:
		*(int64_t *)field = whole(opt->initial);
	}
}

void opt__set_defaults(const struct pk_option *table, void *target)
{
	opt__for_each(opt, table)
		if (opt->type != OPT_TYPE_PRESET)
			opt__reset(opt, target);
}

int opt__apply(const struct opt_use *use, void *target)
{
	const struct pk_option *opt = use->opt;
	void *field = opt__field(opt, target);
	struct string_list *list = field;
	int64_t index;

	if (use->negated) {
		opt__reset(opt, target);
		return 0;
	}
	switch (opt->type) {
	case PK_TYPE_FLAG:
		*(bool *)field = true;
		return 0;
	case OPT_TYPE_COUNTER:
		++*(int *)field;
		return 0;
	case OPT_TYPE_PRESET:
		*(int *)field = (int)opt->initial;
		return 0;
	case PK_TYPE_CHOICE:
		if (parse_choice(opt, use->value, &index))
			return -1;
		*(int *)field = (int)index;
		return 0;
	case PK_TYPE_DECIMAL:
		return set_decimal(opt, use->value, field);
	case PK_TYPE_STRING:
		*(const char **)field = use->value;
		return 0;
	case OPT_TYPE_STRINGS:
		array_push(list->items, list->nr, use->value);
		return 0;
	case OPT_TYPE_CPUS:
		return set_cpus(opt, use->value, field);
	default:
		return opt__parse_number(opt, use->value, field);
	}
}
