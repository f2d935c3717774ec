/* Reads lines within limits, and names formats that are not plain text. */
#include "util/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/number.h"

#define UTF8_BOM "\xef\xbb\xbf"
#define UTF16_ADVICE "is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"

static const struct {
	const char *magic;
	const char *advice;
} other_formats[] = {
	{ "\xff\xfe", UTF16_ADVICE },
	{ "\xfe\xff", UTF16_ADVICE },
	{ "\x1f\x8b", "is compressed with gzip; unpack it first" },
	{ "\x28\xb5\x2f\xfd", "is compressed with zstd; unpack it first" },
	{ "\3757zXZ", "is compressed with xz; unpack it first" },
	{ "BZh9", "is compressed with bzip2; unpack it first" },
	{ "PK\3\4", "is a zip archive; unpack it first" },
};

void lines__attach(struct lines *lines, FILE *file, const char *name,
		   size_t max_line, size_t max_total)
{
	*lines = (struct lines){ .file = file,
				 .name = name,
				 .capacity = 256,
				 .max_line = max_line,
				 .max_total = max_total };
	lines->text = xmalloc(lines->capacity);
}

int lines__open(struct lines *lines, const char *path, size_t max_line,
		size_t max_total)
{
	const bool is_stdin = !strcmp(path, "-");
	FILE *file = is_stdin ? stdin : fopen(path, "re");

	if (!file)
		return fail_errno(errno, "cannot open '%s'", path);
	lines__attach(lines, file, is_stdin ? "standard input" : path, max_line,
		      max_total);
	return 0;
}

void lines__close(struct lines *lines)
{
	if (lines->file != stdin)
		fclose(lines->file);
	free(lines->text);
}

/* Not getline(), which would follow an endless line until memory ran out. */
static int read_line(struct lines *lines)
{
	FILE *file = lines->file;
	size_t length = 0;
	int c;

	while ((c = getc_unlocked(file)) != EOF && c != '\n' && c != '\r') {
		if (length == lines->max_line)
			return fail(
				"%s:%zu: line is longer than the limit of %s",
				lines->name, lines->number,
				format_size((int64_t)lines->max_line).text);
		if (length + 1 == lines->capacity)
			lines->text = xreallocarray(lines->text,
						    lines->capacity *= 2, 1);
		lines->text[length++] = (char)c;
	}
	lines->unfinished = c == EOF;
	if (c == '\r' && (c = getc_unlocked(file)) != '\n')
		ungetc(c, file);
	if (ferror(file))
		return fail_errno(errno, "cannot read '%s'", lines->name);
	lines->text[length] = '\0';
	lines->length = length;
	return length || c != EOF;
}

static int check_format(const struct lines *lines)
{
	for (size_t i = 0; i < ARRAY_SIZE(other_formats); i++)
		if (text__starts_with(lines->text, other_formats[i].magic))
			return fail("'%s' %s", lines->name,
				    other_formats[i].advice);
	return 0;
}

int lines__next(struct lines *lines)
{
	const size_t bom = strlen(UTF8_BOM);
	int got;

	lines->number++;
	got = read_line(lines);
	if (got <= 0)
		return got;

	lines->total += lines->length + 1;
	if (lines->total > lines->max_total)
		return fail("'%s' is larger than the limit of %s", lines->name,
			    format_size((int64_t)lines->max_total).text);

	if (lines->number == 1 && !lines->may_be_binary && check_format(lines))
		return -1;

	/* On any line, since files get joined with cat. */
	if (text__starts_with(lines->text, UTF8_BOM)) {
		lines->length -= bom;
		memmove(lines->text, lines->text + bom, lines->length + 1);
	}
	return 1;
}
