/* Records on the terminal. Each view is chosen by a metric's shape. */
#ifndef PERFKIT_UI_VIEWS_H
#define PERFKIT_UI_VIEWS_H

#include "record/record.h"

/* An array of one benchmark's records: a table, a chart and any steps. */
void view__sweep(FILE *file, const json_t *records);

/* Each line starts with @prefix. Without that shape they print nothing. */
void view__histogram(FILE *file, const char *prefix, const json_t *metric);
void view__matrix(FILE *file, const char *prefix, const json_t *metric);
/* The steps in a sweep of "size", beside the caches in the records' detail. */
void view__steps(FILE *file, const char *prefix, const json_t *records);

#endif
