/*
 * Without a rate, an idle worker joins its dispatcher's list and is woken for
 * another request. With one, requests are numbered, fall due evenly, and go to
 * the workers in rotation, queueing behind any that is held up.
 */
#include "bench/sched/dispatch.h"

#include <errno.h>
#include <sys/prctl.h>

#include "harness/benchmark.h"
#include "util/clock.h"

static struct task *task_of(const struct pk_pool *pool, int64_t index)
{
	return pk_worker_state(pk_pool_worker(pool, (int)index));
}

static int sleep_while_idle(struct pk_trial *trial, struct task *task)
{
	while (task->idle)
		if (trial__wait(trial, &task->idle, true, false))
			return -1;
	return 0;
}

static int wake_if_idle(struct pk_trial *trial, struct task *task, int64_t now)
{
	if (!task->idle)
		return 0;
	task->stamp = now;
	task->idle = false;
	return trial__wake(trial, &task->idle, 1, false);
}

/* Returns the time at which the worker ran again, or -1. */
static int64_t time_wakeup(struct pk_worker *worker)
{
	struct task *task = pk_worker_state(worker);
	int64_t stamp, now;

	if (sleep_while_idle(pk_worker_trial(worker), task))
		return -1;
	stamp = task->stamp;
	now = pk_now();
	pk_sample_span(worker, METRIC_WAKEUP, stamp, now);
	return now;
}

static int time_request(struct pk_worker *worker, int64_t start)
{
	const struct dispatch *state = pk_state(pk_worker_trial(worker));

	if (request__serve(&state->request, worker))
		return -1;
	pk_sample_span(worker, METRIC_REQUEST, start, pk_now());
	pk_count(worker, 1);
	return 0;
}

static int serve_freely(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct dispatch *state = pk_state(trial);
	struct task *task = pk_worker_state(worker);
	struct task *dispatcher =
		task_of(state->dispatchers,
			pk_worker_index(worker) % state->nr_dispatchers);

	while (!pk_stopping(worker)) {
		struct task *next = dispatcher->list;
		int64_t start;

		task->idle = true;
		do
			task->list = next;
		while (!atomic_compare_exchange_weak(&dispatcher->list, &next,
						     task));
		start = wake_if_idle(trial, dispatcher, 0) ?:
							     time_wakeup(worker);
		if (start < 0 || time_request(worker, start))
			return -1;
	}
	return 0;
}

static int dispatch_freely(struct pk_worker *dispatcher)
{
	struct pk_trial *trial = pk_worker_trial(dispatcher);
	struct task *self = pk_worker_state(dispatcher);

	while (!pk_stopping(dispatcher)) {
		struct task *task, *next;
		int64_t now;

		self->idle = true;
		if (!self->list && sleep_while_idle(trial, self))
			return -1;
		self->idle = false;
		task = atomic_exchange(&self->list, NULL);
		/*
		 * All get the same start time, so that if the dispatcher is
		 * preempted here, the delay counts as their latency.
		 */
		for (now = pk_now(); task; task = next) {
			next = task->list;
			if (wake_if_idle(trial, task, now))
				return -1;
		}
	}
	return 0;
}

static int64_t due_time(const struct dispatch *state, int64_t number)
{
	/* In two parts, since number * NSEC_PER_SEC can overflow. */
	return state->first_due + number / state->rate * NSEC_PER_SEC +
	       number % state->rate * NSEC_PER_SEC / state->rate;
}

/* Skips the requests that fell due during a stop, by a multiple of @stride. */
static int64_t skip_stale(struct pk_trial *trial, int64_t number,
			  int64_t stride)
{
	const struct dispatch *state = pk_state(trial);
	const double behind =
		(double)(pk_resumed(trial) - due_time(state, number));
	const double stale = behind * (double)state->rate / NSEC_PER_SEC;

	return behind > 0 ? number + roundup((int64_t)stale + 1, stride) :
			    number;
}

static int serve_paced(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct dispatch *state = pk_state(trial);
	struct task *task = pk_worker_state(worker);
	int64_t number = pk_worker_index(worker);

	while (!pk_stopping(worker)) {
		number = skip_stale(trial, number, state->nr_workers);
		task->idle = true;
		if (number >= task->arrived) {
			if (time_wakeup(worker) < 0)
				return -1;
			continue;
		}
		task->idle = false;
		if (time_request(worker, due_time(state, number)))
			return -1;
		number += state->nr_workers;
	}
	return 0;
}

static int dispatch_paced(struct pk_worker *dispatcher)
{
	struct pk_trial *trial = pk_worker_trial(dispatcher);
	const struct dispatch *state = pk_state(trial);
	int64_t number = pk_worker_index(dispatcher);

	/* The usual slack would make every request arrive 50 us late. */
	if (prctl(PR_SET_TIMERSLACK, 1UL))
		return pk_fail(trial, errno, "cannot set the timer slack");
	for (; !pk_stopping(dispatcher); number += state->nr_dispatchers) {
		struct task *task;

		number = skip_stale(trial, number, state->nr_dispatchers);
		task = task_of(state->workers, number % state->nr_workers);
		if (pk_sleep_until(trial, due_time(state, number)))
			return -1;
		task->arrived = number + 1;
		if (wake_if_idle(trial, task, pk_now()))
			return -1;
	}
	return 0;
}

static int run_worker(struct pk_worker *worker)
{
	const struct dispatch *state = pk_state(pk_worker_trial(worker));

	request__fill(&state->request, worker);
	if (!pk_await(worker))
		return 0;
	return state->rate ? serve_paced(worker) : serve_freely(worker);
}

int dispatch__setup(struct pk_trial *trial)
{
	struct dispatch *state = pk_state(trial);
	const struct pk_pool_options workers = { .count = state->nr_workers,
						 .run = run_worker,
						 .floating = true };
	const struct pk_pool_options dispatchers = {
		.count = (int)state->nr_dispatchers,
		.run = state->rate ? dispatch_paced : dispatch_freely,
		.floating = true
	};

	if (request__setup(&state->request, trial, state->nr_workers))
		return -1;
	state->workers = pk_pool_new(trial, &workers);
	state->dispatchers = state->workers ? pk_pool_new(trial, &dispatchers) :
					      NULL;
	if (!state->dispatchers || pk_pool_start(state->workers) ||
	    pk_pool_gather(state->workers))
		return -1;
	state->first_due = pk_now();
	return pk_pool_start(state->dispatchers) ?:
		       pk_pool_release(state->workers);
}
