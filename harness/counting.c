/*
 * Our own process's counters take a few system calls, so they are read right
 * around the timed steps. The rest take files, several for each worker, which
 * cools the caches and lets CPUs go idle. So an untimed step follows that
 * reading, and with turns it is done in only some of them.
 */
#include "harness/counting.h"

#include <math.h>
#include <unistd.h>

#include "harness/pool.h"

/* Workers that are still running after this never sleep. */
#define LONGEST_SETTLING (5 * NSEC_PER_MSEC)
/* Readings of files lie at least this many times their own length apart. */
#define READING_GAP 10

void counting__prepare(struct pk_trial *trial)
{
	if (trial->config.why)
		pmu_events__open(&trial->counting->pmu, 0, false);
}

void counting__exit(struct pk_trial *trial)
{
	pmu_events__close(&trial->counting->pmu);
}

static void period__open(struct period *period, struct usage reading)
{
	period->opening = reading;
	period->open = true;
}

static void period__close(struct period *period, struct usage reading)
{
	usage__add_between(&period->used, &period->opening, &reading);
	period->open = false;
}

void counting__add(struct pk_trial *trial, double operations)
{
	struct counting *counting = trial->counting;

	if (counting->quick.open)
		counting->quick.operations += operations;
	if (counting->slow.open)
		counting->slow.operations += operations;
}

static struct usage read_quick(const struct pk_trial *trial)
{
	struct usage usage = { 0 };

	usage__add_pmu(&usage, &trial->counting->pmu);
	usage__add_self(&usage);
	return usage;
}

static struct usage read_own_work(const struct pk_trial *trial)
{
	struct usage usage = { 0 };

	usage__add_pmu(&usage, &trial->counting->pmu);
	usage__add_thread(&usage);
	return usage;
}

void counting__leave_out(struct pk_trial *trial,
			 void (*work)(struct pk_trial *trial))
{
	struct period *quick = &trial->counting->quick;
	struct usage before, after;

	if (!quick->open) {
		work(trial);
		return;
	}
	before = read_own_work(trial);
	work(trial);
	after = read_own_work(trial);
	usage__add_between(&quick->opening, &before, &after);
}

/*
 * A round may end while workers are on their way to sleep. They would wait for
 * a CPU as long as we read. An interrupt is left for the next step to find.
 */
static void let_workers_settle(struct pk_trial *trial)
{
	const int64_t deadline = clock__now() + LONGEST_SETTLING;

	trial__for_each_pool(pool, trial) {
		pool__for_each(worker, pool) {
			int tries = 0;

			while (worker->running && pool->options.run &&
			       worker__blocking_call(worker) == CALL_NONE)
				if (clock__now() > deadline ||
				    trial__back_off(trial, &tries))
					return;
		}
	}
}

static void add_workers(struct usage *usage, const struct pk_trial *trial)
{
	trial__for_each_pool(pool, trial) {
		const bool processes = pool->options.processes;

		pool__for_each(worker, pool) {
			if (!worker->running)
				continue;
			if (processes)
				usage__add_process(usage, worker->process);
			usage__add_task(usage,
					processes ? worker->process :
						    trial->pid,
					worker->tid);
		}
	}
}

static struct usage read_slow(struct pk_trial *trial)
{
	struct usage usage = { 0 }, self = { 0 };
	struct rusage children;

	if (!trial->bench->pk.continuous)
		let_workers_settle(trial);
	usage__add_machine(&usage);
	add_workers(&usage, trial);
	if (getrusage(RUSAGE_CHILDREN, &children))
		usage.cpu_time = usage.of[COUNTER_SWITCHES] =
			usage.of[COUNTER_FORCED_SWITCHES] =
				usage.of[COUNTER_FAULTS] = NAN;
	else
		usage__add_ended(&usage, &children);
	/* This also brings the time in our own task's file up to date. */
	usage__add_self(&self);
	usage__add_task(&usage, trial->pid, trial->pid);
	trial->counting->own_cpu_time = self.cpu_time;
	return usage;
}

/*
 * What was used since @before, the last reading. Returns if that is all tasks.
 */
static bool read_since(struct pk_trial *trial, const struct usage *before,
		       struct usage *used)
{
	const double own_before = trial->counting->own_cpu_time;
	const struct usage after = read_slow(trial);
	struct usage since = { 0 };

	usage__add_between(&since, before, &after);
	usage__add_between(used, before, &after);
	return usage__covers(&since, since.cpu_time +
					     trial->counting->own_cpu_time -
					     own_before);
}

int counting__resume(struct pk_trial *trial)
{
	struct counting *counting = trial->counting;
	const int64_t start = clock__now();

	if (!counting->step)
		return 0;
	if (start >= counting->next_slow) {
		period__open(&counting->slow, read_slow(trial));
		counting->reading_time = clock__now() - start;
		/* These two are timed from a cold start. */
		if (!trial->config.classic && !trial->bench->whole_runs &&
		    counting->step(counting->arg))
			return -1;
	}
	period__open(&counting->quick, read_quick(trial));
	return 0;
}

int counting__begin(struct pk_trial *trial, int (*step)(void *arg), void *arg)
{
	trial->counting->step = trial->config.why ? step : NULL;
	trial->counting->arg = arg;
	return counting__resume(trial);
}

void counting__pause(struct pk_trial *trial)
{
	struct counting *counting = trial->counting;
	struct period *slow = &counting->slow;

	if (counting->quick.open)
		period__close(&counting->quick, read_quick(trial));
	if (!slow->open)
		return;
	slow->open = false;
	counting->missed_tasks |= !read_since(trial, &slow->opening,
					      &slow->used);
	counting->next_slow = clock__now() +
			      READING_GAP * (2 * counting->reading_time);
}

void worker__note_end(const struct pk_worker *worker)
{
	struct ended_workers *ended = &worker->head.trial->shared->ended;
	struct usage usage = { 0 };

	if (!ended->asked)
		return;
	usage__add_task(&usage, getpid(), worker->tid);
	if (isnan(usage.of[COUNTER_MIGRATIONS] + usage.task_time)) {
		ended->unreadable = true;
		return;
	}
	ended->migrations += (uint64_t)usage.of[COUNTER_MIGRATIONS];
	ended->runqueue_wait += (uint64_t)usage.of[COUNTER_RUNQUEUE_WAIT];
	ended->nr++;
}

/*
 * A task's migrations and waits vanish when it ends, and for a worker to read
 * its own would slow a timed step. So they do that in one more, untimed step.
 */
static int count_ending_workers(struct pk_trial *trial, double *values)
{
	struct ended_workers *ended = &trial->shared->ended;
	struct counting *counting = trial->counting;
	struct period *period = &counting->slow;

	values[COUNTER_MIGRATIONS] = values[COUNTER_RUNQUEUE_WAIT] = NAN;
	if (!trial->nr_pools || isnan(period->used.task_time))
		return 0;
	*period = (struct period){ 0 };
	period__open(period, read_slow(trial));
	ended->asked = true;
	if (counting->step(counting->arg))
		return -1;
	ended->asked = false;
	period->opening.of[COUNTER_MIGRATIONS] -= (double)ended->migrations;
	period->opening.of[COUNTER_RUNQUEUE_WAIT] -=
		(double)ended->runqueue_wait;
	period__close(period, read_slow(trial));
	if (!ended->nr || ended->unreadable)
		return 0;
	values[COUNTER_MIGRATIONS] = period->used.of[COUNTER_MIGRATIONS] /
				     period->operations;
	values[COUNTER_RUNQUEUE_WAIT] = period->used.of[COUNTER_RUNQUEUE_WAIT] /
					period->operations;
	return 0;
}

static void add_period(double *values, struct period *period)
{
	usage__divide_cpu_time(&period->used, &period->opening);
	for (int i = 0; i < NR_COUNTERS; i++)
		values[i] += period->used.of[i] / period->operations;
}

int counting__finish(struct pk_trial *trial, int error)
{
	struct counting *counting = trial->counting;
	struct counters counters = {
		.per = trial__counted_per(trial),
		.user_only = counting->pmu.user_only,
	};
	const int64_t start = clock__now();

	if (!counting->step)
		return error;
	if (!error) {
		counting__pause(trial);
		add_period(counters.values, &counting->quick);
		add_period(counters.values, &counting->slow);
		if (counting->missed_tasks)
			error = count_ending_workers(trial, counters.values);
	}
	/* A step that was cut short has counts, but no operations. */
	array_for_each(value, counters.values, NR_COUNTERS)
		*value = !error && isfinite(*value) ? round_figure(*value) :
						      NAN;
	trial->record->counters = counters__copy(&counters);
	trial->away += clock__now() - start;
	return error;
}
