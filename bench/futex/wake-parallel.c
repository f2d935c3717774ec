/* Several wakers at once, each timing one call for its share of the waiters. */
#include <pthread.h>

#include "bench/futex/waiters.h"

enum {
	METRIC_SCATTER = 1
};

static const struct pk_metric metrics[] = {
	PK_TIME("wake"),
	[METRIC_SCATTER] = { .name = "scatter", .unit = "%", .averaged = true },
	{ 0 },
};

struct wake_parallel {
	struct waiters waiters;
	int64_t nr_wakers;
	struct pk_pool *wakers;
	atomic_uint *word;
	/* For --classic: how many have yet to reach the barrier. */
	atomic_uint absent;
	/* The times of all wakers in all kept rounds. */
	struct stats times;
};

/* The result is the time of the call, or -1 if it found too few to wake. */
static int time_share(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct wake_parallel *state = pk_state(trial);
	const int nr = state->waiters.nr, nr_wakers = (int)state->nr_wakers;
	const int share = nr / nr_wakers +
			  (pk_worker_index(worker) < nr % nr_wakers);
	const int64_t start = pk_now();
	const int woken = futex_options__wake(&state->waiters.futex,
					      state->word, share);
	const int64_t time = pk_now() - start;

	if (woken < 0)
		return pk_fail(trial, errno, "futex_wake failed in a worker");
	*waiter__result(worker) = woken == share ? time : -1;
	return 0;
}

static int run_waker(struct pk_worker *worker)
{
	while (pk_await(worker))
		if (time_share(worker))
			return -1;
	return 0;
}

/*
 * As pthread_barrier_wait(), in which the last to come wakes all the others.
 * glibc's has no way out, and aborts if a futex call fails.
 */
static int pass_barrier(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);
	uint32_t absent = --state->absent;

	if (!absent && trial__wake(trial, &state->absent, INT_MAX, false))
		return -1;
	for (; absent; absent = state->absent)
		if (trial__wait(trial, &state->absent, absent, false))
			return -1;
	return 0;
}

static int run_classic_waker(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct waiters *waiters = pk_state(trial);

	if (pass_barrier(trial) || time_share(worker))
		return -1;
	if (waiters->unwinding)
		pthread_exit(NULL);
	return 0;
}

/* perf starts its wakers afresh, meets them at a barrier and joins them. */
static int run_wakers(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);

	if (!trial__config(trial)->classic)
		return pk_pool_release(state->wakers) ?
			       -1 :
			       pk_pool_gather(state->wakers);
	state->absent = state->nr_wakers + 1;
	/*
	 * Do not wait for the wakers to start: we would then always reach the
	 * barrier last and wake them all, which in perf a waker may do.
	 */
	if (pool__launch(state->wakers) || pass_barrier(trial))
		return -1;
	return pk_pool_join(state->wakers);
}

static void add_times(struct stats *times, const struct wake_parallel *state)
{
	for (int i = 0; i < state->nr_wakers; i++)
		stats__add(times, (double)*waiter__result(
					  pk_pool_worker(state->wakers, i)));
}

static int parallel_round(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);
	struct stats times = { 0 };

	state->word = waiters__begin_round(trial);
	if (!state->word || run_wakers(trial))
		return -1;
	add_times(&times, state);
	pk_sample(trial, METRIC_HEADLINE, MAX(times.mean, 0));
	pk_sample(trial, METRIC_SCATTER,
		  times.min < 0 ? 0 : stats__relative_error(&times));
	return waiters__end_round(trial, times.min >= 0);
}

static void parallel_keep(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);

	add_times(&state->times, state);
}

static int parallel_resolve(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);

	if (!state->nr_wakers || state->nr_wakers > pk_threads(trial))
		state->nr_wakers = pk_threads(trial);
	return waiters__resolve(trial);
}

/* In classic workload 1 the main thread woke the wakers, at a higher figure. */
static int64_t parallel_workload(const struct fields *params)
{
	return value__is_true(fields__get(params, "classic")) ? 2 : 1;
}

static int parallel_setup(struct pk_trial *trial)
{
	struct wake_parallel *state = pk_state(trial);
	const bool classic = trial__config(trial)->classic;
	const struct pk_pool_options wakers = {
		.count = (int)state->nr_wakers,
		.run = classic ? run_classic_waker : run_waker,
		.first_cpu = MAX(state->waiters.waker_position, 0),
		.nr_cpus = state->waiters.waker_cpu < 0 ? 0 : 1,
		.floating = classic,
	};

	state->waiters.unwinding = true;
	state->waiters.classic_pause = 200 * NSEC_PER_MSEC;
	if (waiters__setup(trial))
		return -1;
	state->wakers = pk_pool_new(trial, &wakers);
	if (!state->wakers)
		return -1;
	if (classic)
		return 0;
	return pk_pool_start(state->wakers) ? -1 :
					      pk_pool_gather(state->wakers);
}

static int parallel_finish(struct pk_trial *trial)
{
	const struct wake_parallel *state = pk_state(trial);

	detail_percent(trial, "waker_error",
		       stats__relative_error(&state->times));
	return futex__finish(trial);
}

static void parallel_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");
	const int64_t wakers = printer__param(printer, "nwakers");
	const int64_t share = howmany(threads, wakers);
	const struct phrase text =
		phrase("Avg per-thread latency (waking %" PRId64 "/%" PRId64
		       " threads)",
		       share, threads);

	print_summary(printer,
		      "blocking on %" PRId64
		      " threads (at [%s] futex %s), %" PRId64
		      " threads waking up %" PRId64 " at a time.",
		      threads, futex__scope(printer),
		      value__text(printer__detail(printer, "futex")), wakers,
		      share);
	if (threads % wakers && !printer->silent && !printer->simple)
		fprintf(printer->out,
			"# uneven: %" PRId64 " of the wakers wake one fewer\n",
			wakers - threads % wakers);
	print_runs(printer, text.text,
		   record__metric(printer->record,
				  metrics[METRIC_SCATTER].name));
	/* perf's error is over every waker of every round. */
	print_milliseconds(
		printer, text.text,
		printer__flag(printer, "classic") ?
			value__number(printer__detail(printer, "waker_error")) :
			printer__error(printer));
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	OPT_WAITERS,
	{ PK_INT('w', "nwakers", struct wake_parallel, nr_wakers, 0,
		 PK_MAX_THREADS),
	  .abbreviable = true, .param = true,
	  .help = "wakers; 0 for the default, one for each waiter" },
	OPT_FUTEX2,
	{ 0 },
};

const struct benchmark bench_futex_wake_parallel = {
	.pk.name = "futex/wake-parallel",
	.pk.summary = "Time of one wake call while other wakers call too",
	.pk.example = "-t 64 -w 8",
	.pk.state_size = sizeof(struct wake_parallel),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = parallel_resolve,
	.pk.setup = parallel_setup,
	.pk.round = parallel_round,
	.pk.finish = parallel_finish,
	.in_perf = true,
	.workload_of = parallel_workload,
	.keep = parallel_keep,
	.print = parallel_print,
	WAITERS_DESCRIPTOR,
};
