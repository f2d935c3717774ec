/*
 * Threads take one lock to read or to write, at random. Readers cannot number
 * their acquisitions without contending for the counter, so a writer's
 * starvation is a time.
 */
#include <stdlib.h>

#include "bench/lock/contention.h"
#include "util/random.h"

/* Two readings of the clock cost as much as a lock, so few writes are timed. */
#define WRITES_PER_SAMPLE 16

enum {
	READS,
	WRITES
};

struct rwlock {
	struct contention contention;
	double readers;
};

struct holder {
	struct random random;
	uint64_t writes, timed_writes, timed;
	struct lengths waits;
};

/* These two return false if a writer was inside too. */
static bool read_once(const struct contention *state, struct pk_worker *worker,
		      uint32_t *chain)
{
	const _Atomic uint64_t *version = &state->guarded->version;
	uint64_t found;
	bool alone;

	state->kind->read_lock(state->lock);
	found = guarded__load(version);
	for (int64_t i = 0; i < state->nr_lines; i++)
		*chain += (uint32_t)guarded__load(&state->lines[i].version);
	*chain = contention__delay(worker, state->hold_iterations,
				   *chain + (uint32_t)found);
	alone = found % 2 == 0 && guarded__load(version) == found;
	state->kind->read_unlock(state->lock);
	worker__count_as(worker, READS, 1);
	return alone;
}

static bool write_once(const struct contention *state, struct pk_worker *worker,
		       uint32_t *chain)
{
	struct holder *holder = pk_worker_state(worker);
	const bool sampled = *worker__timed_flag(worker) &&
			     holder->timed_writes++ % WRITES_PER_SAMPLE == 0;
	const int64_t start = sampled ? pk_now() : 0;
	int64_t end;
	bool alone;

	state->kind->lock(state->lock);
	end = sampled ? pk_now() : 0;
	alone = contention__write(state, worker, chain);
	state->kind->unlock(state->lock);
	if (sampled)
		lengths__add(&holder->waits, end - start);
	holder->writes++;
	worker__count_as(worker, WRITES, 1);
	return alone;
}

static int take_repeatedly(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct rwlock *rwlock = pk_state(trial);
	const struct contention *state = &rwlock->contention;
	const double share = rwlock->readers / 100;
	const bool *is_timed = worker__timed_flag(worker);
	struct holder *holder = pk_worker_state(worker);
	uint32_t chain = 1;

	/* Each thread has its own sequence, the same in every trial. */
	if (!holder->random.state)
		holder->random.state = pk_worker_index(worker) + 1;
	do {
		if (!(random__fraction(&holder->random) < share ?
			      read_once(state, worker, &chain) :
			      write_once(state, worker, &chain)))
			return contention__fail(trial);
		holder->timed += *is_timed;
		chain = contention__delay(worker, state->think_iterations,
					  chain);
	} while (!pk_stopping(worker));
	return 0;
}

static int rwlock_work(struct pk_worker *worker)
{
	return worker__contend(worker, take_repeatedly);
}

static int rwlock_setup(struct pk_trial *trial)
{
	const struct contention *state = pk_state(trial);

	return contention__setup(trial, locks__rwlock(state->choice));
}

static int rwlock_finish(struct pk_trial *trial)
{
	struct holder *all = xcalloc(1, sizeof(*all));
	int error;

	for (int i = 0; i < pk_threads(trial); i++) {
		const struct holder *holder =
			pk_worker_state(pk_pool_worker(pk_work_pool(trial), i));

		all->timed += holder->timed;
		all->writes += holder->writes;
		all->timed_writes += holder->timed_writes;
		lengths__merge(&all->waits, &holder->waits);
	}
	error = contention__finish(trial, all->writes, all->timed);
	if (all->timed_writes)
		contention__report(trial, "starvation", "ns", &all->waits);
	free(all);
	return error;
}

static void rwlock_print(const struct printer *printer)
{
	const double readers =
		value__number(fields__get(&printer->record->params, "readers"));

	contention__print(printer, phrase(", %g%% to read", readers).text);
	contention__print_lengths(printer, "starvation",
				  "starvation (a writer's wait)");
	print_headline(printer, "Acquisitions");
}

static const struct pk_option options[] = {
	OPT_CONTENTION(rwlock_names),
	{ PK_DECIMAL(0, "readers", struct rwlock, readers, 0, 100),
	  .initial = 90, .param = true,
	  .help = "share of the acquisitions that are to read" },
	{ 0 },
};

static const char *const counters[] = {
	[READS] = "reads", [WRITES] = "writes", NULL
};

const struct benchmark bench_lock_rwlock = {
	.pk.name = "lock/rwlock",
	.pk.summary = "Rate of a readers-writer lock, and its writers' waits",
	.pk.example = "--lock pthread,writer --readers 50,99 --time 50ms",
	.pk.state_size = sizeof(struct rwlock),
	.pk.worker_size = sizeof(struct holder),
	.no_count = "nobody got the lock",
	.pk.options = options,
	.pk.resolve = contention__resolve,
	.pk.setup = rwlock_setup,
	.pk.work = rwlock_work,
	.pk.finish = rwlock_finish,
	.counters = counters,
	.print = rwlock_print,
	.uncountable = "it measures contention between CPUs",
};
