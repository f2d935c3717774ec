#include "cli/filter.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/clock.h"
#include "util/number.h"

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

int filter__prepare(struct filter *filter)
{
	return filter->since ? parse_since(filter->since, &filter->earliest) :
			       0;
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

bool filter__passes(const struct filter *filter, const struct record *record)
{
	if (filter->since &&
	    (!record->time_text || record->time < filter->earliest))
		return false;
	return any_matches(&filter->labels, record->label, label_matches) &&
	       any_matches(&filter->benchmarks, record->benchmark,
			   benchmark_matches);
}

bool filter__is_set(const struct filter *filter)
{
	return filter->labels.nr || filter->benchmarks.nr || filter->since;
}

void filter__exit(struct filter *filter)
{
	free(filter->labels.items);
	free(filter->benchmarks.items);
}
