/*
 * Sides whose commands yield results. A benchmark's command gets a file for its
 * records through the environment. Where that is dropped, as by sudo, it may
 * print them instead. With --extract, only what a command prints is read.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arch/work.h"
#include "experiment/commands.h"
#include "experiment/side.h"
#include "experiment/watchers.h"
#include "harness/turn-protocol.h"
#include "util/file.h"
#include "util/scratch.h"

#define RECORDS_VARIABLE "PERFKIT_RECORDS"

struct benchmark_sides {
	struct scratch scratch; /* holds a file of records for each side */
	bool took_printed; /* results that did not come through such a file */
	struct busy_watch busy;
	struct run_counters counters; /* of a command with --extract */
};

static int set_variable(const char *name, char *value)
{
	const int error = setenv(name, value, 1) ? errno : 0;

	free(value);
	return error ? fail_errno(error, "cannot set %s", name) : 0;
}

/* So that --hold and --think are the same work on every side. */
static int share_calibration(void)
{
	const int64_t steps = delay__calibration();

	return steps < 0 ? -1 :
			   set_variable(CALIBRATION_VARIABLE,
					xasprintf("%jd", (intmax_t)steps));
}

int benchmarks__set_variables(const struct experiment_spec *spec)
{
	if (share_calibration())
		return -1;
	if (!spec->why)
		return 0;
	return set_variable(OPTIONS_VARIABLE,
			    xasprintf("--why %s",
				      getenv(OPTIONS_VARIABLE) ?: ""));
}

static int open_sides(struct experiment *experiment)
{
	struct benchmark_sides *sides = xcalloc(1, sizeof(*sides));

	experiment->kind_state = sides;
	/* We may be a side of another comparison, whose turns are not ours. */
	if (unsetenv(TURNS_VARIABLE))
		return fail_errno(errno, "cannot unset " TURNS_VARIABLE);
	if (launcher__put_us_on_path(&experiment->launcher) ||
	    benchmarks__set_variables(experiment->spec) ||
	    scratch__make(&sides->scratch))
		return -1;
	return 0;
}

static int close_sides(struct experiment *experiment)
{
	struct benchmark_sides *sides = experiment->kind_state;

	/* After a failure, the same cause would only be named again. */
	if (sides->scratch.path && scratch__remove(&sides->scratch) &&
	    !experiment->failed)
		complain(errno, "cannot remove a directory in '%s'",
			 scratch__parent());
	free(sides);
	return 0;
}

static const char *records_path(const struct experiment *experiment, int side)
{
	const struct benchmark_sides *sides = experiment->kind_state;

	return intern_format("%s/records-%d", sides->scratch.path, side);
}

/*
 * A short trial is asked for a single run, whose figure is the median of its
 * rounds. Ten runs would have about one round each, and their mean would take
 * in every outlier.
 */
void side_trial__ask_for_length(struct side_trial *trial, int64_t time)
{
	const struct trial_request *request = trial->request;
	const char *own = getenv(OPTIONS_VARIABLE) ?: "";
	const struct phrase length =
		request->rounds ?
			phrase("--rounds %" PRId64, request->rounds) :
			phrase("--time %s", format_duration(time).text);

	launch__set(&trial->launch, PROFILE_VARIABLE "=%s",
		    profile_wish_names[request->profile]);
	if ((request->rounds || time) && !command__gives_length(own))
		launch__set(&trial->launch, OPTIONS_VARIABLE "=%s%s%s%s",
			    length.text,
			    request->is_long && !request->rounds ?
				    "" :
				    " --repeat 1",
			    *own ? " " : "", own);
}

static int start(struct experiment *experiment, struct side_trial *trial)
{
	const char *path = records_path(experiment, trial->side);
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail_errno(errno, "cannot empty '%s'", path);
	file__close(&fd);
	trial->launch.command = trial->command;
	launch__set(&trial->launch, RECORDS_VARIABLE "=%s", path);
	side_trial__ask_for_length(trial, trial->request->time);
	return launcher__start(&experiment->launcher, &trial->launch);
}

static int wait_for(struct experiment *experiment UNUSED,
		    struct side_trial *trials, size_t nr)
{
	array_for_each(trial, trials, nr)
		if (launch__wait(&trial->launch))
			return -1;
	return 0;
}

/* A continuous benchmark counts its samples instead, and may overshoot. */
static bool was_lengthened(const struct record *record,
			   const struct side_trial *trial)
{
	array_for_each(metric, record->metrics, record->nr_metrics)
		if (metric->samples >= trial->request->rounds)
			return !command__gives_length(trial->command);
	return record->rounds == trial->request->rounds;
}

void side_trial__note_lengthening(const struct side_trial *trial,
				  struct experiment *experiment)
{
	array_for_each(record, trial->records->items, trial->records->nr) {
		if (!trial->request->rounds || trial->request->is_long ||
		    !was_lengthened(*record, trial))
			continue;
		experiment->tail_rounds = trial->request->rounds;
		if (!experiment->nr_pairs)
			experiment->tail_time = MAX(experiment->tail_time,
						    (*record)->elapsed);
	}
}

static int collect(struct experiment *experiment, struct side_trial *trial)
{
	const struct experiment_spec *spec = experiment->spec;
	struct benchmark_sides *sides = experiment->kind_state;
	const size_t nr_before = trial->records->nr;

	if (spec->kind == &benchmark_sides &&
	    collect_saved(spec, trial, records_path(experiment, trial->side)))
		return -1;
	if (trial->records->nr > nr_before)
		return 0;
	sides->took_printed = true;
	return collect_printed(spec, trial);
}

/* Notes how long its benchmarks would run for, had we not shortened them. */
static void note_shortening(struct experiment *experiment,
			    const struct side_trial *trial)
{
	const bool has_length =
		command__gives_length(trial->command) ||
		command__gives_length(getenv(OPTIONS_VARIABLE) ?: "");

	array_for_each(record, trial->records->items, trial->records->nr) {
		const struct detail *detail = &(*record)->detail;

		experiment->own_time = MAX(experiment->own_time,
					   detail->default_time);
		/* Other tools, whose records name no process, are not asked. */
		if (has_length || detail->pid == COUNT_UNKNOWN)
			continue;
		/* A tail's rounds can take as long as the benchmark would. */
		if (trial->request->rounds &&
		    (*record)->elapsed >= detail->default_time / 2)
			continue;
		experiment->was_shortened = true;
		if (detail->settling_time > trial->request->time)
			experiment->why_long =
				experiment->why_long ?:
					"the figure takes longer to settle than a short trial lasts";
	}
}

static int read_trial(struct experiment *experiment, struct side_trial *trial)
{
	const struct child_result *result = &trial->launch.child.result;

	if (launcher__check(&experiment->launcher, trial->command, result))
		return -1;
	if (collect(experiment, trial)) {
		records__exit(trial->records);
		launcher__show_stderr(result);
		return -1;
	}
	launcher__show_new_stderr(&experiment->launcher, trial->command,
				  &trial->launch.child.result.err);
	side_trial__note_lengthening(trial, experiment);
	if (!trial->request->profile)
		note_shortening(experiment, trial);
	return 0;
}

/* Commands with --extract run one at a time, and each to its end. */
static int run_extracted(struct experiment *experiment,
			 struct side_trial *trial)
{
	struct benchmark_sides *sides = experiment->kind_state;
	int error;

	if (experiment->spec->why)
		run_counters__begin(&sides->counters, 0);
	error = start(experiment, trial) ?: launch__wait(&trial->launch);
	if (experiment->spec->why)
		run_counters__end(&sides->counters);
	return error;
}

/* Its output has only figures, so the rest of its record is ours to give. */
static int read_extracted(struct experiment *experiment,
			  struct side_trial *trial)
{
	const struct benchmark_sides *sides = experiment->kind_state;
	const struct spawn ended = { .usage =
					     trial->launch.child.result.usage };
	struct record *record;
	struct cpuset cpus;

	if (read_trial(experiment, trial))
		return -1;
	record = trial->records->items[trial->records->nr - 1];
	if (experiment->spec->why)
		record->counters = run_counters__of(&sides->counters, &ended,
						    true);
	if (cpuset__get_affinity(&cpus))
		return fail_errno(errno, "cannot get the CPU affinity");
	fields__exit(&record->machine);
	return machine__describe(&record->machine, &cpus);
}

static int watch_other_tasks(struct experiment *experiment,
			     struct records *records)
{
	struct benchmark_sides *sides = experiment->kind_state;
	const size_t nr_sides = experiment->spec->nr_sides;

	/*
	 * A command that prints its results may have run elsewhere, as under
	 * ssh, or as no child of ours, as in a container. Its own work would
	 * then count as that of other tasks.
	 */
	if (sides->took_printed)
		return 0;
	array_for_each(own, records, nr_sides) {
		array_for_each(record, own->items, own->nr) {
			const char *list = machine__fact(&(*record)->machine,
							 MACHINE_CPUS);
			struct cpuset cpus;

			if (list && cpuset__parse(&cpus, list))
				busy_watch__add_cpus(&sides->busy, &cpus);
		}
	}
	busy_watch__update(&sides->busy, 0);
	array_for_each(own, records, nr_sides)
		array_for_each(record, own->items, own->nr)
			busy_watch__warn(&sides->busy, *record);
	return 0;
}

const struct side_kind benchmark_sides = {
	.default_time = USUAL_TIME,
	.default_limit = USUAL_LIMIT,
	.can_take_turns = true,
	.open = open_sides,
	.close = close_sides,
	.start = start,
	.wait = wait_for,
	.read = read_trial,
	.end_pair = watch_other_tasks,
};

const struct side_kind extracted_sides = {
	.default_time = USUAL_TIME,
	.default_limit = USUAL_LIMIT,
	.why_no_turns = "--extract reads the figure of a whole run",
	.open = open_sides,
	.close = close_sides,
	.start = run_extracted,
	.read = read_extracted,
};
