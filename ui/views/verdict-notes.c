/* What a reader must know beside a comparison's tables. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "analysis/ranks.h"
#include "ui/views/verdicts.h"

struct census {
	size_t pairs, invocations, provisional, needy, too_few, zero, changed;
};

static struct census take_census(const json_t *rows)
{
	struct census census = { 0 };
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		const char *basis = json__text(row, "basis") ?: "";

		census.pairs += !strcmp(basis, "pairs");
		census.invocations += !strcmp(basis, "invocations");
		census.provisional += json__flag(row, "provisional");
		census.needy += json__integer(row, "needed") > 0;
		census.too_few += json__flag(row, "too_few");
		census.zero += isnan(json__number(row, "change")) &&
			       json__integer(row, "n_old");
		census.changed += !strcmp(json__text(row, "verdict"),
					  "changed");
	}
	return census;
}

static void add_legend(struct sheet *sheet, const json_t *comparison,
		       const struct census *census)
{
	const size_t nr = json_array_size(json_object_get(comparison, "rows"));
	const double threshold = json__number(comparison, "threshold");
	char *text = xasprintf(
		"n counts %s.",
		census->pairs == nr ? "pairs of trials, run in random order" :
		census->invocations == nr ?
				      "invocations a side, each by its median" :
		census->provisional == nr ? "trials a side" :
		census->pairs		  ? "pairs, invocations or trials" :
				"invocations a side, or trials where marked *");

	if (!isnan(threshold))
		text__append(&text, " The threshold is %g%%.", threshold);
	if (census->needy)
		text__append(
			&text,
			" After \"unsure\" is roughly the n that would settle it.");
	if (census->too_few)
		text__append(
			&text,
			" %zu row%s too few trials ever to be significant: that takes %zu a side.",
			census->too_few,
			census->too_few == 1 ? " has" : "s have",
			ranks__fewest(census->pairs, nr));
	if (census->changed)
		text__append(&text,
			     " \"changed\": neither direction is better.");
	if (census->zero)
		text__append(
			&text,
			" A figure of 0 or less has no logarithm, so its row has no change and no test.");
	sheet__add(sheet, PART_NOTE, "%s", text);
	free(text);

	if (census->provisional)
		sheet__add(
			sheet, PART_NOTE,
			"* Provisional: trials of one invocation share the machine's drift, which can pass for a change. To firm it up, alternate the sides (for kernels, the boots) until each has %zu invocations, or use perfkit compare.",
			ranks__fewest(false, nr));
}

static void add_unmatched(struct sheet *sheet, const json_t *unmatched)
{
	json_t *entry;
	size_t i;

	json_array_foreach(unmatched, i, entry) {
		char *params = params__text(json_object_get(entry, "params"),
					    NULL);

		if (!i)
			sheet__add(sheet, PART_NOTE, "Not compared:");
		sheet__add(sheet, PART_ITEM, "%s%s%s (%s)",
			   json__text(entry, "benchmark") ?: "?",
			   *params ? " " : "", params,
			   json__text(entry, "reason") ?: "no partner");
		free(params);
	}
}

static const json_t *machine_at(const json_t *sides, size_t i)
{
	return json_object_get(json_array_get(sides, i), "machine");
}

static void add_differences(struct sheet *sheet, const json_t *sides)
{
	json_t *keys = json_object(), *unused;
	const char *key;

	for (size_t i = 1; i < json_array_size(sides); i++)
		params__add_differing(keys, machine_at(sides, 0),
				      machine_at(sides, i));
	if (json_object_size(keys))
		sheet__add(sheet, PART_NOTE, "The machines differ:");
	json_object_foreach(keys, key, unused) {
		char *text = NULL;

		for (size_t i = 0; i < json_array_size(sides); i++)
			text__append(&text, "%s%s",
				     !i	    ? "" :
				     i == 1 ? " -> " :
					      ", ",
				     json__text(machine_at(sides, i), key) ?:
					     "unknown");
		sheet__add(sheet, PART_ITEM, "%s: %s", key, text);
		free(text);
	}
	json_decref(keys);
}

void sheet__add_warnings(struct sheet *sheet, const json_t *sides,
			 const json_t *tags)
{
	json_t *side, *entry;
	bool titled = false;
	size_t i, j;

	json_array_foreach(sides, i, side) {
		const char *tag = json_string_value(json_array_get(tags, i)) ?:
					  json__text(side, "name");

		json_array_foreach(json_object_get(side, "warnings"), j,
				   entry) {
			if (!titled)
				sheet__add(sheet, PART_NOTE, "Warnings:");
			titled = true;
			sheet__add(sheet, PART_ITEM,
				   "%s%s%" PRId64 " of %" PRId64 " records: %s",
				   tag ?: "", tag && *tag ? ", " : "",
				   json__integer(entry, "count"),
				   json__integer(side, "records"),
				   json__text(entry, "text") ?: "");
		}
	}
}

void sheet__add_notes(struct sheet *sheet, const json_t *comparison,
		      const json_t *tags)
{
	const json_t *sides = json_object_get(comparison, "sides");
	const json_t *rows = json_object_get(comparison, "rows");
	const struct census census = take_census(rows);

	if (json_array_size(rows))
		add_legend(sheet, comparison, &census);
	add_unmatched(sheet, json_object_get(comparison, "unmatched"));
	add_differences(sheet, sides);
	sheet__add_warnings(sheet, sides, tags);
}
