/* Finds a tool's JSON in a log, among other text and other JSON. */
#ifndef PERFKIT_RECORD_IMPORT_JSON_LOG_H
#define PERFKIT_RECORD_IMPORT_JSON_LOG_H

#include "record/import/import.h"
#include "record/json.h"

/* Parsed, JSON takes some ten times its size. */
#define JSON_OBJECT_MAX (64 * MIB)

/* A tool's object has an array under @list, whose items have @key. */
struct json_shape {
	const char *list, *key;
	const char *opening; /* a key by which a broken object is known too */
};

/*
 * The next object of that shape, which the caller releases; NULL at the end.
 * The current line is then its first. One that breaks off is damage.
 */
json_t *import__next_object(struct import *import,
			    const struct json_shape *shape);

/* A row of the table has the printed_precision() of each cell under this key.
 */
#define GOOGLE_PRECISIONS "cell precisions"

/* In google-benchmark.c, for the table too. */
void import__google_rows(struct import *import, const json_t *context,
			 json_t *rows);

#endif
