/* A list of warnings holds each code once. */
#include "record/warnings.h"

#include <string.h>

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

bool warning__fails_gate(const struct warning *warning)
{
	return !strcmp(warning->code, WARNING_SLEEPS) ||
	       !strcmp(warning->code, WARNING_PARALLEL) ||
	       !strcmp(warning->code, WARNING_CALIBRATION) ||
	       !strcmp(warning->code, WARNING_MATCHES) ||
	       !strcmp(warning->code, WARNING_EXIT_STATUS);
}
