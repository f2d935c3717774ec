/* Options as a record's params. */
#include <string.h>

#include "harness/trial.h"

static json_t *number_param(const struct opt *opt, int64_t value)
{
	switch (opt->type) {
	case OPT_TYPE_FLAG:
		return json_boolean(value);
	case OPT_TYPE_CHOICE:
		return json_string(opt->choices[value]);
	case OPT_TYPE_STRING:
		return NULL;
	default:
		return value < opt->min ? NULL : json_integer(value);
	}
}

static json_t *param(const struct opt *opt, const void *field)
{
	switch (opt->type) {
	case OPT_TYPE_FLAG:
		return number_param(opt, *(const bool *)field);
	case OPT_TYPE_CHOICE:
		return number_param(opt, *(const int *)field);
	case OPT_TYPE_STRING:
		return json_string(*(const char *const *)field);
	default:
		return number_param(opt, *(const int64_t *)field);
	}
}

json_t *bench__params(const struct trial *trial)
{
	json_t *params = json_object();

	opt__for_each(opt, trial->bench->options)
		if (opt->param)
			json__set(params, opt->name,
				  param(opt, opt__field(opt, trial)));
	json__set(params, "classic", json_boolean(trial->config.classic));
	/* An inherited mask describes the machine; a chosen one, the work. */
	if (!cpuset__empty(&trial->config.cpus))
		json__set(params, "cpus", json__cpus(&trial->config.cpus));
	return params;
}

static const struct benchmark *benchmark_named(const char *name)
{
	for (const struct collection *collection = collections;
	     collection->name; collection++)
		for (const struct benchmark *const *bench =
			     collection->benchmarks;
		     *bench; bench++)
			if (!strcmp((*bench)->name, name))
				return *bench;
	return NULL;
}

void bench__complete_params(json_t *record)
{
	const char *name = json__text(record, "benchmark");
	const struct benchmark *bench = name ? benchmark_named(name) : NULL;
	json_t *params = json_object_get(record, "params");

	if (!bench || !json_is_object(params))
		return;
	opt__for_each(opt, bench->options)
		if (opt->param && !json_object_get(params, opt->name))
			json__set(params, opt->name,
				  number_param(opt, opt->initial));
	if (!json_object_get(params, "classic"))
		json__set(params, "classic", json_false());
}
