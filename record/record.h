/* Records are JSON objects: see Documentation/records.md. */
#ifndef PERFKIT_RESULTS_RECORD_H
#define PERFKIT_RESULTS_RECORD_H

#include <jansson.h>
#include <stdio.h>

#include "util/cpuset.h"
#include "util/text.h"

#define RECORD_FORMAT 1

/* Starts a record with its format, kind, our version and the time. */
json_t *record__new(const char *kind);
/* A random id for the records of one command. */
int record__new_invocation(struct phrase *id);
/* The record as one line of JSON with its newline, allocated. */
char *record__line(const json_t *record);
void record__print(const json_t *record, FILE *file);

/* Takes over @value; NULL is stored as null. */
void json__set(json_t *object, const char *key, json_t *value);
/* A number to three decimals or seven digits; null unless it is finite. */
json_t *json__figure(double value);
/* A CPU list in the kernel's form. */
json_t *json__cpus(const struct cpuset *cpus);

/* Members of an object, which may be NULL: NULL, NAN, 0 or false if absent. */
const char *json__text(const json_t *object, const char *key);
double json__number(const json_t *object, const char *key);
int64_t json__integer(const json_t *object, const char *key);
bool json__flag(const json_t *object, const char *key);

/* Borrowed, or NULL. A NULL @name means the headline. */
json_t *record__metric(const json_t *record, const char *name);
bool record__has_status(const json_t *record, const char *status);

#endif
