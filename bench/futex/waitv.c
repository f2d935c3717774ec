/* Each waiter sleeps on several words, and is woken through one. */
#include "bench/futex/waiters.h"

struct waitv {
	struct waiters waiters;
	uint32_t rounds;
};

static int sleep_on_all(struct pk_worker *worker, atomic_uint *words,
			uint32_t round)
{
	const struct waiters *waiters = pk_state(pk_worker_trial(worker));
	const int index = futex_options__waitv(&waiters->futex, words,
					       (int)waiters->nr_words, round);

	*waiter__result(worker) = index;
	return index;
}

static int waitv_round(struct pk_trial *trial)
{
	struct waitv *state = pk_state(trial);
	const struct waiters *waiters = &state->waiters;
	/* Wake another word each round, to check the index that waiters get. */
	const int index = (int)(state->rounds++ % waiters->nr_words);

	if (waiters__time_wake(trial, index) || waiters__collect(trial))
		return -1;
	if (waiters->shared->disturbed) {
		pk_spoil(trial);
		return 0;
	}
	for (int i = 0; i < waiters->nr; i++) {
		const int64_t result =
			*waiter__result(pk_pool_worker(waiters->pool, i));

		if (result != index)
			return pk_fail(trial, 0,
				       "futex_waitv returned index %" PRId64
				       " for a wake on word %d",
				       result, index);
	}
	return 0;
}

static int waitv_setup(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);

	waiters->sleep = sleep_on_all;
	return futex__probe_waitv(trial) ? -1 : waiters__setup(trial);
}

static void waitv_print(const struct printer *printer)
{
	print_summary(printer,
		      "%" PRId64 " threads, each blocking on %" PRId64
		      " [%s] futexes, waking up %" PRId64 " at a time.",
		      printer__param(printer, "threads"),
		      printer__param(printer, "futexes"), futex__scope(printer),
		      printer__param(printer, "nwakes"));
	print_headline(printer, "Time to wake all");
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	OPT_WAITERS,
	OPT_NWAKES(1, "waiters to wake with each call"),
	{ PK_INT('f', "futexes", struct waiters, nr_words, 1, WAITV_MAX_WORDS),
	  .initial = 8, .param = true,
	  .help = "words that each waiter sleeps on" },
	{ 0 },
};

static const struct pk_metric metrics[] = {
	PK_TIME("wake"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_waitv = {
	.pk.name = "futex/waitv",
	.pk.summary = "Time to wake threads that wait on several futexes",
	.pk.example = "-t 8 -f 1,128",
	.pk.state_size = sizeof(struct waitv),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = waiters__resolve,
	.pk.setup = waitv_setup,
	.pk.round = waitv_round,
	.pk.finish = futex__finish,
	.print = waitv_print,
	WAITERS_DESCRIPTOR,
};
