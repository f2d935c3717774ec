/*
 * The text of perf bench. Each "# Running" line starts an invocation. Names,
 * params and metrics are those of perfkit's --classic records, so that the two
 * match; a param that perf does not print is taken to have its default.
 * perfkit bench prints the same lines, with notes and benchmarks of its own.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/import.h"

#define SUMMARY "Run summary [PID @]: "

/* In each table, .benchmark is the start of the names that a row is for. */

/* Lines whose numbers are params. "secs" is kept aside, and NULL ignored. */
static const struct {
	const char *benchmark, *pattern;
	const char *names[4];
} param_lines[] = {
	{ "futex/hash",
	  SUMMARY "@ threads, each operating on @",
	  { NULL, "threads", "futexes" } },
	{ "futex/wake",
	  SUMMARY "blocking on @ threads (at * futex *), waking up @",
	  { NULL, "threads", "nwakes" } },
	{ "futex/wake",
	  SUMMARY "blocking on @ threads (at * futex *), @ threads",
	  { NULL, "threads", "nwakers" } },
	{ "futex/requeue",
	  SUMMARY "Requeuing @ threads (from * * to *), @",
	  { NULL, "threads", "nrequeue" } },
	{ "futex/requeue",
	  SUMMARY "Requeuing @ threads (from * * to PI *), @",
	  { NULL, "threads", "nrequeue" } },
	{ "futex/lock-pi", SUMMARY "@ threads", { NULL, "threads" } },
	{ "futex/", "Futex hashing: @ hash buckets", { "buckets" } },
	{ "epoll/wait",
	  SUMMARY "@ threads monitoring on @",
	  { NULL, "threads", "nfds" } },
	{ "epoll/wait",
	  SUMMARY "@ threads monitoring (* semantics) on @",
	  { NULL, "threads", "nfds" } },
	{ "epoll/ctl",
	  SUMMARY "@ threads doing epoll_ctl ops @ file-descriptors for @",
	  { NULL, "threads", "nfds", "secs" } },
	{ "sched/messaging", "# @ groups ==", { "group" } },
	{ "breakpoint/",
	  "# Created/joined @ threads with @ breakpoints and @",
	  { NULL, "breakpoints", "parallelism" } },
	{ "breakpoint/",
	  "# Enabled/disabled breakpoint @ time with @ passive and @",
	  { NULL, "passive", "active" } },
};

/* Words that set a flag. */
static const struct {
	const char *benchmark, *words, *name;
} flag_words[] = {
	{ "futex/", "[shared]", "shared" },
	{ "futex/requeue", " to PI ", "pi" },
	{ "epoll/wait", "(EPOLLONESHOT semantics)", "oneshot" },
	{ "sched/pipe", "between two threads", "threaded" },
	{ "sched/messaging", "receiver threads per group", "thread" },
	{ "mem/", " cycles/byte", "cycles" },
};

#define TIME(name, scale) name, "ns", BETTER_LOWER, scale
#define RATE(name) name, "ops/s", BETTER_HIGHER, 1
#define SPEED(scale) "bandwidth", "B/s", BETTER_HIGHER, scale

/* The last number is the figure. A line with the .sign has to be a result. */
static const struct result_line {
	const char *benchmark, *sign, *pattern;
	const char *name, *unit;
	enum better better;
	double scale;
} result_lines[] = {
	{ "futex/wake", "Wokeup ", "Wokeup @ of @ threads in ~ ms",
	  TIME("wake", 1e6) },
	{ "futex/wake", "Avg per-thread",
	  "Avg per-thread latency (waking @/@ threads) in ~ ms",
	  TIME("wake", 1e6) },
	{ "futex/requeue", "Requeued ", "Requeued @ of @ threads in ~ ms",
	  TIME("requeue", 1e6) },
	{ "futex/hash", "Averaged ", "Averaged @ operations/sec",
	  RATE("rate") },
	{ "futex/lock-pi", "Averaged ", "Averaged @ operations/sec",
	  RATE("rate") },
	{ "epoll/wait", "Averaged ", "Averaged @ operations/sec",
	  RATE("rate") },
	{ "epoll/ctl", "Averaged ", "Averaged @ ADD operations", RATE("add") },
	{ "epoll/ctl", "Averaged ", "Averaged @ MOD operations", RATE("mod") },
	{ "epoll/ctl", "Averaged ", "Averaged @ DEL operations", RATE("del") },
	{ "sched/messaging", "Total time:", "Total time: ~ [sec]",
	  TIME("time", 1e9) },
	{ "sched/", "usecs/op", "~ usecs/op$", TIME("time", 1e3) },
	{ "syscall/", "usecs/op", "~ usecs/op$", TIME("time", 1e3) },
	{ "breakpoint/", "usecs/op", "~ usecs/op$", TIME("time", 1e3) },
	{ "uprobe/", "usecs/op", "~ usecs/op", TIME("time", 1e3) },
	{ "mem/m", "bytes/sec", "~ bytes/sec", SPEED(1) },
	{ "mem/m", "KB/sec", "~d KB/sec", SPEED(0x1p10) }, /* perf's stray d */
	{ "mem/m", "KB/sec", "~ KB/sec", SPEED(0x1p10) },
	{ "mem/m", "MB/sec", "~ MB/sec", SPEED(0x1p20) },
	{ "mem/m", "GB/sec", "~ GB/sec", SPEED(0x1p30) },
	{ "mem/m", "cycles/byte", "~ cycles/byte", "cycles", "cycles/B",
	  BETTER_LOWER, 1 },
	/* numa's GB is decimal, and -q words each line differently. */
	{ "numa/", "total-speed", "* ~, GB/sec, total-speed", SPEED(1e9) },
	{ "numa/", "total speed", "~ GB/sec total speed", SPEED(1e9) },
	{ "numa/", "runtime-max", "* ~, secs, runtime-max/thread",
	  TIME("runtime", 1e9) },
	{ "numa/", "slowest (max)", "~ secs slowest (max)",
	  TIME("runtime", 1e9) },
	{ "numa/", "convergence-latency", "* ~, secs, NUMA-convergence-latency",
	  TIME("convergence", 1e9) },
	{ "numa/", "latency to NUMA", "~ secs latency to NUMA-converge",
	  TIME("convergence", 1e9) },
};

/* Lines that perfkit prints, and perf never does. */
static const char *const our_notes[] = {
	"# @ round",  "# total @",  "# measured for", "# the mean of",
	"# warning:", "# Skipped:", "# interrupted",  "\u2501",
	"\u2500", /* a terminal's bar of progress */
};

/* How perfkit's own benchmarks show a figure that is not a time. */
static const struct our_unit {
	const char *shown, *name, *unit;
	double scale;
} our_units[] = {
	{ " ops/s", "rate", "ops/s", 1 },
	{ "k ops/s", "rate", "ops/s", 1e3 },
	{ "M ops/s", "rate", "ops/s", 1e6 },
	{ "G ops/s", "rate", "ops/s", 1e9 },
	{ " B/s", "bandwidth", "B/s", 1 },
	{ " KB/s", "bandwidth", "B/s", 0x1p10 },
	{ " MB/s", "bandwidth", "B/s", 0x1p20 },
	{ " GB/s", "bandwidth", "B/s", 0x1p30 },
};

struct perf_run {
	struct import *import;
	struct record *record; /* NULL before the first "# Running" */
	double seconds;
	bool is_ours;
};

static bool is_of(const struct record *record, const char *benchmark)
{
	return record && text__starts_with(record->benchmark, benchmark);
}

/* Whether it is one of perf's, whose text can be read. */
static bool is_known(const struct record *record)
{
	if (is_of(record, "sched/requests") || is_of(record, "sched/timer"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(result_lines); i++)
		if (is_of(record, result_lines[i].benchmark))
			return true;
	return false;
}

static double figure_of(const struct record *record, const char *name)
{
	const struct metric *metric = record__metric(record, name);

	return metric ? metric->value : NAN;
}

static void finish(struct perf_run *run)
{
	struct record *record = run->record;

	if (!record)
		return;
	record->workload = import__look_up(run->import, record).workload ?: 1;
	if (!record->reason && !record->nr_metrics &&
	    (run->is_ours || !is_known(record)))
		record->reason = intern(
			run->is_ours ?
				"its text has no figure that can be read; save records with -o" :
				"perfkit cannot read this benchmark's text");
	if (is_of(record, "numa/"))
		record->headline = intern("bandwidth");
	if (is_of(record, "epoll/ctl")) {
		/* perf prints counts, over the whole run. */
		array_for_each(metric, record->metrics, record->nr_metrics)
			metric->value =
				round_figure(metric->value / run->seconds);
		record->headline = NULL;
		record__set_figure(record, "rate", "ops/s", BETTER_HIGHER,
				   figure_of(record, "add") +
					   figure_of(record, "mod") +
					   figure_of(record, "del"));
	}
	if (is_known(record) && figure_of(record, "time") > 0 &&
	    !is_of(record, "sched/messaging"))
		record__set_figure(record, "rate", "ops/s", BETTER_HIGHER,
				   1e9 / figure_of(record, "time"));
	import__finish(run->import, &run->record);
}

static void start(struct perf_run *run, const char *benchmark)
{
	finish(run);
	run->seconds = NAN;
	run->record = import__new_record(run->import, benchmark);
	if (is_known(run->record) &&
	    import__look_up(run->import, run->record).workload)
		fields__add(&run->record->params, "classic",
			    value__of_flag(true));
}

/* mem and numa print several results under one "# Running". */
static void start_part(struct perf_run *run, const char *name, const char *text)
{
	if (fields__find(&run->record->params, name))
		start(run, run->record->benchmark);
	fields__add(&run->record->params, name, value__of_text(text));
}

static void read_comment(struct perf_run *run, const char *line)
{
	struct captures found;
	const char *rest;
	int64_t size;

	if (pattern__match(line, "# function '*'", &found)) {
		start_part(run, "function", found.word);
	} else if (pattern__match(line, "# Copying * bytes", &found) &&
		   parse_size(found.word, &size)) {
		fields__set(&run->record->params, "size",
			    value__of_integer(size));
	} else if ((rest = pattern__match(
			    line, "# Running * \"perf bench numa * ", NULL))) {
		start_part(run, "options",
			   intern_take(xstrndup(rest, strcspn(rest, "\""))));
	} else if ((rest = pattern__match(line, "# Skipped: ", NULL))) {
		run->record->reason = intern(rest);
	} else if (text__starts_with(line, "# interrupted")) {
		record__fail(run->record, "it was interrupted");
	} else if (pattern__match(line, "# measured for @ *$", &found)) {
		run->seconds =
			found.numbers[0] * time_unit_scale(found.word) / 1e9 ?:
				NAN;
	} else if (is_known(run->record) &&
		   pattern__match(line, "# @ rounds in @ run", &found) &&
		   found.numbers[0] > found.numbers[1]) {
		/* This is perfkit's own text, and not of a --classic run. */
		fields__set(&run->record->params, "classic",
			    value__of_flag(false));
	}
}

static void read_params(struct perf_run *run, const char *line)
{
	struct fields *params = &run->record->params;
	struct captures found;
	bool understood = false;

	for (size_t i = 0; i < ARRAY_SIZE(param_lines); i++) {
		if (!is_of(run->record, param_lines[i].benchmark) ||
		    !pattern__match(line, param_lines[i].pattern, &found))
			continue;
		understood = true;
		for (size_t j = 0; j < found.nr; j++) {
			const char *name = param_lines[i].names[j];

			if (name && !strcmp(name, "secs"))
				run->seconds = found.numbers[j] ?: NAN;
			else if (name)
				fields__set(params, name,
					    value__of_integer(
						    (int64_t)found.numbers[j]));
		}
	}
	/* Defaults in their place would pool runs of different sizes. */
	if (!understood && text__starts_with(line, "Run summary"))
		import__damage(run->import,
			       "the parameters of perf bench cannot be read");
	for (size_t i = 0; i < ARRAY_SIZE(flag_words); i++)
		if (is_of(run->record, flag_words[i].benchmark) &&
		    strstr(line, flag_words[i].words))
			fields__set(params, flag_words[i].name,
				    value__of_flag(true));
	/* perf does not say how many, so this matches no other count. */
	if (is_of(run->record, "mem/") && strstr(line, "/sec/thread"))
		fields__set(params, "threads", value__of_text("several"));
}

/* Its words are all that tells the points of a sweep apart. */
static void read_our_summary(struct record *record, const char *text)
{
	char *words = xstrdup(text), *to = words;

	/* An address differs from run to run. */
	while (*text) {
		if (text__starts_with(text, " 0x"))
			text += 1 + strspn(text + 1, "x0123456789abcdef");
		else
			*to++ = *text++;
	}
	*to = '\0';
	fields__set(&record->params, "summary", value__of_text(words));
	free(words);
}

/* "Round trip: 38.04 us (+-0.50%)" */
static void read_our_line(struct perf_run *run, const char *line)
{
	const char *headline =
		import__look_up(run->import, run->record).headline;
	const char *rest = pattern__match(line, SUMMARY, NULL);
	struct captures found;

	if (rest)
		read_our_summary(run->record, rest);
	rest = pattern__match(strrchr(line, ':') ?: "", ": @", &found);
	if (!rest || run->record->nr_metrics || !strstr(rest, " (+-") ||
	    !strstr(rest, "%)"))
		return;
	array_for_each(unit, our_units, ARRAY_SIZE(our_units))
		if (text__starts_with(rest, unit->shown))
			metric__set_precision(
				record__set_figure(run->record, unit->name,
						   unit->unit, BETTER_HIGHER,
						   found.numbers[0] *
							   unit->scale),
				found.precisions[0]);
	if (pattern__match(strrchr(line, ':'), ": @ * (+-", &found) &&
	    time_unit_scale(found.word))
		metric__set_precision(
			record__set_figure(run->record, headline ?: "time",
					   "ns", BETTER_LOWER,
					   found.numbers[0] *
						   time_unit_scale(found.word)),
			found.precisions[0]);
}

static void read_result(struct perf_run *run, const char *line)
{
	const char *flaw = NULL;
	struct captures found;

	for (size_t i = 0; i < ARRAY_SIZE(result_lines); i++) {
		const struct result_line *row = &result_lines[i];
		bool awaited;

		if (!is_of(run->record, row->benchmark) ||
		    !strstr(line, row->sign))
			continue;
		awaited = !record__metric(run->record, row->name);
		if (!pattern__match(line, row->pattern, &found)) {
			if (awaited)
				flaw = "a result of perf bench cannot be read";
		} else if (awaited) {
			metric__set_precision(
				record__set_figure(run->record, row->name,
						   row->unit, row->better,
						   found.numbers[found.nr - 1] *
							   row->scale),
				found.precisions[found.nr - 1]);
			return;
		} else {
			flaw = "a second result follows one \"# Running\" line of perf bench";
		}
	}
	if (flaw)
		import__damage(run->import, flaw);
}

/* Where perfkit adds no note, its text is perf's to the byte. */
static bool has_our_notes(struct import ahead)
{
	const char *line;

	while ((line = import__next_line(&ahead)))
		array_for_each(note, our_notes, ARRAY_SIZE(our_notes))
			if (pattern__match(line, *note, NULL))
				return true;
	return false;
}

void import_perf_bench(struct import *import)
{
	struct perf_run run = { .import = import };
	struct captures found;
	const char *line;

	if (!log__has(import->log, "Running"))
		return;
	run.is_ours = has_our_notes(*import);
	if (run.is_ours)
		import->tool = "perfkit bench";
	while ((line = import__next_line(import))) {
		if ((pattern__match(line, "# Running '*' benchmark:", &found) ||
		     pattern__match(line, "# Running * benchmark...",
				    &found)) &&
		    strchr(found.word, '/')) {
			import__start_invocation(import);
			start(&run, found.word);
			continue;
		}
		if (!run.record)
			continue;
		if (is_known(run.record))
			read_params(&run, line);
		if (*line == '#')
			read_comment(&run, line);
		else if (!is_known(run.record))
			read_our_line(&run, line);
		else if (*line != '[') /* one round or thread */
			read_result(&run, line);
	}
	finish(&run);
}
