/* Looks at an output file before it is written, and replaces a page whole. */
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "util/map.h"

/* Enough for the blank lines that may come before a page's first tag. */
#define HEAD_SIZE 1024

static int stat_path(const char *path, int standard_fd, struct stat *status)
{
	return strcmp(path, "-") ? stat(path, status) :
				   fstat(standard_fd, status);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int overwrite__check_inputs(const char *output,
			    const struct string_list *inputs)
{
	struct stat out, in;

	/* Whoever opens a file that cannot be looked at will say why. */
	if (stat_path(output, STDOUT_FILENO, &out) || !S_ISREG(out.st_mode))
		return STATUS_PROCEED;
	array_for_each(input, inputs->items, inputs->nr) {
		if (stat_path(*input, STDIN_FILENO, &in) ||
		    !is_same_file(&in, &out))
			continue;
		complain(
			0,
			"the output would overwrite the records in '%s', which is also an input",
			strcmp(*input, "-") ? *input : "standard input");
		return STATUS_USAGE;
	}
	return STATUS_PROCEED;
}

/* 1 if the file starts as HTML does, 0 if not, and -1 if it cannot be read. */
static int is_page(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), error;
	char head[HEAD_SIZE] = "";
	const ssize_t length = fd < 0 ? -1 : read(fd, head, sizeof(head) - 1);
	const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");

	error = errno;
	file__close(&fd);
	if (length < 0)
		return fail_errno(error, "cannot tell whether '%s' is a page",
				  path);
	return !strncasecmp(start, "<!doctype html",
			    strlen("<!doctype html")) ||
	       !strncasecmp(start, "<html", strlen("<html"));
}

/* Standard output, a device or a pipe, which can only be written in place. */
static bool is_stream(const char *path)
{
	struct stat file, out;

	if (!strcmp(path, "-"))
		return true;
	return !stat(path, &file) &&
	       (!S_ISREG(file.st_mode) ||
		(!fstat(STDOUT_FILENO, &out) && is_same_file(&file, &out)));
}

/* The file that @path leads to, so that a symbolic link stays one. Interned. */
static const char *target_of(const char *path)
{
	return intern_take(realpath(path, NULL)) ?: intern(path);
}

static const char *folder_of(const char *path)
{
	char *copy = xstrdup(path);
	const char *folder = intern(dirname(copy));

	free(copy);
	return folder;
}

static int check_writable(const char *page)
{
	struct stat file;

	if (!strcmp(page, "-"))
		return 0;
	if (!stat(page, &file) && S_ISDIR(file.st_mode))
		return fail_errno(EISDIR, "cannot open '%s'", page);
	if ((access(page, W_OK) && (errno != ENOENT || !*page)) ||
	    (!is_stream(page) &&
	     access(folder_of(target_of(page)), W_OK | X_OK)))
		return fail_errno(errno, "cannot open '%s'", page);
	return 0;
}

int overwrite__check_page(const char *page)
{
	const bool is_stdout = !strcmp(page, "-");
	/* Standard output is open only for writing. */
	const char *path = is_stdout ? "/dev/stdout" : page;
	struct stat file;
	int found;

	if (check_writable(page))
		return STATUS_FAILED;
	if (stat_path(page, STDOUT_FILENO, &file) || !S_ISREG(file.st_mode) ||
	    !file.st_size)
		return STATUS_PROCEED;
	/* What a script has just printed to the same stream is kept. */
	if (is_stdout && lseek(STDOUT_FILENO, 0, SEEK_CUR) == file.st_size)
		return STATUS_PROCEED;
	found = is_page(path);
	if (found)
		return found < 0 ? STATUS_FAILED : STATUS_PROCEED;
	complain(
		0,
		"--html would overwrite '%s', which is not a page; name a new file, as in --html page.html",
		path);
	return STATUS_USAGE;
}

static int write_in_place(const char *page, const char *text, size_t size)
{
	int fd, error;

	/* A failure shows when standard output is flushed. */
	if (!strcmp(page, "-")) {
		fwrite(text, 1, size, stdout);
		return 0;
	}
	fd = open(page, O_WRONLY | O_APPEND | O_CLOEXEC);
	error = fd < 0 || file__write_all(fd, text, size) ? errno : 0;
	file__close(&fd);
	return error ? fail_errno(error, "cannot write to '%s'", page) : 0;
}

/* That of the old page, or else what a new file would get. */
static mode_t mode_for(const char *path)
{
	const mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	return stat(path, &old) ? DEFFILEMODE & ~mask :
				  old.st_mode & ACCESSPERMS;
}

static int replace(const char *page, const char *text, size_t size)
{
	const char *target = target_of(page);
	char *temporary = xasprintf("%s/.perfkit-XXXXXX", folder_of(target));
	int fd = mkostemp(temporary, O_CLOEXEC), error = fd < 0 ? errno : 0;

	/* Some file systems have no modes, and the page is still of use. */
	if (!error)
		(void)fchmod(fd, mode_for(target));
	if (!error && (file__write_all(fd, text, size) || fsync(fd) ||
		       rename(temporary, target))) {
		error = errno;
		unlink(temporary);
	}
	file__close(&fd);
	free(temporary);
	return error ? fail_errno(error, "cannot write to '%s'", page) : 0;
}

int overwrite__save_page(const char *page, const char *text, size_t size)
{
	if (is_stream(page))
		return write_in_place(page, text, size);
	/* Something else may have been saved there since the command began. */
	if (overwrite__check_page(page) != STATUS_PROCEED)
		return -1;
	return replace(page, text, size);
}
