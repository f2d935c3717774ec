/* Records, through all that report, diff and compare do with them. */
#include <stdlib.h>

#include "cli/judge.h"
#include "tests/fuzz/fuzz.h"

/* Each side gets the record, as if both commands had printed it. */
static int take_for_both(void *arg, json_t *record)
{
	struct dataset *set = arg;

	if (!record__is(record, "bench"))
		return 0;
	for (size_t side = 0; side < set->nr_series; side++) {
		json_t *copy = json_deep_copy(record);

		json__set(copy, "invocation", json_string("fuzz"));
		json__set(copy, "pair",
			  json_pack("{s:I, s:I, s:s}", "index",
				    (json_int_t)set->series[side]->nr_records,
				    "side", (json_int_t)side, "name",
				    set->series[side]->name));
		dataset__add(set, set->series[side], copy);
		json_decref(copy);
	}
	return 0;
}

/* What compare does once its commands have run, which is too slow to fuzz. */
static void compare_output(const char *path)
{
	const struct judge judge = { .threshold = DEFAULT_THRESHOLD };
	struct dataset set = { 0 };
	struct loader loader = judge__loader(take_for_both, &set);

	dataset__series(&set, "A", "A");
	dataset__series(&set, "B", "B");
	loader.among_text = true;
	if (!loader__read_file(&loader, path) && set.series[0]->nr_records) {
		json_t *comparison = judge__compare(&judge, &set, true);

		judge__print(&judge, comparison);
		json_decref(comparison);
	}
	dataset__exit(&set);
}

void fuzz(char *text, size_t length)
{
	static const char *const formats[] = { "simple", "json", "csv",
					       "markdown" };
	const char *format = formats[length % ARRAY_SIZE(formats)];

	fuzz__save("records", text, length);
	compare_output("records");
	if (fuzz__run(cmd_report, "records") != STATUS_OK)
		return;
	fuzz__run(cmd_report, "records", "-f", format);
	fuzz__run(cmd_report, "records", "-f", "go");
	fuzz__run(cmd_report, "records", "--history");
	fuzz__run(cmd_report, "records", "--html", "/dev/null");
	fuzz__run(cmd_diff, "records", "records", "--fail-on-unsure");
	fuzz__run(cmd_diff, "records", "--labels", "old,new", "-f", format);
}
