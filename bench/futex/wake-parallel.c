/* Several wakers at once, each timing one call for its share of the waiters. */
#include "bench/futex/waiters.h"

enum {
	METRIC_SCATTER = 1
};

struct wake_parallel {
	struct waiters waiters;
	int64_t nr_wakers;
	struct pool wakers;
	struct cpuset waker_cpus;
	atomic_uint *word;
};

/* Its result is the time of its call, or -1 if it found too few to wake. */
static int run_waker(struct worker *worker)
{
	struct wake_parallel *state = (struct wake_parallel *)worker->trial;
	const int nr = state->waiters.pool.nr, nr_wakers = state->wakers.nr;
	const int share = nr / nr_wakers + (worker->index < nr % nr_wakers);

	while (worker__await(worker)) {
		const int64_t start = clock__now();
		const int woken = futex_trial__wake(&state->waiters.futex,
						    state->word, share);
		const int64_t time = clock__now() - start;

		if (woken < 0)
			return worker__fail(worker, errno, "futex_wake");
		worker->result = woken == share ? time : -1;
		if (worker->trial->config.classic) {
			worker__arrive(worker);
			break;
		}
	}
	return 0;
}

static int start_wakers(struct wake_parallel *state)
{
	return pool__start(&state->wakers, &state->waiters.futex.trial) ?
		       -1 :
		       pool__gather(&state->wakers);
}

static int parallel_resolve(struct trial *trial)
{
	struct wake_parallel *state = (struct wake_parallel *)trial;

	if (waiters__resolve(trial))
		return -1;
	if (!state->nr_wakers || state->nr_wakers > trial->config.threads)
		state->nr_wakers = trial->config.threads;
	return 0;
}

static int parallel_setup(struct trial *trial)
{
	struct wake_parallel *state = (struct wake_parallel *)trial;
	const int waker_cpu = (int)state->waiters.waker_cpu;

	if (waker_cpu < 0)
		state->waker_cpus = trial->cpus;
	else
		cpuset__add(&state->waker_cpus, waker_cpu);
	state->wakers = (struct pool){ .nr = (int)state->nr_wakers,
				       .run = run_waker,
				       .cpus = &state->waker_cpus,
				       .after_cpu = -1,
				       .floating = trial->config.classic };
	state->waiters.unwinding = true;
	state->waiters.classic_pause = 200 * NSEC_PER_MSEC;
	if (waiters__setup(trial))
		return -1;
	return trial->config.classic ? 0 : start_wakers(state);
}

static int parallel_round(struct trial *trial)
{
	struct wake_parallel *state = (struct wake_parallel *)trial;
	const bool classic = trial->config.classic;
	struct stats times = { 0 };

	state->word = waiters__begin_round(&state->waiters);
	if (!state->word || (classic && start_wakers(state)) ||
	    pool__release(&state->wakers) || pool__gather(&state->wakers) ||
	    (classic && pool__join(&state->wakers)))
		return -1;
	pool__for_each(waker, &state->wakers)
		stats__add(&times, (double)waker->result);
	trial__sample(trial, METRIC_HEADLINE, times.mean);
	trial__sample(trial, METRIC_SCATTER, stats__relative_error(&times));
	return waiters__end_round(&state->waiters,
				  times.min < 0 ? ROUND_SPOILED : 0);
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
		      json__text(printer->detail, "futex"), wakers, share);
	if (threads % wakers && !printer->silent && !printer->simple)
		fprintf(printer->out,
			"# uneven: %" PRId64 " of the wakers wake one fewer\n",
			wakers - threads % wakers);
	print_runs(printer, text.text, text.text);
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_WAITERS,
	{ OPT_INT('w', "nwakers", struct wake_parallel, nr_wakers, 0,
		  MAX_THREADS),
	  .perf = true, .param = true,
	  .help = "wakers; 0 for the default, one for each waiter" },
	OPT_FUTEX2,
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("wake"),
	[METRIC_SCATTER] = { .name = "scatter", .unit = "%", .averaged = true },
	{ 0 },
};

const struct benchmark bench_futex_wake_parallel = {
	.name = "futex/wake-parallel",
	.summary = "Time of one wake call while other wakers call too",
	.example = "-t 64 -w 8",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct wake_parallel),
	.options = options,
	.metrics = metrics,
	.resolve = parallel_resolve,
	.setup = parallel_setup,
	.round = parallel_round,
	.finish = waiters__finish,
	.print = parallel_print,
};
