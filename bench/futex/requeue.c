/* Move blocked threads from one futex to another. */
#include "bench/futex/waiters.h"

struct requeue {
	struct waiters waiters;
	bool broadcast, pi;
	int nr_calls;
};

/* Wakes up holding the target, and passes it on to the next. */
static int sleep_for_lock(struct worker *worker, atomic_uint *word,
			  uint32_t round)
{
	const struct waiters *waiters = (struct waiters *)worker->trial;
	atomic_uint *target = &waiters->room->target;
	const bool shared = waiters->futex.shared;

	if (futex__call(word, FUTEX_WAIT_REQUEUE_PI, shared, round, 0, target,
			0))
		return -1;
	if (futex__call(target, FUTEX_UNLOCK_PI, shared, 0, 0, NULL, 0))
		return worker__fail(worker, errno, "futex_unlock_pi");
	return 0;
}

static int move(struct requeue *state, atomic_uint *word, int count)
{
	struct waiters *waiters = &state->waiters;
	atomic_uint *target = &waiters->room->target;
	const int moved = state->pi ? futex__call(word, FUTEX_CMP_REQUEUE_PI,
						  waiters->futex.shared, 1,
						  count, target, *word) :
				      futex_trial__requeue(&waiters->futex,
							   word, target, count);

	return moved < 0 ?
		       fail_errno(errno, "futex_%s failed",
				  state->pi ? "cmp_requeue_pi" : "requeue") :
		       moved;
}

static int requeue_round(struct trial *trial)
{
	struct requeue *state = (struct requeue *)trial;
	struct waiters *waiters = &state->waiters;
	atomic_uint *word = waiters__begin_round(waiters);
	int left = waiters->pool.nr, moved = 1, nr_calls = 0;
	int64_t start;

	if (!word)
		return -1;
	start = clock__now();
	for (; left > 0 && moved > 0; left -= moved, nr_calls++)
		moved = move(state, word, (int)waiters->batch);
	trial__sample(trial, METRIC_HEADLINE, (double)(clock__now() - start));
	if (moved < 0 || waiters__count_preemptions(waiters))
		return -1;
	if (!left)
		state->nr_calls = nr_calls;

	if (!state->pi &&
	    futex_trial__wake(&waiters->futex, &waiters->room->target,
			      INT_MAX) < 0)
		return fail_errno(errno, "futex_wake failed");
	return waiters__end_round(waiters, left ? ROUND_SPOILED : 0);
}

static int requeue_resolve(struct trial *trial)
{
	struct requeue *state = (struct requeue *)trial;

	if (state->pi && state->waiters.futex.futex2)
		return fail(
			"--futex2 has no priority inheritance, so it cannot go with --pi");
	if (waiters__resolve(trial))
		return -1;
	if (state->broadcast || state->waiters.batch > trial->config.threads)
		state->waiters.batch = trial->config.threads;
	state->waiters.sleep = state->pi ? sleep_for_lock : NULL;
	state->waiters.uncountable = state->pi;
	return 0;
}

static int requeue_finish(struct trial *trial)
{
	const struct requeue *state = (struct requeue *)trial;

	json__set(trial->detail, "target",
		  json__address(&state->waiters.room->target));
	json__set(trial->detail, "calls", json_integer(state->nr_calls));
	return waiters__finish(trial);
}

static void requeue_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");
	const int64_t calls = json__integer(printer->detail, "calls");
	const bool pi = json__flag(printer->params, "pi");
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
		      json__text(printer->detail, "futex"), pi ? "PI " : "",
		      json__text(printer->detail, "target"),
		      printer__param(printer, "nrequeue"));
	print_runs(printer, pi ? with_pi.text : all.text, all.text);
	futex__print_hash(printer);
}

static const struct opt options[] = {
	OPT_WAITERS,
	{ OPT_INT('q', "nrequeue", struct waiters, batch, 1, INT_MAX),
	  .initial = 1, .perf = true, .param = true,
	  .help = "waiters to move with each call" },
	{ OPT_FLAG('B', "broadcast", struct requeue, broadcast), .perf = true,
	  .param = true, .help = "move all with one call" },
	{ OPT_FLAG('p', "pi", struct requeue, pi), .perf = true, .param = true,
	  .help = "move them to a priority-inheritance futex" },
	OPT_FUTEX2,
	{ 0 },
};

static const struct metric metrics[] = {
	METRIC_TIME("requeue"),
	METRIC_WAKER_PREEMPTIONS,
	{ 0 },
};

const struct benchmark bench_futex_requeue = {
	.name = "futex/requeue",
	.summary = "Time to move blocked threads to another futex",
	.example = "-t 64 -B",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct requeue),
	.options = options,
	.metrics = metrics,
	.resolve = requeue_resolve,
	.setup = waiters__setup,
	.round = requeue_round,
	.finish = requeue_finish,
	.print = requeue_print,
};
