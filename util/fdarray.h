/* A growable array of poll descriptors, each with private data. */
#ifndef PERFKIT_UTIL_FDARRAY_H
#define PERFKIT_UTIL_FDARRAY_H

#include <poll.h>
#include <stdio.h>

enum fdarray_prop {
	fdarray_prop__default = 0,
	/* Retired like any other, but never counted as a reason to go on. */
	fdarray_prop__nonfilterable = 1 << 0,
};

struct fdarray_priv {
	union {
		int idx;
		void *ptr;
	};
	unsigned int props;
};

/* A retired entry has a negative descriptor, which poll(2) passes over. */
struct fdarray {
	int nr;
	int nr_alloc;
	int nr_autogrow;
	struct pollfd *entries;
	struct fdarray_priv *priv;
};

typedef void fdarray_destructor(struct fdarray *fda, int pos, void *arg);

void fdarray__init(struct fdarray *fda, int nr_autogrow);
/* Frees the array's memory. The descriptors stay the caller's to close. */
void fdarray__exit(struct fdarray *fda);

struct fdarray *fdarray__new(int nr_alloc, int nr_autogrow);
void fdarray__delete(struct fdarray *fda);

/* Makes room for @extra more. On -errno the array is as it was. */
int fdarray__grow(struct fdarray *fda, int extra);
/* Returns the entry's position, or -errno. */
int fdarray__add(struct fdarray *fda, int fd, short events, unsigned int props);
/* As poll(2). */
int fdarray__poll(struct fdarray *fda, int timeout_ms);

/*
 * Retires each entry that reported any bit of @revents, after calling
 * @destructor (which may be NULL) on it. Positions do not change. Returns how
 * many live, filterable entries remain.
 */
int fdarray__filter(struct fdarray *fda, short revents,
		    fdarray_destructor *destructor, void *arg);
/* Moves the live entries to the front, in order. Returns their number. */
int fdarray__compact(struct fdarray *fda);

/* Returns the characters printed, or -1. */
int fdarray__fprintf(const struct fdarray *fda, FILE *file);

#endif
