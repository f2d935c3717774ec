/* A record's params: matching and spelling them. Null counts as missing. */
#ifndef PERFKIT_RESULTS_PARAMS_H
#define PERFKIT_RESULTS_PARAMS_H

#include "record/record.h"

#define SIDES_MAX 64

/* What a comparison calls a side by default: old and new, or new1, new2... */
struct phrase side_name(size_t side, size_t nr_sides);

/* As json_string(), but bytes that are not UTF-8 are escaped. */
json_t *json__string(const char *text);

/* The strings from here on are allocated. */

/* A scalar as programs want it: 4096, true, text; "" for null. */
char *json__plain(const json_t *value);
/* As it would be typed: 4KB, 1ms; "-" for null. */
char *param__text(const char *key, const json_t *value);

/* "threads=64 idle=1ms", for the keys of @keys; if NULL, all but the false. */
char *params__text(const json_t *params, const json_t *keys);
/* The same for programs: "threads=64 idle=1000000". */
char *params__plain(const json_t *params);
/* The same for equal params, whatever their order. */
char *params__identity(const json_t *params);

/* Adds to the object @keys each key whose values in @a and @b differ. */
void params__add_differing(json_t *keys, const json_t *a, const json_t *b);
/* A new object of the params that @keys lacks. */
json_t *params__without(const json_t *params, const json_t *keys);

#endif
