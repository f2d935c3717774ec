/* Each waiter sleeps on several words, and is woken through one. */
#include "bench/futex/waiters.h"

static int sleep_on_all(struct worker *worker, atomic_uint *words,
			uint32_t round)
{
	const struct waiters *waiters = (struct waiters *)worker->trial;
	const int index = futex_trial__waitv(&waiters->futex, words,
					     (int)waiters->nr_words, round);

	worker->result = index;
	return index;
}

static int waitv_round(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;
	/*
	 * A different word each round, so that a constant answer cannot pass.
	 */
	const int index = (int)(trial->rounds % waiters->nr_words);
	const int outcome = waiters__time_wake(waiters, index);

	if (outcome)
		return outcome;
	if (waiters__collect(waiters))
		return -1;
	if (waiters->room->disturbed)
		return ROUND_SPOILED;
	pool__for_each(waiter, &waiters->pool)
		if (waiter->result != index)
			return fail("futex_waitv returned index %" PRId64
				    " for a wake on word %d",
				    (int64_t)waiter->result, index);
	return 0;
}

static int waitv_setup(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;

	waiters->sleep = sleep_on_all;
	return futex_trial__probe_waitv(&waiters->futex) ?
		       -1 :
		       waiters__setup(trial);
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

static const struct opt options[] = {
	OPT_WAITERS,
	OPT_NWAKES(1, "waiters to wake with each call"),
	{ OPT_INT('f', "futexes", struct waiters, nr_words, 1, WAITV_MAX_WORDS),
	  .initial = 8, .param = true,
	  .help = "words that each waiter sleeps on" },
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("wake"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_waitv = {
	.name = "futex/waitv",
	.summary = "Time to wake threads that wait on several futexes",
	.example = "-t 8 -f 1,128",
	.workload = 1,
	.size = sizeof(struct waiters),
	.options = options,
	.metrics = metrics,
	.resolve = waiters__resolve,
	.setup = waitv_setup,
	.round = waitv_round,
	.finish = waiters__finish,
	.print = waitv_print,
};
