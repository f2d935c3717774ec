/* Whatever is not known to be harmless counts as a side effect. */
#include "experiment/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/map.h"
#include "util/text.h"

static const char *const wrappers[] = { "env",	   "chrt",    "nice",
					"taskset", "numactl", "setarch",
					"prlimit" };

/* True too if it cannot be read. */
static bool is_script(const char *path)
{
	FILE *file = fopen(path, "re");
	char magic[4] = "";
	bool is_elf;

	if (!file)
		return true;
	is_elf = fread(magic, sizeof(magic), 1, file) &&
		 !memcmp(magic, "\177ELF", sizeof(magic));
	fclose(file);
	return !is_elf;
}

/* The wrapper that @path is, or NULL. "setarch x86_64" names a link to one. */
static const char *wrapper_at(const char *path)
{
	char *target = realpath(path, NULL);
	const char *found = NULL;

	array_for_each(wrapper, wrappers, ARRAY_SIZE(wrappers))
		if (!strcmp(basename(path), *wrapper) ||
		    (target && !strcmp(basename(target), *wrapper)))
			found = *wrapper;
	free(target);
	return found && !is_script(path) ? found : NULL;
}

/* With any other option, env may run what its words do not show. */
static bool is_plain_for_env(const char *word)
{
	return *word != '-' || text__starts_with(word, "-u") ||
	       text__starts_with(word, "--unset") || !strcmp(word, "--");
}

/*
 * Each wrapper's own words need not be parsed: one that names no program cannot
 * be what it runs. *@wrapper is the last one passed, or NULL.
 */
static const char *pass_word(const char *word, const char **wrapper)
{
	const bool in_env = *wrapper && !strcmp(*wrapper, "env");
	const char *effect = NULL;
	char *path;

	if (text__starts_with(word, "PATH=") ||
	    (in_env && !is_plain_for_env(word)))
		return intern_format("may run anything, after %s", word);
	if (word__is_assignment(word) && (in_env || !*wrapper))
		return NULL;
	path = word__find_program(word);
	if (path)
		*wrapper = wrapper_at(path);
	if (!*wrapper)
		effect = intern_format("runs %s", word);
	free(path);
	return effect;
}

static const char *check_words(char **words, struct stat *program)
{
	const char *wrapper = NULL, *effect = NULL;
	char *path;

	for (;
	     !effect && words[0] && words[1] && strcmp(words[1], "bench") != 0;
	     words++)
		effect = pass_word(words[0], &wrapper);
	if (effect)
		return effect;
	path = words[1] ? word__find_program(words[0]) : NULL;
	if (!path || is_script(path) || stat(path, program))
		effect = intern_format("runs %s%s", path ? "the script " : "",
				       words[0]);
	free(path);
	return effect;
}

const char *command__side_effect(const char *command, struct stat *program)
{
	char **words = words__split(command);
	const char *effect = words ? check_words(words, program) :
				     "uses the shell";

	words__free(words);
	return effect;
}
