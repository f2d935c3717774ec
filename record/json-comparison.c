/* The JSON of a comparison. */
#include <math.h>

#include "record/json-kinds.h"

#define INCOMPLETE_ROW "a row of it is incomplete"

static json_t *write_warned(const struct side_summary *side)
{
	json_t *list = json_array();

	array_for_each(point, side->warned, side->nr_warned) {
		json_t *json = json_object();

		json__set(json, "code", json__string(point->code));
		json__set(json, "benchmark", json__string(point->benchmark));
		params_json__write(json, "params", &point->params);
		json_array_append_new(list, json);
	}
	return list;
}

static const char *read_warned(struct side_summary *side, const json_t *list)
{
	const char *flaw = NULL;
	json_t *json;
	size_t i;

	json_array_foreach(list, i, json) {
		struct warned_point point = {
			.code = json__get_text(json, "code"),
			.benchmark = json__get_text(json, "benchmark") ?: "?",
		};

		flaw = flaw ?: params_json__read(&point.params, json, "params");
		array_push(side->warned, side->nr_warned, point);
	}
	return flaw;
}

static json_t *write_command_lines(const struct side_summary *side)
{
	json_t *list = json_array();

	for (const char *const *line = side->command_lines; *line; line++)
		json_array_append_new(list, json__string(*line));
	return list;
}

static json_t *write_side(const struct side_summary *side)
{
	json_t *json = json_object();

	json__set(json, "name", json__string(side->name));
	json__set(json, "records", json__count((int64_t)side->nr_records));
	json__set(json, "machine", json__fields(&side->machine));
	guest_json__write(json, &side->guest);
	json__set(json, "steal", json__figure(side->steal));
	json__set(json, "warnings",
		  warnings_json__write(&side->warnings, true));
	if (side->nr_warned)
		json__set(json, "warned", write_warned(side));
	if (!isnan(side->reference_change))
		json__set(json, "reference_change",
			  json__figure(side->reference_change));
	if (side->command)
		json__set(json, "command", json__string(side->command));
	if (*side->command_lines)
		json__set(json, "command_lines", write_command_lines(side));
	return json;
}

static const char *read_side(struct side_summary *side, const json_t *json)
{
	const json_t *machine = json_object_get(json, "machine");
	const json_t *lines = json_object_get(json, "command_lines");

	if (json_object_size(machine) > NAMES_MAX)
		return TOO_MANY("facts about a machine");
	*side = (struct side_summary){
		.name = json__get_text(json, "name") ?: intern(""),
		.nr_records = json__get_count(json, "records", 0),
		.machine = json__read_fields(machine),
		.guest = guest_json__read(json),
		.steal = json__get_number(json, "steal"),
		.reference_change = json__get_number(json, "reference_change"),
		.command = json__get_text(json, "command"),
	};
	for (size_t i = 0; i < MIN(json_array_size(lines), COMMAND_LINES_MAX);
	     i++)
		side->command_lines[i] =
			value__text(json__read_value(json_array_get(lines, i)));
	return read_warned(side, json_object_get(json, "warned")) ?:
		       warnings_json__read(&side->warnings,
					   json_object_get(json, "warnings"));
}

/* All but the test and its verdict. */
static json_t *write_change(const struct row *row)
{
	json_t *json = json_object();

	json__set(json, "benchmark", json__string(row->old.benchmark));
	json__set(json, "workload", json_integer(row->workload));
	params_json__write(json, "params", &row->old.params);
	params_json__write(json, "new_params", &row->new.params);
	json__set(json, "metric", json__string(row->metric));
	json__set(json, "unit", json__string(row->unit));
	json__set(json, "better", json_string(better__name(row->better)));
	if (row->new.benchmark != row->old.benchmark)
		json__set(json, "new_benchmark",
			  json__string(row->new.benchmark));
	json__set(json, "side", json__count((int64_t)row->side));
	json__set(json, "old_name", json__string(row->old.name));
	json__set(json, "new_name", json__string(row->new.name));
	json__set(json, "old", json__figure(row->old.median));
	json__set(json, "new", json__figure(row->new.median));
	json__set(json, "n_old", json__count((int64_t)row->old.nr));
	json__set(json, "n_new", json__count((int64_t)row->new.nr));
	json__set(json, "basis", json_string(basis_names[row->basis]));
	if (row->nr_boots)
		json__set(json, "boots", json__count((int64_t)row->nr_boots));
	if (row->turns)
		json__set(json, "turns", json_true());
	if (row->pooled)
		json__set(json, "pooled", json_true());
	if (row->by_totals)
		json__set(json, "by_totals", json_true());
	if (row->in_doubt)
		json__set(json, "in_doubt", json_true());
	if (row->by_totals || row->in_doubt)
		json__set(json, "other_change",
			  json__figure(row->other_change));
	if (row->is_adjusted)
		json__set(json, "adjusted", json_true());
	json__set(json, "change", json__figure(row->change));
	json__set(json, "low", json__figure(row->low));
	json__set(json, "high", json__figure(row->high));
	if (row->by_differences)
		json__set(json, "difference", json__figure(row->difference));
	return json;
}

static json_t *write_row(const struct row *row)
{
	json_t *json = write_change(row);

	json__set(json, "p", json__figure(row->p));
	json__set(json, "verdict", json_string(verdict_names[row->verdict]));
	json__set(json, "provisional", json_boolean(row->provisional));
	json__set(json, "too_few", json_boolean(row->too_few));
	json__set(json, "needed",
		  row->needed ? json__count((int64_t)row->needed) : NULL);
	if (row->rounds_needed)
		json__set(json, "rounds_needed",
			  json__count(row->rounds_needed));
	return json;
}

/* What write_change() wrote. */
static const char *read_change(struct row *row, const json_t *json)
{
	const char *benchmark = json__get_text(json, "benchmark");
	const int basis = json__get_choice(json, "basis", basis_names,
					   NR_BASES);
	const bool provisional = json__get_flag(json, "provisional");
	const bool has_new_params =
		json_is_object(json_object_get(json, "new_params"));

	*row = (struct row){
		.old = { .name = json__get_text(json, "old_name"),
			 .benchmark = benchmark,
			 .median = json__get_number(json, "old"),
			 .nr = json__get_count(json, "n_old", 0) },
		.new = { .name = json__get_text(json, "new_name"),
			 .benchmark = json__get_text(json, "new_benchmark") ?:
					      benchmark,
			 .median = json__get_number(json, "new"),
			 .nr = json__get_count(json, "n_new", 0) },
		.side = json__get_count(json, "side", 1),
		.workload = json__get_integer(json, "workload", 0),
		.metric = json__get_text(json, "metric"),
		.unit = json__get_text(json, "unit"),
		.basis = basis >= 0  ? basis :
			 provisional ? BASIS_TRIALS :
				       BASIS_INVOCATIONS,
		.provisional = provisional || basis == BASIS_TRIALS,
		.nr_boots = json__get_count(json, "boots", 0),
		.turns = json__get_flag(json, "turns"),
		.pooled = json__get_flag(json, "pooled"),
		.by_totals = json__get_flag(json, "by_totals"),
		.in_doubt = json__get_flag(json, "in_doubt"),
		.other_change = json__get_number(json, "other_change"),
		.is_adjusted = json__get_flag(json, "adjusted"),
		.change = json__get_number(json, "change"),
		.low = json__get_number(json, "low"),
		.high = json__get_number(json, "high"),
		.by_differences = !isnan(json__get_number(json, "difference")),
		.difference = json__get_number(json, "difference"),
		.p = NAN,
	};
	if (!benchmark || !row->metric || !row->unit)
		return INCOMPLETE_ROW;
	return better_json__read(&row->better, json)			   ?:
		       params_json__read(&row->old.params, json, "params") ?:
		       params_json__read(&row->new.params, json,
					 has_new_params ? "new_params" :
							  "params");
}

static const char *read_row(struct row *row, const json_t *json)
{
	const char *flaw = read_change(row, json);
	const int verdict = json__get_choice(json, "verdict", verdict_names,
					     NR_VERDICTS);

	row->p = json__get_number(json, "p");
	row->verdict = MAX(verdict, 0);
	row->too_few = json__get_flag(json, "too_few");
	row->needed = json__get_count(json, "needed", 0);
	row->rounds_needed = json__get_count(json, "rounds_needed", 0);
	return verdict < 0 ? INCOMPLETE_ROW : flaw;
}

static json_t *write_unmatched(const struct unmatched *entry)
{
	json_t *json = json_object();

	json__set(json, "benchmark", json__string(entry->benchmark));
	json__set(json, "workload", json_integer(entry->workload));
	params_json__write(json, "params", &entry->params);
	json__set(json, "name", json__string(entry->name));
	json__set(json, "lost", json_boolean(entry->lost));
	json__set(json, "reason", json__string(entry->reason));
	return json;
}

static const char *read_unmatched(struct unmatched *entry, const json_t *json)
{
	*entry = (struct unmatched){
		.benchmark = json__get_text(json, "benchmark") ?: intern("?"),
		.workload = json__get_integer(json, "workload", 0),
		.name = json__get_text(json, "name"),
		.lost = json__get_flag(json, "lost"),
		.reason = json__get_text(json, "reason") ?:
							   intern("no partner"),
	};
	return params_json__read(&entry->params, json, "params");
}

static json_t *write_unjudged(const struct comparison *unjudged)
{
	json_t *rows = json_array();

	array_for_each(row, unjudged->rows, unjudged->nr_rows)
		json_array_append_new(rows, write_change(row));
	return rows;
}

static const char *read_unjudged(struct comparison *comparison,
				 const json_t *rows)
{
	struct comparison *unjudged;
	const char *flaw = NULL;
	json_t *json;
	size_t i;

	if (!json_is_array(rows))
		return NULL;
	unjudged = comparison->unjudged = xcalloc(1, sizeof(*unjudged));
	unjudged->level = comparison->level;
	json_array_foreach(rows, i, json) {
		struct row row = { 0 };

		flaw = flaw ?: read_change(&row, json);
		array_push(unjudged->rows, unjudged->nr_rows, row);
	}
	return flaw;
}

static bool took_turns(const struct comparison *comparison)
{
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->turns)
			return true;
	return false;
}

/* The largest change in the machine's speed among the sides. */
static double reference_change(const struct comparison *comparison)
{
	double most = NAN;

	array_for_each(side, comparison->sides, comparison->nr_sides)
		if (isnan(most) || fabs(side->reference_change) > fabs(most))
			most = side->reference_change;
	return most;
}

static void add_length(json_t *json, const struct comparison *comparison)
{
	if (comparison->why_longer)
		json__set(json, "why_longer",
			  json__string(comparison->why_longer));
	if (comparison->longest_life)
		json__set(json, "longest_life",
			  json__count(comparison->longest_life));
	if (comparison->nr_runs)
		json__set(json, "runs", json__count(comparison->nr_runs));
}

json_t *comparison_json__write(const struct comparison *comparison)
{
	json_t *json = json__record("comparison"), *sides = json_array();
	json_t *rows = json_array(), *unmatched = json_array();

	array_for_each(side, comparison->sides, comparison->nr_sides)
		json_array_append_new(sides, write_side(side));
	array_for_each(row, comparison->rows, comparison->nr_rows)
		json_array_append_new(rows, write_row(row));
	array_for_each(entry, comparison->unmatched, comparison->nr_unmatched)
		json_array_append_new(unmatched, write_unmatched(entry));

	json__set(json, "interleaved", json_boolean(comparison->interleaved));
	json__set(json, "turns", json_boolean(took_turns(comparison)));
	if (comparison->why_whole)
		json__set(json, "why_whole",
			  json__string(comparison->why_whole));
	add_length(json, comparison);
	json__set(json, "threshold", json__figure(comparison->threshold));
	if (comparison->level > 0)
		json__set(json, "level", json__figure(comparison->level));
	if (comparison->level > 0 && comparison->has_seed)
		json__set(json, "limit_reached",
			  json_boolean(comparison->limit_reached));
	if (comparison->tail_rounds)
		json__set(json, "tail_rounds",
			  json__count(comparison->tail_rounds));
	json__set(json, "reference_change",
		  json__figure(reference_change(comparison)));
	if (comparison->is_adjusted)
		json__set(json, "adjusted", json_true());
	json__set(json, "sides", sides);
	json__set(json, "rows", rows);
	json__set(json, "unmatched", unmatched);
	moved_json__write(json, comparison);
	functions_json__write(json, comparison);
	if (comparison->unjudged)
		json__set(json, "unjudged",
			  write_unjudged(comparison->unjudged));
	if (comparison->invocation)
		json__set(json, "invocation",
			  json__string(comparison->invocation));
	if (comparison->has_seed) {
		json__set(json, "seed", json_integer(comparison->seed));
		json__set(json, "interrupted",
			  json_boolean(comparison->interrupted));
	}
	return json;
}

const char *comparison_json__read(struct comparison *comparison,
				  const json_t *json)
{
	const json_t *sides = json_object_get(json, "sides");
	const json_t *rows = json_object_get(json, "rows");
	const json_t *unmatched = json_object_get(json, "unmatched");
	const int64_t seed = json__get_count(json, "seed", COUNT_UNKNOWN);
	const char *flaw = json_is_array(rows) ? NULL : "it has no rows";
	json_t *item;
	size_t i;

	*comparison = (struct comparison){
		.interleaved = json__get_flag(json, "interleaved"),
		.is_adjusted = json__get_flag(json, "adjusted"),
		.threshold = json__get_number(json, "threshold"),
		.invocation = json__get_text(json, "invocation"),
		.why_whole = json__get_text(json, "why_whole"),
		.why_longer = json__get_text(json, "why_longer"),
		.longest_life = json__get_count(json, "longest_life", 0),
		.nr_runs = json__get_count(json, "runs", 0),
		.has_seed = seed != COUNT_UNKNOWN,
		.seed = seed,
		.interrupted = json__get_flag(json, "interrupted"),
		.limit_reached = json__get_flag(json, "limit_reached"),
		.tail_rounds = json__get_count(json, "tail_rounds", 0),
	};
	flaw = flaw ?: level_json__read(&comparison->level, json);
	json_array_foreach(sides, i, item) {
		struct side_summary side = { 0 };

		flaw = flaw ?: read_side(&side, item);
		array_push(comparison->sides, comparison->nr_sides, side);
	}
	json_array_foreach(rows, i, item) {
		struct row row = { 0 };

		flaw = flaw ?: read_row(&row, item);
		array_push(comparison->rows, comparison->nr_rows, row);
	}
	json_array_foreach(unmatched, i, item) {
		struct unmatched entry = { 0 };

		flaw = flaw ?: read_unmatched(&entry, item);
		array_push(comparison->unmatched, comparison->nr_unmatched,
			   entry);
	}
	moved_json__read(comparison, json);
	return flaw					      ?:
		       functions_json__read(comparison, json) ?:
		       read_unjudged(comparison,
				     json_object_get(json, "unjudged"));
}
