/* Numbers as users type them. Parsers are silent and return false on junk. */
#ifndef PERFKIT_UTIL_NUMBER_H
#define PERFKIT_UTIL_NUMBER_H

#include "util/text.h"

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define TIB (1024 * GIB)

bool parse_integer(const char *text, int64_t *value);
/* Plain decimals such as 2 or 0.5: no sign, exponent, inf or nan. */
bool parse_decimal(const char *text, double *value);
/* 4096, 4k, 4KB, 4KiB, 1.5MB: powers of 1024, in any letter case. */
bool parse_size(const char *text, int64_t *bytes);
/* 0, 250ns, 10us, 200ms, 1.5s, 2m, 1h. */
bool parse_duration(const char *text, int64_t *ns);

/* The number after @key in a kernel's file, which may be NULL; else NAN. */
double number_after_key(const char *text, const char *key);

/* In the largest unit that loses nothing, so the parsers read them back. */
struct phrase format_size(int64_t bytes);
struct phrase format_duration(int64_t ns);

/* Dates and times of day, as seconds since 1970. */

#define SECONDS_PER_DAY INT64_C(86400)

/* 2026-12-25, or that and T11:00, :00 and a zone; UTC if there is none. */
bool parse_time(const char *text, int64_t *seconds);
/* "2026-12-25T11:00:00Z" */
struct phrase format_time(int64_t seconds);
/* The date alone; "-" for 0. */
struct phrase format_date(int64_t seconds);

#endif
