/* Whole reads and writes. Silent: NULL or -1, with errno. */
#ifndef PERFKIT_UTIL_FILE_H
#define PERFKIT_UTIL_FILE_H

#include "util/base.h"

/* All that @fd holds, allocated and terminated. EFBIG past @limit bytes. */
char *file__read_fd(int fd, size_t limit, size_t *length);
/* One of the running kernel's text files, without its last newline. */
char *file__read_kernel(const char *format, ...) PRINTF_LIKE(1);

/* After an interrupt, gives up on a reader that takes nothing for a second. */
int file__write_all(int fd, const void *data, size_t length);
/* The one call here that prints an error line, unless the reader has left. */
int file__flush_stdout(void);
/* A directory and all that it holds, without following links. */
int file__remove_tree(const char *path);
/* Closes *@fd unless it is negative, and makes it -1. */
void file__close(int *fd);

#endif
