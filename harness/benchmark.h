/*
 * What built-in benchmarks have beyond <perfkit.h>: whatever serves only perf's
 * behaviour, or a single benchmark. None of it is a promise to authors.
 */
#ifndef PERFKIT_HARNESS_BENCHMARK_H
#define PERFKIT_HARNESS_BENCHMARK_H

#include <stdatomic.h>

#include <perfkit.h>

#include "harness/config.h"
#include "record/record.h"

/* Far enough apart that no CPU's lines, or pairs of lines, are shared. */
#define APART __attribute__((aligned(256)))
#define MAX_COUNTERS 3
#define NAME_MAX_LENGTH 40

struct printer;

/* With only .pk set, it is an author's benchmark. */
struct benchmark {
	struct pk_benchmark pk;

	/*
	 * perf has it too. So `perf bench all` runs it, and --classic has
	 * perf's lengths and stacks, and no warm-up round.
	 */
	bool in_perf;
	/* Beside a pk.default_time, the loops too are only for --classic. */
	int64_t classic_time, default_loops;
	/* Replaces pk.workload, where that depends on the params. */
	int64_t (*workload_of)(const struct fields *params);

	/* For rounds: each is a whole run, with no warm-up, and one will do. */
	bool whole_runs;
	/* Why a count of its instructions on one CPU means nothing; or NULL. */
	const char *uncountable;
	/* Metrics measured to follow the reference loop. Ends with NULL. */
	const char *const *follow_reference;
	/* For rounds: the last one was good, and is being kept. */
	void (*keep)(struct pk_trial *trial);
	/* For work: the headline is the threads' mean rate, not their sum. */
	bool rate_per_thread;
	/* For work that contends: what it means that a run counted nothing. */
	const char *no_count;
	/* For work: names of the kinds of operation. Ends with NULL. */
	const char *const *counters;

	/* A choice whose values all run unless one is named; their help. */
	const char *each;
	const char *const *each_help;
	/* An option swept unless given, and its allocated list or NULL. */
	const char *swept;
	char *(*default_sweep)(const struct cpuset *cpus);
	/*
	 * That option counts tasks, and the headline should grow in proportion.
	 */
	bool scales;

	/* Prints a record in perf's words. The harness never calls it. */
	void (*print)(const struct printer *printer);
	/* Prints what it adds to the note that counts the rounds. */
	void (*note_rounds)(const struct printer *printer);
	/* Its options under the name perf, if their letters differ there. */
	const struct pk_option *perf_options;
};

/* Whether it is of a-z, 0-9, _ and -, as names are. Takes NULL. */
bool name__is_word(const char *text);
/* -1 after an error line if the descriptor has a mistake. */
int benchmark__check(const struct benchmark *bench);
/*
 * For a record that was loaded: adds the parameters that it lacks, at their
 * defaults, and each one's unit and is_default unless it is described.
 */
void benchmark__complete_params(const struct benchmark *bench,
				struct fields *params);

/* With its benchmark's default options. plan__init() makes them for users. */
struct pk_trial *trial__new(const struct benchmark *bench,
			    const struct cpuset *cpus);
/* Once the options are set: fills in what they leave open. -1 is bad usage. */
int trial__resolve(struct pk_trial *trial);
void trial__delete(struct pk_trial *trial);

const struct benchmark *trial__benchmark(const struct pk_trial *trial);
/* Only the resolve hook may change it. */
struct bench_config *trial__config(struct pk_trial *trial);
/*
 * For the resolve hook: makes fewer runs, if they would be shorter than this.
 */
void trial__limit_runs(struct pk_trial *trial, int64_t shortest);
const struct cpuset *trial__cpus(const struct pk_trial *trial);
/* The value of an option as it was typed, or NULL. */
const char *trial__typed(const struct pk_trial *trial, const char *option);
/* From setup on. By the finish hook it has its metrics and rounds. */
struct record *trial__record(const struct pk_trial *trial);

/* As pk_map(), with mmap()'s flags. pk_map() shares with --processes. */
void *trial__map_as(struct pk_trial *trial, size_t size, int flags);
/* In bytes; 0 if unknown. */
double available_memory(void);
/* Refuses a size that would bring the OOM killer rather than an error. */
int check_memory(size_t size);
/* Raises the soft limit, if need be, to allow @count more descriptors. */
int reserve_fds(int64_t count);

/* As pk_set_time(), for a loop that counts cycles. A run with none fails. */
void trial__set_cycles(struct pk_trial *trial, int64_t cycles);
/* The CPUs that tasks may use were changed on purpose, as by a cgroup. */
int trial__accept_affinity(struct pk_trial *trial);

/* As pk_progress(), from a wait that may be getting nowhere. */
int trial__check(struct pk_trial *trial);
/* Between checks of something: yields, and later naps. *@tries starts at 0. */
int trial__back_off(struct pk_trial *trial, int *tries);
/* Futex calls, that fail the trial. A wait may return 0 early. */
int trial__wait(struct pk_trial *trial, atomic_uint *word, uint32_t value,
		bool shared);
int trial__wake(struct pk_trial *trial, atomic_uint *word, int count,
		bool shared);
/* As pk_pool_start(), but returns before the workers have begun. */
int pool__launch(struct pk_pool *pool);
/* As pk_pool_wait_asleep(), for only the last to arrive, which is cheaper. */
int pool__wait_last_asleep(struct pk_pool *pool);

/* For a worker that ends its thread, and does not return from its hook. */
void worker__note_end(const struct pk_worker *worker);

/* For work in which threads wait for one another, perhaps by spinning. */

/* Call it in setup. A slice then ends once every worker has left its hook. */
int trial__prepare_contention(struct pk_trial *trial);
/*
 * The work hook: calls @work, which loops until pk_stopping(), and first asks
 * after one operation. A window then counts as many as ended in it.
 */
int worker__contend(struct pk_worker *worker, int (*work)(struct pk_worker *));
/* Set while the figures cover its counts. Only pk_stopping() changes it. */
const bool *worker__timed_flag(const struct pk_worker *worker);
/* Timing is over and others wait for a CPU, so long work may be cut short. */
bool worker__is_overdue(const struct pk_worker *worker);
/* For the finish hook: the workers' CPU time while that flag was set. */
int64_t trial__cpu_time(const struct pk_trial *trial);
/* For the finish hook: the longest that the workers ran without a pause. */
int64_t trial__longest_slice(const struct pk_trial *trial);

int worker__tid(const struct pk_worker *worker);
/* -1 if it floats. */
int worker__cpu(const struct pk_worker *worker);

/* As pk_count(), for the kind of operation named by counters[@kind]. */
static inline void worker__count_as(struct pk_worker *worker, int kind,
				    uint64_t operations)
{
	uint64_t *count = &((struct pk_worker_head *)worker)->counts[kind];

	__atomic_store_n(count, *count + operations, __ATOMIC_RELAXED);
}

#endif
