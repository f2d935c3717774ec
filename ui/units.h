/* Figures rounded for people, in ASCII. */
#ifndef PERFKIT_UI_UNITS_H
#define PERFKIT_UI_UNITS_H

#include "util/text.h"

/*
 * A value in one of a record's units: "364.4 us", "1.25M ops/s", "-" for NAN.
 */
struct phrase units__figure(double value, const char *unit);
/* "48 KB", "1.25 MB": powers of 1024, as perf and the kernel print them. */
struct phrase units__bytes(double bytes);

#endif
