/*
 * The JSON of a trial's counters, and of those that moved in a comparison.
 * Readers pass over a counter that they do not know, as a later one may be.
 */
#include <math.h>

#include "record/json-kinds.h"

static json_t *write_kind(enum counter counter, enum counted_per per,
			  bool user_only)
{
	json_t *json = json_object();

	json__set(json, "unit", json_string(counter_kinds[counter].unit));
	json__set(json, "per", json_string(counted_per_names[per]));
	json__set(json, "scope", json_string(counter__scope(counter)));
	if (user_only)
		json__set(json, "user_only", json_true());
	return json;
}

static enum counted_per read_per(const json_t *json)
{
	const int per = json__get_choice(json, "per", counted_per_names,
					 NR_COUNTED_PER);

	return per < 0 ? PER_OPERATION : (enum counted_per)per;
}

json_t *counters_json__write(const struct counters *counters)
{
	json_t *json = json_object();

	for (int i = 0; i < NR_COUNTERS; i++) {
		json_t *entry = write_kind(i, counters->per,
					   counters__omit_kernel(counters, i));

		json__set(entry, "value", json__figure(counters->values[i]));
		json__set(json, counter_kinds[i].name, entry);
	}
	return json;
}

struct counters *counters_json__read(const json_t *json)
{
	struct counters counters = { 0 };

	if (!json_is_object(json))
		return NULL;
	for (int i = 0; i < NR_COUNTERS; i++) {
		const json_t *entry = json_object_get(json,
						      counter_kinds[i].name);
		const double value = json__get_number(entry, "value");
		const bool known_unit = json__get_text(entry, "unit") ==
					intern(counter_kinds[i].unit);

		counters.values[i] = known_unit && value >= 0 ? value : NAN;
		counters.user_only |= json__get_flag(entry, "user_only");
		if (entry)
			counters.per = read_per(entry);
	}
	return counters__copy(&counters);
}

static json_t *write_moved(const struct moved *moved, size_t row)
{
	json_t *json = json_object();

	json__set(json, "row", json__count((int64_t)row));
	json__set(json, "counter",
		  json_string(counter_kinds[moved->counter].name));
	json__set(json, "old", json__figure(moved->old));
	json__set(json, "new", json__figure(moved->new));
	json__set(json, "change", json__figure(moved__change(moved)));
	json__set(json, "p", json__figure(moved->p));
	json__set(json, "minor", json_boolean(moved->minor));
	json_object_update_new(json, write_kind(moved->counter, moved->per,
						moved->user_only));
	return json;
}

void moved_json__write(json_t *json, const struct comparison *comparison)
{
	json_t *list;

	if (!comparison->seeks_moved)
		return;
	list = json_array();
	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct row *row = &comparison->rows[i];

		json__set(json_array_get(json_object_get(json, "rows"), i),
			  "counters",
			  json_string(counter_test_names[row->counter_test]));
		array_for_each(moved, row->moved, row->nr_moved)
			json_array_append_new(list, write_moved(moved, i));
	}
	for (size_t i = 0; i < comparison->nr_sides; i++)
		json__set(json_array_get(json_object_get(json, "sides"), i),
			  "counters",
			  json_boolean(comparison->sides[i].has_counters));
	json__set(json, "moved", list);
}

static void read_moved(struct comparison *comparison, const json_t *json)
{
	const char *name = json__get_text(json, "counter");
	const int64_t index = json__get_count(json, "row", INT64_MAX);
	struct moved moved = { .old = json__get_number(json, "old"),
			       .new = json__get_number(json, "new"),
			       .p = json__get_number(json, "p"),
			       .per = read_per(json),
			       .minor = json__get_flag(json, "minor"),
			       .user_only = json__get_flag(json, "user_only") };

	while (moved.counter < NR_COUNTERS &&
	       intern(counter_kinds[moved.counter].name) != name)
		moved.counter++;
	if (moved.counter < NR_COUNTERS && index < (int64_t)comparison->nr_rows)
		array_push(comparison->rows[index].moved,
			   comparison->rows[index].nr_moved, moved);
}

void moved_json__read(struct comparison *comparison, const json_t *json)
{
	const json_t *list = json_object_get(json, "moved");
	json_t *item;
	size_t i;

	comparison->seeks_moved = json_is_array(list);
	json_array_foreach(list, i, item)
		read_moved(comparison, item);
	json_array_foreach(json_object_get(json, "rows"), i, item)
		comparison->rows[i].counter_test = MAX(
			json__get_choice(item, "counters", counter_test_names,
					 NR_COUNTER_TESTS),
			0);
	json_array_foreach(json_object_get(json, "sides"), i, item)
		comparison->sides[i].has_counters = json__get_flag(item,
								   "counters");
}
