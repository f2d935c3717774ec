/* Splits a command into words as the shell would, if that needs no shell. */
#ifndef PERFKIT_CLI_WORDS_H
#define PERFKIT_CLI_WORDS_H

#include "util/base.h"

/*
 * Knows blanks, quotes, backslashes and a leading ~/. Returns the words, ending
 * with NULL, for words__free(); or NULL if there is none, or anything else that
 * a shell would act on. NAME=VALUE is a word like any other.
 */
char **words__split(const char *command);
void words__free(char **words);

bool word__is_assignment(const char *word);
/* Whether a command that starts with @word means something only to a shell. */
bool word__needs_shell(const char *word);
/* The file that a shell would run for @word. Allocated, or NULL. */
char *word__find_program(const char *word);

#endif
