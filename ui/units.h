/* Figures and parameters, spelled for people. */
#ifndef PERFKIT_UI_UNITS_H
#define PERFKIT_UI_UNITS_H

#include "util/text.h"

struct field;
struct fields;

/*
 * A value in one of a record's units: "364.4 us", "1.25M ops/s", "-" for NAN.
 */
struct phrase units__figure(double value, const char *unit);
/* The same without a long unit, where a heading or caption has said it. */
struct phrase units__short_figure(double value, const char *unit);
bool units__go_in_heading(const char *unit);
/* "48 KB", "1.25 MB": powers of 1024, as perf and the kernel print them. */
struct phrase units__bytes(double bytes);
/* A percentage without its "%": "+1.5", to fewer places as it grows. */
struct phrase units__change(double percent);
/* The same with it; "-" unless it is finite. */
struct phrase units__percent(double percent);

/* These two return interned text, which is not yet escaped. */

/* As it would be typed, by its unit: 4KB, 1ms; "-" for null or NULL. */
const char *param__text(const struct field *param);
/* "threads=64 idle=1ms", for the fields @names; NULL: all but the false. */
const char *params__text(const struct fields *params,
			 const struct fields *names);

#endif
