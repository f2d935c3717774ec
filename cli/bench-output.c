/* Saves each record and then prints it, as soon as it comes. */
#include "cli/bench-output.h"

#include <stdlib.h>

#include "analysis/ranks.h"
#include "bench/printer.h"
#include "record/fields.h"
#include "record/write.h"
#include "ui/document.h"
#include "ui/term/term.h"
#include "util/file.h"

static bool is_sweep(const struct plan *plan)
{
	return plan->nr_points > plan->group;
}

/* Warns now if too few trials are saved for diff, before the user reboots. */
static void advise_on_trials(const struct bench_line *line)
{
	const size_t fewest = ranks__fewest(false, 1);

	if ((size_t)line->config.trials < fewest)
		warning("for a verdict, diff needs at least %zu trials a side, and this saves %jd; give --trials %zu or more",
			fewest, (intmax_t)line->config.trials, fewest);
}

int bench_output__open(struct bench_output *output,
		       const struct bench_line *line, const struct plan *plans)
{
	const char *collected = getenv("PERFKIT_RECORDS");

	output->line = line;
	output->set.keep_shapes = true;
	/* A plain `all` keeps each benchmark's text, for those who read it. */
	output->all_tabulate = !line->bench && line->by_name;
	array_for_each(plan, plans, line->suite.nr_members)
		output->all_tabulate |= !line->as_perf && is_sweep(plan) &&
					!plan->bench->swept;
	if (line->config.output &&
	    store__open(&output->stores[0], line->config.output))
		return -1;
	if (collected && *collected)
		return store__open(&output->stores[1], collected);
	if (line->config.output && !line->as_perf)
		advise_on_trials(line);
	return 0;
}

int bench_output__close(struct bench_output *output)
{
	int error = 0;

	for (size_t i = 0; i < ARRAY_SIZE(output->stores); i++)
		error |= store__close(&output->stores[i]);
	exporter__exit(&output->exporter);
	dataset__exit(&output->set);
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
	const struct bench_line *line = output->line;
	const bool plain = line->config.format == FORMAT_DEFAULT;
	const bool several = is_sweep(plan) || line->config.trials > 1;
	/*
	 * Under the name perf, scripts read the output, so it gets no summary.
	 */
	const bool summarised = plain && !line->as_perf &&
				(is_sweep(plan) || !line->bench) &&
				!trial__config(plan->points[0])->silent;

	output->plan = plan;
	output->titled = false;
	output->tabulating = plain && (several || output->all_tabulate) &&
			     term__is_terminal(stdout);
	output->keeps_records = output->tabulating || summarised ||
				(plain && several && plan->bench->swept);
	if (output->tabulating)
		output->ending = ENDING_WHOLE;
	else if (summarised)
		output->ending = MAX(output->ending, ENDING_TABLE);
}

/* The rows of a suite's table name their benchmarks. */
static bool is_untitled(const struct bench_output *output)
{
	return output->tabulating && !output->line->bench &&
	       !output->line->as_perf;
}

int bench_output__begin_point(struct bench_output *output, size_t index)
{
	if (output->tabulating ? !output->titled && !is_untitled(output) :
				 index % output->plan->group == 0)
		print_title(output);
	output->titled = true;
	return file__flush_stdout();
}

static bool wants_text(const struct bench_output *output,
		       const struct record *record)
{
	/* Asked for by name, a benchmark that is skipped gets an error line. */
	if (output->line->by_name && record->status == TRIAL_SKIPPED)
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
	record->command_line = output->line->command_line;
	record__mask(record);
	/* Files first: stdout may block for as long as its reader likes. */
	for (size_t i = 0; i < ARRAY_SIZE(output->stores) && !error; i++)
		error = store__append(&output->stores[i], record);
	print(output, point, record);
	if (output->keeps_records)
		dataset__add(&output->set, record);
	record__delete(record);
	return error ? -1 : file__flush_stdout();
}

/* Prints the summary as "#" lines, which programs that parse results skip. */
static void print_as_comment(struct document *document)
{
	document->prefix = "";
	array_for_each(element, document->elements, document->nr_elements)
		if (element->kind == ELEMENT_BARS ||
		    element->kind == ELEMENT_CURVES ||
		    element->kind == ELEMENT_BLANK_LINE)
			element->media = 0;
	commit__draw(document, "#", stdout);
}

void bench_output__end(struct bench_output *output)
{
	struct document document = { 0 };

	view__bench(&document, &output->set, output->ending);
	if (term__is_terminal(stdout))
		term__draw(&document, stdout);
	else
		print_as_comment(&document);
	document__exit(&document);
	dataset__exit(&output->set);
	output->set.keep_shapes = true;
	output->ending = ENDING_STEPS;
}

void bench_output__end_plan(struct bench_output *output)
{
	if (output->line->as_perf)
		bench_output__end(output);
	if (!output->line->bench && is_text(output) && !is_untitled(output))
		putchar('\n');
}
