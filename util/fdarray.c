/* Keeps poll descriptors and their private data side by side. */
#include "util/fdarray.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/base.h"

void fdarray__init(struct fdarray *fda, int nr_autogrow)
{
	*fda = (struct fdarray){ .nr_autogrow = nr_autogrow };
}

void fdarray__exit(struct fdarray *fda)
{
	free(fda->entries);
	free(fda->priv);
	fdarray__init(fda, fda->nr_autogrow);
}

struct fdarray *fdarray__new(int nr_alloc, int nr_autogrow)
{
	struct fdarray *fda = malloc(sizeof(*fda));

	if (!fda)
		return NULL;
	fdarray__init(fda, nr_autogrow);
	if (fdarray__grow(fda, nr_alloc)) {
		free(fda);
		return NULL;
	}
	return fda;
}

void fdarray__delete(struct fdarray *fda)
{
	if (fda)
		fdarray__exit(fda);
	free(fda);
}

int fdarray__grow(struct fdarray *fda, int extra)
{
	struct fdarray_priv *priv;
	struct pollfd *entries;
	int nr_alloc;

	if (extra <= 0)
		return extra ? -EINVAL : 0;
	if (__builtin_add_overflow(fda->nr_alloc, extra, &nr_alloc))
		return -EOVERFLOW;

	/*
	 * Not realloc(): if the second array failed, the first would have
	 * moved.
	 */
	entries = calloc(nr_alloc, sizeof(*entries));
	priv = calloc(nr_alloc, sizeof(*priv));
	if (!entries || !priv) {
		free(entries);
		free(priv);
		return -ENOMEM;
	}
	if (fda->nr) {
		memcpy(entries, fda->entries, fda->nr * sizeof(*entries));
		memcpy(priv, fda->priv, fda->nr * sizeof(*priv));
	}
	free(fda->entries);
	free(fda->priv);
	fda->entries = entries;
	fda->priv = priv;
	fda->nr_alloc = nr_alloc;
	return 0;
}

int fdarray__add(struct fdarray *fda, int fd, short events, unsigned int props)
{
	if (fd < 0)
		return -EBADF;
	if (fda->nr == fda->nr_alloc) {
		const int error = fdarray__grow(fda, MAX(fda->nr_autogrow, 1));

		if (error)
			return error;
	}
	fda->entries[fda->nr] = (struct pollfd){ .fd = fd, .events = events };
	fda->priv[fda->nr] = (struct fdarray_priv){ .ptr = NULL,
						    .props = props };
	return fda->nr++;
}

int fdarray__poll(struct fdarray *fda, int timeout_ms)
{
	return poll(fda->entries, fda->nr, timeout_ms);
}

int fdarray__filter(struct fdarray *fda, short revents,
		    fdarray_destructor *destructor, void *arg)
{
	int nr_live = 0;

	for (int pos = 0; pos < fda->nr; pos++) {
		if (fda->entries[pos].fd < 0)
			continue;
		if (fda->entries[pos].revents & revents) {
			if (destructor)
				destructor(fda, pos, arg);
			/* Clearing .events would still report POLLHUP. */
			fda->entries[pos] = (struct pollfd){ .fd = -1 };
		} else if (!(fda->priv[pos].props &
			     fdarray_prop__nonfilterable)) {
			nr_live++;
		}
	}
	return nr_live;
}

int fdarray__compact(struct fdarray *fda)
{
	int nr_kept = 0;

	for (int pos = 0; pos < fda->nr; pos++) {
		if (fda->entries[pos].fd < 0)
			continue;
		fda->entries[nr_kept] = fda->entries[pos];
		fda->priv[nr_kept++] = fda->priv[pos];
	}
	fda->nr = nr_kept;
	return nr_kept;
}

int fdarray__fprintf(const struct fdarray *fda, FILE *file)
{
	int printed = fprintf(file, "%d [", fda->nr);

	for (int pos = 0; pos < fda->nr; pos++)
		printed += fprintf(file, "%s %d", pos ? "," : "",
				   fda->entries[pos].fd);
	printed += fprintf(file, " ]");
	return ferror(file) ? -1 : printed;
}
