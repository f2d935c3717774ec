#include "analysis/series.h"

#include <math.h>
#include <stdlib.h>

#include "record/params.h"

#define FACT_VALUES_SHOWN 3

/* Adds a fact's value to those seen, which are the keys of an object. */
static void note_fact(json_t *seen, const char *key, const json_t *value)
{
	char *text = json__plain(value);

	if (!json_object_get(seen, key))
		json__set(seen, key, json_object());
	if (*text)
		json__set(json_object_get(seen, key), text, NULL);
	free(text);
}

static json_t *join_values(json_t *values)
{
	const size_t nr = json_object_size(values);
	char *text = NULL;
	json_t *unused, *joined;
	const char *value;
	size_t shown = 0;

	json_object_foreach(values, value, unused)
		if (shown++ < FACT_VALUES_SHOWN)
			text__append(&text, "%s%s", text ? " / " : "", value);
	if (nr > FACT_VALUES_SHOWN)
		text__append(&text, " and %zu more", nr - FACT_VALUES_SHOWN);
	joined = json_string(text);
	free(text);
	return joined;
}

static double median_steal(const struct series *series)
{
	double *values = NULL, result = NAN;
	size_t nr = 0;

	for (size_t i = 0; i < series->nr_samples; i++) {
		const struct sample *sample = series->samples[i];

		for (size_t j = 0; j < sample->nr_trials; j++)
			if (!isnan(sample->trials[j].steal))
				array_push(values, nr, sample->trials[j].steal);
	}
	if (nr)
		result = median(values, nr);
	free(values);
	return result;
}

json_t *series__describe(const struct series *series)
{
	json_t *seen = json_object(), *machine = json_object();
	json_t *warnings = json_array(), *value;
	const char *key;

	for (size_t i = 0; i < series->nr_machines; i++)
		json_object_foreach((json_t *)series->machines[i], key, value)
			note_fact(seen, key, value);
	json_object_foreach(seen, key, value)
		json__set(machine, key, join_values(value));
	json_object_foreach(series->warnings, key, value)
		json_array_append_new(
			warnings,
			json_pack("{s:s, s:s, s:O}", "code", key, "text",
				  json__text(value, "text"), "count",
				  json_object_get(value, "count")));
	json_decref(seen);
	return json_pack("{s:o, s:I, s:o, s:o, s:o}", "name",
			 json__string(series->name), "records",
			 (json_int_t)series->nr_records, "machine", machine,
			 "steal", json__figure(median_steal(series)),
			 "warnings", warnings);
}
