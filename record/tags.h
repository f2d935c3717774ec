/* A user's own facts about a run, such as its commit. Never matched. */
#ifndef PERFKIT_RECORD_TAGS_H
#define PERFKIT_RECORD_TAGS_H

#include "record/fields.h"

#define TAG_HELP \
	"store this in the records, such as commit=1a2b3c; may be repeated"

/* From "KEY=VALUE". A key that is there already gets the new value. */
int tags__parse(struct fields *tags, const char *text);
/* Sets each of @more. */
void tags__merge(struct fields *tags, const struct fields *more);

#endif
