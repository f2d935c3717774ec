/* Every extractor must find its number in every trial, or the trial fails. */
#include "record/import/extract.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

#define FORM "NAME[:UNIT[:lower|higher][:CHOICE]]=REGEX"
#define CHOICES "first, last, min, max, mean or sum"
#define MATCHES_MAX 1000000

/* What to make of several matches in one output. */
enum choice {
	CHOICE_NONE,
	CHOICE_FIRST,
	CHOICE_LAST,
	CHOICE_MIN,
	CHOICE_MAX,
	CHOICE_MEAN,
	CHOICE_SUM,
	NR_CHOICES,
};

static const char *const choice_names[NR_CHOICES] = { "",    "first", "last",
						      "min", "max",   "mean",
						      "sum" };

struct extractor {
	const char *name, *unit, *source;
	enum better better;
	enum choice choice;
	regex_t *regex;
	struct quantity model; /* the first figure, whose unit all must have */
};

/* An extractor's matches in one output. */
struct matches {
	struct numbers values;
	size_t last_line_start; /* the first of those on the last line */
	bool all_count; /* even without a choice: each is a trial */
	struct quantity
		telling; /* the last that counts, or the first bad one */
	double resolution; /* the finest that a value was printed with */
	bool has_bad, is_cut;
	const char *source;
};

static bool read_setting(struct extractor *extractor, const char *word)
{
	for (int i = CHOICE_FIRST; i < NR_CHOICES; i++) {
		if (!strcmp(word, choice_names[i])) {
			extractor->choice = i;
			return true;
		}
	}
	if (strcmp(word, "lower") != 0 && strcmp(word, "higher") != 0)
		return false;
	extractor->better = *word == 'l' ? BETTER_LOWER : BETTER_HIGHER;
	return true;
}

/* Reads what precedes the regex, and changes it. */
static bool read_metric(struct extractor *extractor, char *rest)
{
	const char *name = strsep(&rest, ":"), *unit = strsep(&rest, ":") ?: "";

	extractor->name = intern(name);
	extractor->unit = intern(*unit ? unit : "count");
	extractor->better = usual_direction(unit);
	while (rest)
		if (!read_setting(extractor, strsep(&rest, ":")))
			return false;
	/* --metric takes a list, and METRIC.p99. NAME:lower lacks its unit. */
	return *name && !strpbrk(name, ",. ") &&
	       (!strcmp(unit, "min") ||
		!read_setting(&(struct extractor){ 0 }, unit));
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
	struct extractor extractor = { .model.value = NAN };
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

/* "1 file" and "2 files" are in one unit, but m and ms are not. */
static bool is_same_unit(const char *a, const char *b)
{
	const size_t length = MIN(strlen(a), strlen(b));

	return !strcmp(a, b) ||
	       (length > 2 && !strncmp(a, b, length) &&
		!strcmp(a[length] ? a + length : b + length, "s"));
}

static bool has_usual_unit(struct extractor *extractor,
			   const struct quantity *quantity)
{
	if (isnan(extractor->model.value))
		extractor->model = *quantity;
	return is_same_unit(extractor->model.unit.text, quantity->unit.text);
}

static double value_of(const struct extractor *extractor,
		       const struct quantity *quantity)
{
	return quantity->value * (quantity->time_scale			   ?:
					  time_unit_scale(extractor->unit) ?:
									     1);
}

static int check_quantity(struct extractor *extractor,
			  const struct quantity *quantity, const char *who)
{
	if (quantity->is_partial)
		return fail(
			"%s '%s', of which --extract takes only '%s' for %s; match the whole number, printed as in 1234.5",
			who, quantity->whole.text, quantity->taken.text,
			extractor->name);
	if (!isfinite(value_of(extractor, quantity)))
		return fail(
			"%s '%s' for %s, which is not a number such as 1234.5; put the first parentheses around the number alone",
			who, quantity->taken.text, extractor->name);
	if (!has_usual_unit(extractor, quantity))
		return fail(
			"%s '%s' for %s, where an earlier figure was '%s'; make it print one unit",
			who, quantity->whole.text, extractor->name,
			extractor->model.whole.text);
	return 0;
}

/* A line of progress that is passed over need not hold a number. */
static void note_match(struct extractor *extractor,
		       const struct sighting *sighting, struct matches *matches,
		       bool starts_line)
{
	const struct quantity quantity = sighting__read(sighting,
							extractor->unit);
	const double value = value_of(extractor, &quantity);
	const enum choice choice = extractor->choice;
	double resolution;

	if (choice > CHOICE_LAST || (!choice && matches->all_count)) {
		if (!matches->has_bad)
			matches->telling = quantity;
		matches->has_bad |= !isfinite(value) ||
				    !has_usual_unit(extractor, &quantity);
	} else if (choice == CHOICE_FIRST ?
			   !matches->values.nr :
			   choice == CHOICE_LAST || starts_line) {
		matches->telling = quantity;
	}
	if (starts_line)
		matches->last_line_start = matches->values.nr;
	array_push(matches->values.items, matches->values.nr, value);
	resolution = fabs(value) * printed_precision(quantity.whole.text);
	if (resolution > 0 &&
	    (matches->resolution == 0 || resolution < matches->resolution))
		matches->resolution = resolution;
}

static int search_line(struct extractor *extractor, const struct lines *lines,
		       struct matches *matches)
{
	struct sighting sighting = { .text = lines->text,
				     .length = lines->length,
				     .regex = extractor->regex };
	const size_t nr_before = matches->values.nr;
	regmatch_t match;

	while (sighting__find(&sighting, &match)) {
		const size_t advance = MIN((size_t)MAX(match.rm_eo, 1),
					   sighting.length);

		if (sighting.figure.rm_eo > sighting.figure.rm_so) {
			if (matches->values.nr == MATCHES_MAX)
				return fail(
					"%s has more than the limit of %d matches of '%s'",
					lines->name, MATCHES_MAX,
					extractor->source);
			note_match(extractor, &sighting, matches,
				   matches->values.nr == nr_before);
			matches->source = lines->name;
			matches->is_cut = lines->unfinished &&
					  !lines->may_be_binary &&
					  (size_t)sighting.figure.rm_eo ==
						  sighting.length;
		}
		if (advance == sighting.length)
			break;
		sighting.text += advance;
		sighting.before += advance;
		sighting.length -= advance;
	}
	return 0;
}

/* Leaves alone the @found that have matches from another stream. */
static int search(const struct extractors *extractors, struct lines *lines,
		  struct matches *found)
{
	int got;

	while ((got = lines__next(lines)) > 0) {
		strip_terminal_codes(lines);
		for (size_t i = 0; i < extractors->nr; i++)
			if ((!found[i].source ||
			     found[i].source == lines->name) &&
			    search_line(&extractors->items[i], lines,
					&found[i]))
				return -1;
	}
	return got;
}

static double choose(const struct matches *matches, enum choice choice)
{
	const struct numbers *values = &matches->values;
	double least = INFINITY, most = -INFINITY, sum = 0;

	array_for_each(value, values->items, values->nr) {
		least = fmin(least, *value);
		most = fmax(most, *value);
		sum += *value;
	}
	return (const double[NR_CHOICES]){
		[CHOICE_NONE] = values->items[matches->last_line_start],
		[CHOICE_FIRST] = values->items[0],
		[CHOICE_LAST] = values->items[values->nr - 1],
		[CHOICE_MIN] = least,
		[CHOICE_MAX] = most,
		[CHOICE_MEAN] = sum / (double)values->nr,
		[CHOICE_SUM] = sum,
	}[choice];
}

static void set_figure(struct record *record, const struct extractor *extractor,
		       const struct matches *matches, double value)
{
	struct metric *metric = record__set_figure(
		record, extractor->name,
		time_unit_scale(extractor->unit) ? "ns" : extractor->unit,
		extractor->better, value);

	metric->resolution = round_figure(matches->resolution);
	if (record->nr_metrics > 1)
		record->judged = intern_format("%s,%s",
					       record->judged ?:
								record->headline,
					       extractor->name);
}

static struct record *new_record(void)
{
	struct record *record = record__new();

	record->benchmark = intern("command");
	record->workload = 1;
	fields__add(&record->machine, MACHINE_TOOL,
		    value__of_text("--extract"));
	return record;
}

static int check_matches(struct extractor *extractor,
			 const struct matches *matches, const char *who)
{
	if (!matches->values.nr)
		return fail("%s no line that matches '%s'", who,
			    extractor->source);
	if (matches->is_cut && extractor->choice != CHOICE_FIRST)
		return fail(
			"%s a match for %s on its last line, but " IMPORT_CUT,
			who, extractor->name);
	return check_quantity(extractor, &matches->telling, who);
}

static void free_matches(struct matches *found, size_t nr)
{
	array_for_each(matches, found, nr)
		free(matches->values.items);
	free(found);
}

static void add_output_figure(struct record *record,
			      const struct extractor *extractor,
			      const struct matches *matches)
{
	set_figure(record, extractor, matches,
		   choose(matches, extractor->choice));
	if (extractor->choice ||
	    (choose(matches, CHOICE_MIN) == choose(matches, CHOICE_MAX) &&
	     !isnan(choose(matches, CHOICE_SUM))))
		return;
	warnings__add(
		&record->warnings, WARNING_MATCHES,
		intern_format(
			"--extract finds %zu figures for %s in one output, and takes only the last line's; choose " CHOICES
			", as in %s:%s:max=",
			matches->values.nr, extractor->name, extractor->name,
			extractor->unit));
}

struct record *extractors__run(const struct extractors *extractors,
			       struct lines *streams, size_t nr_streams,
			       const char *command, const char **source)
{
	struct matches *found = xcalloc(extractors->nr, sizeof(*found));
	const char *who = intern_format("'%s' printed", command);
	struct record *record = new_record();
	int error = 0;

	for (size_t i = 0; i < nr_streams && !error; i++)
		error = search(extractors, &streams[i], found);
	for (size_t i = 0; i < extractors->nr && !error; i++) {
		error = check_matches(&extractors->items[i], &found[i], who);
		if (!error)
			add_output_figure(record, &extractors->items[i],
					  &found[i]);
	}
	*source = found[0].source;
	free_matches(found, extractors->nr);
	if (!error)
		return record;
	record__delete(record);
	return NULL;
}

static size_t count_trials(const struct extractor *extractor,
			   const struct matches *matches)
{
	return extractor->choice ? 1 : matches->values.nr;
}

/* Nothing tells where one run ends, so the file counts as one invocation. */
static int take_trials(const struct extractors *extractors,
		       const struct matches *found, const struct lines *lines,
		       int (*take)(void *arg, struct record *record), void *arg)
{
	const struct numbers *headlines = &found->values;
	const char *invocation = intern_format(
		"%016" PRIx64, hash_bytes(HASH_START, headlines->items,
					  headlines->nr * sizeof(double)));
	const int64_t time = time_of_file(lines);

	for (size_t trial = 0; trial < count_trials(extractors->items, found);
	     trial++) {
		struct record *record = new_record();

		record->invocation = invocation;
		record->time = time;
		record->time_text = time ? intern(format_time(time).text) :
					   NULL;
		for (size_t i = 0; i < extractors->nr; i++) {
			const enum choice choice = extractors->items[i].choice;

			set_figure(record, &extractors->items[i], &found[i],
				   choice ? choose(&found[i], choice) :
					    found[i].values.items[trial]);
		}
		if (take(arg, record))
			return -1;
	}
	return 0;
}

int extractors__read_file(const struct extractors *extractors, const char *path,
			  int (*take)(void *arg, struct record *record),
			  void *arg)
{
	const struct extractor *first = extractors->items;
	struct matches *found;
	struct lines lines;
	int error;

	if (lines__open(&lines, path, LOG_MAX, LOG_MAX))
		return -1;
	found = xcalloc(extractors->nr, sizeof(*found));
	for (size_t i = 0; i < extractors->nr; i++)
		found[i].all_count = true;
	error = search(extractors, &lines, found);
	for (size_t i = 0; i < extractors->nr && !error; i++) {
		struct extractor *extractor = &extractors->items[i];

		error = check_matches(extractor, &found[i],
				      intern_format("'%s' has", lines.name));
		if (!error && count_trials(extractor, &found[i]) !=
				      count_trials(first, found))
			error = fail(
				"'%s' gives %zu figures for %s and %zu for %s, but a trial needs one of each",
				lines.name, count_trials(first, found),
				first->name, count_trials(extractor, &found[i]),
				extractor->name);
	}
	error = error ?: take_trials(extractors, found, &lines, take, arg);
	free_matches(found, extractors->nr);
	lines__close(&lines);
	return error;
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
