/*
 * Spells perfkit's own command line so that it can be pasted into a shell, even
 * after git has indented it. It is ASCII, and broken to fit a commit message.
 * A word is never cut, so one that is longer than a line stays too long.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "ui/table.h"
#include "util/map.h"
#include "util/text.h"

#define CONTINUATION " \\\n      "
/* What is left of a line after its indent and the backslash. */
#define ROOM (COMMIT_COLUMNS - 8)

#define UNQUOTED                                               \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" \
	"0123456789_-+=.,:/@%"

struct line {
	char *text;
	size_t used; /* of the room on its last line */
};

static void line__add(struct line *line, const char *word)
{
	const bool breaks = line->text && line->used + 1 + strlen(word) > ROOM;

	line->used = strlen(word) +
		     (breaks || !line->text ? 0 : line->used + 1);
	text__append(&line->text, "%s%s",
		     breaks	? CONTINUATION :
		     line->text ? " " :
				  "",
		     word);
}

/* Allocated. Only $'...' can hold any byte in ASCII and on one line. */
static char *quote(const char *word)
{
	const bool plain = text__is_plain(word);
	char *text;

	if (*word && !word[strspn(word, UNQUOTED)])
		return xstrdup(word);
	if (plain && strchr(word, '\'') && !strpbrk(word, "\"$`\\!"))
		return xasprintf("\"%s\"", word);
	text = xstrdup(plain ? "'" : "$'");
	for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
		if (plain && *c == '\'')
			text__append(&text, "'\\''");
		else if (!plain &&
			 (*c < ' ' || *c > '~' || *c == '\'' || *c == '\\'))
			text__append(&text, "\\%03o", *c);
		else
			text__append(&text, "%c", *c);
	}
	text__append(&text, "'");
	return text;
}

/* Allocated. Records get posted, so "~" stands for the user's home. */
static char *quote_path(const char *word)
{
	const char *home = intern_format("%s/", getenv("HOME") ?: "");
	char *rest, *text;

	if (*home != '/' || !home[1] || !text__starts_with(word, home))
		return quote(word);
	rest = quote(word + strlen(home));
	text = xasprintf("~/%s", rest);
	free(rest);
	return text;
}

/*
 * Adds a shell command in double quotes, within which lines can be continued.
 * It breaks only between the command's own words, where more blanks change
 * nothing.
 */
static void line__add_command(struct line *line, const char *command)
{
	char *piece = xstrdup("\"");
	bool escaped = false;
	char inner_quote = 0;

	line->used = ROOM;
	for (const char *c = command; *c; c++) {
		if (*c == ' ' && !inner_quote && !escaped) {
			line__add(line, piece);
			*piece = '\0';
			continue;
		}
		if (!escaped &&
		    (inner_quote ? *c == inner_quote : *c == '\'' || *c == '"'))
			inner_quote = (char)(inner_quote ? 0 : *c);
		escaped = !escaped && *c == '\\' && inner_quote != '\'';
		/* In double quotes, bash would look "!" up in its history. */
		if (*c == '!')
			text__append(&piece, "\"'!'\"");
		else
			text__append(&piece, "%s%c",
				     strchr("\"$`\\", *c) ? "\\" : "", *c);
	}
	text__append(&piece, "\"");
	line__add(line, piece);
	free(piece);
}

/* Whether it is a list of words, to which more blanks make no difference. */
static bool is_command(char **word, const struct string_list *shell_commands)
{
	static const char *const options[] = { "--prepare", "--setup",
					       "--cleanup", "--append" };

	array_for_each(option, options, ARRAY_SIZE(options))
		if (!strcmp(word[-1], *option))
			return true;
	for (size_t i = 0; shell_commands && i < shell_commands->nr; i++)
		if (shell_commands->items[i] == *word)
			return true;
	return false;
}

/* Within an expansion, quotes nest and blanks may be text. */
static bool can_break(const char *command)
{
	return text__is_plain(command) && !strstr(command, "${") &&
	       !(strchr(command, '"') &&
		 (strstr(command, "$(") || strchr(command, '`')));
}

const char *command_line__of(int argc, char **argv,
			     const struct string_list *shell_commands)
{
	/* The reader has perfkit elsewhere, but an author's program is a file.
	 */
	char *program =
		quote_path(strcmp(program_invocation_short_name, "perfkit") ?
				   program_invocation_name :
				   "perfkit");
	struct line line = { 0 };

	line__add(&line, program);
	free(program);
	for (int i = 0; i < argc; i++) {
		const char *mask = i && text__starts_with(argv[i - 1], "--") &&
						   !strchr(argv[i - 1], '=') ?
					   secret__mask_value(argv[i - 1] + 2,
							      argv[i]) :
					   NULL;
		char *word = without_secrets(xstrdup(mask ?: argv[i]));
		char *quoted = quote_path(word);

		/* An option stays on one line with its value. */
		if (*word == '-' && i + 1 < argc && *argv[i + 1] != '-' &&
		    !is_command(&argv[i + 1], shell_commands) &&
		    line.used + strlen(word) + strlen(argv[i + 1]) +
				    strlen("  ''") >
			    ROOM)
			line.used = ROOM;
		if (i && strlen(quoted) > ROOM &&
		    is_command(&argv[i], shell_commands) && can_break(word))
			line__add_command(&line, word);
		else
			line__add(&line, quoted);
		free(quoted);
		free(word);
	}
	return intern_take(line.text);
}
