/* Splits the list of --metric, and checks it against the records. */
#include "analysis/query.h"

#include <stdlib.h>
#include <string.h>

#define NAMES_SHOWN 50

struct names metrics__split(const char *list)
{
	char *copy = xstrdup(list ?: ""), *rest = copy, *name;
	struct names names = { 0 };

	while ((name = strsep(&rest, ",")))
		array_push(names.items, names.nr,
			   list ? intern(text__trim(name)) : NULL);
	free(copy);
	return names;
}

static int check_name(const struct dataset *set, const char *name)
{
	char *known = NULL;

	for (size_t i = 0; i < set->nr_results; i++)
		if (results__measure(set->results[i], name))
			return 0;
	for (size_t i = 0; i < MIN(set->nr_measures, NAMES_SHOWN); i++)
		text__append(&known, "%s%s", i ? ", " : "",
			     set->measures[i]->name);
	complain(0, "no record has the metric '%s'; they have %s", name, known);
	free(known);
	return -1;
}

int metrics__check(const struct dataset *set, const char *list)
{
	struct names names = metrics__split(list);
	int error = 0;

	for (size_t i = 0; i < names.nr && set->nr_measures && !error; i++)
		error = check_name(set, names.items[i]);
	free(names.items);
	return error;
}

int64_t metrics__fewest_rounds(const char *list)
{
	struct names names = metrics__split(list ?: "");
	int64_t rounds = 0;

	array_for_each(name, names.items, names.nr) {
		const char *dot = strrchr(*name, '.');

		for (int i = 0; i < NR_PERCENTILES; i++)
			if (!strcasecmp(dot ? dot + 1 : *name,
					percentile_names[i]))
				rounds = MAX(rounds,
					     percentile__fewest_rounds(i));
	}
	free(names.items);
	return rounds;
}
