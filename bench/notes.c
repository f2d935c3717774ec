/*
 * perfkit's own "# " lines. Programs that read perf's text must find nothing on
 * them, so they avoid "shared", "/sec", "Averaged" and perf's other key words.
 */

#include "bench/printer.h"
#include "ui/term/term.h"
#include "ui/units.h"
#include "ui/views.h"

#define INTERRUPTED "interrupted: the figures cover only what was complete"
/* Fewer samples than this have no shape worth drawing. */
#define HISTOGRAM_MIN_ROUNDS 50

static struct phrase figure_of(const json_t *metric, const char *key)
{
	return units__figure(json__number(metric, key),
			     json__text(metric, "unit"));
}

static void note_rounds(const struct printer *printer)
{
	const int64_t rounds = json__integer(printer->record, "rounds");
	const int64_t dropped = json__integer(printer->record, "dropped");
	const size_t runs =
		json_array_size(json_object_get(printer->headline, "runs"));
	const json_t *preemptions = record__metric(printer->record,
						   "preemptions");

	if (!rounds || printer->bench->whole_runs) {
		if (rounds > 1)
			fprintf(printer->out, "# the mean of %zu runs\n", runs);
		if (dropped)
			fprintf(printer->out,
				"# %" PRId64 " run%s dropped and redone\n",
				dropped, plural(dropped));
		return;
	}
	fprintf(printer->out,
		"# %" PRId64 " round%s in %zu run%s, %" PRId64 " dropped",
		rounds, plural(rounds), runs, plural(runs), dropped);
	if (preemptions)
		fprintf(printer->out, "; waker preempted %.1f times a round",
			json__number(preemptions, "value"));
	fputc('\n', printer->out);
}

static void note_percentiles(const struct printer *printer)
{
	const json_t *metric = printer->headline;

	if (!json_object_get(metric, "p50") ||
	    json__integer(printer->record, "rounds") < 2)
		return;
	fprintf(printer->out, "# p50 %s, p90 %s, p99 %s, p99.9 %s, max %s\n",
		figure_of(metric, "p50").text, figure_of(metric, "p90").text,
		figure_of(metric, "p99").text, figure_of(metric, "p999").text,
		figure_of(metric, "max").text);
}

static void note_threads(const struct printer *printer)
{
	const struct stats rates =
		stats_of(json_object_get(printer->headline, "threads"));

	if (!rates.count)
		return;
	fprintf(printer->out, "# total %s; threads from %s to %s, spread %s\n",
		units__figure(rates.mean * (double)rates.count, "ops/s").text,
		units__figure(rates.min, "ops/s").text,
		units__figure(rates.max, "ops/s").text,
		figure_of(record__metric(printer->record, "spread"), "value")
			.text);
}

static void note_shape(const struct printer *printer)
{
	if (json_object_get(printer->headline, "matrix"))
		view__matrix(printer->out, "# ", printer->headline);
	else if (term__is_terminal(printer->out) &&
		 json__integer(printer->record, "rounds") >=
			 HISTOGRAM_MIN_ROUNDS)
		view__histogram(printer->out, "# ", printer->headline);
}

void print_warnings_to_stderr(const json_t *record)
{
	const json_t *warnings = json_object_get(record, "warnings");

	for (size_t i = 0; i < json_array_size(warnings); i++)
		warning("warning: %s",
			json__text(json_array_get(warnings, i), "text"));
	if (record__has_status(record, "interrupted"))
		warning(INTERRUPTED);
}

void print_notes(const struct printer *printer)
{
	const json_t *warnings = json_object_get(printer->record, "warnings");

	if (printer->simple || printer->silent) {
		print_warnings_to_stderr(printer->record);
		return;
	}
	note_shape(printer);
	note_rounds(printer);
	note_percentiles(printer);
	note_threads(printer);
	for (size_t i = 0; i < json_array_size(warnings); i++)
		term__print(printer->out, STYLE_NOTICE, "# warning: %s\n",
			    json__text(json_array_get(warnings, i), "text"));
	if (record__has_status(printer->record, "interrupted"))
		term__print(printer->out, STYLE_NOTICE, "# " INTERRUPTED "\n");
}
