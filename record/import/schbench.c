/*
 * schbench. It reports at intervals, each time on the whole run so far, so only
 * a run's last report counts. Each run is an invocation. Before 2023 it had one
 * latency, and no line that ends a run.
 */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "record/import/import.h"

#define HEADING " percentiles (usec) runtime @ (s) (@ total"
/*
 * A worker is woken for each request, unless -R queues them. So this share of
 * wake-ups shows -R where the log lacks the command.
 */
#define QUEUEING_WAKEUPS 0.8

struct schbench {
	struct import *import;
	struct record *record;
	const char *latency; /* the metric whose percentiles follow, or NULL */
	double runtime;
	bool rate_is_given; /* by the last command in the log */
};

static bool is_before_2023(const struct record *record)
{
	return record && record__metric(record, "latency");
}

/* Adds the metric's p99 to those that are judged, if it has enough samples. */
static void judge_tail(struct record *record, const char *name)
{
	const struct metric *metric = record__metric(record, name);

	if (metric && !isnan(metric->percentiles[PERCENTILE_99]) &&
	    (!metric->samples ||
	     metric->samples >= percentile__fewest_rounds(PERCENTILE_99)))
		record->judged = intern_format(
			"%s,%s.p99", record->judged ?: record->headline, name);
}

static void finish(struct schbench *run)
{
	if (is_before_2023(run->record) && !record__metric(run->record, "rate"))
		judge_tail(run->record, "latency");
	import__finish(run->import, &run->record);
	run->latency = NULL;
}

static void start(struct schbench *run)
{
	finish(run);
	import__start_invocation(run->import);
	run->record = import__new_record(run->import, "schbench");
}

/* @heading has the run's time and its samples so far, or nothing. */
static void start_latency(struct schbench *run, const char *name,
			  const struct captures *heading)
{
	const bool old = !strcmp(name, "latency");
	const double runtime = heading->nr ? heading->numbers[0] : 0;
	struct metric *metric;

	/* Since 2023 the last report may repeat the time of the one before. */
	if (!run->record || old != is_before_2023(run->record) ||
	    runtime < run->runtime || (old && runtime == run->runtime))
		start(run);
	/* Until its last line gives the rate, such a run has no figure. */
	if (!old && !run->record->nr_metrics)
		record__add_metric(run->record, "rate", "ops/s", BETTER_HIGHER);
	run->runtime = runtime;
	run->latency = name;
	metric = record__set_figure(run->record, name, "ns", BETTER_LOWER, NAN);
	metric->resolution = 1000; /* it prints whole microseconds */
	metric->samples = heading->nr ? (int64_t)heading->numbers[1] : 0;
	for (int i = 0; i < NR_PERCENTILES; i++)
		metric->percentiles[i] = NAN;
}

static void read_percentile(struct schbench *run, const char *line)
{
	struct metric *metric = record__metric(run->record, run->latency);
	struct captures found;
	const char *rest;

	/* A star marks the percentile that schbench thinks most telling. */
	line += strspn(line, "* ");
	line = pattern__match(line, "Over=@, ", NULL) ?: line;
	if (pattern__match(line, "min=@, max=@$", &found)) {
		run->latency = NULL;
		if (import__figure_is_cut(run->import, 0))
			return;
		metric->percentiles[PERCENTILE_MIN] = found.numbers[0] * 1e3;
		metric->percentiles[PERCENTILE_MAX] = found.numbers[1] * 1e3;
		return;
	}
	if (!pattern__match(line, "@th:", NULL))
		return;
	rest = pattern__match(line, "@th: @ ", &found);
	/* People add remarks, but a second number is another run's column. */
	if (!rest || (*rest && (isdigit((unsigned char)*rest) ||
				!isblank((unsigned char)rest[-1])))) {
		import__damage(run->import,
			       "schbench's percentile cannot be read");
	} else if (*rest || !import__figure_is_cut(run->import, 0)) {
		for (int i = 0; i < NR_PERCENTILES; i++)
			if (found.numbers[0] == percentile_ranks[i])
				metric->percentiles[i] = found.numbers[1] * 1e3;
		metric->value = metric->percentiles[PERCENTILE_50];
	}
}

/* Under -R and -A the rate was the input, and the result is the latency. */
static void choose_figures(struct record *record, bool rate_is_given)
{
	const struct metric *wakeup = record__metric(record, "wakeup");
	const struct metric *request = record__metric(record, "request");

	record->headline = intern("rate");
	if (!wakeup || !request || isnan(request->value))
		return;
	record->rounds = MIN(wakeup->samples, request->samples);
	if (rate_is_given ||
	    (double)wakeup->samples <
		    QUEUEING_WAKEUPS * (double)request->samples) {
		record->headline = request->name;
		judge_tail(record, "request");
		judge_tail(record, "wakeup");
	} else {
		/* It may be -R all the same, with a worker for each request. */
		record->judged = intern("rate,request");
	}
}

static void read_last_line(struct schbench *run, const char *line)
{
	struct captures found;
	const bool pipe = pattern__match(line, "avg worker transfer: @ ops/sec",
					 &found);
	const bool goal = !pipe &&
			  pattern__match(line, "final rps goal was @$", &found);

	if (!pipe && !goal &&
	    !pattern__match(line, "average rps: @$", &found)) {
		import__damage(run->import, "schbench's rate is not a number");
		return;
	}
	if (!pipe && import__figure_is_cut(run->import, 2))
		return;
	if (!run->record)
		start(run);
	if (pipe)
		fields__add(&run->record->params, "pipe", value__of_flag(true));
	metric__set_precision(record__set_figure(run->record, "rate", "ops/s",
						 BETTER_HIGHER,
						 found.numbers[0]),
			      found.precisions[0]);
	choose_figures(run->record, run->rate_is_given || goal);
	finish(run);
}

static void read_command(struct schbench *run, const char *command)
{
	const char *rate = find_option(command, "-R") ?:
				   find_option(command, "--rps");

	if (strstr(command, " -"))
		run->rate_is_given = rate && *rate != '0';
}

void import_schbench(struct import *import)
{
	struct schbench run = { .import = import };
	struct captures found;
	const char *line;

	while ((line = import__next_line(import))) {
		if (pattern__match(line, "Wakeup Latencies" HEADING, &found))
			start_latency(&run, "wakeup", &found);
		else if (pattern__match(line, "Request Latencies" HEADING,
					&found))
			start_latency(&run, "request", &found);
		else if (pattern__match(line, "Latency" HEADING, &found) ||
			 pattern__match(line, "Latency percentiles (usec)$",
					&found))
			start_latency(&run, "latency", &found);
		else if (text__starts_with(line, "average rps:") ||
			 text__starts_with(line, "final rps goal was") ||
			 text__starts_with(line, "avg worker transfer:"))
			read_last_line(&run, line);
		else if (strstr(line, "schbench "))
			read_command(&run, strstr(line, "schbench "));
		else if (strstr(line, " percentiles ("))
			run.latency = NULL;
		else if (run.latency)
			read_percentile(&run, line);
	}
	finish(&run);
}
