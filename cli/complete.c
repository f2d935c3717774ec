/*
 * `perfkit --complete WORD...`, which the shells' scripts run. It follows the
 * words through the tables, and prints the candidates for the last, one a line,
 * with any description after a tab. Status 3 asks for a file name.
 */
#include "cli/command.h"

#include <string.h>

#include "cli/bench-suite.h"

enum expected {
	EXPECT_COMMAND,
	EXPECT_COLLECTION,
	EXPECT_BENCHMARK,
	EXPECT_LISTED,
	EXPECT_FILE,
	EXPECT_NO_WORD,
};

/* Where the words so far have led. */
struct position {
	enum expected expected;
	const struct command *command;
	const struct collection *collection;
	struct suite suite;
	/* A benchmark's own options come first, and so take their letters. */
	const struct pk_option *tables[2];
	const struct pk_option *awaiting_value;
	bool names_only; /* after "help" or "--" */
	bool lost; /* after a name that does not exist */
};

static const struct pk_option *find_option(const struct position *at,
					   const char *name, char letter)
{
	for (size_t i = 0; i < ARRAY_SIZE(at->tables); i++)
		opt__for_each(opt, at->tables[i])
			if (name ? !strcmp(opt->name, name) :
				   opt->letter == letter)
				return opt;
	return NULL;
}

/* The option whose value is the word after @word, if any. */
static const struct pk_option *option_left_open(const struct position *at,
						const char *word)
{
	const struct pk_option *opt;

	if (text__starts_with(word, "--")) {
		opt = find_option(at, word + 2, 0);
		return opt && opt__takes_value(opt) ? opt : NULL;
	}
	for (const char *letter = word + 1; *letter; letter++) {
		opt = find_option(at, NULL, *letter);
		if (opt && opt__takes_value(opt))
			return letter[1] ? NULL : opt;
	}
	return NULL;
}

static void enter_command(struct position *at, const struct command *command)
{
	at->tables[1] = command->options;
	at->command = command;
	if (command->words == WORDS_BENCHMARK)
		at->expected = EXPECT_COLLECTION;
	else if (at->names_only || command->words == WORDS_NONE)
		at->expected = EXPECT_NO_WORD;
	else if (command->words == WORDS_COMMAND)
		at->names_only = true;
	else
		at->expected = command->words == WORDS_LISTED ? EXPECT_LISTED :
								EXPECT_FILE;
}

static void enter_suite(struct position *at, const char *names)
{
	at->lost = suite__add(&at->suite, at->collection, names);
	suite__merge_options(&at->suite, at->tables[1]);
	at->tables[0] = at->suite.options;
	at->expected = EXPECT_NO_WORD;
}

static void pass_name(struct position *at, const char *name)
{
	const bool in_bench = at->expected == EXPECT_COLLECTION ||
			      at->expected == EXPECT_BENCHMARK;

	if (in_bench && word__names_suite(name)) {
		enter_suite(at, name);
	} else if (at->expected == EXPECT_COMMAND) {
		const struct command *command = command__find(name);

		at->lost = !command;
		if (command)
			enter_command(at, command);
	} else if (at->expected == EXPECT_COLLECTION) {
		at->collection = collection__find(name);
		at->lost = !at->collection;
		at->expected = EXPECT_BENCHMARK;
	} else if (at->expected == EXPECT_BENCHMARK) {
		const struct benchmark *bench =
			collection__benchmark(at->collection, name);

		at->lost = !bench;
		at->tables[0] = bench ? bench->pk.options : NULL;
		at->expected = EXPECT_NO_WORD;
	}
}

static void pass_word(struct position *at, const char *word)
{
	if (at->awaiting_value)
		at->awaiting_value = NULL;
	else if (at->names_only || word[0] != '-')
		pass_name(at, word);
	else if (!strcmp(word, "--"))
		at->names_only = true;
	else
		at->awaiting_value = option_left_open(at, word);
}

static void offer(const char *typed, const char *candidate,
		  const char *description)
{
	if (text__starts_with(candidate, typed))
		printf("%s%s%s\n", candidate, description ? "\t" : "",
		       description ? description : "");
}

static int offer_values(const struct pk_option *opt, const char *typed)
{
	static const char *const paths[] = { "FILE", "DIR", "PATH", "OUT" };

	for (size_t i = 0; i < ARRAY_SIZE(paths) && opt->value_name; i++)
		if (!strcmp(opt->value_name, paths[i]))
			return STATUS_NO;
	for (const char *const *choice = opt->choices; choice && *choice;
	     choice++)
		offer(typed, *choice, NULL);
	return STATUS_OK;
}

static void offer_options(const struct position *at, const char *typed)
{
	for (size_t i = 0; i < ARRAY_SIZE(at->tables); i++)
		opt__for_each(opt, at->tables[i])
			offer(typed, phrase("--%s", opt->name).text, opt->help);
	offer(typed, "--help", "show the usage");
	if (at->expected == EXPECT_COMMAND)
		offer(typed, "--version", command__find("version")->summary);
}

static void offer_listed(const struct command *command, const char *typed)
{
	const char *word, *description = NULL;

	for (size_t i = 0; (word = command->listed_word(i, &description)); i++)
		offer(typed, word, description);
}

/* After a comma, the names before it stay. With no collection, in full. */
static void offer_benchmarks(const struct collection *collection,
			     const char *typed)
{
	const char *comma = strrchr(typed, ',');
	const int kept = comma ? (int)(comma + 1 - typed) : 0;

	collection__for_each(bench, collection)
		offer(typed,
		      intern_format("%.*s%s", kept, typed,
				    collection ? benchmark__short_name(bench) :
						 bench->pk.name),
		      bench->pk.summary);
}

static void offer_names(const struct position *at, const char *typed)
{
	switch (at->expected) {
	case EXPECT_COMMAND:
		for (const struct command *const *command = commands; *command;
		     command++)
			offer(typed, (*command)->name, (*command)->summary);
		break;
	case EXPECT_COLLECTION:
		for (const struct collection *collection = collections;
		     collection->name; collection++)
			offer(typed, collection->name, collection->summary);
		offer(typed, "all", "Run every benchmark");
		if (strpbrk(typed, "/,"))
			offer_benchmarks(NULL, typed);
		break;
	case EXPECT_BENCHMARK:
		offer_benchmarks(at->collection, typed);
		offer(typed, "all", "Run the whole collection");
		break;
	case EXPECT_LISTED:
		offer_listed(at->command, typed);
		break;
	default:
		break;
	}
}

static int offer_next(const struct position *at, const char *typed)
{
	if (at->awaiting_value)
		return offer_values(at->awaiting_value, typed);
	if (!at->names_only &&
	    (typed[0] == '-' || at->expected == EXPECT_NO_WORD))
		offer_options(at, typed);
	else if (at->expected == EXPECT_FILE)
		return STATUS_NO;
	else
		offer_names(at, typed);
	return STATUS_OK;
}

int complete__run(int argc, char **argv)
{
	struct position at = { .expected = EXPECT_COMMAND };
	int status = STATUS_OK;

	for (int i = 1; i < argc - 1 && !at.lost; i++)
		pass_word(&at, argv[i]);
	if (!at.lost)
		status = offer_next(&at, argc > 1 ? argv[argc - 1] : "");
	suite__exit(&at.suite);
	return status;
}
