/*
 * What `lock mutex` and `lock rwlock` share: threads take one lock, work while
 * they hold it, release it, and work outside. Each benchmark's state begins
 * with a struct contention.
 */
#ifndef PERFKIT_BENCH_LOCK_CONTENTION_H
#define PERFKIT_BENCH_LOCK_CONTENTION_H

#include <stdatomic.h>

#include "arch/work.h"
#include "bench/lock/lengths.h"
#include "bench/lock/locks.h"
#include "bench/printer.h"

#define MAX_DELAY (100 * NSEC_PER_MSEC)
#define MAX_LINES 65536
/* A delay longer than this, some 20 us, is run in parts. */
#define DELAY_PART 16384

/*
 * What the lock protects. Atomic, so that a broken lock causes no undefined
 * behaviour.
 */
struct guarded {
	/* Rises as each writer enters and leaves: odd while one is inside. */
	_Atomic uint64_t version;
	/* For lock mutex: the acquisitions that the figures cover. */
	_Atomic uint64_t timed;
} APART;

struct contention {
	int choice;
	int64_t hold, think, nr_lines;

	int64_t calibration; /* 0 if there is no delay */
	uint64_t hold_iterations, think_iterations;
	const struct pk_lock *kind;
	void *lock;
	struct guarded *guarded, *lines;
};

/* clang-format off */
#define OPT_CONTENTION(names) \
	PK_THREADS("threads; 0 for the default, one for each CPU"), \
	{ PK_CHOICE(0, "lock", struct contention, choice), .choices = (names), \
	  .param = true, .help = "the lock (default pthread), a list, or all" }, \
	{ PK_DURATION(0, "hold", struct contention, hold, 0, MAX_DELAY), \
	  .param = true, .help = "work while holding the lock (default none)" }, \
	{ PK_DURATION(0, "think", struct contention, think, 0, MAX_DELAY), \
	  .param = true, .help = "work between acquisitions (default none)" }, \
	{ PK_INT(0, "lines", struct contention, nr_lines, 0, MAX_LINES), \
	  .param = true, \
	  .help = "shared cache lines to touch while holding it (default 0)" }, \
	OPT_PIN
/* clang-format on */

int contention__resolve(struct pk_trial *trial);
int contention__setup(struct pk_trial *trial, const struct pk_lock *kind);
/* Fails the trial for a lock that let two threads in. */
int contention__fail(struct pk_trial *trial);
/* Checks that no write was lost. Adds the CPU time for each of @timed. */
int contention__finish(struct pk_trial *trial, uint64_t writes, uint64_t timed);
void contention__report(struct pk_trial *trial, const char *name,
			const char *unit, const struct lengths *lengths);

/* The first lines of the result. @more ends the summary. */
void contention__print(const struct printer *printer, const char *more);
/* "# @title: p50 ..." for the metric of that @name. */
void contention__print_lengths(const struct printer *printer, const char *name,
			       const char *title);

/* Relaxed, so that only the lock orders them. */
static inline uint64_t guarded__load(const _Atomic uint64_t *word)
{
	return atomic_load_explicit(word, memory_order_relaxed);
}

static inline void guarded__store(_Atomic uint64_t *word, uint64_t value)
{
	atomic_store_explicit(word, value, memory_order_relaxed);
}

/* As delay__run(), for any number of @iterations. */
static inline uint32_t contention__delay(const struct pk_worker *worker,
					 uint64_t iterations, uint32_t value)
{
	for (; iterations > DELAY_PART; iterations -= DELAY_PART) {
		if (worker__is_overdue(worker))
			return value;
		value = delay__run(DELAY_PART, value);
	}
	return iterations ? delay__run(iterations, value) : value;
}

/*
 * A writer's work inside the lock. False if another writer was there. An
 * overlap that neither sees loses an update, which the finish hook finds.
 * *@chain links one delay to the next.
 */
static inline bool contention__write(const struct contention *state,
				     const struct pk_worker *worker,
				     uint32_t *chain)
{
	_Atomic uint64_t *version = &state->guarded->version;
	const uint64_t found = guarded__load(version);

	guarded__store(version, found + 1);
	for (int64_t i = 0; i < state->nr_lines; i++)
		guarded__store(&state->lines[i].version,
			       guarded__load(&state->lines[i].version) + 1);
	*chain = contention__delay(worker, state->hold_iterations,
				   *chain + (uint32_t)found);
	guarded__store(version, found + 2);
	return found % 2 == 0;
}

#endif
