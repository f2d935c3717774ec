/* Undoes what terminals, CI systems and mail do to a line. */
#include "record/import/log.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "record/import/pattern.h"
#include "record/json.h"

#define ESCAPE '\033'
#define NO_BREAK_SPACE "\xc2\xa0"
/* Prefixes nest, as when a kernel's console is shown in a CI job. */
#define PREFIXES_MAX 8
#define DATE_LENGTH strlen("2000-01-01")

struct stamp {
	size_t line;
	int64_t time;
};

struct go_output {
	struct go_output *next;
	struct log begun;
};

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
	"[pod/*]", /* kubectl */
	"#@ @", /* docker build */
	"* @ @:@:@ * *[@]:", /* syslog */
	"* @ @:@:@", /* ts */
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

/* docker compose prints "bench-1  | ". */
static const char *skip_container(const char *text)
{
	const char *rest = text;

	while (isalnum((unsigned char)*rest) || (*rest && strchr("-_.", *rest)))
		rest++;
	return rest > text && *rest == ' ' ? pattern__match(rest, " |", NULL) :
					     NULL;
}

static bool ends_prefix(const char *rest)
{
	return rest && (!*rest || isblank((unsigned char)*rest));
}

/* What follows the prefix that @text starts with; NULL if there is none. */
static const char *skip_prefix(const char *text)
{
	const char *rest = skip_container(text);

	if (*text == '>') /* mail, to any depth */
		rest = text + strspn(text, ">");
	if (ends_prefix(rest))
		return rest;
	/* Most lines leave here: a prefix that opens with a word has a time. */
	if (*text == '"' ||
	    (isalpha((unsigned char)*text) && !strchr(text, ':')))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		rest = pattern__match(text, prefixes[i], NULL);
		if (ends_prefix(rest))
			return rest;
	}
	return NULL;
}

static void note_stamp(struct log *log, const char *text)
{
	struct stamp stamp = { .line = log->nr_lines };
	struct phrase date;

	text += *text == '[';
	if (!pattern__match(text, "@-@-@", NULL))
		return;
	date = phrase("%.40s", text);
	if (strlen(date.text) <= DATE_LENGTH)
		return;
	date.text[DATE_LENGTH] = 'T';
	date.text[strcspn(date.text, " \t],")] = '\0';
	if (parse_time(date.text, &stamp.time) &&
	    (!log->nr_stamps ||
	     log->stamps[log->nr_stamps - 1].time != stamp.time))
		array_push(log->stamps, log->nr_stamps, stamp);
}

/* Keeps the indentation that follows the prefixes, which YAML needs. */
static const char *skip_prefixes(struct log *log, const char *line)
{
	line = skip_job_and_step(line);
	for (int i = 0; i < PREFIXES_MAX; i++) {
		const char *text = line + strspn(line, " \t");
		const char *rest = skip_prefix(text);

		if (!rest)
			break;
		note_stamp(log, text);
		line = *rest ? rest + 1 : rest;
	}
	return line;
}

static void append(struct log *log, const char *text, size_t length)
{
	if (!length)
		return;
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
	static const char *const words[] = { "NaN",	  "-NaN", "Infinity",
					     "-Infinity", "nan",  "-nan",
					     "inf",	  "-inf" };
	const char *value = text[strspn(text, " \t")] == '"' ?
				    strrchr(text, ' ') :
				    NULL;

	for (size_t i = 0; value && i < ARRAY_SIZE(words); i++) {
		const char *rest = pattern__match(value + 1, words[i], NULL);

		if (rest && (!*rest || !strcmp(rest, ",")))
			return value + 1;
	}
	return NULL;
}

bool is_go_event(const char *line)
{
	return text__starts_with(line, "{\"") && strstr(line, "\"Action\":");
}

/*
 * go test -json wraps each piece of a line in an object. The line is added with
 * its last piece. False unless @line is such an object, and whole.
 */
static bool unwrap_go_event(struct log *log, const char *line)
{
	json_t *event = is_go_event(line) ? json_loads(line, 0, NULL) : NULL;
	const char *piece = json_string_value(json_object_get(event, "Output"));
	const char *package = json__get_text(event, "Package") ?: "";
	struct go_output *output;
	void **place;

	if (!event)
		return false;
	note_stamp(log,
		   json_string_value(json_object_get(event, "Time")) ?: "");
	place = map__place(&log->packages, package, strlen(package));
	output = *place;
	if (!output) {
		*place = output = xmalloc(sizeof(*output));
		*output = (struct go_output){ .next = log->outputs };
		log->outputs = output;
	}
	if (piece)
		append(&output->begun, piece, strcspn(piece, "\r\n"));
	if (piece && strchr(piece, '\n')) {
		append(log, output->begun.text, output->begun.length);
		output->begun.length = 0;
	}
	append(log, "", 1);
	json_decref(event);
	return true;
}

int log__add(struct log *log, struct lines *lines)
{
	const char *text, *non_number;

	if (lines->total > LOG_MAX)
		return fail(
			"'%s' has no perfkit record in %s, which is the limit for other tools' results",
			lines->name, format_size(LOG_MAX).text);
	if (!log->nr_lines++) {
		log->file_name = intern(basename(lines->name));
		log->file_time = time_of_file(lines);
	}
	strip_terminal_codes(lines);
	replace_no_break_spaces(lines->text);
	for (size_t end = strlen(lines->text);
	     end && isspace((unsigned char)lines->text[end - 1]);)
		lines->text[--end] = '\0';
	text = skip_prefixes(log, lines->text);
	if (unwrap_go_event(log, text + strspn(text, " \t")))
		return 0;
	/* A command that has ended has printed all that it meant to. */
	log->unfinished = lines->unfinished && !lines->may_be_binary;
	non_number = find_non_number(text);
	if (non_number) {
		append(log, text, (size_t)(non_number - text));
		text = strchr(non_number, ',') ? "null," : "null";
	}
	append(log, text, strlen(text) + 1);
	return 0;
}

bool log__has(const struct log *log, const char *text)
{
	return log->length &&
	       memmem(log->text, log->length, text, strlen(text));
}

int64_t log__time(const struct log *log, size_t line)
{
	size_t low = 0, high = log->nr_stamps;

	while (high - low > 1) {
		const size_t middle = (low + high) / 2;

		*(log->stamps[middle].line <= line ? &low : &high) = middle;
	}
	return log->nr_stamps ? log->stamps[low].time : log->file_time;
}

void log__exit(struct log *log)
{
	while (log->outputs) {
		struct go_output *output = log->outputs;

		log->outputs = output->next;
		free(output->begun.text);
		free(output);
	}
	map__exit(&log->packages);
	free(log->stamps);
	free(log->text);
}

/* The time that @text starts with, as names of files spell it; or 0. */
static int64_t time_in_name(const char *text)
{
	static const char *const forms[] = {
		"%Y-%m-%dT%H:%M:%S",
		"%Y-%m-%d_%H-%M-%S",
		"%Y%m%dT%H%M%S",
		"%Y%m%d-%H%M%S",
		"%Y%m%d_%H%M%S",
		"%Y-%m-%d",
		"%Y%m%d",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct tm utc = { 0 };
		const char *rest = strptime(text, forms[i], &utc);

		/* strptime() alone would read a date into 204811. */
		if (rest && rest - text >= (long)strlen("20000101") &&
		    !isalnum((unsigned char)*rest) &&
		    timegm(&utc) < time(NULL) + SECONDS_PER_DAY)
			return timegm(&utc);
	}
	return 0;
}

/* The name comes first, since git, cp and downloads lose the other time. */
int64_t time_of_file(const struct lines *lines)
{
	const char *name = basename(lines->name);
	struct stat status;

	if (fileno(lines->file) < 0 || fstat(fileno(lines->file), &status) ||
	    !S_ISREG(status.st_mode))
		return 0;
	for (const char *at = name; (at = strstr(at, "20")); at++)
		if ((at == name || !isalnum((unsigned char)at[-1])) &&
		    time_in_name(at))
			return time_in_name(at);
	return MAX(status.st_mtime, 0);
}
