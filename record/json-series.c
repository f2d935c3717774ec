/* The JSON of a summary and of a history. Neither is ever read back. */
#include "record/json-kinds.h"
#include "util/number.h"

static json_t *write_series(const char *kind, const struct series *series)
{
	json_t *json = json__record(kind);

	json__set(json, "key", json__string(series__key(series)));
	json__set(json, "benchmark", json__string(series->benchmark));
	json__set(json, "workload", json_integer(series->workload));
	json__set(json, "params", json__fields(series->params));
	json__set(json, "label", json__string(series->label));
	json__set(json, "metric", json__string(series->metric));
	json__set(json, "unit", json__string(series->unit));
	json__set(json, "better", json__string(better__name(series->better)));
	return json;
}

static json_t *set_origin(json_t *json, const struct origin *origin)
{
	json__set(json, "time",
		  origin->time ? json__string(format_time(origin->time).text) :
				 NULL);
	json__set(json, "kernel", json__string(origin->kernel));
	json__set(json, "tags",
		  origin->tags ? json__fields(origin->tags) : json_object());
	return json;
}

json_t *summary_json__write(const struct series_summary *summary)
{
	json_t *json = write_series("summary", &summary->series);

	json__set(json, "series", json__string(summary->side));
	json__set(json, "value", json__figure(summary->value));
	json__set(json, "low", json__figure(summary->low));
	json__set(json, "high", json__figure(summary->high));
	json__set(json, "span", json__string(summary->span));
	json__set(json, "n", json__count((int64_t)summary->nr));
	return set_origin(json, &summary->newest);
}

static json_t *write_step(const struct history_step *step)
{
	json_t *json = set_origin(json_object(), &step->after);

	json__set(json, "before", set_origin(json_object(), &step->before));
	json__set(json, "old", json__figure(step->old));
	json__set(json, "new", json__figure(step->new));
	json__set(json, "change", json__figure(step->change));
	json__set(json, "low", json__figure(step->low));
	json__set(json, "high", json__figure(step->high));
	json__set(json, "verdict", json__string(verdict_names[step->verdict]));
	json__set(json, "undone", json_boolean(step->undone));
	return json;
}

json_t *history_json__write(const struct series_steps *found)
{
	json_t *json = write_series("history", &found->series);
	json_t *steps = json_array();

	array_for_each(step, found->steps, found->nr_steps)
		json_array_append_new(steps, write_step(step));
	json__set(json, "n", json__count((int64_t)found->nr_invocations));
	json__set(json, "threshold", json__figure(found->threshold));
	json__set(json, "noise", json__figure(found->noise));
	json__set(json, "steps", steps);
	json__set(json, "doubt", json__string(found->doubt));
	return json;
}
