/*
 * An option is one table row, a struct pk_option. The row drives parsing, help,
 * completion and a record's params. A table ends with a row that has no name.
 */
#ifndef PERFKIT_UTIL_OPTIONS_H
#define PERFKIT_UTIL_OPTIONS_H

#include <perfkit.h>
#include <stdio.h>

#include "util/text.h"

struct string_list {
	const char **items;
	size_t nr;
};

/* Types that only perfkit's own commands have. */
enum {
	OPT_TYPE_COUNTER = PK_TYPE_STRING + 1,
	OPT_TYPE_PRESET,
	OPT_TYPE_STRINGS,
	OPT_TYPE_CPUS,
};

#define OPT_COUNTER(...) PK_ROW(OPT_TYPE_COUNTER, int, __VA_ARGS__)
/* Takes no value and stores .initial in a choice's field, as --json does. */
#define OPT_PRESET(...) PK_ROW(OPT_TYPE_PRESET, int, __VA_ARGS__)
/* May be repeated. The caller frees .items. */
#define OPT_STRINGS(...) \
	PK_ROW(OPT_TYPE_STRINGS, struct string_list, __VA_ARGS__)
/* Left empty when not given. */
#define OPT_CPUS(...) PK_ROW(OPT_TYPE_CPUS, struct cpuset, __VA_ARGS__)

#define opt__for_each(opt_, table)                                           \
	for (const struct pk_option *opt_ = (table); (opt_) && (opt_)->name; \
	     (opt_)++)

/* One appearance of an option on a command line. */
struct opt_use {
	const struct pk_option *opt;
	const char *value;
	bool negated;
};

/* A command line, taken apart but not yet interpreted. Zero is empty. */
struct opt_line {
	struct opt_use *uses;
	size_t nr_uses;
	struct string_list words;
	bool help;
};

struct opt_syntax {
	const char *command; /* for messages: "bench futex wake" */
	const struct pk_option *own;
	/* These match exactly, and yield their letters to the own options. */
	const struct pk_option *inherited;
	bool stop_at_word;
	/*
	 * May be NULL. For each ASCII letter that no row has, any error line.
	 */
	const char *const *refusals;
};

/*
 * Adds argv[1] onwards to @line. Returns the index of the word it stopped at,
 * or @argc, or -1.
 */
int opt_line__scan(struct opt_line *line, const struct opt_syntax *syntax,
		   int argc, char *const *argv);
void opt_line__exit(struct opt_line *line);
/* The use of an option that is in force, or NULL. @line may be NULL. */
const struct opt_use *opt_line__last(const struct opt_line *line,
				     const char *name);
/* Its value as typed, or NULL. */
const char *opt_line__value(const struct opt_line *line, const char *name);

const struct pk_option *opt__find(const struct pk_option *table,
				  const char *name);
bool opt__takes_value(const struct pk_option *opt);
/* An integer, a size or a duration. */
bool opt__is_number(const struct pk_option *opt);

void opt__reset(const struct pk_option *opt, void *target);
void opt__set_defaults(const struct pk_option *table, void *target);
int opt__apply(const struct opt_use *use, void *target);
/* Reads and range-checks a number, or finds a choice's index. */
int opt__parse_number(const struct pk_option *opt, const char *text,
		      int64_t *value);
/* The reverse, in a form that opt__parse_number() reads. */
struct phrase opt__format_number(const struct pk_option *opt, double number);
/* "default|simple|json", allocated. */
char *opt__join_choices(const struct pk_option *opt, const char *separator);

static inline void *opt__field(const struct pk_option *opt, const void *target)
{
	return (char *)target + opt->offset;
}

#endif
