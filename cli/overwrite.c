/* Looks at an output file before it is written. In doubt, it refuses. */
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/load.h"

#define CHUNK_SIZE 4096

/* Every record has this key, and no page does: a page escapes its quotes. */
static const char record_mark[] = "\"benchmark\"";

static int stat_path(const char *path, int standard_fd, struct stat *status)
{
	return strcmp(path, "-") ? stat(path, status) :
				   fstat(standard_fd, status);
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
		    in.st_dev != out.st_dev || in.st_ino != out.st_ino)
			continue;
		complain(
			0,
			"the output would overwrite the records in '%s', which is also an input",
			strcmp(*input, "-") ? *input : "standard input");
		return STATUS_USAGE;
	}
	return STATUS_PROCEED;
}

/* A NUL byte shows a crash, compression or UTF-16, any of which hides them. */
static bool may_hold_records(FILE *file)
{
	char text[CHUNK_SIZE + sizeof(record_mark)];
	size_t kept = 0, got;

	while ((got = fread(text + kept, 1, CHUNK_SIZE, file))) {
		const size_t length = kept + got;

		text[length] = '\0';
		if (strlen(text) < length || strstr(text, record_mark) ||
		    (!kept && text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '{'))
			return true;
		/* The mark may lie across two chunks. */
		kept = MIN(length, sizeof(record_mark) - 1);
		memmove(text, text + length - kept, kept);
	}
	return false;
}

static int note_result(void *found, struct record *record)
{
	*(bool *)found = true;
	record__delete(record);
	return -1;
}

/* Another tool's text is as hard to get back as a record. Closes @file. */
static int find_results(FILE *file, const char *path, bool *found)
{
	struct loader loader = { .take = note_result, .arg = found };
	struct lines lines;
	int error;

	lines__attach(&lines, file, path, RECORD_LINE_MAX, RECORD_FILE_MAX);
	error = loader__read_output(&loader, &lines, 1);
	lines__close(&lines);
	return *found ? 0 : error;
}

static int refuse_page(const char *path)
{
	complain(
		0,
		"--html would overwrite the records in '%s'; name the page first, as in --html page.html",
		path);
	return STATUS_USAGE;
}

static int cannot_tell(const char *path)
{
	complain(errno, "cannot tell whether '%s' holds records", path);
	return STATUS_FAILED;
}

int overwrite__check_page(const char *page)
{
	/* Standard output is open only for writing. */
	const char *path = strcmp(page, "-") ? page : "/dev/stdout";
	struct stat status;
	FILE *file;
	bool found;

	if (stat_path(page, STDOUT_FILENO, &status))
		return errno == ENOENT || errno == ENOTDIR ? STATUS_PROCEED :
							     cannot_tell(path);
	if (!S_ISREG(status.st_mode) || !status.st_size)
		return STATUS_PROCEED;
	file = fopen(path, "re");
	if (!file)
		return cannot_tell(path);
	found = may_hold_records(file);
	if (found || ferror(file) || fseek(file, 0, SEEK_SET)) {
		const int result = found ? refuse_page(path) :
					   cannot_tell(path);

		fclose(file);
		return result;
	}
	if (find_results(file, path, &found))
		return STATUS_FAILED;
	return found ? refuse_page(path) : STATUS_PROCEED;
}
