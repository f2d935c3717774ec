/* Chooses among saved records, and what tells their rows and sides apart. */
#ifndef PERFKIT_CLI_FILTER_H
#define PERFKIT_CLI_FILTER_H

#include <regex.h>

#include "record/record.h"
#include "util/options.h"

/* Zero passes everything, unchanged. */
struct filter {
	/* From options. */
	struct string_list labels, benchmarks, ignored;
	const char *since, *only, *sides;
	bool over_time; /* so a row may change its params between invocations */

	int64_t earliest;
	regex_t *only_regex;
	struct fields
		dropped; /* .ignored, each true once a record has had it */
	struct map first_in_row; /* to see when unlike records are pooled */
	bool has_pooled;
	size_t nr_matched; /* by .only */
	size_t nr_with_side, nr_without_side;
};

/* For a struct whose member "filter" is a struct filter. */
#define OPT_FILTER(owner)                                                                      \
	{                                                                                      \
		PK_STRING(0, "only", owner, filter.only),                                      \
		.value_name = "REGEX",                                                         \
		.help = "keep the rows whose benchmark or a parameter, as NAME=VALUE, matches" \
	},                                                                                     \
		{ OPT_STRINGS(0, "ignore", owner, filter.ignored),                             \
		  .value_name = "NAME",                                                        \
		  .help = "match rows without this parameter or tag; may be repeated" },       \
	{                                                                                      \
		PK_STRING(0, "sides", owner, filter.sides),                                    \
			.value_name = "NAME",                                                  \
			.help = "the values of this parameter or tag are the sides"            \
	}

/* Checks the options' values. */
int filter__prepare(struct filter *filter);
/*
 * Whether @record is wanted. If so, what is ignored has been taken out of it,
 * and with .sides its label is its side.
 */
bool filter__apply(struct filter *filter, struct record *record);
/* The records that follow are from another file. */
void filter__start_file(struct filter *filter);
/* After the last record. Says if an option met nothing, and may fail. */
int filter__finish(const struct filter *filter);
/* Whether labels, benchmarks or a time are asked for. */
bool filter__is_set(const struct filter *filter);
void filter__exit(struct filter *filter);

/* For a comparison with no row: how --ignore would give it one, or NULL. */
const char *comparison__advise_ignoring(const struct comparison *comparison);

#endif
