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
	static const char *const lines[][7] = {
		{ "report", "records" },
		{ "report", "records", "-f", "simple" },
		{ "report", "records", "-f", "json" },
		{ "report", "records", "-f", "csv" },
		{ "report", "records", "-f", "markdown" },
		{ "report", "records", "-f", "commit" },
		{ "report", "records", "-f", "go" },
		{ "report", "records", "--history", "--fail-on-regression" },
		{ "report", "records", "--html", "page.html" },
		{ "diff", "records", "records", "--fail-on-unsure" },
		{ "diff", "records", "--labels", "old,new" },
		{ "diff", "records", "--labels", "old,new", "-f", "json" },
	};
	const size_t choice = fuzz__choose(text, length, ARRAY_SIZE(lines) + 1);

	fuzz__save("records", text, length);
	if (choice == ARRAY_SIZE(lines))
		compare_output("records");
	else
		fuzz__run_argv(*lines[choice][0] == 'r' ? &cmd_report :
							  &cmd_diff,
			       lines[choice]);
}
