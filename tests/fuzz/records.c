/* Records, through all that report, diff and compare do with them. */
#include <stdlib.h>

#include "cli/judge.h"
#include "tests/fuzz/fuzz.h"

/* Each side gets the record, as if both commands had printed it. */
static int take_for_both(void *arg, struct record *record)
{
	struct dataset *set = arg;

	record->invocation = intern("fuzz");
	for (size_t i = 0; i < set->sides.nr && record->kind == RECORD_BENCH;
	     i++) {
		const struct side *side = set->sides.items[i];

		record->pair.index = (int64_t)side->nr_records;
		record->pair.side = i;
		record->pair.name = side->name;
		dataset__add(set, record);
	}
	record__delete(record);
	return 0;
}

/* What compare does once its commands have run, which is too slow to fuzz. */
static void compare_output(const char *path)
{
	struct judge judge = { .question.threshold = DEFAULT_THRESHOLD };
	struct dataset set = { .sides.rule = SIDES_BY_PAIR };
	struct loader loader = judge__loader(take_for_both, &set);
	struct lines lines;

	sides__add(&set.sides, "A");
	sides__add(&set.sides, "B");
	if (lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		abort();
	if (!loader__read_output(&loader, &lines, 1) && set.nr_records) {
		struct comparison *comparison =
			dataset__compare(&set, &judge.question);

		result__print(&(struct result){ .comparison = comparison },
			      &judge);
		comparison__delete(comparison);
	}
	lines__close(&lines);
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
