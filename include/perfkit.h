/*
 * perfkit.h: all that the author of a benchmark or a lock needs, in C11 or C++.
 * See libperfkit(3).
 *
 * A benchmark is a const struct pk_benchmark and the operation that it names.
 * perfkit does the rest: options, sweeps, threads, timing and the record.
 *
 * Times are in nanoseconds. A function or hook that can fail returns 0 or -1,
 * or a pointer or NULL. Whoever meets a fault says why, with pk_fail(), and
 * callers just return -1. A hook that returns anything but 0 fails the trial.
 */
#ifndef PERFKIT_H
#define PERFKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PK_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

struct pk_trial; /* one measurement, in one process */
struct pk_worker; /* a thread or process that a trial has started */
struct pk_pool; /* workers that run the same function */

/* A program of your own */

struct pk_lock;
struct pk_benchmark;

/* Call these before pk_main(). What they are given must outlive it. */
void pk_add_lock(const struct pk_lock *lock);
void pk_add_benchmark(const struct pk_benchmark *benchmark);
/* All of perfkit, with those additions. Returns the exit status. */
int pk_main(int argc, char **argv);

/* Describing a lock */

/* Each function gets the same @size bytes: zeros, on pages of their own. */
struct pk_lock {
	const char *name; /* for --lock, of a-z, 0-9, _ and - */
	size_t size;
	void (*lock)(void *lock);
	void (*unlock)(void *lock);

	/* The rest is optional. This returns 0 or an errno value. */
	int (*init)(void *lock);
	/* With these it is an rwlock too, which .lock takes to write. */
	void (*read_lock)(void *lock);
	void (*read_unlock)(void *lock);
};

/* Describing a benchmark */

struct pk_benchmark {
	const char *name; /* "collection/benchmark", of a-z, 0-9, _ and - */
	const char *summary;
	const char *example; /* options worth trying, for --help */
	/* Raise it when the work changes, to keep old records apart. */
	int workload;

	/* Of pk_state() and of each pk_worker_state(). Both start as zeros. */
	size_t state_size, worker_size;
	/* Of each worker: 0 for 256 KB, or 32 KB if there are over 256. */
	size_t stack_size;
	int64_t default_time; /* to measure for, unless --time says */
	/* Its workers never pause, and its rounds call pk_collect(). */
	bool continuous;
	/* These two end with { 0 }. */
	const struct pk_option *options;
	const struct pk_metric *metrics; /* of rounds; NULL for one, "time" */

	/* Checks the options together, before any trial. -1 is bad usage. */
	int (*resolve)(struct pk_trial *trial);
	int (*setup)(struct pk_trial *trial);
	/* Once in each thread of the work hook, on its CPU, before timing. */
	int (*start)(struct pk_worker *worker);

	/* Exactly one of these three is the operation. */

	/* Does it @count times, and perfkit times that. */
	int (*loop)(struct pk_trial *trial, int64_t count);
	/* Prepares and times it once, and calls pk_sample(). */
	int (*round)(struct pk_trial *trial);
	/* Does a little and calls pk_count(), over and over in each thread. */
	int (*work)(struct pk_worker *worker);

	/*
	 * At the end, frees workers from waits that a signal does not break,
	 * such as on a condition variable.
	 */
	void (*unblock)(struct pk_trial *trial);
	/* After measuring: checks the outcome, and adds details. */
	int (*finish)(struct pk_trial *trial);
	/* Undoes a setup that succeeded, once no worker is left. */
	void (*teardown)(struct pk_trial *trial);
};

enum pk_better {
	PK_LOWER = -1,
	PK_NEITHER,
	PK_HIGHER
};

/* What a round measures. The first is the headline. */
struct pk_metric {
	const char *name, *unit;
	enum pk_better better;
	bool averaged; /* a run's figure is the mean, not the median */
};

/* clang-format off */
#define PK_TIME(name) { (name), "ns", PK_LOWER, false }
/* clang-format on */

/*
 * An option, which stores its value in a field of the state:
 *
 *	{ PK_SIZE('s', "size", struct state, size, 1, 4096),
 *	  .initial = 64, .param = true, .help = "bytes in each key" },
 */
struct pk_option {
	int type;
	char letter; /* or 0 */
	bool in_trial; /* perfkit's own: the field is not in the state */
	bool abbreviable; /* the start of the name will do */
	bool added_later; /* not recorded at its default, like older records */
	const char *name;
	size_t offset;
	double min, max;
	double initial; /* the default; below min, it means "not given" */
	const char *const *choices; /* ends with NULL */
	bool param; /* it changes the work: it is recorded, and can be swept */
	const char *value_name, *help;
};

enum {
	PK_TYPE_FLAG = 1,
	PK_TYPE_INT,
	PK_TYPE_SIZE,
	PK_TYPE_DURATION,
	PK_TYPE_DECIMAL,
	PK_TYPE_CHOICE,
	PK_TYPE_STRING
};

/* Each takes a letter, a name, the state's type and a field of this type, */
#define PK_FLAG(...) PK_ROW(PK_TYPE_FLAG, bool, __VA_ARGS__)
#define PK_CHOICE(...) PK_ROW(PK_TYPE_CHOICE, int, __VA_ARGS__)
#define PK_STRING(...) PK_ROW(PK_TYPE_STRING, const char *, __VA_ARGS__)
/* and these also the least and the greatest value. */
#define PK_INT(...) PK_RANGE(PK_TYPE_INT, int64_t, __VA_ARGS__)
#define PK_SIZE(...) PK_RANGE(PK_TYPE_SIZE, int64_t, __VA_ARGS__)
#define PK_DURATION(...) PK_RANGE(PK_TYPE_DURATION, int64_t, __VA_ARGS__)
#define PK_DECIMAL(...) PK_RANGE(PK_TYPE_DECIMAL, double, __VA_ARGS__)

#define PK_MAX_THREADS (1 << 20)
/* A whole row: -t, which sets pk_threads(). */
#define PK_THREADS(help_)                                                      \
	{                                                                      \
		.type = PK_TYPE_INT, .letter = 't', .in_trial = true,          \
		.abbreviable = true, .name = "threads", .max = PK_MAX_THREADS, \
		.param = true, .help = (help_)                                 \
	}

/* In a trial */

static inline void *pk_state(const struct pk_trial *trial);
/* One for each CPU, unless -t or the resolve hook says otherwise. */
int pk_threads(const struct pk_trial *trial);
/* For the resolve hook: how many there are without -t. */
void pk_default_threads(struct pk_trial *trial, int count);

/* The CPUs in use have positions from 0, which wrap around. */
int pk_nr_cpus(const struct pk_trial *trial);
int pk_cpu(const struct pk_trial *trial, int position);
/* Pins the main thread. Any other change of affinity fails the trial. */
int pk_pin(struct pk_trial *trial, int position);

/* Zeroed pages, which last as long as the trial. */
void *pk_map(struct pk_trial *trial, size_t size);
/* Returns @fd, the result of @call, and closes it at the end; or fails. */
int pk_own_fd(struct pk_trial *trial, int fd, const char *call);

int64_t pk_now(void);
int pk_sleep_until(struct pk_trial *trial, int64_t time);
/* Makes the compiler compute @value, here. */
#define pk_keep(value) __asm__ volatile("" : : "r,m"(value) : "memory")

/* For a round: a figure for metrics[@metric]. It may give several. */
void pk_sample(struct pk_trial *trial, int metric, double value);
/* The same for an averaged metric, whose figure is then a ratio of totals. */
void pk_sample_ratio(struct pk_trial *trial, int metric, double amount,
		     double per);
/* For a loop's setup: what each operation moves, to report a bandwidth. */
void pk_set_bytes(struct pk_trial *trial, int64_t bytes);
/* For a loop of which only a part counts: how long that part took. */
void pk_set_time(struct pk_trial *trial, int64_t time);

/* Facts for the record. */
void pk_detail_int(struct pk_trial *trial, const char *name, int64_t value);
void pk_detail_text(struct pk_trial *trial, const char *name, const char *text);
void pk_warn(struct pk_trial *trial, const char *code, const char *format, ...)
	PK_PRINTF(3);
/* This machine cannot run the benchmark, for this reason. Returns -1. */
int pk_unsupported(struct pk_trial *trial, const char *format, ...)
	PK_PRINTF(2);

/* When something goes wrong. Unlike the above, workers may call these too. */

/* @error is an errno value or 0. Only the first is shown. Returns -1. */
int pk_fail(struct pk_trial *trial, int error, const char *format, ...)
	PK_PRINTF(3);
/* The round or run under way was disturbed: drop it and do it again. */
void pk_spoil(struct pk_trial *trial);
/*
 * After @call has failed: 0 to call it again, else -1. Blocking calls are made
 * to fail with EINTR, so that this is the way out of every wait.
 */
int pk_retry(struct pk_trial *trial, const char *call);
/* Within a long step: -1 to give up. 30 s without progress fail the trial. */
int pk_progress(struct pk_trial *trial);

/* In a worker. Each takes about a nanosecond. */

static inline struct pk_trial *pk_worker_trial(const struct pk_worker *worker);
static inline void *pk_worker_state(const struct pk_worker *worker);
static inline int pk_worker_index(const struct pk_worker *worker);
static inline void pk_count(struct pk_worker *worker, uint64_t operations);
/* True when the hook should return 0. Ask in every loop that may be long. */
static inline bool pk_stopping(struct pk_worker *worker);

/* Workers of your own. They are stopped at the end of the trial. */

struct pk_pool_options {
	int count;
	/* Either a worker's whole life, */
	int (*run)(struct pk_worker *worker);
	/* or what it repeats, uncounted, beside the benchmark's work hook. */
	int (*work)(struct pk_worker *worker);
	/* Called in the main thread before each worker starts. */
	int (*prepare)(struct pk_worker *worker);
	/* Pinned in turn to @nr_cpus positions (0 for all) from @first_cpu, */
	int first_cpu, nr_cpus;
	bool floating; /* or left to move among them. */
	bool processes;
};

struct pk_pool *pk_pool_new(struct pk_trial *trial,
			    const struct pk_pool_options *options);
/* Returns once each is on its CPU. A pool that was joined may start again. */
int pk_pool_start(struct pk_pool *pool);
/* Waits for all to return. */
int pk_pool_join(struct pk_pool *pool);
struct pk_worker *pk_pool_worker(const struct pk_pool *pool, int index);
/* The pool that runs the work hook, for the finish hook. */
struct pk_pool *pk_work_pool(const struct pk_trial *trial);
/* The sum of a worker's pk_count(), warm-up included. */
static inline uint64_t pk_counted(const struct pk_worker *worker);

/* Waits until every worker has called pk_arrive() or pk_await() once more. */
int pk_pool_gather(struct pk_pool *pool);
void pk_arrive(struct pk_worker *worker);
/* Also sleeps until pk_pool_release(). False if it should return instead. */
bool pk_await(struct pk_worker *worker);
int pk_pool_release(struct pk_pool *pool);
/* Waits until the kernel confirms that each sleeps in a system call. */
int pk_pool_wait_asleep(struct pk_pool *pool);

/* For a continuous benchmark, whose threads time themselves. */

/* In a worker thread: a sample for metrics[@metric], from @start to @end. */
void pk_sample_span(struct pk_worker *worker, int metric, int64_t start,
		    int64_t end);
/* Spans that start before this are dropped. It moves on after a stop. */
int64_t pk_resumed(const struct pk_trial *trial);

/* The spans of metrics[0] in one round, and the time in which they ended. */
struct pk_spans {
	const double *lengths;
	size_t nr; /* at least 1 */
	int64_t time;
};

/* Waits for a round's time, and makes samples of all the workers' spans. */
int pk_collect(struct pk_trial *trial, struct pk_spans *spans);

/* The rest serves the macros and inline functions above, and may change. */

/* Compiles only if @pointer is to a @type. */
#ifdef __cplusplus
#define PK_ZERO_IF(type, pointer) (0 * sizeof(static_cast<type *>(pointer)))
#else
#define PK_ZERO_IF(type, pointer) _Generic(pointer, type * : 0)
#endif
#define PK_ROW(type_, field_type, letter_, name_, owner, field) \
	.type = (type_), .letter = (letter_), .name = (name_),  \
	.offset = offsetof(owner, field) +                      \
		  PK_ZERO_IF(field_type, &((owner *)0)->field)
#define PK_RANGE(type_, field_type, letter_, name_, owner, field, min_, max_) \
	PK_ROW(type_, field_type, letter_, name_, owner, field),              \
		.min = (double)(min_), .max = (double)(max_)

/* How a worker begins. A trial begins with the address of its state. */
struct pk_worker_head {
	uint64_t counts[3];
	const unsigned int *changes;
	unsigned int changes_seen;
	int countdown, index;
	struct pk_trial *trial;
	void *state;
};

bool pk_worker_poll(struct pk_worker *worker);

static inline void *pk_state(const struct pk_trial *trial)
{
	return *(void *const *)trial;
}

static inline struct pk_trial *pk_worker_trial(const struct pk_worker *worker)
{
	return ((const struct pk_worker_head *)worker)->trial;
}

static inline void *pk_worker_state(const struct pk_worker *worker)
{
	return ((const struct pk_worker_head *)worker)->state;
}

static inline int pk_worker_index(const struct pk_worker *worker)
{
	return ((const struct pk_worker_head *)worker)->index;
}

static inline uint64_t pk_counted(const struct pk_worker *worker)
{
	return __atomic_load_n(((const struct pk_worker_head *)worker)->counts,
			       __ATOMIC_RELAXED);
}

/* No locked instruction: there is one writer. */
static inline void pk_count(struct pk_worker *worker, uint64_t operations)
{
	__atomic_store_n(((struct pk_worker_head *)worker)->counts,
			 pk_counted(worker) + operations, __ATOMIC_RELAXED);
}

static inline bool pk_stopping(struct pk_worker *worker)
{
	struct pk_worker_head *head = (struct pk_worker_head *)worker;

	if (__atomic_load_n(head->changes, __ATOMIC_RELAXED) ==
		    head->changes_seen &&
	    --head->countdown > 0)
		return false;
	return pk_worker_poll(worker);
}

#ifdef __cplusplus
}
#endif

#endif
