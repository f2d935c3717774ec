/*
 * Helpers over jansson, for the files of record/ alone. What they build is
 * always valid JSON: bad text is escaped, and what is unknown becomes null.
 */
#ifndef PERFKIT_RECORD_JSON_H
#define PERFKIT_RECORD_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "record/fields.h"
#include "util/cpuset.h"

/* Starts a record with its format, kind, our version and the time. */
json_t *json__record(const char *kind);
/* These take over @record. The line has its newline, and is allocated. */
char *json__line(json_t *record);
char *json__unmasked_line(json_t *record);
void json__print(json_t *record, FILE *file);

/* Masks the secrets in an object or list, at any depth. */
void json__mask(json_t *json);

/* Why text could not be parsed, in our words. */
const char *json__explain(const json_error_t *error);

/* Takes over @value; NULL is stored as null. */
void json__set(json_t *object, const char *key, json_t *value);

/* Each of these gives NULL for what is unknown. */

/* Bytes that are not UTF-8 are escaped. */
json_t *json__string(const char *text);
/* A machine's own words, as plain ASCII; "" is unknown. */
json_t *json__ascii(const char *text);
/* Rounded as by round_figure(). */
json_t *json__figure(double value);
/* A CPU list in the kernel's form. */
json_t *json__cpus(const struct cpuset *cpus);
json_t *json__value(struct value value);
json_t *json__fields(const struct fields *fields);
/* NULL for a negative count. */
json_t *json__count(int64_t count);

/* Members of an object, which may be NULL: NULL, NAN or false if absent. */

/* Interned. */
const char *json__get_text(const json_t *object, const char *key);
double json__get_number(const json_t *object, const char *key);
bool json__get_flag(const json_t *object, const char *key);
/* A whole number, also when written as 2.0; otherwise @absent. */
int64_t json__get_integer(const json_t *object, const char *key,
			  int64_t absent);
/* The same, and @absent for one below 0. */
int64_t json__get_count(const json_t *object, const char *key, int64_t absent);
/* The index of its text among @nr names, or -1. */
int json__get_choice(const json_t *object, const char *key,
		     const char *const *names, int nr);

/* The same for a value that may be NULL. */

double json__read_number(const json_t *json);
int64_t json__read_integer(const json_t *json, int64_t absent);
struct value json__read_value(const json_t *json);
struct fields json__read_fields(const json_t *object);

#endif
