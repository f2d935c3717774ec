/*
 * Decides which side a record is on, for every command, and keeps what the
 * records of each side have in common. Whenever a side joins records that may
 * not belong together, it says so, for the user to be told.
 */
#ifndef PERFKIT_ANALYSIS_SIDES_H
#define PERFKIT_ANALYSIS_SIDES_H

#include "record/record.h"
#include "util/text.h"

enum side_rule {
	/*
	 * Each side of each comparison; else each of a file's several commands;
	 * else each label; else each file. The last two are parted by command
	 * and by tags.
	 */
	SIDES_BY_ORIGIN,
	/* Each name or label, running on through files and comparisons. */
	SIDES_OVER_TIME,
	SIDES_BY_FILE,
	/* Only those given to sides__add(), by label or by place in a pair. */
	SIDES_BY_LABEL,
	SIDES_BY_PAIR,
};

/* Interned texts. Zero is empty. */
struct names {
	const char **items;
	size_t nr;
};

struct side {
	/* Under SIDES_BY_ORIGIN, a number tells comparisons apart: "old #2". */
	const char *name;
	const char *plain_name; /* without that number */
	const char *variant; /* its command and tags, if those may part it */
	size_t number; /* of its comparison, from 1; else 0 */
	size_t place; /* among the sides */
	struct group **groups;
	size_t nr_groups, nr_records;
	bool took_turns; /* any of its records */

	size_t nr_of_commands; /* records of one of a file's several commands */

	/* What it joins. Files are listed only under SIDES_BY_ORIGIN. */
	struct names files, labels, comparisons;
	/* Of its first record, if that came from compare. */
	struct pair pair;
	const char *command; /* NULL unless all its records name the same */
	struct names command_lines; /* that saved its records */
	size_t nr_paired; /* records that came from compare */
	double level; /* the strictest of their pairs; 0 if they have none */

	const struct fields **machines; /* each once, without its boot */
	size_t nr_machines;
	struct guest guest; /* of its first record from one */
	struct numbers steals;
	struct warnings warnings;
};

/* Zero is empty, and goes by origin. */
struct sides {
	enum side_rule rule;
	struct side **items;
	size_t nr;
	/* Of every record, also those on no side. */
	struct names labels, comparisons;

	const char *file;
	struct fields **machines;
	size_t nr_machines;
	struct map index;
};

/* Of two levels, where 0 stands for none. */
static inline double level__stricter(double a, double b)
{
	return a > 0 && b > 0 ? MIN(a, b) : MAX(a, b);
}

/* What a comparison calls a side by default: old and new, or new1, new2... */
struct phrase side_name(size_t side, size_t nr_sides);

/* False if the name is empty or taken. */
bool sides__add(struct sides *sides, const char *name);
/* The records that follow are from this file; "-" is standard input. */
void sides__start_file(struct sides *sides, const char *path);
/* Counts @record towards its side, and returns that. NULL if it is on none. */
struct side *sides__choose(struct sides *sides, const struct record *record);
/* Under SIDES_BY_ORIGIN: a side of one run of compare, or NULL. */
struct side *sides__of_comparison(const struct sides *sides,
				  const char *invocation, size_t place);
/* Whether a file's several commands are sides. If not, they are points. */
bool sides__part_commands(const struct sides *sides);
void sides__exit(struct sides *sides);

#endif
