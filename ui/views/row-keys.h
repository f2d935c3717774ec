/*
 * The leading columns of a table whose rows come from any benchmarks. They show
 * only the params that were set or that vary.
 */
#ifndef PERFKIT_UI_VIEWS_ROW_KEYS_H
#define PERFKIT_UI_VIEWS_ROW_KEYS_H

#include "ui/views/internal.h"

/* The widest line of a commit message. */
#define COMMIT_COLUMNS 72

struct row_key {
	const char *benchmark, *metric;
	const char *series; /* NULL if there is only one */
	int64_t workload;
	/* The params, twice; or those of each side of a comparison. */
	const struct fields *old, *new;

	struct fields shown; /* as text */
	/* The first row whose label starts and ends as this one's does. */
	const struct row_key *alike;
	/* In that first row: the offset at which those labels differ, or 0. */
	size_t differs_at;
};

/* Zero is empty. Push the items, then call row_keys__choose(). */
struct row_keys {
	struct row_key *items;
	size_t nr;

	struct fields common; /* set alike in every row, so left out of them */
	struct fields names; /* of what the rows show */
	bool are_full; /* every row shows every name */
	const char *collection; /* "futex/" if all are in it; else "" */
};

/* How to fit the keys into less room. Zero is not at all. */
struct key_look {
	bool ascii;
	bool short_names; /* the collection moves into the title */
	size_t most; /* if not 0, all keys are one column of at most this width
		      */
};

void row_keys__choose(struct row_keys *keys);
void row_keys__add_columns(const struct row_keys *keys, struct table *table,
			   struct key_look look);
void row_keys__add_cells(const struct row_keys *keys, size_t index,
			 struct table *table, struct key_look look);
/* "futex/wake threads=8". */
const char *row_keys__label(const struct row_keys *keys, size_t index);
void row_keys__exit(struct row_keys *keys);

#endif
