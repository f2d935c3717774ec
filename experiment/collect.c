/* Reporting nothing is an error, so that no gate times the wrong thing. */
#include "experiment/side.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "util/number.h"

static const char error_stream[] = "the command's standard error";

static int take_record(void *arg, struct record *record)
{
	struct records *records = arg;

	if (record->kind != RECORD_BENCH) {
		record__delete(record);
		return 0;
	}
	/* Few tools print the time, but this one has just run. */
	if (!record->source && !record->time_text) {
		record->time = time(NULL);
		record->time_text = intern(format_time(record->time).text);
	}
	array_push(records->items, records->nr, record);
	return 0;
}

/* Adds a stream to @streams, unless @output is empty. */
static int open_output(struct lines *streams, size_t *nr,
		       const struct child_output *output, const char *name)
{
	FILE *file;

	if (!output->length)
		return 0;
	file = fmemopen(output->text, output->length, "r");
	if (!file)
		return fail_errno(errno, "cannot read %s", name);
	/* It is in memory already, and may be anything, such as gzip's. */
	lines__attach(&streams[*nr], file, name, output->length,
		      RECORD_FILE_MAX);
	streams[(*nr)++].may_be_binary = true;
	return 0;
}

static int read_output(struct loader *loader, const char *command,
		       const struct child_result *result,
		       const struct extractors *extractors)
{
	struct lines streams[2];
	size_t nr = 0;
	int error =
		open_output(streams, &nr, &result->out, "the command's output") ?:
			open_output(streams, &nr, &result->err, error_stream);

	if (!error && extractors->nr) {
		struct record *record = extractors__run(extractors, streams, nr,
							command,
							&loader->source);

		error = record ? loader->take(loader->arg, record) : -1;
	} else if (!error) {
		error = loader__read_output(loader, streams, nr);
	}
	array_for_each(stream, streams, nr)
		lines__close(stream);
	return error;
}

/* The 1 of "sh: 1: x: not found" is no figure, but tells where. */
static bool has_figure(const char *line)
{
	for (const char *c = line; *c; c++)
		if (isdigit((unsigned char)*c) &&
		    (c == line || strchr(" \t=:([", c[-1])) &&
		    !text__starts_with(c + strspn(c, "0123456789"), ": "))
			return true;
	return false;
}

/* A report differs in every trial, and would bury any complaint beside it. */
static void drop_figures(struct child_output *output)
{
	char *rest = output->text, *line;

	if (!rest)
		return;
	output->length = 0;
	while ((line = strsep(&rest, "\n"))) {
		const size_t length = strlen(line);

		if (!length || has_figure(line))
			continue;
		memmove(output->text + output->length, line, length);
		output->length += length;
		if (rest)
			output->text[output->length++] = '\n';
	}
	output->text[output->length] = '\0';
}

static int check_damage(const struct loader *loader, const char *command)
{
	return loader->nr_damaged ?
		       fail("'%s' yielded a damaged record", command) :
		       0;
}

static struct loader loader_for(const struct experiment_spec *spec,
				const struct side_trial *trial)
{
	struct loader loader = spec->loader;

	loader.take = take_record;
	loader.arg = trial->records;
	return loader;
}

int collect_saved(const struct experiment_spec *spec, struct side_trial *trial,
		  const char *path)
{
	struct loader loader = loader_for(spec, trial);
	struct stat status;

	if (stat(path, &status))
		return fail_errno(errno, "cannot read '%s'", path);
	if (!status.st_size)
		return 0;
	if (loader__read_file(&loader, path))
		return -1;
	return check_damage(&loader, trial->command);
}

int collect_printed(const struct experiment_spec *spec,
		    struct side_trial *trial)
{
	struct child_result *result = &trial->launch.child.result;
	struct loader loader = loader_for(spec, trial);
	const size_t nr_before = trial->records->nr;

	if (read_output(&loader, trial->command, result, &spec->extractors) ||
	    check_damage(&loader, trial->command))
		return -1;
	if (trial->records->nr == nr_before)
		return fail(
			"'%s' yielded no record; to time the command itself, use perfkit time; otherwise give --extract, or run perfkit bench (with --json under sudo, ssh or a container), %s",
			trial->command, import__format_names());
	if (loader.source == error_stream)
		drop_figures(&result->err);
	/* A benchmark's own records would show that it skipped its work. */
	if (spec->extractors.nr && result->err.length)
		warnings__add(&trial->records->items[nr_before]->warnings,
			      WARNING_STDERR,
			      "the command writes to standard error");
	return 0;
}
