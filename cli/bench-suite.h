/*
 * The benchmarks that one command line names, and the options that they take
 * together. Each option goes to the members that have it.
 */
#ifndef PERFKIT_CLI_BENCH_SUITE_H
#define PERFKIT_CLI_BENCH_SUITE_H

#include <string.h>

#include "bench/bench.h"

#define NR_LETTERS 128

/* Zero is empty. */
struct suite {
	const struct benchmark **members;
	size_t nr_members;
	bool has_collection; /* some came as part of a whole one */

	/* These two are set by suite__merge_options(). */
	struct pk_option *options;
	/* For a letter that members read differently: why it is refused. */
	const char *refusals[NR_LETTERS];
};

/* The parts of "futex/wake". "futex" is short for "futex/all". */
const char *name__collection(const char *name);
const char *name__benchmark(const char *name);
/* Whether @word names benchmarks by itself, with no collection before it. */
static inline bool word__names_suite(const char *word)
{
	return strpbrk(word, "/,") || !strcmp(word, "all");
}

/*
 * @names is "all", or names with commas between. Without a @collection each
 * begins with its own. Returns the first name that is unknown, or NULL.
 */
const char *suite__add(struct suite *suite, const struct collection *collection,
		       const char *names);
/* The options in @common keep their letters. */
void suite__merge_options(struct suite *suite, const struct pk_option *common);
/* Fills the empty @own with the uses in @line that concern @member. */
int suite__select_options(const struct suite *suite,
			  const struct benchmark *member,
			  const struct opt_line *line, struct opt_line *own);
void suite__exit(struct suite *suite);

#endif
