/* Each record goes out whole, or its loss is reported. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/json.h"
#include "record/load.h"
#include "record/write.h"
#include "util/file.h"
#include "util/signals.h"

/* A log may have other text before its first record. */
#define LINES_SEARCHED 1000
#define LOCK_TRIES 500
#define LOCK_PAUSE_US 1000

/*
 * With "-o /dev/stdout >FILE" or "-o FILE >FILE", our text would go to an
 * offset of its own, on top of the records. Returns how many of the standard
 * streams go to @file, or -1.
 */
static int make_streams_append(const struct stat *file)
{
	int nr = 0;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		struct stat stream;
		int flags;

		if (fstat(fd, &stream))
			return -1;
		if (stream.st_dev != file->st_dev ||
		    stream.st_ino != file->st_ino)
			continue;
		flags = fcntl(fd, F_GETFL);
		if (flags < 0 || fcntl(fd, F_SETFL, flags | O_APPEND))
			return -1;
		nr++;
	}
	return nr;
}

static int refuse_contents(const char *path)
{
	return fail(
		"'%s' holds something other than records, so none will be added; name a new file",
		path);
}

enum line_kind {
	LINE_RECORD,
	LINE_HARMLESS,
	LINE_OTHER
};

static enum line_kind classify(const struct lines *lines)
{
	json_error_t error;
	json_t *json = json_loadb(lines->text, lines->length, JSON_ALLOW_NUL,
				  &error);
	const bool is_record =
		json_is_number(json_object_get(json, "format")) &&
		json_is_string(json_object_get(json, "kind"));
	/* A crash, or another writer, may leave a first record unfinished. */
	const bool is_torn = !json && text__starts_with(lines->text, "{\"") &&
			     (size_t)error.position >= lines->length;

	json_decref(json);
	if (is_record)
		return LINE_RECORD;
	return is_torn || strspn(lines->text, " \t") == lines->length ?
		       LINE_HARMLESS :
		       LINE_OTHER;
}

/* "perfkit time sort -o data.txt" must not add records to someone's data. */
static int check_contents(const char *path)
{
	enum line_kind kind = LINE_HARMLESS;
	bool has_other = false;
	struct lines lines;
	int got = 0;

	if (lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		return -1;
	lines.may_be_binary = true;
	while (kind != LINE_RECORD &&
	       (!has_other || lines.number < LINES_SEARCHED) &&
	       (got = lines__next(&lines)) > 0) {
		kind = classify(&lines);
		has_other |= kind == LINE_OTHER;
	}
	lines__close(&lines);
	if (got < 0)
		return -1;
	return kind != LINE_RECORD && has_other ? refuse_contents(path) : 0;
}

static int open_regular(struct store *store, const struct stat *status)
{
	const int nr_streams = make_streams_append(status);

	if (nr_streams >= 0)
		store->read_fd = open(store->path, O_RDONLY | O_CLOEXEC);
	/* A file that we may only write will do, as long as it is empty. */
	if (nr_streams < 0 || (store->read_fd < 0 && errno != EACCES))
		return fail_errno(errno, "cannot open '%s'", store->path);
	/* Where our own text is sent, the user expects a mixture. */
	return status->st_size && !nr_streams ? check_contents(store->path) : 0;
}

int store__open(struct store *store, const char *path)
{
	struct stat status;
	int fd, error = 0;

	if (!strcmp(path, "-"))
		return fail(
			"records cannot be saved to '-'; name a file, or print them with --json");
	fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0 || fstat(fd, &status)) {
		file__close(&fd);
		return fail_errno(errno, "cannot open '%s'", path);
	}
	*store = (struct store){ xstrdup(path), fd, -1,
				 S_ISFIFO(status.st_mode) };
	if (S_ISBLK(status.st_mode))
		error = refuse_contents(path);
	else if (S_ISREG(status.st_mode))
		error = open_regular(store, &status);
	if (error)
		store__close(store);
	return error;
}

/*
 * On a local file O_APPEND alone keeps records apart. The lock only stops a
 * write in progress from looking like a torn line, so going on without it risks
 * a blank line.
 */
static bool try_lock(int fd)
{
	for (int i = 0; i < LOCK_TRIES; i++) {
		if (!flock(fd, LOCK_EX | LOCK_NB))
			return true;
		if (errno != EWOULDBLOCK)
			break;
		usleep(LOCK_PAUSE_US);
	}
	return false;
}

/*
 * A pipe mixes writes of more than PIPE_BUF bytes with others, so its writers
 * take turns, for as long as the reader takes.
 */
static int write_in_turn(int fd, const char *text)
{
	int nr_stalls = 0, error;

	while (flock(fd, LOCK_EX))
		if (!signals__should_retry(&nr_stalls))
			return -1;
	error = file__write_all(fd, text, strlen(text));
	return flock(fd, LOCK_UN) ? -1 : error;
}

static int write_text(const struct store *store, const char *text)
{
	return store->is_pipe ? write_in_turn(store->fd, text) :
				file__write_all(store->fd, text, strlen(text));
}

static bool ends_mid_line(int fd)
{
	struct stat status;
	char last;

	/*
	 * If unsure, say yes: a blank line is harmless, but two records on one
	 * line are both lost.
	 */
	if (fstat(fd, &status))
		return true;
	return status.st_size &&
	       (pread(fd, &last, 1, status.st_size - 1) != 1 || last != '\n');
}

int store__append(struct store *store, const struct record *record)
{
	const bool regular = store->read_fd >= 0;
	char *line, *text;
	bool locked;
	int error;

	if (!store->path)
		return 0;
	line = record__line(record);
	locked = regular && try_lock(store->fd);
	text = xasprintf("%s%s",
			 regular && ends_mid_line(store->read_fd) ? "\n" : "",
			 line);
	error = write_text(store, text) ? errno : 0;
	if (locked && flock(store->fd, LOCK_UN) && !error)
		error = errno;
	free(text);
	free(line);
	return error ? fail_errno(error, "cannot write to '%s'", store->path) :
		       0;
}

int store__close(struct store *store)
{
	int error = 0;

	if (!store->path)
		return 0;
	/* NFS reports a full disk only now. */
	if (close(store->fd))
		error = fail_errno(errno, "cannot write to '%s'", store->path);
	file__close(&store->read_fd);
	free(store->path);
	*store = (struct store){ 0 };
	return error;
}
