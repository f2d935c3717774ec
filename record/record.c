/* Making, asking and freeing records. */
#include "record/record.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

#include "record/survey.h"
#include "util/number.h"

/* Newer than some distributions' headers. */
#ifndef GRND_INSECURE
#define GRND_INSECURE 4
#endif

const char *const trial_status_names[NR_TRIAL_STATUSES] = {
	[TRIAL_OK] = "ok",
	[TRIAL_INTERRUPTED] = "interrupted",
	[TRIAL_SKIPPED] = "skipped",
};

void records__set_up(void)
{
	json_set_alloc_funcs(xmalloc, free);
}

struct record *record__new_undated(void)
{
	struct record *record = xmalloc(sizeof(*record));

	*record = (struct record){
		.pair = { .index = COUNT_UNKNOWN, .threshold = NAN },
		.rounds = COUNT_UNKNOWN,
		.dropped = COUNT_UNKNOWN,
		.elapsed = COUNT_UNKNOWN,
		.reference = NAN,
		.detail = { .pid = COUNT_UNKNOWN,
			    .operations = COUNT_UNKNOWN,
			    .measured = COUNT_UNKNOWN,
			    .runtime = COUNT_UNKNOWN,
			    .default_time = COUNT_UNKNOWN,
			    .settling_time = COUNT_UNKNOWN,
			    .cycles = COUNT_UNKNOWN,
			    .exit_status = COUNT_UNKNOWN,
			    .calibration = COUNT_UNKNOWN,
			    .steal = NAN },
	};
	return record;
}

struct record *record__new(void)
{
	struct record *record = record__new_undated();

	record->time = time(NULL);
	record->time_text = intern(format_time(record->time).text);
	return record;
}

void record__delete(struct record *record)
{
	if (!record)
		return;
	fields__exit(&record->params);
	fields__exit(&record->machine);
	fields__exit(&record->tags);
	free(record->warnings.items);
	array_for_each(metric, record->metrics, record->nr_metrics)
		metric__exit(metric);
	free(record->metrics);
	free(record->counters);
	profile__delete(record->profile);
	free(record->detail.caches);
	fields__exit(&record->detail.others);
	comparison__delete(record->comparison);
	survey__delete(record->survey);
	json_decref(record->source);
	free(record);
}

struct metric *record__add_metric(struct record *record, const char *name,
				  const char *unit, enum better better)
{
	if (!record->headline)
		record->headline = intern(name);
	array_push(record->metrics, record->nr_metrics,
		   metric__empty(name, unit, better));
	return &record->metrics[record->nr_metrics - 1];
}

struct metric *record__metric(const struct record *record, const char *name)
{
	name = name ? intern(name) : record->headline;
	array_for_each(metric, record->metrics, record->nr_metrics)
		if (metric->name == name)
			return metric;
	return NULL;
}

double record__figure(const struct record *record)
{
	const struct metric *headline = record__metric(record, NULL);

	if (!headline || record->status != TRIAL_OK || record->profiled)
		return NAN;
	return headline->value;
}

bool record__take_side(struct record *record, const char *name)
{
	const struct field *field = fields__find(&record->params, name)	      ?:
					    fields__find(&record->tags, name) ?:
					    fields__find(&record->machine,
							 name);
	const char *value;

	if (!field || field->value.type == VALUE_NULL)
		return false;
	value = intern_take(value__plain(value__normal(field->value)));
	record->label = *value ? value : intern_format("%s=", name);
	if (!fields__remove(&record->params, name))
		fields__remove(&record->tags, name);
	return true;
}

bool record__keep_rows(struct record *record, row_test *is_wanted,
		       const void *arg)
{
	/* Its source still has every row. */
	json_decref(record->source);
	record->source = NULL;
	return comparison__keep_rows(record->comparison, is_wanted, arg);
}

static void mask_text(const char **text)
{
	char *masked = *text ? secrets__mask(*text) : NULL;

	if (masked)
		*text = intern_take(masked);
}

static void mask_fields(struct fields *fields)
{
	fields__for_each(field, fields) {
		char *value = secret__is_named(field->name) ?
				      value__plain(field->value) :
				      NULL;
		const char *mask =
			value ? secret__mask_value(field->name, value) : NULL;

		if (mask)
			field->value = value__of_text(mask);
		else if (field->value.type == VALUE_TEXT)
			mask_text(&field->value.text);
		free(value);
	}
}

void record__mask(struct record *record)
{
	mask_text(&record->benchmark);
	mask_text(&record->label);
	mask_text(&record->reason);
	mask_text(&record->command);
	mask_text(&record->pair.name);
	mask_text(&record->pair.command);
	mask_text(&record->setup);
	mask_text(&record->prepare);
	mask_fields(&record->params);
	mask_fields(&record->machine);
	mask_fields(&record->tags);
	mask_fields(&record->detail.others);
	array_for_each(entry, record->warnings.items, record->warnings.nr)
		mask_text(&entry->text);
}

bool record__has_failed(const struct record *record)
{
	return record->status == TRIAL_SKIPPED && record->reason &&
	       text__starts_with(record->reason, REASON_FAILED);
}

bool record__is_one_command(const struct record *record)
{
	return record->label && !record__is_paired(record) &&
	       record->label ==
		       value__text(fields__get(&record->params, COMMAND_PARAM));
}

const char *new_invocation_id(void)
{
	uint64_t bits;

	/* From Linux 5.6 it need not wait for entropy, early in boot. */
	if (getrandom(&bits, sizeof(bits), GRND_INSECURE) == sizeof(bits) ||
	    (errno == EINVAL &&
	     getrandom(&bits, sizeof(bits), 0) == sizeof(bits)))
		return intern_format("%016" PRIx64, bits);
	complain(errno, "cannot make a random id");
	return NULL;
}

void records__exit(struct records *records)
{
	array_for_each(record, records->items, records->nr)
		record__delete(*record);
	free(records->items);
	*records = (struct records){ 0 };
}
