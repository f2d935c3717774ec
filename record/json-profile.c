/* The JSON of a trial's profile, and of the functions of a comparison. */
#include <math.h>

#include "record/json-kinds.h"

static json_t *write_function(const struct function *function)
{
	json_t *json = json_object();

	json__set(json, "function", json__string(function->name));
	json__set(json, "object", json__string(function->object));
	json__set(json, "cost", json__figure(function->cost));
	if (function->size) {
		json__set(json, "size", json__count(function->size));
		json__set(json, "alignment", json__count(function->alignment));
	}
	return json;
}

json_t *profile_json__write(const struct profile *profile)
{
	json_t *json = json_object(), *functions = json_array();

	json__set(json, "metric", json__string(profile->metric));
	json__set(json, "unit", json__string(profile->unit));
	json__set(json, "per", json_string(counted_per_names[profile->per]));
	json__set(json, "total", json__figure(profile->total));
	json__set(json, "samples", json__count(profile->samples));
	json__set(json, "lost", json__count(profile->lost));
	json__set(json, "throttled", json__count(profile->throttled));
	json__set(json, "notes", warnings_json__write(&profile->notes, false));
	array_for_each(function, profile->functions, profile->nr_functions)
		json_array_append_new(functions, write_function(function));
	json__set(json, "functions", functions);
	if (profile->nr_stacks) {
		json_t *stacks = json_array();

		array_for_each(stack, profile->stacks, profile->nr_stacks)
			json_array_append_new(
				stacks, json_pack("[o?, o?]",
						  json__string(stack->frames),
						  json__figure(stack->cost)));
		json__set(json, "stacks", stacks);
	}
	return json;
}

static const char *read_costs(struct profile *profile, const json_t *json)
{
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(json, "functions"), i, item) {
		const struct function function = {
			.name = json__get_text(item, "function"),
			.object = json__get_text(item, "object"),
			.cost = json__get_number(item, "cost"),
			.size = json__get_count(item, "size", 0),
			.alignment = json__get_count(item, "alignment", 0),
		};

		if (!function.object || !(function.cost >= 0))
			return "a function of its profile lacks an object or a cost";
		array_push(profile->functions, profile->nr_functions, function);
	}
	json_array_foreach(json_object_get(json, "stacks"), i, item) {
		const struct stack stack = {
			intern(json_string_value(json_array_get(item, 0))),
			json__read_number(json_array_get(item, 1)),
		};

		if (!stack.frames || !(stack.cost >= 0))
			return "a stack of its profile lacks frames or a cost";
		array_push(profile->stacks, profile->nr_stacks, stack);
	}
	return NULL;
}

const char *profile_json__read(struct profile **profile, const json_t *json)
{
	if (!json_is_object(json))
		return NULL;
	*profile = xmalloc(sizeof(**profile));
	**profile = (struct profile){
		.metric = json__get_text(json, "metric"),
		.unit = json__get_text(json, "unit"),
		.per = MAX(json__get_choice(json, "per", counted_per_names,
					    NR_COUNTED_PER),
			   0),
		.total = json__get_number(json, "total"),
		.samples = json__get_count(json, "samples", 0),
		.lost = json__get_count(json, "lost", 0),
		.throttled = json__get_count(json, "throttled", 0),
	};
	if (!(*profile)->unit || !((*profile)->total >= 0))
		return "its profile lacks a unit or a total";
	return read_costs(*profile, json) ?:
		       warnings_json__read(&(*profile)->notes,
					   json_object_get(json, "notes"));
}

static json_t *write_figures(json_t *json, const struct function_change *line)
{
	json__set(json, "old", json__figure(line->old));
	json__set(json, "new", json__figure(line->new));
	json__set(json, "low", json__figure(line->low));
	json__set(json, "high", json__figure(line->high));
	return json;
}

static json_t *write_line(const struct function_change *line, size_t row,
			  const char *unit)
{
	json_t *json = json_object();

	json__set(json, "row", json__count((int64_t)row));
	json__set(json, "function", json__string(line->name));
	json__set(json, "object", json__string(line->object));
	json__set(json, "unit", json__string(unit));
	write_figures(json, line);
	json__set(json, "verdict", json_string(verdict_names[line->verdict]));
	json__set(json, "moved_only", json_boolean(line->moved_only));
	return json;
}

static struct function_change read_line(const json_t *json)
{
	const int verdict = json__get_choice(json, "verdict", verdict_names,
					     NR_VERDICTS);

	return (struct function_change){
		.name = json__get_text(json, "function"),
		.object = json__get_text(json, "object"),
		.old = json__get_number(json, "old"),
		.new = json__get_number(json, "new"),
		.low = json__get_number(json, "low"),
		.high = json__get_number(json, "high"),
		.verdict = verdict < 0 ? VERDICT_UNSURE : (enum verdict)verdict,
		.moved_only = json__get_flag(json, "moved_only"),
	};
}

static json_t *write_breakdown(const struct breakdown *breakdown)
{
	json_t *json = json_object();

	json__set(json, "unit", json__string(breakdown->unit));
	json__set(json, "per", json__string(breakdown->per));
	json__set(json, "scaled", json_boolean(breakdown->scaled));
	json__set(json, "n", json__count((int64_t)breakdown->nr));
	json__set(json, "cpus", json__figure(breakdown->cpus));
	json__set(json, "others",
		  write_figures(json_object(), &breakdown->others));
	json__set(json, "notes",
		  warnings_json__write(&breakdown->notes, false));
	return json;
}

void functions_json__write(json_t *json, const struct comparison *comparison)
{
	json_t *list = NULL;

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct breakdown *breakdown =
			comparison->rows[i].breakdown;

		if (!breakdown)
			continue;
		list = list ?: json_array();
		json__set(json_array_get(json_object_get(json, "rows"), i),
			  "profile", write_breakdown(breakdown));
		array_for_each(line, breakdown->lines, breakdown->nr_lines)
			json_array_append_new(
				list, write_line(line, i, breakdown->unit));
	}
	if (list)
		json__set(json, "functions", list);
}

static const char *read_breakdown(struct row *row, const json_t *json)
{
	if (!json_is_object(json))
		return NULL;
	row->breakdown = xmalloc(sizeof(*row->breakdown));
	*row->breakdown = (struct breakdown){
		.unit = json__get_text(json, "unit") ?: intern(""),
		.per = json__get_text(json, "per"),
		.scaled = json__get_flag(json, "scaled"),
		.nr = (size_t)json__get_count(json, "n", 0),
		.cpus = json__get_number(json, "cpus"),
		.others = read_line(json_object_get(json, "others")),
	};
	return warnings_json__read(&row->breakdown->notes,
				   json_object_get(json, "notes"));
}

const char *functions_json__read(struct comparison *comparison,
				 const json_t *json)
{
	const char *flaw = NULL;
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(json, "rows"), i, item)
		flaw = flaw  ?:
			       read_breakdown(&comparison->rows[i],
					      json_object_get(item, "profile"));
	json_array_foreach(json_object_get(json, "functions"), i, item) {
		const int64_t row = json__get_count(item, "row", INT64_MAX);
		struct breakdown *breakdown =
			row < (int64_t)comparison->nr_rows ?
				comparison->rows[row].breakdown :
				NULL;

		if (breakdown)
			array_push(breakdown->lines, breakdown->nr_lines,
				   read_line(item));
	}
	return flaw;
}
