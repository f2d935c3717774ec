/* Move blocked threads from one futex to another. */
#include "bench/futex/waiters.h"

struct requeue {
	struct waiters waiters;
	bool broadcast;
	int nr_calls;
};

/* Wakes up holding the target, and passes it on to the next. */
static int sleep_for_lock(struct pk_worker *worker, atomic_uint *word,
			  uint32_t round)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct waiters *waiters = pk_state(trial);
	atomic_uint *target = &waiters->shared->target;
	const bool shared = waiters->futex.shared;

	if (futex__call(word, FUTEX_WAIT_REQUEUE_PI, shared, round, 0, target,
			0))
		return -1;
	if (futex__call(target, FUTEX_UNLOCK_PI, shared, 0, 0, NULL, 0))
		return pk_fail(trial, errno,
			       "futex_unlock_pi failed in a worker");
	return 0;
}

/* Returns how many it moved, or -1. */
static int move(struct pk_trial *trial, atomic_uint *word, int left)
{
	const struct waiters *waiters = pk_state(trial);
	atomic_uint *target = &waiters->shared->target;
	const int count = (int)waiters->batch;
	const int moved = waiters->pi ?
				  futex__call(word, FUTEX_CMP_REQUEUE_PI,
					      waiters->futex.shared, 1, count,
					      target, *word) :
				  futex_options__requeue(&waiters->futex, word,
							 target, count);

	if (moved < 0)
		return pk_fail(trial, errno, "futex_%s failed",
			       waiters->pi ? "cmp_requeue_pi" : "requeue");
	/*
	 * Some kernels do not count those moved. Assume that all were; the wake
	 * that ends the round checks it.
	 */
	return waiters->requeue == REQUEUE_OMITS_MOVED ? MIN(count, left) :
							 moved;
}

static int requeue_round(struct pk_trial *trial)
{
	struct requeue *state = pk_state(trial);
	struct waiters *waiters = &state->waiters;
	atomic_uint *word = waiters__begin_round(trial);
	int left = waiters->nr, moved = 1, nr_calls = 0;
	int64_t start;

	if (!word)
		return -1;
	start = pk_now();
	for (; left > 0 && moved > 0; left -= moved, nr_calls++)
		moved = move(trial, word, left);
	pk_sample(trial, METRIC_HEADLINE, (double)(pk_now() - start));
	if (moved < 0 || waiters__count_preemptions(trial))
		return -1;
	if (!left)
		state->nr_calls = nr_calls;
	if (waiters->pi)
		return waiters__end_round(trial, !left);

	moved = futex_options__wake(&waiters->futex, &waiters->shared->target,
				    INT_MAX);
	if (moved < 0)
		return pk_fail(trial, errno, "futex_wake failed");
	return waiters__end_round(trial, moved == waiters->nr);
}

static int requeue_resolve(struct pk_trial *trial)
{
	struct requeue *state = pk_state(trial);
	struct waiters *waiters = &state->waiters;

	if (waiters->pi && waiters->futex.futex2)
		return pk_fail(
			trial, 0,
			"--futex2 has no priority inheritance, so it cannot go with --pi");
	if (state->broadcast || waiters->batch > pk_threads(trial))
		waiters->batch = pk_threads(trial);
	waiters->sleep = waiters->pi ? sleep_for_lock : NULL;
	return waiters__resolve(trial);
}

static int requeue_finish(struct pk_trial *trial)
{
	const struct requeue *state = pk_state(trial);

	detail_address(trial, "target", &state->waiters.shared->target);
	pk_detail_int(trial, "calls", state->nr_calls);
	return futex__finish(trial);
}

static void requeue_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");
	const int64_t calls = printer__detail(printer, "calls").integer;
	const bool pi = printer__flag(printer, "pi");
	const struct phrase all = phrase("Requeued %" PRId64 " of %" PRId64
					 " threads",
					 threads, threads);
	/* As in perf, each call counts as one wake-up. */
	const struct phrase with_pi = phrase("Awoke and Requeued (%" PRId64
					     "+%" PRId64 ") of %" PRId64
					     " threads",
					     calls, threads - calls, threads);

	print_summary(printer,
		      "Requeuing %" PRId64
		      " threads (from [%s] %s to %s%s), %" PRId64 " at a time.",
		      threads, futex__scope(printer),
		      value__text(printer__detail(printer, "futex")),
		      pi ? "PI " : "",
		      value__text(printer__detail(printer, "target")),
		      printer__param(printer, "nrequeue"));
	print_runs(printer, pi ? with_pi.text : all.text, NULL);
	print_milliseconds(printer, all.text, printer__error(printer));
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	OPT_WAITERS,
	{ PK_INT('q', "nrequeue", struct waiters, batch, 1, INT_MAX),
	  .initial = 1, .abbreviable = true, .param = true,
	  .help = "waiters to move with each call" },
	{ PK_FLAG('B', "broadcast", struct requeue, broadcast),
	  .abbreviable = true, .param = true,
	  .help = "move all with one call" },
	{ PK_FLAG('p', "pi", struct waiters, pi), .abbreviable = true,
	  .param = true, .help = "move them to a priority-inheritance futex" },
	OPT_FUTEX2,
	{ 0 },
};

static const struct pk_metric metrics[] = {
	PK_TIME("requeue"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_requeue = {
	.pk.name = "futex/requeue",
	.pk.summary = "Time to move blocked threads to another futex",
	.pk.example = "-t 64 -B",
	.pk.state_size = sizeof(struct requeue),
	.pk.options = options,
	.pk.metrics = metrics,
	.pk.resolve = requeue_resolve,
	.pk.setup = waiters__setup,
	.pk.round = requeue_round,
	.pk.finish = requeue_finish,
	.in_perf = true,
	.follow_reference = (const char *const[]){ "requeue", NULL },
	.print = requeue_print,
	WAITERS_DESCRIPTOR,
};
