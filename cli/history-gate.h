/* report --history --fail-on-regression. It passes only if it could fail. */
#ifndef PERFKIT_CLI_HISTORY_GATE_H
#define PERFKIT_CLI_HISTORY_GATE_H

#include "analysis/history.h"

/*
 * The exit status, with its reason on stderr. @nr_unread counts the lines that
 * are damaged and the records that have no time.
 */
int history_gate__status(const struct histories *histories,
			 const struct dataset *set, size_t nr_unread);

#endif
