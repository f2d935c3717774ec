/* Appends records to a file that other processes may be appending to. */
#ifndef PERFKIT_RESULTS_STORE_H
#define PERFKIT_RESULTS_STORE_H

#include "record/record.h"

/* Zero is closed. */
struct store {
	char *path;
	int fd;
	int read_fd; /* for the last byte of a regular file; else -1 */
	bool is_pipe;
};

int store__open(struct store *store, const char *path);
/* One write. Does nothing to a closed store. */
int store__append(struct store *store, const struct record *record);
int store__close(struct store *store);

#endif
