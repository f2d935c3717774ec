/*
 * An option is one table row. The row drives parsing, help, completion and a
 * record's params. A table ends with a row that has no name.
 */
#ifndef PERFKIT_UTIL_OPTIONS_H
#define PERFKIT_UTIL_OPTIONS_H

#include <stdio.h>

#include "util/text.h"

struct string_list {
	const char **items;
	size_t nr;
};

enum opt_type {
	OPT_TYPE_FLAG,
	OPT_TYPE_COUNTER,
	OPT_TYPE_INT,
	OPT_TYPE_SIZE,
	OPT_TYPE_DURATION,
	OPT_TYPE_DECIMAL,
	OPT_TYPE_CHOICE,
	OPT_TYPE_PRESET,
	OPT_TYPE_STRING,
	OPT_TYPE_STRINGS,
	OPT_TYPE_CPUS,
};

struct opt {
	const char *name;
	const char *value_name;
	const char *help;
	/* Ends with NULL. The field holds the index of the one chosen. */
	const char *const *choices;
	size_t offset;
	int64_t min, max;
	/*
	 * The default, or what a preset stores. Out of range means "not given".
	 */
	int64_t initial;
	enum opt_type type;
	char letter;
	bool perf; /* perf has it too, so it may be abbreviated */
	bool param; /* changes the work: goes into params, and can be swept */
};

/* Fails to compile unless the field has the type that the row will store. */
#define OPT_ROW(kind, field_type, letter_, name_, owner, field)        \
	.type = OPT_TYPE_##kind, .letter = (letter_), .name = (name_), \
	.offset = _Generic(((owner *)0)->field, field_type             \
			   : offsetof(owner, field))

#define OPT_NUMBER_ROW(kind, field_type, letter, name, owner, field, low,    \
		       high)                                                 \
	OPT_ROW(kind, field_type, letter, name, owner, field), .min = (low), \
							       .max = (high)

/*
 * Each starts a row: { OPT_INT('t', "threads", struct x, nr, 1, 9), .help = ...
 * }
 */
#define OPT_FLAG(...) OPT_ROW(FLAG, bool, __VA_ARGS__)
#define OPT_COUNTER(...) OPT_ROW(COUNTER, int, __VA_ARGS__)
#define OPT_INT(...) OPT_NUMBER_ROW(INT, int64_t, __VA_ARGS__)
#define OPT_SIZE(...) OPT_NUMBER_ROW(SIZE, int64_t, __VA_ARGS__)
#define OPT_DURATION(...) OPT_NUMBER_ROW(DURATION, int64_t, __VA_ARGS__)
#define OPT_DECIMAL(...) OPT_NUMBER_ROW(DECIMAL, double, __VA_ARGS__)
#define OPT_CHOICE(...) OPT_ROW(CHOICE, int, __VA_ARGS__)
/* Takes no value and stores .initial in a choice's field, as --json does. */
#define OPT_PRESET(...) OPT_ROW(PRESET, int, __VA_ARGS__)
#define OPT_STRING(...) OPT_ROW(STRING, const char *, __VA_ARGS__)
/* May be repeated. The caller frees .items. */
#define OPT_STRINGS(...) OPT_ROW(STRINGS, struct string_list, __VA_ARGS__)
/* Left empty when not given. */
#define OPT_CPUS(...) OPT_ROW(CPUS, struct cpuset, __VA_ARGS__)

#define opt__for_each(opt_, table) \
	for (const struct opt *opt_ = (table); (opt_) && (opt_)->name; (opt_)++)

/* One appearance of an option on a command line. */
struct opt_use {
	const struct opt *opt;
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
	const struct opt *own;
	/* These match exactly, and yield their letters to the own options. */
	const struct opt *inherited;
	bool stop_at_word;
};

/*
 * Adds argv[1] onwards to @line. Returns the index of the word it stopped at,
 * or @argc, or -1.
 */
int opt_line__scan(struct opt_line *line, const struct opt_syntax *syntax,
		   int argc, char *const *argv);
void opt_line__exit(struct opt_line *line);

const struct opt *opt__find(const struct opt *table, const char *name);
bool opt__takes_value(const struct opt *opt);
/* An integer, a size or a duration. */
bool opt__is_number(const struct opt *opt);

void opt__set_defaults(const struct opt *table, void *target);
int opt__apply(const struct opt_use *use, void *target);
/* Reads and range-checks a number, or finds a choice's index. */
int opt__parse_number(const struct opt *opt, const char *text, int64_t *value);
/* The reverse, in a form that opt__parse_number() reads. */
struct phrase opt__format_number(const struct opt *opt, int64_t value);
/* "default|simple|json", allocated. */
char *opt__join_choices(const struct opt *opt, const char *separator);

static inline void *opt__field(const struct opt *opt, const void *target)
{
	return (char *)target + opt->offset;
}

#endif
