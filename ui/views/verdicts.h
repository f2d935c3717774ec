/* A comparison record, for people. */
#ifndef PERFKIT_UI_VERDICTS_H
#define PERFKIT_UI_VERDICTS_H

#include "record/record.h"
#include "ui/sheet.h"

/* The sides, a table for each benchmark and metric, and notes. */
void sheet__add_comparison(struct sheet *sheet, const json_t *comparison);
/* Just the notes, and @sides' warnings; @tags names each side in short. */
void sheet__add_notes(struct sheet *sheet, const json_t *comparison,
		      const json_t *tags);
void sheet__add_warnings(struct sheet *sheet, const json_t *sides,
			 const json_t *tags);
/* "AMD EPYC 7R13, CPUs 0-1", allocated. */
char *machine__cpu_text(const json_t *machine);

/* A line for each row, for scripts. */
void comparison__print_simple(const json_t *comparison, FILE *file);

/* "+1.5", to fewer places as it grows. */
struct phrase format_change(double percent);
/* "lower is better" and its opposite, after a comma; or "". */
const char *direction_text(int better);

#endif
