/* Opens the files of /proc and /sys so that no path leaves a capture. */
#include "util/sysroot.h"

#include <bsd/string.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/number.h"

/* tar pads an attribute to a page, and the largest pages are 256 KB. */
#define ATTRIBUTE_MAX (256 * KIB)
/* The most components in a path, with its links'. Real ones have under 20. */
#define MAX_NAMES 128
#define MAX_ENTRIES (4 * (size_t)CPUSET_MAX)
#define MASK_WORD_BITS 32
#define NOT_REGULAR "is not a regular file"

#define format_path(root, format)                                            \
	do {                                                                 \
		va_list args;                                                \
                                                                             \
		va_start(args, format);                                      \
		vsnprintf((root)->path, sizeof((root)->path), format, args); \
		va_end(args);                                                \
	} while (0)

int sysroot__open_capture(struct sysroot *root, const char *directory)
{
	const int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return fail_errno(errno, "cannot open '%s'", directory);
	root->capture = directory;
	root->dirs[root->nr_dirs++].fd = fd;
	return 0;
}

static void close_dirs_from(struct sysroot *root, int depth)
{
	while (root->nr_dirs > depth)
		file__close(&root->dirs[--root->nr_dirs].fd);
}

void sysroot__exit(struct sysroot *root)
{
	close_dirs_from(root, 0);
	free(root->text);
}

void sysroot__reject(struct sysroot *root, const char *problem)
{
	if (!root->capture || root->failed)
		return;
	complain(0, "'%s%s' %s", root->capture, root->path, problem);
	root->failed = true;
}

static void reject_errno(struct sysroot *root)
{
	/* The file is there: taking it for missing would skew counts. */
	const bool is_lost = errno == EMFILE || errno == ENFILE ||
			     errno == ENOMEM || errno == EIO;

	if (!root->capture && is_lost) {
		complain(errno, "cannot read '%s'", root->path);
		root->failed = true;
	} else if (errno == ESPIPE || errno == EISDIR || errno == ENXIO) {
		sysroot__reject(root, NOT_REGULAR);
	} else if (errno == ELOOP) {
		sysroot__reject(root, "is in a loop of symbolic links");
	} else if (errno != ENOENT && errno != ENOTDIR) {
		sysroot__reject(root, phrase("cannot be read: %m").text);
	}
}

/* Makes @name the open directory below the one at @depth. */
static int enter(struct sysroot *root, int depth, const char *name)
{
	struct sysroot_dir *dir = &root->dirs[depth + 1];

	if (depth + 1 == SYSROOT_MAX_DEPTH) {
		errno = ENAMETOOLONG;
		return -1;
	}
	if (depth + 1 < root->nr_dirs && !strcmp(dir->name, name))
		return 0;
	close_dirs_from(root, depth + 1);
	dir->fd = openat(root->dirs[depth].fd, name,
			 O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (dir->fd < 0)
		return -1;
	strlcpy(dir->name, name, sizeof(dir->name));
	root->nr_dirs++;
	return 0;
}

/* Rewrites @path as the target of the link @name, and then @rest. */
static int expand_link(int dir_fd, const char *name, const char *rest,
		       char path[PATH_MAX])
{
	char target[PATH_MAX];
	const ssize_t length = readlinkat(dir_fd, name, target, PATH_MAX - 1);

	if (length < 0) {
		errno = ENOTDIR;
		return -1;
	}
	target[length] = '\0';
	if (rest && (strlcat(target, "/", PATH_MAX) >= PATH_MAX ||
		     strlcat(target, rest, PATH_MAX) >= PATH_MAX)) {
		errno = ENAMETOOLONG;
		return -1;
	}
	strlcpy(path, target, PATH_MAX);
	return 0;
}

/*
 * Resolves a path as if the capture were the root, so that no link leads to the
 * host's files. Not openat2(), which kernels before 5.6 and qemu-user lack.
 */
static int open_inside(struct sysroot *root, int flags)
{
	char path[PATH_MAX], *rest = path;
	int depth = 0;

	memcpy(path, root->path, strlen(root->path) + 1);
	for (int nr_names = 0; nr_names < MAX_NAMES; nr_names++) {
		const char *name = strsep(&rest, "/");
		const bool up = !strcmp(name, "..");

		if (up && depth)
			depth--;
		if (up || !*name)
			name = ".";
		if (!rest) {
			const int fd = openat(root->dirs[depth].fd, name,
					      flags | O_NOFOLLOW);

			if (fd >= 0)
				return fd;
		} else if (!strcmp(name, ".")) {
			continue;
		} else if (!enter(root, depth, name)) {
			depth++;
			continue;
		}

		if (errno != ELOOP && errno != ENOTDIR)
			return -1;
		if (expand_link(root->dirs[depth].fd, name, rest, path))
			return -1;
		rest = path;
		if (*path == '/')
			depth = 0;
	}
	errno = ELOOP;
	return -1;
}

static int open_path(struct sysroot *root, int flags)
{
	int fd;

	if (root->failed || root->is_empty)
		return -1;
	/* Opening a FIFO must not wait for a writer. */
	flags |= O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	fd = root->capture ? open_inside(root, flags) : open(root->path, flags);
	if (fd < 0)
		reject_errno(root);
	return fd;
}

static const char *read_attribute(struct sysroot *root)
{
	int fd = open_path(root, 0);
	const char *text;
	ssize_t length;

	if (fd < 0)
		return NULL;
	if (!root->text)
		root->text = xmalloc(ATTRIBUTE_MAX + 1);
	/* One call gets a whole attribute, and fails on a FIFO or a tty. */
	length = pread(fd, root->text, ATTRIBUTE_MAX + 1, 0);
	file__close(&fd);
	if (length < 0) {
		reject_errno(root);
		return NULL;
	}
	if (length > ATTRIBUTE_MAX) {
		sysroot__reject(root, phrase("is larger than the limit of %s",
					     format_size(ATTRIBUTE_MAX).text)
					      .text);
		return NULL;
	}
	root->text[length] = '\0';
	text = text__trim(root->text);
	return *text ? text : NULL;
}

const char *sysroot__text(struct sysroot *root, const char *format, ...)
{
	format_path(root, format);
	return read_attribute(root);
}

int64_t sysroot__number(struct sysroot *root, const char *format, ...)
{
	const char *text;
	int64_t number;

	format_path(root, format);
	text = read_attribute(root);
	return text && parse_size(text, &number) ? number : -1;
}

bool sysroot__has_dir(struct sysroot *root, const char *format, ...)
{
	int fd;

	format_path(root, format);
	fd = open_path(root, O_DIRECTORY);
	if (fd < 0)
		return false;
	file__close(&fd);
	return true;
}

FILE *sysroot__stream(struct sysroot *root, const char *path)
{
	struct stat status;
	FILE *file;
	int fd;

	strlcpy(root->path, path, sizeof(root->path));
	fd = open_path(root, 0);
	if (fd < 0)
		return NULL;
	if (fstat(fd, &status) || !S_ISREG(status.st_mode)) {
		sysroot__reject(root, NOT_REGULAR);
		file__close(&fd);
		return NULL;
	}
	file = fdopen(fd, "r");
	if (!file)
		out_of_memory();
	return file;
}

bool sysroot__list(struct sysroot *root, const char *path,
		   struct name_list *list)
{
	int fd, error;

	*list = (struct name_list){ 0 };
	strlcpy(root->path, path, sizeof(root->path));
	fd = open_path(root, O_DIRECTORY);
	if (fd < 0)
		return false;
	error = name_list__read(list, fd, MAX_ENTRIES);
	if (error && errno == EFBIG)
		sysroot__reject(
			root,
			phrase("has more than %zu entries", MAX_ENTRIES).text);
	else if (error)
		reject_errno(root);
	return true;
}

static bool reject_cpus(struct sysroot *root, const char *form)
{
	sysroot__reject(root, phrase("is not a %s of CPUs numbered 0 to %d",
				     form, CPUSET_MAX - 1)
				      .text);
	return false;
}

bool sysroot__parse_list(struct sysroot *root, const char *text,
			 struct cpuset *set)
{
	return text && (cpuset__parse(set, text) || reject_cpus(root, "list"));
}

bool sysroot__parse_mask(struct sysroot *root, const char *text,
			 struct cpuset *set)
{
	int cpu = 0;

	if (!text)
		return false;
	*set = (struct cpuset){ 0 };
	for (size_t i = strlen(text); i--;) {
		const int digit = tolower((unsigned char)text[i]);

		if (digit == ',' && cpu % MASK_WORD_BITS == 0)
			continue;
		if (!isxdigit(digit) || (digit != '0' && cpu >= CPUSET_MAX))
			return reject_cpus(root, "mask");
		for (int bits = isdigit(digit) ? digit - '0' : digit - 'a' + 10;
		     bits; bits &= bits - 1)
			cpuset__add(set, cpu + __builtin_ctz(bits));
		cpu += 4;
	}
	return true;
}
