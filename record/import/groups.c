/*
 * Runs with a setting that the log does not show, such as threads in place of
 * processes, cannot be told apart. Their figures can: they fall into groups.
 */
#include <math.h>
#include <stdlib.h>

#include "record/import/import.h"

/* Groups are this many times apart, and far more than neighbours usually are.
 */
#define GROUPS_RATIO 1.15
#define USUAL_GAPS 10
/* Without a usual gap to go by, only a wide one tells. */
#define FEW_FIGURES 3
#define FEW_FIGURES_RATIO 1.5

/* The figures of the records that share a name and params. */
struct lookalikes {
	struct lookalikes *next;
	struct numbers figures;
	const char *warning;
};

struct grouping {
	struct map by_name;
	struct lookalikes *all;
	bool has_damage;
	const struct import *import; /* whose taker gets the records */
};

static struct lookalikes *find_lookalikes(struct grouping *grouping,
					  const struct record *record)
{
	const char *key[] = { record->benchmark,
			      fields__identity(&record->params),
			      record->headline };
	void **place = map__place(&grouping->by_name, key, sizeof(key));

	if (!*place) {
		struct lookalikes *alike = xmalloc(sizeof(*alike));

		*alike = (struct lookalikes){ .next = grouping->all };
		*place = grouping->all = alike;
	}
	return *place;
}

static int note_figure(void *arg, struct record *record)
{
	struct numbers *figures = &find_lookalikes(arg, record)->figures;

	if (record__figure(record) > 0)
		numbers__add(figures, record__figure(record));
	record__delete(record);
	return 0;
}

static void note_damage(void *arg, size_t line UNUSED, const char *why UNUSED)
{
	((struct grouping *)arg)->has_damage = true;
}

/* NULL unless they fall into groups. One stray figure among many is no group.
 */
static const char *describe_groups(double *figures, size_t nr)
{
	const size_t least = nr > FEW_FIGURES ? 2 : 1;
	double *gaps = xcalloc(nr, sizeof(*gaps)), widest = 0, needed;
	size_t nr_gaps = 0, nr_below = 0;

	sort_doubles(figures, nr);
	for (size_t i = 1; i < nr; i++) {
		const double gap = log(figures[i] / figures[i - 1]);

		/* Equal figures show only that the tool rounds. */
		if (gap > 0)
			gaps[nr_gaps++] = gap;
		if (gap > widest && i >= least && nr - i >= least) {
			widest = gap;
			nr_below = i;
		}
	}
	needed = nr_gaps < FEW_FIGURES ?
			 log(FEW_FIGURES_RATIO) :
			 fmax(log(GROUPS_RATIO),
			      USUAL_GAPS * median(gaps, nr_gaps));
	free(gaps);
	if (widest < needed)
		return NULL;
	return intern_format(
		"the figures fall into groups, %zu of %zu being at least %.3g times the rest; if they are of different settings, keep a file for each",
		nr - nr_below, nr, exp(widest));
}

static int warn_and_take(void *arg, struct record *record)
{
	struct grouping *grouping = arg;
	const char *warning = find_lookalikes(grouping, record)->warning;

	if (warning)
		warnings__add(&record->warnings, "groups", warning);
	return grouping->import->take(grouping->import->arg, record);
}

static void pass_damage_on(void *arg, size_t line, const char *why)
{
	const struct import *import = ((struct grouping *)arg)->import;

	import->damage(import->arg, line, why);
}

/* The log is read twice, so that no record need be held. */
void import__read_minding_groups(struct import *import,
				 void (*read)(struct import *import))
{
	struct grouping grouping = { .import = import };
	struct import first = *import, second = *import;

	first.take = note_figure;
	first.damage = note_damage;
	first.arg = second.arg = &grouping;
	read(&first);
	for (struct lookalikes *alike = grouping.all; alike;
	     alike = alike->next)
		if (alike->figures.nr > 1)
			alike->warning = describe_groups(alike->figures.items,
							 alike->figures.nr);
	second.take = warn_and_take;
	second.damage = pass_damage_on;
	if (grouping.all || grouping.has_damage)
		read(&second);
	import->hash = second.hash;
	import->given_up = second.given_up;
	while (grouping.all) {
		struct lookalikes *alike = grouping.all;

		grouping.all = alike->next;
		free(alike->figures.items);
		free(alike);
	}
	map__exit(&grouping.by_name);
}
