/* What the fuzz targets share. Each target is one file that defines fuzz(). */
#ifndef PERFKIT_TESTS_FUZZ_FUZZ_H
#define PERFKIT_TESTS_FUZZ_FUZZ_H

#include "builtin/builtin.h"

/* @text may be changed. It has a NUL after @length bytes, and maybe others. */
void fuzz(char *text, size_t length);

/* Replaces a file in the working directory, which is the target's own. */
void fuzz__save(const char *path, const char *text, size_t length);

/* One of @nr ways for an input to go, so that each input is quick. */
size_t fuzz__choose(const char *text, size_t length, size_t nr);

int fuzz__run_argv(const struct command *command, const char *const *argv);
/* Runs a command in this process, and gives its status. */
#define fuzz__run(command, ...)                                           \
	fuzz__run_argv(&(command), (const char *const[]){ (command).name, \
							  __VA_ARGS__, NULL })

#endif
