/* Saves each record and then prints it, as soon as it comes. */
#include "cli/bench-output.h"

#include <stdlib.h>

#include "bench/notes.h"
#include "record/tags.h"
#include "record/write.h"
#include "ui/media.h"
#include "ui/term/term.h"
#include "ui/views/views.h"
#include "util/file.h"

int bench_output__open(struct bench_output *output,
		       const struct bench_line *line)
{
	const char *collected = getenv("PERFKIT_RECORDS");

	output->line = line;
	if (line->config.output &&
	    store__open(&output->stores[0], line->config.output))
		return -1;
	return collected && *collected ?
		       store__open(&output->stores[1], collected) :
		       0;
}

int bench_output__close(struct bench_output *output)
{
	int error = 0;

	for (size_t i = 0; i < ARRAY_SIZE(output->stores); i++)
		error |= store__close(&output->stores[i]);
	exporter__exit(&output->exporter);
	return error;
}

static bool is_text(const struct bench_output *output)
{
	return output->line->config.format <= FORMAT_SIMPLE;
}

static void print_title(const struct bench_output *output)
{
	const char *name = output->plan->bench->pk.name;

	if (!output->line->bench && is_text(output))
		printf("# Running %s benchmark...\n", name);
	else if (output->line->config.format == FORMAT_DEFAULT)
		printf("# Running '%s' benchmark:\n", name);
}

void bench_output__begin_plan(struct bench_output *output,
			      const struct plan *plan)
{
	const struct bench_config *config = &output->line->config;
	const bool summarised = config->format == FORMAT_DEFAULT &&
				(plan->nr_points > plan->group ||
				 config->trials > 1);

	output->plan = plan;
	output->tabulating = summarised && term__is_terminal(stdout);
	output->keeps_records = output->tabulating ||
				(summarised && plan->bench->swept);
}

int bench_output__begin_point(struct bench_output *output, size_t index)
{
	const bool first = !index && !output->records.nr;

	if (output->tabulating ? first : index % output->plan->group == 0)
		print_title(output);
	return file__flush_stdout();
}

static bool wants_text(const struct bench_output *output,
		       const struct record *record)
{
	/* Asked for by name, a benchmark that is skipped gets an error line. */
	if (output->line->bench && record->status == TRIAL_SKIPPED)
		return false;
	/* The table has figures only for whole records. */
	return !output->tabulating || record->status == TRIAL_INTERRUPTED;
}

static void print(struct bench_output *output, struct pk_trial *point,
		  const struct record *record)
{
	const int format = output->line->config.format;

	if (format == FORMAT_JSON)
		record__print(record, stdout);
	else if (format == FORMAT_CSV)
		export__csv(&output->exporter, record, stdout);
	else if (format == FORMAT_GO)
		export__go(&output->exporter, record, stdout);
	else if (wants_text(output, record))
		print_record(stdout, output->plan->bench, record,
			     format == FORMAT_SIMPLE,
			     trial__config(point)->silent);

	if (format == FORMAT_CSV || format == FORMAT_GO)
		print_warnings_to_stderr(record);
}

int bench_output__add(struct bench_output *output, struct pk_trial *point,
		      struct record *record)
{
	int error = 0;

	tags__merge(&record->tags, &output->line->tags);
	/* Files first: stdout may block for as long as its reader likes. */
	for (size_t i = 0; i < ARRAY_SIZE(output->stores) && !error; i++)
		error = store__append(&output->stores[i], record);
	print(output, point, record);
	if (output->keeps_records)
		array_push(output->records.items, output->records.nr, record);
	else
		record__delete(record);
	return error ? -1 : file__flush_stdout();
}

void bench_output__end_plan(struct bench_output *output)
{
	struct document document = { .prefix = output->tabulating ? NULL :
								    "# " };

	if (output->records.nr && output->tabulating)
		view__sweep(&document, &output->records);
	else if (output->records.nr)
		view__steps(&document, &output->records);
	term__draw(&document, stdout);
	document__exit(&document);
	if (!output->line->bench && is_text(output))
		putchar('\n');
	records__exit(&output->records);
}
