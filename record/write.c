/* Each kind of record as one line of JSON. */
#include "record/write.h"

#include "record/json-kinds.h"

static json_t *record_json(const struct record *record)
{
	if (record->kind == RECORD_BENCH)
		return bench_json__write(record);
	if (record->kind == RECORD_MACHINE && !record->source)
		return survey_json__write(record);
	return json_incref(record->source) ?:
		       comparison_json__write(record->comparison);
}

bool record__can_hold(const char *text)
{
	json_t *string = json_string(text);
	const bool valid = string;

	json_decref(string);
	return valid;
}

char *record__line(const struct record *record)
{
	return json__line(record_json(record));
}

char *record__unmasked_line(const struct record *record)
{
	return json__unmasked_line(record_json(record));
}

void record__print(const struct record *record, FILE *file)
{
	json__print(record_json(record), file);
}

void comparison__print(const struct comparison *comparison, FILE *file)
{
	json__print(comparison_json__write(comparison), file);
}

void series_summary__print(const struct series_summary *summary, FILE *file)
{
	json__print(summary_json__write(summary), file);
}

void series_steps__print(const struct series_steps *found, FILE *file)
{
	json__print(history_json__write(found), file);
}

void test_record__print(const char *suite, const char *name, const char *status,
			const char *reason, FILE *file)
{
	json_t *json = json__record("test");

	json__set(json, "suite", json__string(suite));
	json__set(json, "case", json__string(name));
	json__set(json, "status", json__string(status));
	json__set(json, "reason", json__string(reason));
	json__print(json, file);
}
