/*
 * The table of built-in benchmarks, and the collections that hold them. A
 * benchmark belongs to the collection that its name begins with.
 */
#ifndef PERFKIT_BENCH_BENCH_H
#define PERFKIT_BENCH_BENCH_H

#include "harness/benchmark.h"

struct collection {
	const char *name;
	const char *summary;
	/* As in perf, a stray word after a benchmark's name is passed over. */
	bool ignores_words;
};

/* Ends with one that has no name. */
extern const struct collection *collections;

/* Adds an author's, and its collection if that is new. -1 after an error. */
int bench__add(const struct pk_benchmark *benchmark);

/* These return NULL if there is none. A NULL @collection holds them all. */
const struct collection *collection__find(const char *name);
/* By its name within the collection: "wake". */
const struct benchmark *collection__benchmark(
	const struct collection *collection, const char *name);
/* The one after @previous, or after NULL the first. */
const struct benchmark *collection__next(const struct collection *collection,
					 const struct benchmark *previous);

#define collection__for_each(bench, collection)          \
	for (const struct benchmark *bench =             \
		     collection__next(collection, NULL); \
	     (bench); (bench) = collection__next(collection, bench))

const char *benchmark__short_name(const struct benchmark *bench);

/* The hooks of struct loader, for records that an older release saved. */
void bench__complete_params(const char *benchmark, struct fields *params);
void bench__describe_params(const char *benchmark, struct fields *params);

#endif
