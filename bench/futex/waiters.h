/* A pool of threads that sleep on a futex, round after round. */
#ifndef PERFKIT_BENCH_FUTEX_WAITERS_H
#define PERFKIT_BENCH_FUTEX_WAITERS_H

#include "bench/futex/futex.h"

/*
 * Round n is waited out on bank n % 2, while its words hold n. A woken waiter
 * goes straight on to the other bank, where this round's calls cannot reach it.
 */
struct waiting_room {
	struct {
		atomic_uint words[WAITV_MAX_WORDS];
	} APART banks[2];
	/* Where requeued waiters go. */
	atomic_uint target APART;
	atomic_bool disturbed;
};

struct waiters {
	struct futex_trial futex;
	int64_t batch, idle, waker_cpu;

	/* A benchmark may set these before waiters__setup(). */

	/* Sleeps once, returning as the system call does. */
	int (*sleep)(struct worker *worker, atomic_uint *words, uint32_t round);
	int64_t nr_words;
	/* They sleep in FUTEX_WAIT_REQUEUE_PI, where they cannot be counted. */
	bool uncountable;
	/* Each notes in its result when it began to run again. */
	bool stamped;
	/*
	 * With --classic: how long to pause, and whether to end as perf's do.
	 */
	int64_t classic_pause;
	bool unwinding;

	struct pool pool;
	struct cpuset waiter_cpus;
	struct waiting_room *room;
	uint32_t round;
	bool gathered, blind;
	long preemptions;
};

/* The first two metrics of each benchmark that has a single waker. */
enum {
	METRIC_HEADLINE,
	METRIC_PREEMPTIONS
};
#define METRIC_WAKER_PREEMPTIONS                                         \
	{                                                                \
		.name = "preemptions", .unit = "count", .averaged = true \
	}

#define OPT_WAITERS                                                  \
	OPT_THREADS("waiters; 0 for the default, one for each CPU"), \
		OPT_WAITERS_BUT_THREADS

#define OPT_WAITERS_BUT_THREADS                                                        \
	OPT_FUTEX_COMMON, OPT_PROCESSES,                                               \
		{ OPT_INT(0, "waker-cpu", struct waiters, waker_cpu, 0,                \
			  CPUSET_MAX - 1),                                             \
		  .initial = -1, .param = true,                                        \
		  .help = "give the waker this CPU, and keep the waiters off it" },    \
	{                                                                              \
		OPT_DURATION(0, "idle", struct waiters, idle, 0,                       \
			     NSEC_PER_MIN),                                            \
			.param = true,                                                 \
			.help = "let the CPUs go idle for this long before each round" \
	}

#define OPT_NWAKES(initial_, help_)                                         \
	{                                                                   \
		OPT_INT('w', "nwakes", struct waiters, batch, 1, INT_MAX),  \
			.initial = (initial_), .perf = true, .param = true, \
			.help = (help_)                                     \
	}

/* Hooks; a benchmark with its own calls these from them. */
int waiters__resolve(struct trial *trial);
int waiters__setup(struct trial *trial);
int waiters__finish(struct trial *trial);

/*
 * Waits until the kernel confirms that all are asleep, and returns the words
 * that they sleep on, or NULL. Whoever is woken from then on stays awake.
 */
atomic_uint *waiters__begin_round(struct waiters *waiters);
/* Wakes all, a batch at a time. ROUND_SPOILED if some were not there. */
int waiters__wake(struct waiters *waiters, atomic_uint *word);
/* Ends a round whose calls gave @outcome, and returns the round's own. */
int waiters__end_round(struct waiters *waiters, int outcome);
/* After that: waits until all have run, so that their results can be read. */
int waiters__collect(struct waiters *waiters);
/* Reports how often the calling thread was preempted since the round began. */
int waiters__count_preemptions(struct waiters *waiters);

/* A whole round that times waiters__wake() on the word with this index. */
int waiters__time_wake(struct waiters *waiters, int index);

/* Of waiters.c and asleep.c alone. */
atomic_uint *waiters__words(const struct waiters *waiters, uint32_t round);
int waiters__confirm_asleep(struct waiters *waiters);

#endif
