/* Dates and times of day, as seconds since 1970. */
#ifndef PERFKIT_UTIL_DATE_H
#define PERFKIT_UTIL_DATE_H

#include "util/text.h"

#define SECONDS_PER_DAY INT64_C(86400)

/* 2026-12-25, or that and T11:00, :00 and a zone; UTC if there is none. */
bool parse_time(const char *text, int64_t *seconds);
/* "2026-12-25T11:00:00Z" */
struct phrase format_time(int64_t seconds);
/* The date alone; "-" for 0. */
struct phrase format_date(int64_t seconds);

#endif
