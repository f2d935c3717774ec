/*
 * Threads contend for a lock that admits one. Each holder numbers its
 * acquisition from a shared counter, so fairness needs no clock: the gap since
 * its own last number is how long it starved, and no gap lengthens its streak.
 */
#include <stdlib.h>

#include "bench/lock/contention.h"

struct holder {
	/* Its streak under way has the numbers from .first to before .next. */
	uint64_t first, next;
	struct lengths streaks, gaps;
};

/*
 * Records the thread's streak and the gap after it; the next begins at @number.
 */
static void end_streak(struct holder *holder, uint64_t next, uint64_t number)
{
	if (next != holder->first)
		lengths__add(&holder->streaks, next - holder->first);
	if (number != next)
		lengths__add(&holder->gaps, number - next);
	holder->first = number;
}

/*
 * Inlined once for each value of @works, so that an empty critical section
 * costs only one load and one store. Two holders at once lose an update of the
 * counter: one finds it has gone back, or else the finish hook finds it short.
 */
static inline __attribute__((always_inline)) int take_repeatedly(
	struct pk_worker *worker, bool works)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct contention state = *(struct contention *)pk_state(trial);
	const struct pk_lock kind = *state.kind;
	const bool *is_timed = worker__timed_flag(worker);
	struct holder *holder = pk_worker_state(worker);
	uint64_t next = holder->next;
	uint32_t chain = 1;

	do {
		uint64_t number;
		bool alone;

		kind.lock(state.lock);
		number = guarded__load(&state.guarded->timed);
		alone = !works || contention__write(&state, worker, &chain);
		guarded__store(&state.guarded->timed, number + *is_timed);
		kind.unlock(state.lock);

		if (!alone || number < next)
			return contention__fail(trial);
		pk_count(worker, 1);
		if (*is_timed) {
			if (number != next)
				end_streak(holder, next, number);
			next = number + 1;
		}
		if (works)
			chain = contention__delay(worker,
						  state.think_iterations,
						  chain);
	} while (!pk_stopping(worker));
	holder->next = next;
	return 0;
}

static bool has_work(const struct contention *state)
{
	return state->hold || state->think || state->nr_lines;
}

static int take_with_work(struct pk_worker *worker)
{
	return take_repeatedly(worker, true);
}

static int take_without_work(struct pk_worker *worker)
{
	return take_repeatedly(worker, false);
}

static int mutex_work(struct pk_worker *worker)
{
	return worker__contend(worker,
			       has_work(pk_state(pk_worker_trial(worker))) ?
				       take_with_work :
				       take_without_work);
}

static int mutex_setup(struct pk_trial *trial)
{
	const struct contention *state = pk_state(trial);

	return contention__setup(trial, locks__mutex(state->choice));
}

static int mutex_finish(struct pk_trial *trial)
{
	const struct contention *state = pk_state(trial);
	struct holder *all = xcalloc(1, sizeof(*all));
	uint64_t acquisitions = 0;
	int error;

	for (int i = 0; i < pk_threads(trial); i++) {
		const struct pk_worker *worker =
			pk_pool_worker(pk_work_pool(trial), i);
		struct holder *holder = pk_worker_state(worker);

		/*
		 * The gap after a thread's last streak lasts to the end of the
		 * trial.
		 */
		end_streak(holder, holder->next,
			   MAX(state->guarded->timed, holder->next));
		lengths__merge(&all->streaks, &holder->streaks);
		lengths__merge(&all->gaps, &holder->gaps);
		acquisitions += pk_counted(worker);
	}
	if (all->streaks.sum != state->guarded->timed)
		error = contention__fail(trial);
	else
		error = contention__finish(trial,
					   has_work(state) ? acquisitions : 0,
					   state->guarded->timed);
	contention__report(trial, "streak", "count", &all->streaks);
	contention__report(trial, "starvation", "count", &all->gaps);
	free(all);
	return error;
}

static void mutex_print(const struct printer *printer)
{
	contention__print(printer, "");
	if (printer__param(printer, "threads") > 1) {
		contention__print_lengths(printer, "streak",
					  "streak (acquisitions in a row)");
		contention__print_lengths(printer, "starvation",
					  "starvation (others' in between)");
	}
	print_headline(printer, "Acquisitions");
}

static const struct pk_option options[] = {
	OPT_CONTENTION(mutex_names),
	{ 0 },
};

const struct benchmark bench_lock_mutex = {
	.pk.name = "lock/mutex",
	.pk.summary = "Rate and fairness of a contended mutex or spinning lock",
	.pk.example =
		"--lock pthread,spin,mcs -t 1..4 --hold 100ns --time 50ms",
	.pk.state_size = sizeof(struct contention),
	.pk.worker_size = sizeof(struct holder),
	.no_count = "nobody got the lock",
	.pk.options = options,
	.pk.resolve = contention__resolve,
	.pk.setup = mutex_setup,
	.pk.work = mutex_work,
	.pk.finish = mutex_finish,
	.print = mutex_print,
	.uncountable = "it measures contention between CPUs",
};
