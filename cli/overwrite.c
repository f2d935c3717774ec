/* Looks at an output file before it is written, and replaces it whole. */
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/comparison.h"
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

static bool is_page(const char *head)
{
	const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");

	return !strncasecmp(start, "<!doctype html",
			    strlen("<!doctype html")) ||
	       !strncasecmp(start, "<html", strlen("<html"));
}

/* Ours start with this stack. */
static bool is_folded(const char *head)
{
	return memmem(head, strcspn(head, "\n"), OFF_CPU " ",
		      strlen(OFF_CPU " ")) &&
	       *head != '{' && *head != ' ';
}

static const struct {
	const char *option, *noun, *example;
	bool (*starts_one)(const char *head);
} kinds[] = {
	[OUTPUT_PAGE] = { "--html", "a page", "page.html", is_page },
	[OUTPUT_STACKS] = { "--folded", "a file of stacks", "why.folded",
			    is_folded },
};

/* 1 if the file starts as its kind does, 0 if not, -1 if it cannot be read. */
static int is_of_kind(const char *path, enum output_kind kind)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), error;
	char head[HEAD_SIZE] = "";
	const ssize_t length = fd < 0 ? -1 : read(fd, head, sizeof(head) - 1);

	error = errno;
	file__close(&fd);
	if (length < 0)
		return fail_errno(error, "cannot tell whether '%s' is %s", path,
				  kinds[kind].noun);
	return kinds[kind].starts_one(head);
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

static int check_writable(const char *name)
{
	struct stat file;

	if (!strcmp(name, "-"))
		return 0;
	if (!stat(name, &file) && S_ISDIR(file.st_mode))
		return fail_errno(EISDIR, "cannot open '%s'", name);
	if ((access(name, W_OK) && (errno != ENOENT || !*name)) ||
	    (!is_stream(name) &&
	     access(folder_of(target_of(name)), W_OK | X_OK)))
		return fail_errno(errno, "cannot open '%s'", name);
	return 0;
}

int overwrite__check(const char *name, enum output_kind kind)
{
	const bool is_stdout = !strcmp(name, "-");
	/* Standard output is open only for writing. */
	const char *path = is_stdout ? "/dev/stdout" : name;
	struct stat file;
	int found;

	if (check_writable(name))
		return STATUS_FAILED;
	if (stat_path(name, STDOUT_FILENO, &file) || !S_ISREG(file.st_mode) ||
	    !file.st_size)
		return STATUS_PROCEED;
	/* What a script has just printed to the same stream is kept. */
	if (is_stdout && lseek(STDOUT_FILENO, 0, SEEK_CUR) == file.st_size)
		return STATUS_PROCEED;
	found = is_of_kind(path, kind);
	if (found)
		return found < 0 ? STATUS_FAILED : STATUS_PROCEED;
	complain(
		0,
		"%s would overwrite '%s', which is not %s; name a new file, as in %s %s",
		kinds[kind].option, path, kinds[kind].noun, kinds[kind].option,
		kinds[kind].example);
	return STATUS_USAGE;
}

static int write_in_place(const char *name, const char *text, size_t size)
{
	int fd, error;

	/* A failure shows when standard output is flushed. */
	if (!strcmp(name, "-")) {
		fwrite(text, 1, size, stdout);
		return 0;
	}
	fd = open(name, O_WRONLY | O_APPEND | O_CLOEXEC);
	error = fd < 0 || file__write_all(fd, text, size) ? errno : 0;
	file__close(&fd);
	return error ? fail_errno(error, "cannot write to '%s'", name) : 0;
}

/* The old file's mode, or else the mode that a new file would get. */
static mode_t mode_for(const char *path)
{
	const mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	return stat(path, &old) ? DEFFILEMODE & ~mask :
				  old.st_mode & ACCESSPERMS;
}

static int replace(const char *name, const char *text, size_t size)
{
	const char *target = target_of(name);
	char *temporary = xasprintf("%s/.perfkit-XXXXXX", folder_of(target));
	int fd = mkostemp(temporary, O_CLOEXEC), error = fd < 0 ? errno : 0;

	/* Some file systems have no modes, and the file is still of use. */
	if (!error)
		(void)fchmod(fd, mode_for(target));
	if (!error && (file__write_all(fd, text, size) || fsync(fd) ||
		       rename(temporary, target))) {
		error = errno;
		unlink(temporary);
	}
	file__close(&fd);
	free(temporary);
	return error ? fail_errno(error, "cannot write to '%s'", name) : 0;
}

int overwrite__save(const char *name, enum output_kind kind, const char *text,
		    size_t size)
{
	if (is_stream(name))
		return write_in_place(name, text, size);
	/* Something else may have been saved there since the command began. */
	if (overwrite__check(name, kind) != STATUS_PROCEED)
		return -1;
	return replace(name, text, size);
}
