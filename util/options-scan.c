/* Takes a command line apart, with getopt_long(). */
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "util/options.h"

/* getopt's code for a long option: this, plus twice its index, plus "no-". */
#define FIRST_LONG_CODE 256
#define WORD_CODE 1

struct long_options {
	struct option *items;
	size_t nr;
};

struct scanner {
	const struct opt_syntax *syntax;
	const struct pk_option **opts;
	size_t nr_opts;
	char *letters;
	/*
	 * getopt_long() abbreviates whatever it is given. So it sees all the
	 * options only for a name typed in full, and otherwise just those
	 * that may be abbreviated.
	 */
	struct long_options all, abbreviable;
};

static void add_long(struct long_options *list, const char *name, int has_arg,
		     int code)
{
	array_push(list->items, list->nr,
		   (struct option){ name, has_arg, NULL, code });
}

static void add_table(struct scanner *scanner, const struct pk_option *table,
		      bool own)
{
	opt__for_each(opt, table) {
		const int code = FIRST_LONG_CODE + 2 * (int)scanner->nr_opts;
		const int has_arg = opt__takes_value(opt) ? required_argument :
							    no_argument;
		const char *negation = xasprintf("no-%s", opt->name);

		array_push(scanner->opts, scanner->nr_opts, opt);
		add_long(&scanner->all, opt->name, has_arg, code);
		add_long(&scanner->all, negation, no_argument, code + 1);
		if (own && opt->abbreviable) {
			add_long(&scanner->abbreviable, opt->name, has_arg,
				 code);
			add_long(&scanner->abbreviable, negation, no_argument,
				 code + 1);
		}
		if (opt->letter && !strchr(scanner->letters, opt->letter))
			text__append(&scanner->letters, "%c%s", opt->letter,
				     has_arg ? ":" : "");
	}
}

static void scanner__init(struct scanner *scanner,
			  const struct opt_syntax *syntax)
{
	/* "-" returns words in their place; ":" reports a missing value. */
	*scanner = (struct scanner){ .syntax = syntax,
				     .letters = xstrdup("-:h") };
	add_table(scanner, syntax->own, true);
	add_table(scanner, syntax->inherited, false);
	add_long(&scanner->all, "help", no_argument, 'h');
	add_long(&scanner->all, NULL, 0, 0);
	add_long(&scanner->abbreviable, NULL, 0, 0);
}

static void scanner__exit(struct scanner *scanner)
{
	for (size_t i = 0; i < scanner->nr_opts; i++)
		free((char *)scanner->all.items[2 * i + 1].name);
	free(scanner->all.items);
	free(scanner->abbreviable.items);
	free(scanner->letters);
	free(scanner->opts);
}

static const struct option *long_options_for(const struct scanner *scanner,
					     const char *word)
{
	const size_t length = strcspn(word, "=");

	for (const struct option *item = scanner->all.items; item->name; item++)
		if (length == strlen(item->name) + 2 &&
		    text__starts_with(word + 2, item->name))
			return scanner->all.items;
	return scanner->abbreviable.items;
}

static const struct pk_option *opt_of(const struct scanner *scanner, int code)
{
	for (size_t i = 0; i < scanner->nr_opts; i++)
		if (code == scanner->opts[i]->letter ||
		    code / 2 == FIRST_LONG_CODE / 2 + (int)i)
			return scanner->opts[i];
	return NULL;
}

static int unknown_long(const struct scanner *scanner, const char *word)
{
	char *name = xstrndup(word + 2, strcspn(word + 2, "="));
	struct suggestion guess = { .typed = name };
	const char *prefixed[2] = { NULL, NULL };

	for (const struct option *item = scanner->all.items; item->name; item++)
		suggestion__offer(&guess, item->name);
	for (const struct option *item = scanner->abbreviable.items; item->name;
	     item++)
		if (text__starts_with(item->name, name))
			prefixed[!!prefixed[0]] = item->name;

	if (prefixed[1])
		complain(0, "ambiguous option '--%s': could be --%s or --%s",
			 name, prefixed[0], prefixed[1]);
	else if (guess.best)
		complain(0, "unknown option '--%s'; did you mean '--%s'?", name,
			 guess.best);
	else
		complain(0, "unknown option '--%s'; see 'perfkit %s --help'",
			 name, scanner->syntax->command);
	free(name);
	return -1;
}

static int reject(const struct scanner *scanner, int code, const char *word)
{
	const bool is_long = text__starts_with(word, "--");

	if (code == ':' && is_long)
		return fail("option '%s' needs a value", word);
	if (code == ':')
		return fail("option '-%c' needs a value", optopt);
	if (!is_long && scanner->syntax->refusals && isascii(optopt) &&
	    scanner->syntax->refusals[optopt])
		return fail("%s", scanner->syntax->refusals[optopt]);
	if (!is_long)
		return fail("unknown option '-%c'; see 'perfkit %s --help'",
			    optopt, scanner->syntax->command);
	if (optopt)
		return fail("option '%.*s' takes no value",
			    (int)strcspn(word, "="), word);
	return unknown_long(scanner, word);
}

static int scan(const struct scanner *scanner, struct opt_line *line, int argc,
		char *const *argv)
{
	const bool stop_at_word = scanner->syntax->stop_at_word;

	opterr = 0;
	optind = 0; /* makes glibc start afresh */
	while (MAX(optind, 1) < argc) {
		const char *word = argv[MAX(optind, 1)];
		const int code = getopt_long(argc, argv, scanner->letters,
					     long_options_for(scanner, word),
					     NULL);

		if (code == -1)
			break;
		if (code == '?' || code == ':')
			return reject(scanner, code, word);
		if (code == WORD_CODE && stop_at_word)
			return optind - 1;
		if (code == WORD_CODE)
			array_push(line->words.items, line->words.nr, optarg);
		else if (code == 'h')
			line->help = true;
		else
			array_push(line->uses, line->nr_uses,
				   (struct opt_use){
					   .opt = opt_of(scanner, code),
					   .value = optarg,
					   .negated = code >= FIRST_LONG_CODE &&
						      code % 2 });
	}
	if (stop_at_word)
		return MAX(optind, 1);
	for (int i = MAX(optind, 1); i < argc; i++)
		array_push(line->words.items, line->words.nr, argv[i]);
	return argc;
}

int opt_line__scan(struct opt_line *line, const struct opt_syntax *syntax,
		   int argc, char *const *argv)
{
	struct scanner scanner;
	int next;

	scanner__init(&scanner, syntax);
	next = scan(&scanner, line, argc, argv);
	scanner__exit(&scanner);
	return next;
}

void opt_line__exit(struct opt_line *line)
{
	free(line->uses);
	free(line->words.items);
}

const struct opt_use *opt_line__last(const struct opt_line *line,
				     const char *name)
{
	for (size_t i = line ? line->nr_uses : 0; i--;)
		if (!strcmp(line->uses[i].opt->name, name))
			return &line->uses[i];
	return NULL;
}

const char *opt_line__value(const struct opt_line *line, const char *name)
{
	const struct opt_use *use = opt_line__last(line, name);

	return use && !use->negated ? use->value : NULL;
}
