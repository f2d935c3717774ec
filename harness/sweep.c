/* Spells out a list or range, up to a limit. Values are checked when used. */
#include "harness/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/map.h"

bool sweep__applies_to(const struct pk_option *opt)
{
	return opt->param &&
	       (opt__is_number(opt) || opt->type == PK_TYPE_DECIMAL ||
		opt->type == PK_TYPE_CHOICE);
}

static int add_value(struct sweep *sweep, const char *value)
{
	if (sweep->nr == MAX_POINTS)
		return fail(
			"--%s has more than the limit of %d values; use a larger step",
			sweep->opt->name, MAX_POINTS);
	array_push(sweep->values, sweep->nr, intern(value));
	return 0;
}

/* @step_text is NULL for a range that doubles. */
static int add_range(struct sweep *sweep, const char *first_text,
		     const char *last_text, const char *step_text)
{
	const struct pk_option *opt = sweep->opt;
	const char *unit = opt->type == PK_TYPE_DURATION ? "ns" : "";
	struct pk_option step_opt = *opt;
	int64_t value, last, step = 0;

	step_opt.min = 1;
	if (opt__parse_number(opt, first_text, &value) ||
	    opt__parse_number(opt, last_text, &last) ||
	    (step_text && opt__parse_number(&step_opt, step_text, &step)))
		return -1;
	if (last < value)
		return fail("the range %s..%s of --%s runs backwards",
			    first_text, last_text, opt->name);
	if (!step && value < 1)
		return fail(
			"the range %s..%s of --%s doubles, so it must start from 1 or more; or give a step, as in 0..8:2",
			first_text, last_text, opt->name);

	for (;; value += step ? step : value) {
		if (add_value(sweep, phrase("%" PRId64 "%s", value, unit).text))
			return -1;
		if (last - value < (step ? step : value))
			return 0;
	}
}

static int add_every_choice(struct sweep *sweep)
{
	for (const char *const *choice = sweep->opt->choices; *choice; choice++)
		if (add_value(sweep, *choice))
			return -1;
	return 0;
}

static bool means_every_choice(const struct pk_option *opt, const char *item)
{
	if (opt->type != PK_TYPE_CHOICE || strcasecmp(item, "all") != 0)
		return false;
	for (const char *const *choice = opt->choices; *choice; choice++)
		if (!strcasecmp(*choice, item))
			return false;
	return true;
}

static int add_item(struct sweep *sweep, char *item)
{
	char *dots = opt__is_number(sweep->opt) ? strstr(item, "..") : NULL;
	char *step, *last;

	if (means_every_choice(sweep->opt, item))
		return add_every_choice(sweep);
	if (!dots)
		return add_value(sweep, item);
	*dots = '\0';
	step = dots + strlen("..");
	last = strsep(&step, ":");
	return add_range(sweep, item, last, step);
}

int sweep__parse(struct sweep *sweep, const struct pk_option *opt,
		 const char *text)
{
	char *items = xstrdup(text);
	int error = 0;

	*sweep = (struct sweep){ .opt = opt };
	for (char *rest = items; rest && !error;)
		error = add_item(sweep, strsep(&rest, ","));
	free(items);
	return error;
}
