/* Undoes what terminals, CI systems and mail do to a line. */
#include "record/import/log.h"

#include <ctype.h>
#include <string.h>

#include "record/import/pattern.h"

#define ESCAPE '\033'
#define NO_BREAK_SPACE "\xc2\xa0"
/* Prefixes nest, as when a kernel's console is shown in a CI job. */
#define PREFIXES_MAX 8

/* Each is followed by a blank, or ends the line. The first to match counts. */
static const char *const prefixes[] = {
	"@-@-@T@:@:@Z @O", /* GitLab, for standard output and error */
	"@-@-@T@:@:@Z @E",
	"@-@-@T@:@:*", /* ISO 8601, with any zone */
	"@-@-@T@:@:@",
	"@-@-@ @:@:~ UTC",
	"@-@-@ @:@:~ +@",
	"@-@-@ @:@:*",
	"@/@/@ @:@:@",
	"@:@:~",
	"[@-@-@T*]", /* Jenkins */
	"[@-@-@ *]",
	"[@:@:@] : [Step @/@]", /* TeamCity */
	"[@:@:@]:",
	"[@:@:~]",
	"[ @]", /* a kernel's console */
	"#@ @", /* docker build */
	"* @ @:@:@ * *[@]:", /* syslog */
	"* @ @:@:@", /* ts */
	">", /* mail */
	">>",
};

/* The end of the code that starts at @text, just after an ESCAPE. */
static const char *skip_code(const char *text, const char *end)
{
	if (text < end && strchr("]_", *text) && *text) {
		/* A title, a link or Buildkite's time stamp. */
		while (text < end && *text != '\a' && *text != ESCAPE)
			text++;
		return text + (text < end && *text == '\a');
	}
	if (text < end && *text == '[')
		for (text++; text < end && *text >= '0' && *text <= '?';)
			text++;
	while (text < end && *text >= ' ' && *text <= '/')
		text++;
	return text + (text < end);
}

void strip_terminal_codes(struct lines *lines)
{
	const char *from = lines->text, *end = from + lines->length;
	char *to = lines->text;

	while (from < end) {
		const char c = *from++;

		if (c == ESCAPE)
			from = skip_code(from, end);
		else if (c)
			*to++ = c;
	}
	*to = '\0';
	lines->length = (size_t)(to - lines->text);
}

/* Web pages and mail programs put them in to keep a text's layout. */
static void replace_no_break_spaces(char *text)
{
	char *to = strstr(text, NO_BREAK_SPACE);

	if (!to)
		return;
	for (const char *from = to; *from; to++) {
		if (text__starts_with(from, NO_BREAK_SPACE)) {
			*to = ' ';
			from += strlen(NO_BREAK_SPACE);
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
}

/* GitHub's client puts the job and the step before the time, with tabs. */
static const char *skip_job_and_step(const char *text)
{
	const char *tab = strchr(text, '\t');

	tab = tab ? strchr(tab + 1, '\t') : NULL;
	return tab && pattern__match(tab + 1, "@-@-@T", NULL) ? tab + 1 : text;
}

static const char *skip_prefix(const char *text)
{
	/* Most lines leave here: a prefix that opens with a word has a time. */
	if (isalpha((unsigned char)*text) && !strchr(text, ':'))
		return text;
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		const char *rest = pattern__match(text, prefixes[i], NULL);

		if (rest && (!*rest || isblank((unsigned char)*rest)))
			return rest + strspn(rest, " \t");
	}
	return text;
}

static void append(struct log *log, const char *text, size_t length)
{
	if (log->length + length > log->capacity) {
		log->capacity = 2 * (log->length + length);
		log->text = xreallocarray(log->text, log->capacity, 1);
	}
	memcpy(log->text + log->length, text, length);
	log->length += length;
}

/* Where a line of JSON has NaN or Infinity, as Google Benchmark writes. */
static const char *find_non_number(const char *text)
{
	static const char *const words[] = { "NaN", "-NaN", "Infinity",
					     "-Infinity" };
	const char *value = *text == '"' ? strrchr(text, ' ') : NULL;

	for (size_t i = 0; value && i < ARRAY_SIZE(words); i++) {
		const char *rest = pattern__match(value + 1, words[i], NULL);

		if (rest && (!*rest || !strcmp(rest, ",")))
			return value + 1;
	}
	return NULL;
}

int log__add(struct log *log, struct lines *lines)
{
	const char *text, *before = NULL, *non_number;

	if (lines->total > LOG_MAX)
		return fail(
			"'%s' has no perfkit record in %s, which is the limit for other tools' results",
			lines->name, format_size(LOG_MAX).text);
	strip_terminal_codes(lines);
	replace_no_break_spaces(lines->text);
	text = skip_job_and_step(text__trim(lines->text));
	for (int i = 0; i < PREFIXES_MAX && *text && text != before; i++) {
		before = text;
		text = skip_prefix(text);
	}
	non_number = find_non_number(text);
	if (non_number) {
		append(log, text, (size_t)(non_number - text));
		text = strchr(non_number, ',') ? "null," : "null";
	}
	append(log, text, strlen(text) + 1);
	return 0;
}
