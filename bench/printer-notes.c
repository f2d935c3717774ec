/* The notes say how a figure was made, whichever benchmark made it. */
#include "bench/printer.h"

#include <math.h>

#include "ui/document.h"
#include "ui/term/term.h"
#include "ui/units.h"
#include "ui/views/views.h"

#define INTERRUPTED "interrupted: the figures cover only what was complete"
/* Fewer samples than this have no shape worth drawing. */
#define HISTOGRAM_MIN_ROUNDS 50
/* Figures that are closer than this fraction differ only by their rounding. */
#define ROUNDING 1e-3

static void note_shape(const struct printer *printer)
{
	struct document document = { .prefix = "# " };

	if (printer->headline->matrix.nr_cpus)
		view__matrix(&document, printer->headline);
	else if (term__is_terminal(printer->out) &&
		 printer->record->rounds >= HISTOGRAM_MIN_ROUNDS)
		view__histogram(&document, printer->headline);
	term__draw(&document, printer->out);
	document__exit(&document);
}

static void note_counters(const struct printer *printer)
{
	struct document document = { .prefix = "# " };

	view__counters(&document, printer->record->counters);
	view__costliest(&document, printer->record);
	term__draw(&document, printer->out);
	document__exit(&document);
}

static void note_runs(const struct printer *printer)
{
	const int64_t dropped = printer->record->dropped;

	if (printer->record->rounds > 1)
		fprintf(printer->out, "# the mean of %zu runs\n",
			printer->headline->runs.nr);
	if (dropped > 0)
		fprintf(printer->out,
			"# %" PRId64 " run%s dropped and redone\n", dropped,
			plural(dropped));
}

static void note_rounds(const struct printer *printer)
{
	const struct record *record = printer->record;
	const struct metric *metric = printer->headline;
	const struct stats runs = numbers__stats(&metric->runs);

	fprintf(printer->out,
		"# %" PRId64 " round%s in %zu run%s, %" PRId64 " dropped",
		record->rounds, plural(record->rounds), metric->runs.nr,
		plural(metric->runs.nr), record->dropped);
	if (printer->bench->note_rounds)
		printer->bench->note_rounds(printer);
	fputc('\n', printer->out);
	/*
	 * The means of a continuous benchmark come from totals, not from runs.
	 */
	if (record->rounds < 2 || (printer->bench->pk.continuous &&
				   isnan(metric->percentiles[PERCENTILE_50])))
		return;
	/* A metric whose runs are means has no percentiles. */
	fprintf(printer->out, "# the result is the mean of the runs' %s%s\n",
		isnan(metric->percentiles[PERCENTILE_50]) ? "means" : "medians",
		runs.mean > metric->value * (1 + ROUNDING) ?
			", without those that stalled" :
			"");
}

static void note_percentiles(const struct printer *printer)
{
	const struct metric *metric = printer->headline;

	if (isnan(metric->percentiles[PERCENTILE_50]))
		return;
	/* A continuous benchmark's print hook shows the percentiles itself. */
	if (printer->bench->pk.continuous ? !printer->bench->print :
					    printer->record->rounds > 1)
		print_percentiles(printer, "#", metric);
}

void print_percentiles(const struct printer *printer, const char *lead,
		       const struct metric *metric)
{
	if (!metric)
		return;
	for (int i = PERCENTILE_50; i < NR_PERCENTILES; i++)
		fprintf(printer->out, "%s %s %s",
			i == PERCENTILE_50 ? lead : ",",
			i == PERCENTILE_999 ? "p99.9" : percentile_names[i],
			units__figure(metric->percentiles[i], metric->unit)
				.text);
	fputc('\n', printer->out);
}

static void note_threads(const struct printer *printer)
{
	const struct metric *metric = printer->headline;
	const struct stats rates = numbers__stats(&metric->threads);
	const double total = printer->bench->rate_per_thread ?
				     metric->value * (double)rates.count :
				     metric->value;

	if (!rates.count)
		return;
	fprintf(printer->out, "# total %s; threads from %s to %s, spread %s\n",
		units__figure(total, metric->unit).text,
		units__figure(rates.min, metric->unit).text,
		units__figure(rates.max, metric->unit).text,
		units__figure(100 * (rates.max - rates.min) / rates.max, "%")
			.text);
}

/* perf's lines give the time in whole seconds. */
static void note_true_time(const struct printer *printer)
{
	const struct detail *detail = &printer->record->detail;

	if (printer->bench->in_perf && detail->runtime > 0 &&
	    (detail->runtime % NSEC_PER_SEC ||
	     imaxabs(detail->measured - detail->runtime) >
		     detail->runtime / 100))
		fprintf(printer->out, "# measured for %s\n",
			units__figure((double)detail->measured, "ns").text);
}

void print_warnings_to_stderr(const struct record *record)
{
	array_for_each(item, record->warnings.items, record->warnings.nr)
		warning("warning: %s", item->text);
	if (record->status == TRIAL_INTERRUPTED)
		warning(INTERRUPTED);
}

void print_notes(const struct printer *printer)
{
	const struct record *record = printer->record;

	if (printer->simple || printer->silent) {
		print_warnings_to_stderr(record);
		return;
	}
	note_shape(printer);
	if (record->rounds > 0 && !printer->bench->whole_runs)
		note_rounds(printer);
	else
		note_runs(printer);
	note_percentiles(printer);
	note_threads(printer);
	note_true_time(printer);
	note_counters(printer);
	array_for_each(item, record->warnings.items, record->warnings.nr)
		term__print(printer->out, STYLE_NOTICE, "# warning: %s\n",
			    item->text);
	if (record->status == TRIAL_INTERRUPTED)
		term__print(printer->out, STYLE_NOTICE, "# " INTERRUPTED "\n");
}
