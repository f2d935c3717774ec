/* Every extractor must find its number in every trial, or the trial fails. */
#include "record/import/extract.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

#define FORM "NAME[:UNIT[:lower|higher]]=REGEX"

struct extractor {
	const char *name, *unit, *source;
	enum better better;
	double scale;
	regex_t *regex;
};

/* Reads NAME[:UNIT[:lower|higher]], and changes it. */
static bool read_metric(struct extractor *extractor, char *rest)
{
	const char *name = strsep(&rest, ":"), *unit = strsep(&rest, ":") ?: "";
	const char *per = strrchr(unit, '/') ?: "";
	const double scale = time_unit_scale(unit);

	extractor->name = intern(name);
	extractor->unit = intern(scale ? "ns" : *unit ? unit : "count");
	extractor->scale = scale ?: 1;
	if (rest ? !strcmp(rest, "lower") : scale != 0)
		extractor->better = BETTER_LOWER;
	else if (rest ? !strcmp(rest, "higher") :
			!strcmp(per, "/s") || !strcmp(per, "/sec"))
		extractor->better = BETTER_HIGHER;
	else if (rest)
		return false;
	/* --metric takes a list, and METRIC.p99. NAME:lower lacks its unit. */
	return *name && !strpbrk(name, ",. ") && strcmp(unit, "lower") != 0 &&
	       strcmp(unit, "higher") != 0;
}

static int compile(struct extractor *extractor)
{
	char why[128];
	int error;

	if (strstr(extractor->source, "\\d"))
		return fail(
			"--extract takes POSIX expressions, which have no \\d; write [0-9]");
	extractor->regex = xmalloc(sizeof(*extractor->regex));
	error = regcomp(extractor->regex, extractor->source, REG_EXTENDED);
	if (!error)
		return 0;
	regerror(error, extractor->regex, why, sizeof(why));
	free(extractor->regex);
	return fail("--extract cannot use '%s': %s", extractor->source, why);
}

int extractors__add(struct extractors *extractors, const char *text)
{
	const size_t length = strcspn(text, "=");
	char *metric = xstrndup(text, length);
	struct extractor extractor = { 0 };
	const bool valid = read_metric(&extractor, metric);

	free(metric);
	if (!valid || !text[length] || !text[length + 1])
		return fail("--extract needs " FORM
			    ", as in 'time:ms=took ([0-9.]+)', not '%s'",
			    text);
	array_for_each(other, extractors->items, extractors->nr)
		if (other->name == extractor.name)
			return fail("--extract names '%s' twice", other->name);
	extractor.source = intern(text + length + 1);
	if (compile(&extractor))
		return -1;
	array_push(extractors->items, extractors->nr, extractor);
	return 0;
}

struct finding {
	char *text;
	char *whole; /* the longer number that .text is part of, or NULL */
	const char *source;
};

/*
 * How many characters at @text, just after a digit, lead on to another digit of
 * the same number. A separator may instead part two numbers, as in CSV.
 */
static size_t joint_length(const char *text, bool separators)
{
	size_t length = 0;

	if (*text == 'e' || *text == 'E')
		length = 1 + (text[1] == '-' || text[1] == '+');
	else if (*text == '.' || (separators && *text && strchr(",:_'", *text)))
		length = 1;
	return isdigit((unsigned char)text[length]) ? length + 1 : 0;
}

/*
 * ([0-9.]+) would take 1 from 1,002 and 05 from 9.5e-05. Returns the number
 * that @figure cuts, if any. A separator within @match was expected there.
 */
static char *find_cut_number(const char *line, const regmatch_t *match,
			     const regmatch_t *figure)
{
	for (regoff_t start = 0, end; start < figure->rm_eo; start = end) {
		size_t joint;

		end = start + 1;
		if (!isdigit((unsigned char)line[start]))
			continue;
		while ((joint = joint_length(line + end,
					     end < match->rm_so ||
						     end >= match->rm_eo)))
			end += (regoff_t)joint;
		if (end > figure->rm_so &&
		    (start < figure->rm_so || end > figure->rm_eo))
			return xstrndup(line + start, (size_t)(end - start));
	}
	return NULL;
}

static void finding__exit(struct finding *finding)
{
	free(finding->text);
	free(finding->whole);
}

/* Leaves in @found each extractor's last match. */
static int search(const struct extractors *extractors, struct lines *lines,
		  struct finding *found)
{
	regmatch_t parts[2];
	int got;

	while ((got = lines__next(lines)) > 0) {
		strip_terminal_codes(lines);
		for (size_t i = 0; i < extractors->nr; i++) {
			const regex_t *regex = extractors->items[i].regex;
			const regmatch_t *part = &parts[regex->re_nsub > 0];

			if (regexec(regex, lines->text, 2, parts, 0) ||
			    part->rm_so < 0)
				continue;
			finding__exit(&found[i]);
			found[i].source = lines->name;
			found[i].whole = find_cut_number(lines->text, parts,
							 part);
			found[i].text =
				xstrndup(lines->text + part->rm_so,
					 (size_t)(part->rm_eo - part->rm_so));
		}
	}
	return got;
}

static int add_figure(struct record *record, const struct extractor *extractor,
		      const struct finding *finding, const char *command)
{
	const char *found;
	double value;

	if (!finding->text)
		return fail("'%s' printed no line that matches '%s'", command,
			    extractor->source);
	found = text__trim(finding->text);
	if (finding->whole)
		return fail(
			"'%s' printed '%s', of which --extract takes only '%s' for %s; match the whole number, printed as in 1234.5",
			command, finding->whole, found, extractor->name);
	if (!parse_figure(found, &value))
		return fail(
			"'%s' printed '%s' for %s, which is not a number such as 1234.5; put the first parentheses around the number alone",
			command, found, extractor->name);
	record__set_figure(record, extractor->name, extractor->unit,
			   extractor->better, value * extractor->scale);
	return 0;
}

struct record *extractors__run(const struct extractors *extractors,
			       struct lines *streams, size_t nr_streams,
			       const char *command, const char **source)
{
	struct finding *found = xcalloc(extractors->nr, sizeof(*found));
	struct record *record = record__new();
	int error = 0;

	record->benchmark = intern("command");
	record->workload = 1;
	fields__add(&record->machine, MACHINE_TOOL,
		    value__of_text("--extract"));
	/* Backwards, since a later match replaces an earlier one. */
	while (nr_streams-- && !error)
		error = search(extractors, &streams[nr_streams], found);
	for (size_t i = 0; i < extractors->nr; i++) {
		if (!error)
			error = add_figure(record, &extractors->items[i],
					   &found[i], command);
		finding__exit(&found[i]);
	}
	*source = found[0].source;
	free(found);
	if (!error)
		return record;
	record__delete(record);
	return NULL;
}

void extractors__exit(struct extractors *extractors)
{
	array_for_each(extractor, extractors->items, extractors->nr) {
		regfree(extractor->regex);
		free(extractor->regex);
	}
	free(extractors->items);
	*extractors = (struct extractors){ 0 };
}
