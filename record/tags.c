/* Reads the values of --tag. */
#include "record/fields.h"

#include <stdlib.h>
#include <string.h>

/* Well below the limit of a record, as compare adds its own to a command's. */
#define TAGS_MAX 100

int tags__parse(struct fields *tags, const char *text)
{
	const char *equals = strchr(text, '=');
	char *key;

	if (!equals || equals == text)
		return fail(
			"--tag needs KEY=VALUE, such as commit=1a2b3c, not '%s'",
			text);
	key = xstrndup(text, equals - text);
	fields__set(tags, key, value__of_text(equals + 1));
	free(key);
	return tags->nr > TAGS_MAX ? fail("the limit is %d tags", TAGS_MAX) : 0;
}

void tags__merge(struct fields *tags, const struct fields *more)
{
	fields__for_each(tag, more)
		fields__set(tags, tag->name, tag->value);
}
