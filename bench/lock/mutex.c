/*
 * Threads contend for a lock that admits one. Each holder numbers its
 * acquisition from a shared counter, so fairness needs no clock: the gap since
 * its own last number is how long it starved, and no gap lengthens its streak.
 */
#include <stdlib.h>

#include "bench/lock/contention.h"

struct holder {
	uint64_t next; /* the number after that of its last acquisition */
	uint64_t streak; /* that is under way */
	struct lengths streaks, gaps;
};

static void end_streak(struct holder *holder, uint64_t number)
{
	if (holder->streak)
		lengths__add(&holder->streaks, holder->streak);
	if (number != holder->next)
		lengths__add(&holder->gaps, number - holder->next);
	holder->streak = 0;
}

static void note_acquisition(struct holder *holder, uint64_t number)
{
	if (number != holder->next)
		end_streak(holder, number);
	holder->streak++;
	holder->next = number + 1;
}

static int take_repeatedly(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct contention *state = pk_state(trial);
	const bool *is_timed = worker__timed_flag(worker);
	struct holder *holder = pk_worker_state(worker);
	uint32_t chain = 1;

	while (!pk_stopping(worker)) {
		const bool timed = *is_timed;
		uint64_t number;
		bool alone;

		state->kind->lock(state->lock);
		number = guarded__load(&state->guarded->timed);
		guarded__store(&state->guarded->timed, number + timed);
		alone = contention__write(state, worker, &chain);
		state->kind->unlock(state->lock);

		if (!alone)
			return contention__fail(trial);
		pk_count(worker, 1);
		if (timed)
			note_acquisition(holder, number);
		chain = contention__delay(worker, state->think_steps, chain);
	}
	return 0;
}

static int mutex_work(struct pk_worker *worker)
{
	return worker__contend(worker, take_repeatedly);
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

		/* A thread that never got the lock again starved to the end. */
		end_streak(holder, state->guarded->timed);
		lengths__merge(&all->streaks, &holder->streaks);
		lengths__merge(&all->gaps, &holder->gaps);
		acquisitions += pk_counted(worker);
	}
	error = contention__finish(trial, acquisitions, state->guarded->timed);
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
	.pk.workload = 1,
	.pk.state_size = sizeof(struct contention),
	.pk.worker_size = sizeof(struct holder),
	.pk.options = options,
	.pk.resolve = contention__resolve,
	.pk.setup = mutex_setup,
	.pk.work = mutex_work,
	.pk.finish = mutex_finish,
	.print = mutex_print,
};
