/* A list of warnings holds each code once. */
#include "record/warnings.h"

void warnings__add(struct warnings *warnings, const char *code,
		   const char *text)
{
	const struct warning first = { intern(code), intern(text), 1 };

	array_for_each(known, warnings->items, warnings->nr) {
		if (known->code == first.code) {
			known->text = first.text;
			known->count++;
			return;
		}
	}
	array_push(warnings->items, warnings->nr, first);
}
