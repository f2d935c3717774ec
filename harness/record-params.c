/* Options as a record's parameters, each with its unit and whether it is the
 * default. */
#include <stdlib.h>

#include "harness/trial.h"

/* Room for the field of any option that can be a parameter. */
union storage {
	bool flag;
	int choice;
	int64_t integer;
	double decimal;
	const char *text;
};

static const struct pk_option classic = {
	OPT_CONFIG(PK_FLAG, 0, "classic", classic), .param = true
};

static const struct pk_option load = OPT_LOAD;

/* A number below its option's minimum means "not given", and becomes null. */
static struct value read_value(const struct pk_option *opt, const void *field)
{
	switch (opt->type) {
	case PK_TYPE_FLAG:
		return value__of_flag(*(const bool *)field);
	case PK_TYPE_CHOICE:
		return value__of_text(opt->choices[*(const int *)field]);
	case PK_TYPE_STRING:
		return value__of_text(*(const char *const *)field);
	case PK_TYPE_DECIMAL:
		return *(const double *)field < opt->min ?
			       (struct value){ 0 } :
			       value__of_decimal(*(const double *)field);
	default:
		return (double)*(const int64_t *)field < opt->min ?
			       (struct value){ 0 } :
			       value__of_integer(*(const int64_t *)field);
	}
}

static struct value default_value(const struct pk_option *opt)
{
	struct pk_option alone = *opt;
	union storage storage;

	alone.offset = 0;
	opt__reset(&alone, &storage);
	return read_value(opt, &storage);
}

static void describe(struct field *param, const struct pk_option *opt)
{
	if (opt->type == PK_TYPE_SIZE)
		param->unit = UNIT_BYTES;
	else if (opt->type == PK_TYPE_DURATION)
		param->unit = UNIT_NANOSECONDS;
	param->is_default = value__equal(param->value, default_value(opt));
}

static void add_param(struct fields *params, struct pk_trial *trial,
		      const struct pk_option *opt)
{
	const struct value value = read_value(
		opt, opt__field(opt, trial__option_target(trial, opt)));

	if (!opt->added_later || !value__equal(value, default_value(opt)))
		describe(fields__add(params, opt->name, value), opt);
}

void trial__describe_params(struct pk_trial *trial, struct fields *params)
{
	const struct pk_benchmark *bench = &trial->bench->pk;

	opt__for_each(opt, bench->options)
		if (opt->param)
			add_param(params, trial, opt);
	add_param(params, trial, &classic);
	add_param(params, trial, &load);
	/*
	 * Only --cpus is a param. An inherited mask is a fact about the
	 * machine.
	 */
	if (!cpuset__empty(&trial->config.cpus))
		fields__add(params, "cpus",
			    value__of_text(cpuset__list(&trial->config.cpus)));
	params->described = true;
}

static void complete_param(struct fields *params, const struct pk_option *opt)
{
	struct field *param = fields__find(params, opt->name);

	if (!param && !opt->added_later)
		describe(fields__add(params, opt->name, default_value(opt)),
			 opt);
	else if (param && !params->described)
		describe(param, opt);
}

void benchmark__complete_params(const struct benchmark *bench,
				struct fields *params)
{
	opt__for_each(opt, bench->pk.options)
		if (opt->param)
			complete_param(params, opt);
	complete_param(params, &classic);
}
