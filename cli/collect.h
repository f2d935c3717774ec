/* Finds the results of a compared command, wherever it left them. */
#ifndef PERFKIT_CLI_COLLECT_H
#define PERFKIT_CLI_COLLECT_H

#include "record/import/extract.h"
#include "util/child.h"

/* Adds the bench records of the file at @path, which may be empty. */
int collect_saved(const char *command, const char *path,
		  struct records *records);
/*
 * Adds at least one bench record to @records, or fails. They are from the first
 * of these that there is: @extractors, records that the command printed, and
 * other tools' results that it printed. If they were on standard error, its
 * lines with numbers are removed from @result.
 */
int collect_printed(const char *command, struct child_result *result,
		    const struct extractors *extractors,
		    struct records *records);

#endif
