/* Takes figures from any output, by regular expressions: compare --extract. */
#ifndef PERFKIT_RECORD_IMPORT_EXTRACT_H
#define PERFKIT_RECORD_IMPORT_EXTRACT_H

#include "record/record.h"
#include "util/lines.h"

/* Zero is empty. */
struct extractors {
	struct extractor *items;
	size_t nr;
};

/* From NAME[:UNIT[:lower|higher]]=REGEX. Returns -1 after an error line. */
int extractors__add(struct extractors *extractors, const char *text);
/*
 * A record with a metric for each extractor, from its last match in the first
 * of @streams that has one. NULL after an error line, which names @command.
 * Sets @source to the name of the headline's stream.
 */
struct record *extractors__run(const struct extractors *extractors,
			       struct lines *streams, size_t nr_streams,
			       const char *command, const char **source);
void extractors__exit(struct extractors *extractors);

#endif
