/* What the formats share: walking the log, and making records. */
#include "record/import/import.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define YEAR_10000 253402300800.0

void import__rewind(struct import *import)
{
	import->next = 0;
	import->line = 0;
	import->parsed = 0;
}

const char *import__next_line(struct import *import)
{
	if (import->given_up || import->next >= import->log->length)
		return NULL;
	import->indented = import->log->text + import->next;
	import->next += strlen(import->indented) + 1;
	import->line++;
	return import->indented + strspn(import->indented, " \t");
}

void import__damage(struct import *import, const char *why)
{
	import->damage(import->arg, import->line, why);
}

bool import__line_is_unfinished(const struct import *import)
{
	return import->log->unfinished && import->line == import->log->nr_lines;
}

bool import__figure_is_cut(struct import *import, size_t decimals)
{
	const char *point = strrchr(import->indented, '.');

	if (!import__line_is_unfinished(import) ||
	    (decimals && point && strlen(point + 1) == decimals))
		return false;
	import__damage(import, IMPORT_CUT);
	return true;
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
	import->time = 0;
}

void import__set_time(struct import *import, double seconds)
{
	if (seconds > 0 && seconds < YEAR_10000)
		import->time = (int64_t)seconds;
}

void import__set_date(struct import *import, const char *date)
{
	int64_t seconds;

	if (date && parse_time(date, &seconds))
		import__set_time(import, (double)seconds);
}

struct record *import__new_record(struct import *import, const char *benchmark)
{
	struct record *record = record__new_undated();

	/* Not random: a log that is read twice is still the same runs. */
	if (!import->invocation) {
		import->hash = hash_bytes(import->hash, "+", 1);
		import->invocation = intern_format("%016" PRIx64, import->hash);
	}
	if (!import->time)
		import__set_time(import,
				 (double)log__time(import->log, import->line));
	record->time = import->time;
	if (record->time)
		record->time_text = intern(format_time(record->time).text);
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
	if (isnan(record__figure(done)))
		record__fail(done, "it ended without a result");
	if (done->reason) {
		done->status = TRIAL_SKIPPED;
		done->headline = done->judged = NULL;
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

void metric__set_precision(struct metric *metric, double precision)
{
	metric->resolution = fmax(round_figure(fabs(metric->value) * precision),
				  0);
}

void record__fail(struct record *record, const char *why)
{
	if (!record->reason)
		record->reason = intern_format(REASON_FAILED ": %s", why);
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
