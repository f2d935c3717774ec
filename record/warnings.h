/* What may have spoiled a figure. Scripts go by the code, people by the text.
 */
#ifndef PERFKIT_RECORD_WARNINGS_H
#define PERFKIT_RECORD_WARNINGS_H

#include "util/map.h"

struct warning {
	const char *code, *text; /* interned, and never NULL */
	size_t count; /* how often it was given */
};

/* Zero is empty. Its owner frees .items. */
struct warnings {
	struct warning *items;
	size_t nr;
};

/* A code that is there already gets the new text, and a higher count. */
void warnings__add(struct warnings *warnings, const char *code,
		   const char *text);

#endif
