/* Acts on each record as it is loaded, before any dataset sees it. */
#include "cli/filter.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/clock.h"
#include "util/number.h"

/* Each is held against all that are unmatched, so this bounds the time. */
#define ADVISED_MAX 100

static int parse_since(const char *text, int64_t *earliest)
{
	char *end;
	const double days = strtod(text, &end);
	int64_t age;

	if (parse_time(text, earliest))
		return 0;
	if (!strcasecmp(end, "d") && days > 0 && days < 1e6)
		*earliest = time(NULL) - (int64_t)(days * SECONDS_PER_DAY);
	else if (parse_duration(text, &age))
		*earliest = time(NULL) - age / NSEC_PER_SEC;
	else
		return fail(
			"--since needs a date such as 2026-12-25 or 2026-12-25T11:00, or an age such as 12h or 30d, not '%s'",
			text);
	return 0;
}

static int compile_only(struct filter *filter)
{
	regex_t *regex = xmalloc(sizeof(*regex));
	const int error = regcomp(regex, filter->only,
				  REG_EXTENDED | REG_NOSUB);
	struct phrase why;

	if (!error) {
		filter->only_regex = regex;
		return 0;
	}
	regerror(error, regex, why.text, sizeof(why.text));
	free(regex);
	return fail("--only needs an extended regular expression, not '%s': %s",
		    filter->only, why.text);
}

int filter__prepare(struct filter *filter)
{
	array_for_each(name, filter->ignored.items, filter->ignored.nr)
		fields__set(&filter->dropped, *name, value__of_flag(false));
	if (filter->sides && fields__find(&filter->dropped, filter->sides))
		return fail("--sides and --ignore both name '%s'; give one",
			    filter->sides);
	if (filter->since && parse_since(filter->since, &filter->earliest))
		return -1;
	return filter->only ? compile_only(filter) : 0;
}

static bool label_matches(const char *wanted, const char *label)
{
	return !strcmp(wanted, label);
}

static bool benchmark_matches(const char *wanted, const char *name)
{
	char *pattern = xstrdup(wanted), *blank = strchr(pattern, ' ');
	bool matches;

	/* As it is typed after "perfkit bench". */
	if (blank)
		*blank = '/';
	matches = !fnmatch(pattern, name, FNM_LEADING_DIR | FNM_CASEFOLD);
	free(pattern);
	return matches;
}

static bool any_matches(const struct string_list *wanted, const char *text,
			bool (*matches)(const char *wanted, const char *text))
{
	for (size_t i = 0; text && i < wanted->nr; i++)
		if (matches(wanted->items[i], text))
			return true;
	return !wanted->nr;
}

/* Against "futex/wake", "threads=8" and "futex/wake threads=8 idle=0". */
static bool row_matches(const void *regex, const char *benchmark,
			const struct fields *params)
{
	char *all = fields__plain(params);
	char *row = xasprintf("%s %s", benchmark, all);
	bool matches = !regexec(regex, benchmark, 0, NULL, 0) ||
		       !regexec(regex, row, 0, NULL, 0);

	for (size_t i = 0; !matches && i < params->nr; i++) {
		char *one = fields__plain(&(struct fields){
			.items = &params->items[i], .nr = 1 });

		matches = *one && !regexec(regex, one, 0, NULL, 0);
		free(one);
	}
	free(row);
	free(all);
	return matches;
}

static bool passes_only(struct filter *filter, struct record *record)
{
	const regex_t *regex = filter->only_regex;
	bool matches;

	if (record->kind == RECORD_BENCH)
		matches = row_matches(regex, record->benchmark,
				      &record->params);
	else if (record->kind == RECORD_COMPARISON)
		matches = record__keep_rows(record, row_matches, regex);
	else
		return true;
	filter->nr_matched += matches;
	return matches;
}

static void drop_ignored(struct filter *filter, struct record *record)
{
	fields__for_each(name, &filter->dropped) {
		name->value.flag |= fields__remove(&record->params, name->name);
		name->value.flag |= fields__remove(&record->tags, name->name);
	}
}

/* Warns once if records of one file that were rows of their own now are not. */
static void check_pooling(struct filter *filter, const struct record *record,
			  const char *params_before, const char *label_before)
{
	const char *const key[] = { record->benchmark, record->label,
				    fields__identity(&record->params),
				    filter->over_time ? record->invocation :
							NULL };
	const char *before = intern_format("%s %s", params_before,
					   label_before ?: "");
	void **first = map__place(&filter->first_in_row, key, sizeof(key));

	*first = *first ?: (void *)before;
	if (*first == before || filter->has_pooled)
		return;
	filter->has_pooled = true;
	warning("%s pools records of %s that differ in a parameter or label; choose among them with --only",
		filter->ignored.nr ? "--ignore" : "--sides", record->benchmark);
}

/* False if it is on no side. */
static bool regroup(struct filter *filter, struct record *record)
{
	const char *params = fields__identity(&record->params);
	const char *label = record->label;

	if (filter->sides && !record__take_side(record, filter->sides)) {
		filter->nr_without_side++;
		return false;
	}
	filter->nr_with_side++;
	drop_ignored(filter, record);
	check_pooling(filter, record, params, label);
	return true;
}

bool filter__apply(struct filter *filter, struct record *record)
{
	if (filter->since &&
	    (!record->time_text || record->time < filter->earliest))
		return false;
	if (!any_matches(&filter->labels, record->label, label_matches) ||
	    !any_matches(&filter->benchmarks, record->benchmark,
			 benchmark_matches) ||
	    (filter->only && !passes_only(filter, record)))
		return false;
	if (record->kind != RECORD_BENCH ||
	    (!filter->sides && !filter->ignored.nr))
		return true;
	return regroup(filter, record);
}

void filter__start_file(struct filter *filter)
{
	map__exit(&filter->first_in_row);
}

int filter__finish(const struct filter *filter)
{
	if (filter->only && !filter->nr_matched)
		return fail(
			"no row matches --only '%s'; leave it out to see their benchmarks and parameters",
			filter->only);
	if (filter->sides && !filter->nr_with_side)
		return fail("no record has a parameter or tag '%s' for --sides",
			    filter->sides);
	if (filter->nr_without_side)
		warning("--sides leaves out %zu record%s without '%s'",
			filter->nr_without_side,
			plural(filter->nr_without_side), filter->sides);
	fields__for_each(name, &filter->dropped)
		if (!name->value.flag)
			warning("no record has a parameter or tag '%s' to ignore",
				name->name);
	return 0;
}

bool filter__is_set(const struct filter *filter)
{
	return filter->labels.nr || filter->benchmarks.nr || filter->since;
}

void filter__exit(struct filter *filter)
{
	free(filter->labels.items);
	free(filter->benchmarks.items);
	free(filter->ignored.items);
	if (filter->only_regex)
		regfree(filter->only_regex);
	free(filter->only_regex);
	fields__exit(&filter->dropped);
	map__exit(&filter->first_in_row);
}

static bool is_missing(const struct unmatched *entry)
{
	return text__starts_with(entry->reason, REASON_MISSING);
}

/* Leaves in @fewest the params that part @old from its nearest other side. */
static void find_nearest(const struct comparison *comparison,
			 const struct unmatched *old, struct fields *fewest)
{
	array_for_each(new, comparison->unmatched, comparison->nr_unmatched) {
		struct fields differing = { 0 };

		if (new->benchmark != old->benchmark ||
		    new->name == old->name || !is_missing(old) ||
		    !is_missing(new))
			continue;
		fields__add_differing(&differing, &old->params, &new->params);
		if (differing.nr &&
		    (!fewest->nr || differing.nr < fewest->nr)) {
			fields__exit(fewest);
			*fewest = differing;
		} else {
			fields__exit(&differing);
		}
	}
}

const char *comparison__advise_ignoring(const struct comparison *comparison)
{
	struct fields fewest = { 0 };
	char *options = NULL;

	array_for_each(old, comparison->unmatched,
		       MIN(comparison->nr_unmatched, ADVISED_MAX))
		find_nearest(comparison, old, &fewest);
	fields__for_each(param, &fewest)
		text__append(&options, "%s --ignore %s",
			     options ? "" : "; to match the rows anyway, add",
			     param->name);
	fields__exit(&fewest);
	return intern_take(options);
}
