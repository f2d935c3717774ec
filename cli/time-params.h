/*
 * The --param options of perfkit time. A point is one combination of their
 * values; the last option's value changes fastest.
 */
#ifndef PERFKIT_CLI_TIME_PARAMS_H
#define PERFKIT_CLI_TIME_PARAMS_H

#include "record/fields.h"
#include "util/options.h"

struct time_value {
	const char *text; /* what a command gets; interned */
	struct field field; /* what a record gets */
};

struct time_param {
	const char *name; /* interned */
	struct time_value *values;
	size_t nr_values;
};

struct time_params {
	struct time_param *items;
	size_t nr, nr_points;
};

/* From a list of NAME=LIST. Call time_params__exit() either way. */
int time_params__parse(struct time_params *params,
		       const struct string_list *options);
void time_params__exit(struct time_params *params);

bool time_param__is_in(const struct time_param *param, const char *text);
/* @text with each {NAME} replaced by its value at @point. Allocated. */
char *time_params__expand(const struct time_params *params, size_t point,
			  const char *text);
void time_params__add_fields(const struct time_params *params, size_t point,
			     struct fields *fields);

#endif
