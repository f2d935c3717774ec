/* Walks a mapfile once for all ids. As in perf, the first matching row wins. */
#include "arch/id.h"

#include <string.h>

#define HEADER "Family-model,Version,Filename,EventType"

enum column {
	COLUMN_PATTERN,
	COLUMN_VERSION,
	COLUMN_FILENAME,
	COLUMN_TYPE,
	NR_COLUMNS,
};

/* Spreadsheets add quotes. */
static char *unquote(char *field)
{
	const size_t length = strlen(field);

	if (length < 2 || field[0] != '"' || field[length - 1] != '"')
		return field;
	field[length - 1] = '\0';
	return field + 1;
}

/* Blanks around a pattern are stray, except those of "  Shanghai  ". */
static char *trim_pattern(char *field)
{
	char *trimmed = text__trim(field);

	return text__starts_with(field, "  Shanghai") ? field : trimmed;
}

static bool split_row(char *text, char *columns[NR_COLUMNS])
{
	for (int i = 0; i < NR_COLUMNS; i++) {
		if (!text)
			return false;
		columns[i] = strsep(&text, ",");
		columns[i] = unquote(i == COLUMN_PATTERN ?
					     trim_pattern(columns[i]) :
					     text__trim(columns[i]));
	}
	return *columns[COLUMN_FILENAME];
}

static int match_row(struct lines *lines, struct mapfile_query *queries,
		     size_t nr_queries)
{
	char *columns[NR_COLUMNS];
	struct id_pattern pattern;
	struct phrase problem;

	if (!split_row(lines->text, columns))
		return fail(
			"%s:%zu: expected four columns with commas between: " HEADER,
			lines->name, lines->number);
	if (!id_pattern__compile(&pattern, columns[COLUMN_PATTERN], &problem))
		return fail("%s:%zu: bad pattern '%s': %s", lines->name,
			    lines->number, columns[COLUMN_PATTERN],
			    problem.text);
	for (size_t i = 0; i < nr_queries; i++)
		if (!queries[i].filename &&
		    id_pattern__matches(&pattern, queries[i].id))
			queries[i].filename = xstrdup(columns[COLUMN_FILENAME]);
	id_pattern__exit(&pattern);
	return 0;
}

static bool is_blank_or_comment(const char *text)
{
	text += strspn(text, " \t,\"");
	return !*text || *text == '#';
}

/* perf skips the first line whatever it holds, so say if that loses a row. */
static int check_header(struct lines *lines)
{
	const bool has_names = strcasestr(lines->text, "Family-model");
	char *columns[NR_COLUMNS];

	if (strcasestr(lines->text, "Core Role Name"))
		return fail(
			"'%s' is the mapfile of Intel's perfmon; expected the kernel's, from tools/perf/pmu-events/arch",
			lines->name);
	if (strcasestr(lines->text, ",core") &&
	    !is_blank_or_comment(lines->text))
		warning("%s:1: skipped, as in perf; the first line should be " HEADER,
			lines->name);
	if (has_names && split_row(lines->text, columns) &&
	    strcasecmp(columns[COLUMN_FILENAME], "Filename") != 0)
		return fail("%s:1: the columns must be in the order " HEADER,
			    lines->name);
	return 0;
}

int mapfile__look_up(struct lines *lines, struct mapfile_query *queries,
		     size_t nr_queries)
{
	size_t nr_rows = 0;
	int got;

	while ((got = lines__next(lines)) > 0) {
		if (lines->number == 1 && check_header(lines))
			return -1;
		if (lines->number == 1 || is_blank_or_comment(lines->text))
			continue;
		if (match_row(lines, queries, nr_queries))
			return -1;
		nr_rows++;
	}
	if (!got && !nr_rows)
		return fail(
			"'%s' has no rows; expected a header and then lines of " HEADER,
			lines->name);
	return got;
}
