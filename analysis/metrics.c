#include "analysis/metrics.h"

#include <stdlib.h>
#include <string.h>

#include "record/params.h"

#define NAMES_SHOWN 50

json_t *metrics__split(const char *list)
{
	char *copy = xstrdup(list ?: ""), *rest = copy, *name;
	json_t *names = json_array();

	while (list && (name = strsep(&rest, ",")))
		json_array_append_new(names, json__string(text__trim(name)));
	if (!list)
		json_array_append_new(names, json_null());
	free(copy);
	return names;
}

static bool has_metric(const struct dataset *set, const char *name)
{
	for (size_t i = 0; i < set->nr_series; i++)
		for (size_t j = 0; j < set->series[i]->nr_samples; j++)
			if (sample__measure(set->series[i]->samples[j], name))
				return true;
	return false;
}

int metrics__check(const struct dataset *set, const char *list)
{
	json_t *names = metrics__split(list), *name;
	char *known = NULL;
	int error;
	size_t i;

	json_array_foreach(names, i, name) {
		if (!list || !set->nr_measures ||
		    has_metric(set, json_string_value(name)))
			continue;
		for (size_t j = 0; j < MIN(set->nr_measures, NAMES_SHOWN); j++)
			text__append(&known, "%s%s", j ? ", " : "",
				     set->measures[j]->name);
		complain(0, "no record has the metric '%s'; they have %s",
			 json_string_value(name), known);
		break;
	}
	error = known ? -1 : 0;
	json_decref(names);
	free(known);
	return error;
}
