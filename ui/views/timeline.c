/* A history: its figure against time, its steps and its stretches. */
#include <inttypes.h>
#include <math.h>

#include "ui/views/internal.h"
#include "util/number.h"

/* The latest stretches are marked and listed, each by a letter. */
#define STRETCHES_SHOWN 26
/* The latest steps are marked, each by a digit. */
#define STEPS_MARKED 9

/* How far along the time axis an invocation is, from 0 to 1. */
static double position_of(const struct history *history, size_t place)
{
	const int64_t first = history->invocations[0].trial->time;
	const int64_t last =
		history->invocations[history->nr_invocations - 1].trial->time;

	if (first == last)
		return ((double)place + 0.5) / (double)history->nr_invocations;
	return (double)(history->invocations[place].trial->time - first) /
	       (double)(last - first);
}

static size_t count_unmarked_steps(const struct history *history)
{
	return history->found.nr_steps -
	       MIN(history->found.nr_steps, STEPS_MARKED);
}

static void mark_steps(struct document *document, struct timeline *chart,
		       const struct history *history)
{
	const size_t first = count_unmarked_steps(history);

	chart->nr_steps = history->found.nr_steps - first;
	chart->steps = document__alloc(document, chart->nr_steps,
				       sizeof(*chart->steps));
	for (size_t i = 0; i < chart->nr_steps; i++) {
		const struct history_step *step =
			&history->found.steps[first + i];

		chart->steps[i] = (struct timeline_step){
			.mark = (char)('1' + i),
			.position = (position_of(history, step->first - 1) +
				     position_of(history, step->first)) /
				    2,
			.style = verdict_styles[step->verdict],
		};
	}
}

static void add_timeline(struct document *document,
			 const struct history *history, size_t nr_hidden)
{
	struct timeline *chart = document__alloc(document, 1, sizeof(*chart));

	*chart = (struct timeline){
		.unit = history->found.series.unit,
		.first_time = history->invocations[0].trial->time,
		.last_time = history->invocations[history->nr_invocations - 1]
				     .trial->time,
		.least = history->least,
		.greatest = history->greatest,
		.nr_dots = history->nr_invocations,
		.nr_stretches = history->nr_stretches - nr_hidden,
	};
	chart->dots = document__alloc(document, chart->nr_dots,
				      sizeof(*chart->dots));
	chart->stretches = document__alloc(document, chart->nr_stretches,
					   sizeof(*chart->stretches));
	for (size_t i = 0; i < chart->nr_dots; i++)
		chart->dots[i] =
			(struct timeline_dot){ position_of(history, i),
					       history->invocations[i].value,
					       history->invocations[i].level };
	for (size_t i = 0; i < chart->nr_stretches; i++) {
		const struct stretch *stretch =
			&history->stretches[nr_hidden + i];

		chart->stretches[i] = (struct timeline_stretch){
			.mark = (char)('a' + i),
			.opens = !stretch->first,
			.from = position_of(history, stretch->first),
		};
	}
	mark_steps(document, chart, history);
	if (chart->nr_dots < 2)
		return;
	document__add(document, ELEMENT_TIMELINE)->timeline = chart;
	document__add_text(document, ELEMENT_CAPTION,
			   "A dot for each invocation%s.",
			   isnan(history->found.noise) ?
				   "" :
				   ", and a line at their level")
		->media = MEDIUM_HTML;
}

static struct phrase change_between(double before, double after)
{
	return units__percent(before > 0 ? 100 * (after / before - 1) : NAN);
}

static void add_stretches(struct table *table, const struct history *history,
			  size_t nr_hidden)
{
	const char *unit = history->found.series.unit;

	table__columns(table, { "mark", .key = true }, { "since", .key = true },
		       { "kernel", .key = true },
		       { "workload", .align = ALIGN_RIGHT, .key = true },
		       { "n", .align = ALIGN_RIGHT },
		       { "median", .align = ALIGN_RIGHT },
		       { "change", .align = ALIGN_RIGHT });
	for (size_t i = nr_hidden; i < history->nr_stretches; i++) {
		const struct stretch *stretch = &history->stretches[i];
		const int64_t since =
			history->invocations[stretch->first].trial->time;
		struct phrase change = { "-" };

		/* Different workloads are not compared. */
		if (i && stretch[-1].workload == stretch->workload)
			change = change_between(stretch[-1].median,
						stretch->median);
		table__cells(table,
			     phrase("%c", (char)('a' + i - nr_hidden)).text,
			     format_date(since).text, stretch->kernel,
			     phrase("%" PRId64, stretch->workload).text,
			     phrase("%zu", stretch->nr_invocations).text,
			     units__figure(stretch->median, unit).text,
			     change.text);
	}
}

void add_history(struct document *document, const struct history *history)
{
	const struct series *series = &history->found.series;
	const char *side = series->label ?: "";
	const size_t nr = history->nr_stretches;
	const size_t nr_hidden = nr - MIN(nr, STRETCHES_SHOWN);

	document__add_text(document, ELEMENT_HEADING, "%s: %s%s%s%s%s",
			   series->benchmark, series->metric,
			   direction_text(series->better), *side ? " (" : "",
			   side, *side ? ")" : "");
	add_params_caption(document, series->params);
	add_timeline(document, history, nr_hidden);
	add_history_steps(document, history, count_unmarked_steps(history));
	if (nr > 1)
		add_stretches(document__add_table(document, true), history,
			      nr_hidden);
	if (nr_hidden)
		document__add_text(
			document, ELEMENT_CAPTION,
			"Only the last %d of %zu stretches are marked.",
			STRETCHES_SHOWN, nr);
	if (history->nr_invocations > 1 &&
	    history->stretches[0].workload ==
		    history->stretches[nr - 1].workload)
		document__add_text(
			document, ELEMENT_CAPTION,
			"From start to end: %s to %s, %s",
			units__figure(history->start, series->unit).text,
			units__figure(history->end, series->unit).text,
			change_between(history->start, history->end).text);
	if (history->is_new)
		document__add_text(
			document, ELEMENT_CAPTION,
			"This series is new; a test for steps takes %zu invocations.",
			HISTORY_TESTED_MIN);
	if (history->found.doubt)
		document__add_text(document, ELEMENT_NOTE, "In doubt: %s.",
				   history->found.doubt);
}
