/* Other tools' results. Whatever they convert to must be a sound record. */
#include <stdlib.h>
#include <string.h>

#include "cli/judge.h"
#include "record/import/extract.h"
#include "record/write.h"
#include "tests/fuzz/fuzz.h"

static int read_back(void *arg UNUSED, struct record *record)
{
	if (!record->source) {
		char *line = record__line(record);
		struct record *again = record__parse(line, strlen(line));

		if (!again)
			abort();
		record__delete(again);
		free(line);
	}
	record__delete(record);
	return 0;
}

static void extract(const char *path)
{
	struct extractors extractors = { 0 };
	struct lines lines;
	const char *source;

	if (extractors__add(&extractors, "time:s=: *([^ ]+)") ||
	    lines__open(&lines, path, RECORD_LINE_MAX, RECORD_FILE_MAX))
		abort();
	record__delete(
		extractors__run(&extractors, &lines, 1, "fuzz", &source));
	lines__close(&lines);
	extractors__exit(&extractors);
}

void fuzz(char *text, size_t length)
{
	struct loader loader = judge__loader(read_back, NULL);

	fuzz__save("log", text, length);
	extract("log");
	if (loader__read_file(&loader, "log"))
		return;
	fuzz__run(cmd_report, "log", "log");
	fuzz__run(cmd_report, "log", "-f", "go");
	fuzz__run(cmd_diff, "log");
	fuzz__run(cmd_diff, "log", "log", "--fail-on-unsure");
}
