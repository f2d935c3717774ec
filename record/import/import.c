/* What the formats share: walking the log, and making records. */
#include "record/import/import.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void import__rewind(struct import *import)
{
	import->next = 0;
	import->line = 0;
	import->parsed = 0;
}

const char *import__next_line(struct import *import)
{
	const char *line;

	if (import->given_up || import->next >= import->log->length)
		return NULL;
	line = import->log->text + import->next;
	import->next += strlen(line) + 1;
	import->line++;
	return line;
}

void import__damage(struct import *import, const char *why)
{
	import->damage(import->arg, import->line, why);
}

struct known_benchmark import__look_up(const struct import *import,
				       const struct record *record)
{
	return import->look_up ?
		       import->look_up(record->benchmark, &record->params) :
		       (struct known_benchmark){ 0 };
}

void import__start_invocation(struct import *import)
{
	import->invocation = NULL;
}

struct record *import__new_record(struct import *import, const char *benchmark)
{
	struct record *record = record__new_undated();

	/* Not random: a log that is read twice is still the same runs. */
	if (!import->invocation) {
		import->hash = hash_bytes(import->hash, "+", 1);
		import->invocation = intern_format("%016" PRIx64, import->hash);
	}
	record->invocation = import->invocation;
	record->benchmark = intern(benchmark);
	record->workload = 1;
	return record;
}

void import__finish(struct import *import, struct record **record)
{
	struct record *done = *record;

	*record = NULL;
	if (!done)
		return;
	if (!done->reason && isnan(record__figure(done)))
		done->reason = intern(REASON_FAILED
				      ": it ended without a result");
	if (done->reason) {
		done->status = TRIAL_SKIPPED;
		done->headline = NULL;
		done->nr_metrics = 0;
	}
	fields__set(&done->machine, MACHINE_TOOL, value__of_text(import->tool));
	if (import->given_up)
		record__delete(done);
	else if (import->take(import->arg, done))
		import->given_up = true;
}

struct metric *record__set_figure(struct record *record, const char *name,
				  const char *unit, enum better better,
				  double value)
{
	struct metric *metric = record__metric(record, name) ?:
					record__add_metric(record, name, unit,
							   better);

	metric->value = isfinite(value) ? round_figure(value) : NAN;
	return metric;
}

double time_unit_scale(const char *unit)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(unit, units[i]))
			return pow(1000, (double)i);
	return 0;
}

struct value value__guess(const char *text)
{
	struct value value;
	int64_t integer;
	double decimal;
	char *spelling;
	bool same;

	if (!strcmp(text, "true") || !strcmp(text, "false"))
		return value__of_flag(*text == 't');
	if (parse_integer(text, &integer))
		value = value__of_integer(integer);
	else if (parse_figure(text, &decimal))
		value = value__normal(value__of_decimal(decimal));
	else
		return value__of_text(text);
	/* Versions 1.1 and 1.10 must stay two values. */
	spelling = value__plain(value);
	same = !strcmp(spelling, text);
	free(spelling);
	return same ? value : value__of_text(text);
}

/* Returns whether @part was a new key and its value. */
static bool add_param(struct fields *params, char *part, char separator)
{
	char *split = strchr(part, separator);
	bool added;

	/* In std::string the colon parts nothing. */
	if (!split || split == part || !split[1] || split[1] == separator)
		return false;
	*split = '\0';
	added = !fields__find(params, part);
	if (added)
		fields__add(params, part, value__guess(split + 1));
	*split = separator;
	return added;
}

bool record__set_name(struct record *record, const char *name, char separator)
{
	char *copy = xstrdup(name), *rest = copy, *part;
	char *end = copy + strlen(strsep(&rest, "/"));

	while (record->params.nr <= IMPORT_NAMES_MAX &&
	       (part = strsep(&rest, "/"))) {
		const size_t length = strlen(part);

		if (add_param(&record->params, part, separator))
			continue;
		*end++ = '/';
		memmove(end, part, length + 1);
		end += length;
	}
	record->benchmark = intern_take(copy);
	return record->params.nr <= IMPORT_NAMES_MAX;
}
