/* Reads the text of users' commands, without running them. */
#ifndef PERFKIT_EXPERIMENT_COMMANDS_H
#define PERFKIT_EXPERIMENT_COMMANDS_H

#include <sys/stat.h>

#include "util/base.h"

/*
 * Splits a command as the shell would. Knows blanks, quotes, backslashes and a
 * leading ~/. Returns the words, ending with NULL, for words__free(); or NULL
 * if there is none, or anything else that a shell would act on. NAME=VALUE is a
 * word like any other.
 */
char **words__split(const char *command);
void words__free(char **words);

bool word__is_assignment(const char *word);
/* Whether a command that starts with @word means something only to a shell. */
bool word__needs_shell(const char *word);
/* The file that a shell would run for @word. Allocated, or NULL. */
char *word__find_program(const char *word);

/* Whether --time or --rounds is among these words. */
bool command__gives_length(const char *words);
/*
 * A command that could change something that another process feels, such as a
 * sysctl, must not be alive beside the other side: both would read the same.
 *
 * NULL if @command is PROGRAM bench ..., behind nothing but assignments and
 * wrappers that affect one process. The caller must still see that @program is
 * what runs the benchmark. Otherwise says what else it does: "runs sudo".
 */
const char *command__side_effect(const char *command, struct stat *program);

#endif
