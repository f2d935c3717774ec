/* In doubt a command needs the shell, which is always right. */
#include "experiment/commands.h"

#include <ctype.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/text.h"

#define BLANKS " \t"
#define SPECIAL "|&;<>()$`*?[{}\n"

/* Adds what is within the quotes at @text. Returns the rest, or NULL. */
static const char *take_quoted(const char *text, char **word)
{
	const size_t length = strcspn(text + 1, *text == '"' ? "\"$`\\" : "'");

	if (text[1 + length] != *text)
		return NULL;
	text__append(word, "%.*s", (int)length, text + 1);
	return text + length + 2;
}

/* Adds the word at @text. Returns the rest, or NULL if it needs a shell. */
static const char *take_word(const char *text, char **word)
{
	if (text__starts_with(text, "~/") && getenv("HOME")) {
		text__append(word, "%s", getenv("HOME"));
		text++;
	} else if (strchr("~#!", *text)) {
		return NULL;
	}
	while (text && *text && !strchr(BLANKS, *text)) {
		const bool escaped = *text == '\\';

		if (*text == '\'' || *text == '"') {
			text = take_quoted(text, word);
			continue;
		}
		text += escaped;
		if (strchr(escaped ? "\n" : SPECIAL, *text))
			return NULL;
		text__append(word, "%c", *text++);
	}
	return text;
}

char **words__split(const char *command)
{
	char **words = NULL;
	size_t nr = 0;

	while (command && *(command += strspn(command, BLANKS))) {
		array_push(words, nr, xstrdup(""));
		command = take_word(command, &words[nr - 1]);
	}
	array_push(words, nr, NULL);
	if (command && words[0])
		return words;
	words__free(words);
	return NULL;
}

void words__free(char **words)
{
	for (char **word = words; word && *word; word++)
		free(*word);
	free(words);
}

bool word__is_assignment(const char *word)
{
	const char *end = word;

	while (isalnum((unsigned char)*end) || *end == '_')
		end++;
	return end > word && *end == '=' && !isdigit((unsigned char)*word);
}

bool word__needs_shell(const char *word)
{
	static const char keywords_and_builtins[] =
		". : alias bg break case cd command continue do done elif else esac "
		"eval exec exit export fc fg fi for getopts hash if jobs local read "
		"readonly return set shift source then times trap type ulimit umask "
		"unalias unset until wait while";

	for (const char *at = keywords_and_builtins; *at; at += *at == ' ') {
		const size_t length = strcspn(at, " ");

		if (strlen(word) == length && !strncmp(at, word, length))
			return true;
		at += length;
	}
	return word__is_assignment(word);
}

static bool is_program(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode) &&
	       !access(path, X_OK);
}

char *word__find_program(const char *word)
{
	char *folders, *found = NULL;

	if (strchr(word, '/'))
		return is_program(word) ? xstrdup(word) : NULL;
	folders = xstrdup(getenv("PATH") ?: _PATH_DEFPATH);
	for (char *rest = folders; rest && !found;) {
		const char *folder = strsep(&rest, ":");

		found = xasprintf("%s/%s", *folder ? folder : ".", word);
		if (!is_program(found)) {
			free(found);
			found = NULL;
		}
	}
	free(folders);
	return found;
}

bool command__gives_length(const char *words)
{
	char *copy = xstrdup(words), *rest = copy, *word;
	bool found = false;

	while ((word = strsep(&rest, " \t\n=")))
		found |= !strcmp(word, "--time") || !strcmp(word, "--rounds");
	free(copy);
	return found;
}
