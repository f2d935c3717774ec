/* Chooses among saved records by label, benchmark and time. */
#ifndef PERFKIT_CLI_FILTER_H
#define PERFKIT_CLI_FILTER_H

#include "record/record.h"
#include "util/options.h"

/* Zero passes everything. Options fill in all but .earliest. */
struct filter {
	struct string_list labels, benchmarks;
	const char *since;
	int64_t earliest;
};

/* Reads .since, which is a date or an age. */
int filter__prepare(struct filter *filter);
bool filter__passes(const struct filter *filter, const struct record *record);
bool filter__is_set(const struct filter *filter);
void filter__exit(struct filter *filter);

#endif
