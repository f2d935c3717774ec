/* Whole files and directories. Silent: NULL or -1, with errno. */
#ifndef PERFKIT_UTIL_FILE_H
#define PERFKIT_UTIL_FILE_H

#include "util/base.h"

/* All that @fd holds, allocated and terminated. EFBIG past @limit bytes. */
char *file__read_fd(int fd, size_t limit, size_t *length);
/* One of the running kernel's text files, without its last newline. */
char *file__read_kernel(const char *format, ...) PRINTF_LIKE(1);

/* A directory's entries in natural order, without dot files. */
struct name_list {
	char **names;
	size_t nr;
};

/* Closes @fd. EFBIG past @limit names. After a fault, those read are kept. */
int name_list__read(struct name_list *list, int fd, size_t limit);
void name_list__exit(struct name_list *list);
/* One of the running kernel's directories. Empty if it cannot be read. */
struct name_list file__list_kernel(const char *path);

/* After an interrupt, gives up on a reader that takes nothing for a second. */
int file__write_all(int fd, const void *data, size_t length);
/* The one call here that prints an error line, unless the reader has left. */
int file__flush_stdout(void);
/* A directory and all that it holds, without following links. */
int file__remove_tree(const char *path);
/* Closes *@fd unless it is negative, and makes it -1. */
void file__close(int *fd);

#endif
