/* Set-up, the check of mutual exclusion, and the figures that both give. */
#include "bench/lock/contention.h"

#include <string.h>

#include "ui/units.h"
#include "util/number.h"

/* About how long the scheduler leaves a busy thread on its CPU. */
#define TIME_SLICE (4 * NSEC_PER_MSEC)
#define FEWEST_RUNS 2
/*
 * A slice's end cuts one acquisition short. Among this many for each thread,
 * that error is small.
 */
#define FEWEST_ACQUISITIONS 20

static int64_t threads_per_cpu(const struct pk_trial *trial)
{
	return howmany(pk_threads(trial), pk_nr_cpus(trial));
}

/*
 * The shortest slice that gives a true rate when threads share a CPU. Threads
 * with a CPU each always finish their operations.
 */
static int64_t shortest_true_slice(const struct pk_trial *trial)
{
	const struct contention *state = pk_state(trial);

	return FEWEST_ACQUISITIONS *
	       (state->hold + threads_per_cpu(trial) * state->think);
}

/*
 * Where threads share a CPU, makes fewer and longer runs: each thread must get
 * the CPU within a run, and stopping them all after it is slow.
 */
static void lengthen_runs(struct pk_trial *trial)
{
	const int64_t wanted = MAX(threads_per_cpu(trial) * TIME_SLICE,
				   shortest_true_slice(trial));
	const int64_t longest = trial__config(trial)->time / FEWEST_RUNS;

	if (threads_per_cpu(trial) > 1 && !trial__typed(trial, "repeat"))
		trial__limit_runs(trial, MIN(wanted, longest));
}

static void check_slices(struct pk_trial *trial)
{
	const int64_t slice = trial__longest_slice(trial);

	if (threads_per_cpu(trial) > 1 && slice < shortest_true_slice(trial))
		pk_warn(trial, "long_work",
			"the figures are rough, since the threads share CPUs and ran for only %s at a time; shorten --hold and --think, or use fewer threads",
			units__figure((double)slice, "ns").text);
}

static uint64_t iterations_in(int64_t time, int64_t calibration)
{
	const int64_t iterations = (time * calibration + NSEC_PER_USEC / 2) /
				   NSEC_PER_USEC;

	return time ? MAX(iterations, 1) : 0;
}

/* This runs before a sweep forks, so all its points share one calibration. */
int contention__resolve(struct pk_trial *trial)
{
	struct contention *state = pk_state(trial);

	lengthen_runs(trial);
	if (!state->hold && !state->think)
		return 0;
	state->calibration = delay__calibration();
	if (state->calibration < 0)
		return -1;
	state->hold_iterations = iterations_in(state->hold, state->calibration);
	state->think_iterations = iterations_in(state->think,
						state->calibration);
	return 0;
}

int contention__setup(struct pk_trial *trial, const struct pk_lock *kind)
{
	struct contention *state = pk_state(trial);
	const size_t size = (1 + state->nr_lines) * sizeof(struct guarded);

	state->kind = kind;
	state->lock = lock__new(trial, kind);
	state->guarded = state->lock ? pk_map(trial, size) : NULL;
	if (!state->guarded)
		return -1;
	/* Else the first holder would take the page faults. */
	memset(state->guarded, 0, size);
	state->lines = state->guarded + 1;
	if (state->calibration)
		trial__record(trial)->detail.calibration = state->calibration;
	return trial__prepare_contention(trial);
}

int contention__fail(struct pk_trial *trial)
{
	const struct contention *state = pk_state(trial);

	return pk_fail(
		trial, 0,
		"the lock '%s' broke mutual exclusion: it let two threads in at once",
		state->kind->name);
}

static struct metric *add_metric(struct pk_trial *trial, const char *name,
				 const char *unit)
{
	return record__add_metric(trial__record(trial), name, unit,
				  BETTER_LOWER);
}

int contention__finish(struct pk_trial *trial, uint64_t writes, uint64_t timed)
{
	const struct contention *state = pk_state(trial);
	struct metric *cpu;

	if (state->guarded->version != 2 * writes)
		return contention__fail(trial);
	check_slices(trial);
	cpu = add_metric(trial, "cpu", "ns");
	cpu->value = round_figure((double)trial__cpu_time(trial) /
				  (double)MAX(timed, 1));
	array_push(cpu->runs.items, cpu->runs.nr, cpu->value);
	return 0;
}

void contention__report(struct pk_trial *trial, const char *name,
			const char *unit, const struct lengths *lengths)
{
	struct metric *metric = add_metric(trial, name, unit);

	lengths__describe(lengths, metric);
	array_push(metric->runs.items, metric->runs.nr, metric->value);
}

static struct phrase figure_of(const struct printer *printer, const char *name)
{
	const struct metric *metric = record__metric(printer->record, name);

	return units__figure(metric->value, metric->unit);
}

void contention__print(const struct printer *printer, const char *more)
{
	const int64_t threads = printer__param(printer, "threads");
	const int64_t lines = printer__param(printer, "lines");
	const int64_t calibration = printer->record->detail.calibration;

	print_summary(
		printer,
		"%" PRId64
		" thread%s taking the %s lock%s: hold %s, think %s, %" PRId64
		" line%s.",
		threads, plural(threads), printer__choice(printer, "lock"),
		more, format_duration(printer__param(printer, "hold")).text,
		format_duration(printer__param(printer, "think")).text, lines,
		plural(lines));
	if (calibration > 0)
		fprintf(printer->out,
			"# a microsecond of work is %" PRId64 " iterations\n",
			calibration);
	fprintf(printer->out,
		"# CPU time %s an acquisition; fairness %s (Jain's index)\n",
		figure_of(printer, "cpu").text,
		figure_of(printer, "fairness").text);
}

void contention__print_lengths(const struct printer *printer, const char *name,
			       const char *title)
{
	static const enum percentile shown[] = { PERCENTILE_50, PERCENTILE_90,
						 PERCENTILE_99,
						 PERCENTILE_MAX };
	const struct metric *metric = record__metric(printer->record, name);

	if (!metric)
		return;
	fprintf(printer->out, "# %s", title);
	array_for_each(at, shown, ARRAY_SIZE(shown))
		fprintf(printer->out, "%s %s %s", at == shown ? ":" : ",",
			percentile_names[*at],
			units__figure(metric->percentiles[*at], metric->unit)
				.text);
	fputc('\n', printer->out);
}
