/* What a command is. Only commands and the gate decide an exit status. */
#ifndef PERFKIT_CLI_COMMAND_H
#define PERFKIT_CLI_COMMAND_H

#include <stdbool.h>

#include "util/options.h"

enum status {
	STATUS_OK = 0,
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	STATUS_NO = 3,
};

/* Not an exit status: the arguments were fine, so carry on. */
#define STATUS_PROCEED (-1)

/* What the words after a command's options are, for completion. */
enum command_words {
	WORDS_FILES,
	WORDS_NONE,
	WORDS_COMMAND,
	WORDS_BENCHMARK,
	WORDS_LISTED,
};

struct command {
	const char *name;
	const char *summary;
	const char *arguments; /* the usage line after the name */
	const char *example; /* whole commands, one a line */
	const struct pk_option *options;
	enum command_words words;
	/* For WORDS_LISTED: word number @index, or NULL past the last. */
	const char *(*listed_word)(size_t index, const char **description);
	/* argv[0] is the command's name. */
	int (*run)(int argc, char **argv);
};

/* The program's commands, ending with NULL. They are set once, at its start. */
extern const struct command *const *commands;

/* NULL if there is none; command__unknown() then says so, with a suggestion. */
const struct command *command__find(const char *name);
int command__unknown(const char *name);

/*
 * Fills the zeroed @options from the command line, and serves --help. The
 * caller frees @words->items; with NULL for @words, any word is bad usage.
 * Returns STATUS_PROCEED, or the status to exit with.
 */
int command__parse(const struct command *command, int argc, char **argv,
		   void *options, struct string_list *words);

/*
 * The line that repeats this command, for a shell; interned. @shell_commands,
 * which
 * may be NULL, are those words of @argv that are shell commands themselves.
 */
const char *command_line__of(int argc, char **argv,
			     const struct string_list *shell_commands);

/* Leaves out the letters that @shadowing, which may be NULL, has taken. */
void print_options(const char *title, const struct pk_option *table,
		   const struct pk_option *shadowing);
void print_examples(const char *examples);

/* The formats of every reporting command; others follow them in its choices. */
enum format {
	FORMAT_DEFAULT,
	FORMAT_SIMPLE,
	FORMAT_JSON,
	NR_BASIC_FORMATS,
};

#define BASIC_FORMAT_NAMES "default", "simple", "json"

/* The rows for -f and --json, given an int field and the names allowed. */
#define OPT_FORMAT(owner, field, names)                               \
	{ PK_CHOICE('f', "format", owner, field), .choices = (names), \
	  .help = "how to print the result" },                        \
	{                                                             \
		OPT_PRESET(0, "json", owner, field),                  \
			.initial = FORMAT_JSON,                       \
			.help = "short for --format json"             \
	}

/* What every command needs before it starts and after it ends. */

int process__begin(void);
/*
 * From now on, statuses become those of `git bisect run`, to which the usual 1
 * for a failure would mean a bad commit. STATUS_USAGE ends the bisection.
 */
void process__use_bisect_statuses(void);
bool process__is_bisecting(void);
/*
 * Returns the status to exit with, or dies by the signal that interrupted us.
 */
int process__end(int status);

/* Keeps a command's output from destroying other files. */

/*
 * In both, "-" is a standard stream, and files are told apart by inode. They
 * return STATUS_PROCEED, or after an error line the status to exit with.
 */

/* Refuses an @output that is one of the @inputs. */
int overwrite__check_inputs(const char *output,
			    const struct string_list *inputs);

enum output_kind {
	OUTPUT_PAGE,
	OUTPUT_STACKS,
};

/* Refuses a file that cannot be written, or is neither empty nor of its kind.
 */
int overwrite__check(const char *name, enum output_kind kind);

/* The old file stays until the new one is whole. -1 after an error line. */
int overwrite__save(const char *name, enum output_kind kind, const char *text,
		    size_t size);

/* `perfkit --complete WORD...`, which the scripts in completion/ call. */

/*
 * Prints what the last word could become, one candidate a line, with any
 * description after a tab. argv[0] is "--complete". Returns STATUS_NO where a
 * file name belongs, which the shell completes better.
 */
int complete__run(int argc, char **argv);

/* Standing in for perf, when run through a link of that name. */

bool perf_link__in_use(const char *argv0);
/* Runs the benchmarks that we have; for the rest, becomes the real perf. */
int perf_link__run(int argc, char **argv,
		   int (*bench_as_perf)(int argc, char **argv));

#endif
