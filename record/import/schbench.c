/*
 * schbench. It reports at intervals, each time on the whole run so far, so only
 * a run's last report counts. Each run is an invocation.
 */
#include <math.h>
#include <string.h>

#include "record/import/import.h"

struct schbench {
	struct import *import;
	struct record *record;
	const char *latency; /* the metric whose percentiles follow, or NULL */
	double runtime;
};

static void start_latency(struct schbench *run, const struct captures *heading)
{
	const bool wakeup = !strcmp(heading->word, "Wakeup");
	const int64_t samples = (int64_t)heading->numbers[1];
	struct metric *metric;

	/* The run before was cut short. */
	if (heading->numbers[0] < run->runtime)
		import__finish(run->import, &run->record);
	if (!run->record) {
		import__start_invocation(run->import);
		run->record = import__new_record(run->import, "schbench");
		record__add_metric(run->record, "rate", "ops/s", BETTER_HIGHER);
	}
	run->runtime = heading->numbers[0];
	run->latency = wakeup ? "wakeup" : "request";
	run->record->rounds = wakeup ? samples :
				       MIN(samples, run->record->rounds);
	metric = record__set_figure(run->record, run->latency, "ns",
				    BETTER_LOWER, NAN);
	for (int i = 0; i < NR_PERCENTILES; i++)
		metric->percentiles[i] = NAN;
}

static void read_percentile(const struct schbench *run, const char *line)
{
	struct metric *metric = record__metric(run->record, run->latency);
	struct captures found;

	/* A star marks the percentile that schbench thinks most telling. */
	line += strspn(line, "* ");
	if (pattern__match(line, "min=@, max=@$", &found)) {
		metric->percentiles[PERCENTILE_MIN] = found.numbers[0] * 1e3;
		metric->percentiles[PERCENTILE_MAX] = found.numbers[1] * 1e3;
	} else if (pattern__match(line, "@th: @ (@ samples)", &found)) {
		for (int i = 0; i < NR_PERCENTILES; i++)
			if (found.numbers[0] == percentile_ranks[i])
				metric->percentiles[i] = found.numbers[1] * 1e3;
		metric->value = metric->percentiles[PERCENTILE_50];
	} else if (pattern__match(line, "@th:", NULL)) {
		import__damage(run->import,
			       "schbench's percentile cannot be read");
	}
}

static void read_rate(struct schbench *run, const char *line)
{
	struct captures found;
	const bool pipe = pattern__match(line, "avg worker transfer: @ ops/sec",
					 &found);

	if (!pipe && !pattern__match(line, "average rps: @$", &found)) {
		import__damage(run->import, "schbench's rate is not a number");
		return;
	}
	if (!run->record) {
		import__start_invocation(run->import);
		run->record = import__new_record(run->import, "schbench");
	}
	if (pipe)
		fields__add(&run->record->params, "pipe", value__of_flag(true));
	record__set_figure(run->record, "rate", "ops/s", BETTER_HIGHER,
			   found.numbers[0]);
	import__finish(run->import, &run->record);
	run->latency = NULL;
}

void import_schbench(struct import *import)
{
	struct schbench run = { .import = import };
	struct captures found;
	const char *line;

	while ((line = import__next_line(import))) {
		if ((text__starts_with(line, "Wakeup ") ||
		     text__starts_with(line, "Request ")) &&
		    pattern__match(
			    line,
			    "* Latencies percentiles (usec) runtime @ (s) (@ total",
			    &found))
			start_latency(&run, &found);
		else if (text__starts_with(line, "average rps:") ||
			 text__starts_with(line, "avg worker transfer:"))
			read_rate(&run, line);
		else if (run.latency && strstr(line, " percentiles ("))
			run.latency = NULL;
		else if (run.latency)
			read_percentile(&run, line);
	}
	import__finish(import, &run.record);
}
