/* What may have spoiled a figure. Scripts use the code, people the text. */
#ifndef PERFKIT_RECORD_WARNINGS_H
#define PERFKIT_RECORD_WARNINGS_H

#include "util/map.h"

/* With these a regression could go unseen, so they fail a gate. */
#define WARNING_SLEEPS "sleeps"
#define WARNING_PARALLEL "parallel"
#define WARNING_MATCHES "matches"
#define WARNING_EXIT_STATUS "exit_status"
#define WARNING_CALIBRATION "calibration"

#define WARNING_BUSY "busy"
/* From time. It may fail a gate: see cli/gate.c. */
#define WARNING_STDERR "stderr"

/* Beyond these, trials warn and `perfkit machine` advises. */
#define STEAL_PERCENT 2
#define SLOW_CLOCK_COST 500 /* nanoseconds */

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

bool warning__fails_gate(const struct warning *warning);

#endif
