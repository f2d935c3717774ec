/*
 * will-it-scale: the text of a test program, whose figure is its average, and
 * the CSV of runtest.py. Each run is an invocation. The text names neither the
 * mode nor the tasks, and the CSV no test; a command in the log does, or the
 * file's name.
 */
#include <ctype.h>
#include <string.h>

#include "record/import/import.h"

#define CELLS_MAX 16

static const char *const modes[] = { "processes", "threads" };

/* A test is one of these and a digit, or sched_yield. */
static const char *const families[] = {
	"brk",	      "context_switch", "dup",	     "eventfd",
	"fallocate",  "futex",		"getppid",   "lock",
	"lseek",      "malloc",		"mmap",	     "open",
	"page_fault", "pipe",		"poll",	     "posix_semaphore",
	"pread",      "pthread_mutex",	"pwrite",    "read",
	"readseek",   "signal",		"tlb_flush", "unix",
	"unlink",     "write",		"writeseek",
};

/* A line of CSV, as runtest.py or a spreadsheet saves it. */
struct cells {
	struct phrase items[CELLS_MAX];
	size_t nr;
};

struct scale_log {
	struct import *import;
	struct record *record;
	const char *description; /* from "testcase:", until its run starts */
	/* From the last command: */
	const char *test, *mode;
	double tasks;
	/* Of the last CSV table: */
	size_t last_row; /* the number of its line; 0 without a table */
	char separator;
	size_t nr_columns, tasks_column, columns[ARRAY_SIZE(modes)];
	bool has_run[ARRAY_SIZE(modes)];
};

static struct record *new_record(struct import *import, const char *test,
				 const char *mode, double tasks)
{
	struct record *record = import__new_record(
		import, test ? intern_format("will-it-scale/%s", test) :
			       "will-it-scale");

	if (mode)
		fields__add(&record->params, "mode", value__of_text(mode));
	if (tasks) {
		fields__add(&record->params, "tasks",
			    value__of_integer((int64_t)tasks));
		record->detail.scales_with = intern("tasks");
	}
	return record;
}

/* "./runtest.py open1" or "./open1_threads -t 4 -s 5" */
static void read_command(struct scale_log *log, const char *line)
{
	const char *script = strstr(line, "runtest.py ");
	const char *tasks = find_option(line, "-t");
	const bool threads = strstr(line, "_threads -");
	const bool processes = strstr(line, "_processes -");
	struct captures found;

	if (script && pattern__match(script, "runtest.py *", &found)) {
		found.word[strcspn(found.word, ";>|")] = '\0';
		log->test = isalpha((unsigned char)*found.word) ?
				    intern(found.word) :
				    NULL;
	} else if ((threads || processes) && find_option(line, "-s")) {
		log->mode = threads != processes ? modes[threads] : NULL;
		log->tasks = tasks && log->mode &&
					     pattern__match(tasks, "@",
							    &found) ?
				     found.numbers[0] :
				     0;
	}
}

/* runalltests saves TEST.csv for each test. NULL for a name such as run1.csv.
 */
static const char *test_in_name(const char *name)
{
	for (const char *at = name; at && *at; at++) {
		if (at > name && isalnum((unsigned char)at[-1]))
			continue;
		if (text__starts_with(at, "sched_yield"))
			return "sched_yield";
		array_for_each(family, families, ARRAY_SIZE(families)) {
			const char *digit = pattern__match(at, *family, NULL);

			if (digit && isdigit((unsigned char)*digit) &&
			    !isalnum((unsigned char)digit[1]))
				return intern_format("%s%c", *family, *digit);
		}
	}
	return NULL;
}

/* runtest.py prints -1 for a program that gave no average. */
static void read_cell(struct scale_log *log, double tasks, size_t mode,
		      double rate)
{
	struct record *record;

	/* A mode that was not run is all zeros. */
	if (!tasks || (!rate && !log->has_run[mode]))
		return;
	log->has_run[mode] = true;
	record = new_record(log->import, log->test, modes[mode], tasks);
	if (rate > 0)
		record__set_figure(record, "rate", "ops/s", BETTER_HIGHER,
				   rate);
	import__finish(log->import, &record);
}

static struct cells split_cells(const char *line, char separator)
{
	struct cells cells = { .nr = 0 };

	for (; line && cells.nr < CELLS_MAX; line = strchr(line, separator)) {
		line += cells.nr > 0;
		line += strspn(line, "\" ");
		cells.items[cells.nr++] =
			phrase("%.*s",
			       (int)MIN(strcspn(line, (char[]){ separator, '"',
								' ', '\0' }),
					60),
			       line);
	}
	return cells;
}

/* .nr if there is none. */
static size_t find_column(const struct cells *heading, const char *name)
{
	size_t i = 0;

	while (i < heading->nr && strcasecmp(heading->items[i].text, name) != 0)
		i++;
	return i;
}

static void read_heading(struct scale_log *log, const char *line)
{
	const char separator = *(strpbrk(line, ",;\t") ?: ",");
	const struct cells heading = split_cells(line, separator);

	log->separator = separator;
	log->nr_columns = heading.nr;
	log->tasks_column = find_column(&heading, "tasks");
	log->last_row = log->tasks_column < heading.nr ? log->import->line : 0;
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		log->columns[i] = find_column(&heading, modes[i]);
		log->has_run[i] = false;
	}
	import__start_invocation(log->import);
}

static void read_row(struct scale_log *log, const char *line)
{
	const struct cells row = split_cells(line, log->separator);
	double tasks, rates[ARRAY_SIZE(modes)] = { 0 };
	bool whole = row.nr >= log->nr_columns &&
		     parse_figure(row.items[log->tasks_column].text, &tasks) &&
		     tasks >= 0 && tasks <= INT32_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(modes) && whole; i++)
		whole = log->columns[i] == log->nr_columns ||
			(parse_figure(row.items[log->columns[i]].text,
				      &rates[i]) &&
			 !(log->columns[i] + 1 == row.nr &&
			   import__line_is_unfinished(log->import)));
	/* Further on, it may be any other text. */
	if (!whole && log->import->line != log->last_row + 1)
		return;
	log->last_row = log->import->line;
	if (!whole)
		import__damage(
			log->import,
			"a row of will-it-scale needs a number in each column");
	for (size_t i = 0; i < ARRAY_SIZE(modes) && whole; i++)
		read_cell(log, tasks, i, rates[i]);
}

static void read_average(struct scale_log *log, const char *line)
{
	struct captures found;

	if (!log->record) {
		if (pattern__match(line, "average:@$", NULL))
			import__damage(
				log->import,
				"will-it-scale's testcase line is missing above it");
		return;
	}
	if (!pattern__match(line, "average: @$", &found))
		import__damage(log->import,
			       "will-it-scale's average is not a number");
	else if (!import__figure_is_cut(log->import, 0))
		record__set_figure(log->record, "rate", "ops/s", BETTER_HIGHER,
				   found.numbers[0]);
	import__finish(log->import, &log->record);
}

void import_will_it_scale(struct import *import)
{
	struct scale_log log = { .import = import,
				 .test = test_in_name(import->log->file_name) };
	const char *line;

	while ((line = import__next_line(import))) {
		if (text__starts_with(line, "testcase:")) {
			import__finish(import, &log.record);
			log.description = pattern__match(line,
							 "testcase: ", NULL);
		} else if (log.description && (!strcmp(line, "warmup") ||
					       !strcmp(line, "measurement"))) {
			/* Only now is it sure whose "testcase:" that was. */
			import__start_invocation(import);
			log.record = new_record(import, log.description,
						log.mode, log.tasks);
			log.description = NULL;
		} else if (text__starts_with(line, "average:")) {
			read_average(&log, line);
		} else if (strcasestr(line, "processes_idle")) {
			read_heading(&log, line);
		} else if (log.last_row &&
			   isdigit((unsigned char)line[*line == '"']) &&
			   strchr(line, log.separator)) {
			read_row(&log, line);
		} else {
			read_command(&log, line);
		}
	}
	import__finish(import, &log.record);
}
