#include "analysis/archive.h"

#include <stdlib.h>

#include "analysis/comparison.h"
#include "record/params.h"

void archive__add_figures(struct archive *archive, const json_t *record,
			  const char *fallback)
{
	const json_t *pair = json_object_get(record, "pair");
	const char *name = json__text(pair, "name")	       ?:
				   json__text(record, "label") ?:
								 fallback;

	dataset__add(&archive->figures,
		     dataset__series(&archive->figures, name, name), record);
}

static struct series *find_side(struct archive *archive, const char *invocation,
				size_t side, const char *name)
{
	char *key = xasprintf("%zu %s", side, invocation);
	struct series *series = dataset__series(
		&archive->pairs, key, name ?: side_name(side, side + 1).text);

	free(key);
	return series;
}

void archive__add_pair(struct archive *archive, const json_t *record)
{
	const char *invocation = json__text(record, "invocation") ?: "";
	json_t *pair = json_object_get(record, "pair");
	const int64_t side = json__integer(pair, "side");
	const json_t *highest;

	if (!archive->invocations)
		archive->invocations = json_object();
	highest = json_object_get(archive->invocations, invocation);
	if (!highest || side > json__integer(highest, "side"))
		json_object_set(archive->invocations, invocation, pair);
	dataset__add(&archive->pairs,
		     find_side(archive, invocation, side,
			       json__text(pair, "name") ?:
				       json__text(record, "label")),
		     record);
}

void archive__add_comparison(struct archive *archive, json_t *record)
{
	if (!archive->saved)
		archive->saved = json_array();
	json_array_append(archive->saved, record);
}

/* Leaves out those with no record selected, while two remain. */
static size_t list_sides(struct archive *archive, const char *invocation,
			 size_t nr, struct series **sides)
{
	size_t kept = 0;

	for (size_t i = 0; i < nr; i++) {
		struct series *side = find_side(archive, invocation, i, NULL);

		if (side->nr_records || kept + nr - i <= 2)
			sides[kept++] = side;
	}
	return kept;
}

static json_t *judge_again(struct archive *archive, const char *invocation,
			   const char *metrics, double threshold)
{
	const json_t *pair = json_object_get(archive->invocations, invocation);
	const double saved_threshold = json__number(pair, "threshold");
	struct series *sides[SIDES_MAX];
	const struct comparison_plan plan = {
		.set = &archive->pairs,
		.sides = sides,
		.nr_sides = list_sides(archive, invocation,
				       MAX(json__integer(pair, "side") + 1, 2),
				       sides),
		.metrics = metrics ?: json__text(pair, "metrics"),
		.threshold = threshold >= 0	  ? threshold :
			     saved_threshold >= 0 ? saved_threshold :
						    DEFAULT_THRESHOLD,
		.interleaved = true,
	};
	json_t *comparison = comparison__new(&plan);

	json__set(comparison, "invocation", json_string(invocation));
	return comparison;
}

json_t *archive__judge(struct archive *archive, const char *metrics,
		       double threshold)
{
	json_t *comparisons = json_array(), *value;
	const char *invocation;
	size_t i;

	json_array_foreach(archive->saved, i, value)
		if (!metrics && threshold < 0)
			json_object_del(archive->invocations,
					json__text(value, "invocation"));
	json_object_foreach(archive->invocations, invocation, value)
		json_array_append_new(comparisons,
				      judge_again(archive, invocation, metrics,
						  threshold));
	return comparisons;
}

void archive__exit(struct archive *archive)
{
	dataset__exit(&archive->figures);
	dataset__exit(&archive->pairs);
	json_decref(archive->invocations);
	json_decref(archive->saved);
}
