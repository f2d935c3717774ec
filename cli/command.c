/* Finding a command, parsing its arguments and describing it. */
#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

#include "ui/term/term.h"

#define HELP_COLUMN 28
#define NARROW_HELP_COLUMN 8
#define NARROW_TERMINAL 60

const struct command *const *commands;

const struct command *command__find(const char *name)
{
	for (const struct command *const *command = commands; *command;
	     command++)
		if (!strcmp((*command)->name, name))
			return *command;
	return NULL;
}

int command__unknown(const char *name)
{
	struct suggestion guess = { .typed = name + strspn(name, "-") };

	for (const struct command *const *command = commands; *command;
	     command++)
		suggestion__offer(&guess, (*command)->name);
	if (guess.best)
		complain(0, "unknown command '%s'; did you mean '%s'?", name,
			 guess.best);
	else
		complain(0, "unknown command '%s'; see 'perfkit help'", name);
	return STATUS_USAGE;
}

static void print_help(const struct command *command)
{
	printf("usage: perfkit %s%s%s\n\n", command->name,
	       *command->arguments ? " " : "", command->arguments);
	term__wrap(stdout, 0, command->summary);
	print_options("Options", command->options, NULL);
	print_examples(command->example);
}

static int interpret(const struct command *command, const struct opt_line *line,
		     void *options, bool takes_words)
{
	if (line->help) {
		print_help(command);
		return STATUS_OK;
	}
	opt__set_defaults(command->options, options);
	for (size_t i = 0; i < line->nr_uses; i++)
		if (opt__apply(&line->uses[i], options))
			return STATUS_USAGE;
	if (line->words.nr && !takes_words) {
		complain(0, "unexpected argument '%s'; see 'perfkit %s --help'",
			 line->words.items[0], command->name);
		return STATUS_USAGE;
	}
	return STATUS_PROCEED;
}

int command__parse(const struct command *command, int argc, char **argv,
		   void *options, struct string_list *words)
{
	const struct opt_syntax syntax = { .command = command->name,
					   .own = command->options };
	struct opt_line line = { 0 };
	int status = STATUS_USAGE;

	if (opt_line__scan(&line, &syntax, argc, argv) >= 0)
		status = interpret(command, &line, options, words);
	if (words) {
		*words = line.words;
		line.words.items = NULL;
	}
	opt_line__exit(&line);
	return status;
}

static const char *value_name(const struct pk_option *opt)
{
	static const char *const names[] = {
		[PK_TYPE_INT] = "N",
		[PK_TYPE_SIZE] = "SIZE",
		[PK_TYPE_DURATION] = "DURATION",
		[PK_TYPE_DECIMAL] = "PERCENT",
		[PK_TYPE_CHOICE] = "NAME",
		[PK_TYPE_STRING] = "TEXT",
		[OPT_TYPE_STRINGS] = "TEXT",
		[OPT_TYPE_CPUS] = "LIST",
	};

	return opt->value_name ? opt->value_name : names[opt->type];
}

static char *describe(const struct pk_option *opt)
{
	char *text = xstrdup(opt->help);
	const bool numeric = opt__is_number(opt) ||
			     opt->type == PK_TYPE_DECIMAL;

	if (opt->type == PK_TYPE_CHOICE) {
		char *choices = opt__join_choices(opt, ", ");

		text__append(&text, ": %s", choices);
		free(choices);
	}
	if (numeric && opt->initial > 0)
		text__append(&text, " (default %s)",
			     opt__format_number(opt, opt->initial).text);
	return text;
}

static bool has_letter(const struct pk_option *table, char letter)
{
	opt__for_each(opt, table)
		if (opt->letter == letter)
			return true;
	return false;
}

void print_options(const char *title, const struct pk_option *table,
		   const struct pk_option *shadowing)
{
	const int indent = term__width(stdout) < NARROW_TERMINAL ?
				   NARROW_HELP_COLUMN :
				   HELP_COLUMN;

	if (!table || !table->name)
		return;
	term__print(stdout, STYLE_BOLD, "\n%s:\n", title);
	opt__for_each(opt, table) {
		char *text = describe(opt);
		int column;

		if (opt->letter && !has_letter(shadowing, opt->letter))
			column = printf("  -%c, --%s", opt->letter, opt->name);
		else
			column = printf("      --%s", opt->name);
		if (opt__takes_value(opt))
			column += printf(" %s", value_name(opt));
		if (column + 2 > indent) {
			putchar('\n');
			column = 0;
		}
		printf("%*s", indent - column, "");
		term__wrap(stdout, indent, text);
		free(text);
	}
}

void print_examples(const char *examples)
{
	term__print(stdout, STYLE_BOLD, "\nExample%s:\n",
		    strchr(examples, '\n') ? "s" : "");
	while (*examples) {
		const int length = (int)strcspn(examples, "\n");

		printf("  %.*s\n", length, examples);
		examples += length + (examples[length] == '\n');
	}
}
