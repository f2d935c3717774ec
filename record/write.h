/* Records as JSON Lines. The stream's owner finds any write error. */
#ifndef PERFKIT_RECORD_WRITE_H
#define PERFKIT_RECORD_WRITE_H

#include <stdio.h>

#include "record/record.h"
#include "record/series.h"

/* Whether a file can hold @text as it is, which is so if it is UTF-8. */
bool record__can_hold(const char *text);
/* One line with its newline, allocated. */
char *record__line(const struct record *record);
void record__print(const struct record *record, FILE *file);
/* As a record that is dated now. */
void comparison__print(const struct comparison *comparison, FILE *file);
void series_summary__print(const struct series_summary *summary, FILE *file);
void series_steps__print(const struct series_steps *found, FILE *file);
/* The record of one case of `perfkit test`. The last two may be NULL. */
void test_record__print(const char *suite, const char *name, const char *status,
			const char *reason, FILE *file);

#endif
