/* Reads and writes whole files, and lists and removes directories. */
#include "util/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/number.h"
#include "util/signals.h"

#define KERNEL_FILE_MAX (64 * MIB)

char *file__read_fd(int fd, size_t limit, size_t *length)
{
	size_t capacity = 4096, used = 0;
	char *data = xmalloc(capacity);

	for (;;) {
		const ssize_t got = read(fd, data + used, capacity - used - 1);

		if (!got)
			break;
		if (got < 0 || (used += got) > limit) {
			const int error = got < 0 ? errno : EFBIG;

			free(data);
			errno = error;
			return NULL;
		}
		if (used + 1 == capacity)
			data = xreallocarray(data, capacity *= 2, 1);
	}
	data[used] = '\0';
	if (length)
		*length = used;
	return data;
}

char *file__read_kernel(const char *format, ...)
{
	char path[PATH_MAX];
	size_t length;
	va_list args;
	char *text;
	int fd;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	text = file__read_fd(fd, KERNEL_FILE_MAX, &length);
	file__close(&fd);
	if (text && length && text[length - 1] == '\n')
		text[length - 1] = '\0';
	return text;
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

int name_list__read(struct name_list *list, int fd, size_t limit)
{
	DIR *dir = fdopendir(fd);
	int error;

	if (!dir)
		out_of_memory();
	*list = (struct name_list){ 0 };
	while (list->nr <= limit) {
		const struct dirent *entry;

		errno = 0;
		entry = readdir(dir);
		if (!entry)
			break;
		if (entry->d_name[0] != '.')
			array_push(list->names, list->nr,
				   xstrdup(entry->d_name));
	}
	error = list->nr > limit ? EFBIG : errno;
	closedir(dir);
	if (list->nr)
		qsort(list->names, list->nr, sizeof(char *), compare_names);
	errno = error;
	return error ? -1 : 0;
}

void name_list__exit(struct name_list *list)
{
	for (size_t i = 0; i < list->nr; i++)
		free(list->names[i]);
	free(list->names);
}

struct name_list file__list_kernel(const char *path)
{
	const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct name_list list = { 0 };

	if (fd >= 0)
		name_list__read(&list, fd, SIZE_MAX);
	return list;
}

int file__write_all(int fd, const void *data, size_t length)
{
	const char *next = data;
	int nr_stalls = 0;

	while (length) {
		const ssize_t written = write(fd, next, length);

		if (written < 0 && signals__should_retry(&nr_stalls))
			continue;
		if (written < 0)
			return -1;
		nr_stalls = 0;
		next += written;
		length -= written;
	}
	return 0;
}

/* For a write that failed earlier, whose errno stdio has not kept. */
static bool stdout_lost_reader(void)
{
	struct pollfd entry = { .fd = STDOUT_FILENO };

	return poll(&entry, 1, 0) > 0 && (entry.revents & (POLLERR | POLLHUP));
}

int file__flush_stdout(void)
{
	errno = 0;
	if (!fflush(stdout) && !ferror(stdout))
		return 0;
	/* A reader such as head has all that it wanted. */
	if (errno == EPIPE || (!errno && stdout_lost_reader()))
		return -1;
	return fail_errno(errno, "cannot write to standard output");
}

static int remove_entry(const char *path, const struct stat *status UNUSED,
			int type UNUSED, struct FTW *place UNUSED)
{
	return remove(path);
}

int file__remove_tree(const char *path)
{
	return nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

void file__close(int *fd)
{
	const int saved_errno = errno;

	/* Linux frees the descriptor even when close() reports an error. */
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = saved_errno;
}
