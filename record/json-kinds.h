/*
 * Each kind of record to and from JSON, for the files of record/ alone. A
 * part's reader stands beside its writer, so that they agree on every key.
 *
 * A reader returns NULL, or what is wrong with the JSON. Either way the caller
 * frees what it filled.
 */
#ifndef PERFKIT_RECORD_JSON_KINDS_H
#define PERFKIT_RECORD_JSON_KINDS_H

#include "record/json.h"
#include "record/record.h"
#include "record/series.h"
#include "record/survey.h"

/* In json-bench.c */
json_t *bench_json__write(const struct record *record);
const char *bench_json__read(struct record *record, const json_t *json);

/* In json-comparison.c */
json_t *comparison_json__write(const struct comparison *comparison);
const char *comparison_json__read(struct comparison *comparison,
				  const json_t *json);

/* In json-survey.c */
json_t *survey_json__write(const struct record *record);
/* Its CPUs and caches, also from a record of cpuid or cacheline. */
void survey_json__read_hardware(struct survey *survey, const json_t *json);
const char *survey_json__read(struct survey *survey, const json_t *json);

/* In json-hardware.c. The first adds its keys to @json. */
void cpuid_json__write(json_t *json, const struct cpuid_record *record);
json_t *caches_json__write(const struct caches *caches);

/* In json-counters.c */
json_t *counters_json__write(const struct counters *counters);
/* Allocated; NULL if there are none. */
struct counters *counters_json__read(const json_t *json);
/* These add to a comparison that has its sides and rows. */
void moved_json__write(json_t *json, const struct comparison *comparison);
void moved_json__read(struct comparison *comparison, const json_t *json);

/* In json-profile.c */
json_t *profile_json__write(const struct profile *profile);
/* Leaves *@profile as it is unless @json is an object. */
const char *profile_json__read(struct profile **profile, const json_t *json);
/* These add to a comparison that has its rows. */
void functions_json__write(json_t *json, const struct comparison *comparison);
const char *functions_json__read(struct comparison *comparison,
				 const json_t *json);

/* In json-series.c */
json_t *summary_json__write(const struct series_summary *summary);
json_t *history_json__write(const struct series_steps *found);

/* In json-parts.c: what both kinds hold. */

/* Sets @key, and if the params are described, KEY_units and KEY_at_default. */
void params_json__write(json_t *owner, const char *key,
			const struct fields *params);
const char *params_json__read(struct fields *params, const json_t *owner,
			      const char *key);
/* The key "guest" of @parent, which is left out where there is no guest. */
void guest_json__write(json_t *parent, const struct guest *guest);
struct guest guest_json__read(const json_t *parent);

json_t *warnings_json__write(const struct warnings *warnings, bool counted);
const char *warnings_json__read(struct warnings *warnings, const json_t *json);
const char *better_json__read(enum better *better, const json_t *owner);
json_t *metric_json__write(const struct metric *metric);
/* Fills all but the name. */
const char *metric_json__read(struct metric *metric, const json_t *json);

/* Of one record's params, metrics, machine facts or warnings. */
#define NAMES_MAX 1000
#define TOO_MANY(what) "it has more than the limit of 1000 " what
/* The key "level" of @json, or 0 if it has none. */
const char *level_json__read(double *level, const json_t *json);

#endif
