/* A trial from set-up to record. However it ends, its workers are stopped. */
#include "harness/run.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/counting.h"
#include "harness/measure.h"
#include "harness/noise.h"
#include "harness/pool.h"
#include "harness/turn.h"
#include "util/signals.h"

/* The scheduler needs this long to share the CPUs out among busy tasks. */
#define LOAD_SETTLING (200 * NSEC_PER_MSEC)
#define STALL_LIMIT (30 * NSEC_PER_SEC)

static int begin_record(struct pk_trial *trial)
{
	struct record *record = record__new();

	trial->record = record;
	record->benchmark = intern(trial->bench->pk.name);
	record->workload = MAX(trial->bench->pk.workload, 1);
	record->label = intern(trial->config.label);
	record->invocation = intern(trial->options.invocation);
	record->detail.pid = trial->pid;
	record->detail.default_time = benchmark__default_time(trial->bench);
	if (trial->config.load && !trial->bench->pk.round)
		record->detail.settling_time = LOAD_SETTLING;
	if (trial->bench->scales)
		record->detail.scales_with = intern(trial->bench->swept);
	trial__describe_params(trial, &record->params);
	if (trial->bench->workload_of)
		record->workload = trial->bench->workload_of(&record->params);
	if (machine__describe(&record->machine, &trial->cpus))
		return -1;
	noise__judge_clock(trial,
			   machine__fact(&record->machine, MACHINE_CLOCKSOURCE),
			   noise__clock_cost());
	return 0;
}

static int prepare(struct pk_trial *trial)
{
	const int policy = sched_getscheduler(0);

	if (policy < 0)
		return fail_errno(errno, "cannot read the scheduling policy");
	trial->realtime = policy == SCHED_FIFO || policy == SCHED_RR;
	if (clock__check())
		return -1;
	if (trial->config.mlockall && mlockall(MCL_CURRENT | MCL_FUTURE))
		return fail_errno(errno,
				  "cannot lock memory (raise ulimit -l)");
	trial->shared = trial__map_as(trial, sizeof(*trial->shared),
				      MAP_SHARED);
	trial->last_tick = signals__ticks();
	trial->complaints = complain__count();
	return trial->shared ? signals__start_ticks() : -1;
}

/* Under --load or after sleeps, the CPU's speed no longer decides a figure. */
static void note_reference(struct pk_trial *trial)
{
	const char *const *name = trial->bench->follow_reference;

	trial->record->reference = speed__reference(&trial->speed);
	if (isnan(trial->record->reference) || trial->config.load ||
	    trial->pauses)
		return;
	for (; name && *name; name++) {
		struct metric *metric = record__metric(trial->record, *name);

		if (metric)
			metric->follows_reference = true;
	}
}

/* Once every process is reaped, so that its time counts as ours. */
static void note_busy(struct pk_trial *trial, const struct noise *before)
{
	const struct noise after = noise__read(&trial->cpus);
	const char *text = noise__busy(before, &after, trial->nr_cpus);

	if (text)
		warnings__add(&trial->record->warnings, WARNING_BUSY, text);
}

static int measure(struct pk_trial *trial, struct noise *before)
{
	const struct pk_benchmark *bench = &trial->bench->pk;
	struct noise after;
	int error;

	trial->record->dropped = 0;
	turn__note_set_up(trial);
	*before = noise__read(&trial->cpus);
	if (load__run(trial))
		return -1;
	if (bench->round)
		error = measure__rounds(trial);
	else
		error = bench->loop ? measure__loops(trial) :
				      measure__work(trial);
	load__rest(trial);
	if (trial->started)
		trial->record->elapsed = clock__now() - trial->started -
					 trial->away;
	trial->record->took_turns = trial->turn->typical.nr;
	after = noise__read(&trial->cpus);
	noise__judge(trial->record, trial->nr_cpus, before, &after);
	note_reference(trial);
	if (!error)
		profiling__finish(trial);

	if (trial->failed || (error && !signals__interrupt()) ||
	    trial__check_affinity(trial))
		return -1;
	/* So that the finish hook sees what free-running workers left. */
	if (bench->work && trial__stop_workers(trial))
		return -1;
	if (bench->finish && trial->record->nr_metrics &&
	    trial__hook(trial, "finish", bench->finish(trial))) {
		trial->failed = true;
		return -1;
	}
	return error;
}

/* An error is a failure, unless it stands for a skip or an interrupt. */
static void note_error(struct pk_trial *trial)
{
	if (trial->record->status == TRIAL_SKIPPED)
		return;
	trial->record->status = TRIAL_INTERRUPTED;
	trial->failed |= !signals__interrupt();
}

static void set_up_and_measure(struct pk_trial *trial)
{
	const struct pk_benchmark *bench = &trial->bench->pk;
	const bool takes_turns = trial->turn->taking;
	struct noise before = { 0 };
	int result;

	counting__prepare(trial);
	result = bench->setup ? bench->setup(trial) : 0;
	if (trial__hook(trial, "setup", result) || measure(trial, &before))
		note_error(trial);
	if (!trial__stop_workers(trial) && !result && bench->teardown)
		bench->teardown(trial);
	counting__exit(trial);
	trial__report_failure(trial);
	load__stop(trial);
	/* Between turns the other side ran, so compare judges that itself. */
	if (before.total && !takes_turns)
		note_busy(trial, &before);
}

struct record *trial__run(struct pk_trial *trial,
			  const struct run_options *options)
{
	struct counting counting = { 0 };
	struct turn turn = { 0 };

	trial->counting = &counting;
	trial->turn = &turn;
	trial->options = *options;
	trial->options.stall_limit = options->stall_limit ?: STALL_LIMIT;
	trial->pid = getpid();
	trial->affinity = trial->cpus;
	trial->done = -1;

	if (begin_record(trial) || prepare(trial))
		trial->failed = true;
	else if (instructions__admit(trial) || turn__arrive(trial) ||
		 load__start(trial) || profiling__prepare(trial))
		note_error(trial);
	else
		set_up_and_measure(trial);
	load__stop(trial);
	if (!trial->failed)
		instructions__convert(trial);
	if (signals__stop_ticks())
		trial->failed = true;
	if (cpuset__set_affinity(&trial->cpus))
		pk_fail(trial, errno,
			"cannot restore the affinity; a CPU may have gone offline");
	profiling__exit(trial);
	trial__release(trial);
	free(turn.typical.items);
	trial->counting = NULL;
	trial->turn = NULL;
	if (!trial->failed)
		return trial->record;
	record__delete(trial->record);
	return NULL;
}
