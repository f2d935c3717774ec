/* What the futex benchmarks share: options, system calls and the futex hash. */
#ifndef PERFKIT_BENCH_FUTEX_FUTEX_H
#define PERFKIT_BENCH_FUTEX_FUTEX_H

#include "bench/printer.h"
#include "harness/trial.h"
#include "util/futex.h"

#define MAX_BUCKETS (1 << 30)
#define WAITV_MAX_WORDS 128

struct futex_trial {
	struct trial trial;
	int64_t buckets;
	bool shared, futex2;
};

#define OPT_FUTEX_FLAG(letter, name, field, ...)                               \
	{                                                                      \
		OPT_FLAG(letter, name, struct futex_trial, field), __VA_ARGS__ \
	}

/* The rows of every futex benchmark. */
#define OPT_FUTEX_COMMON                                                                                             \
	OPT_FUTEX_FLAG('s', "silent", trial.config.silent, .perf = true,                                             \
		       .help = "print only the summary and the result"),                                             \
		OPT_FUTEX_FLAG('S', "shared", shared, .perf = true,                                                  \
			       .param = true,                                                                        \
			       .help = "leave out the private flag"),                                                \
		OPT_FUTEX_FLAG('m', "mlockall", trial.config.mlockall,                                               \
			       .perf = true, .param = true,                                                          \
			       .help = "lock all memory, present and future"),                                       \
		{ OPT_INT('b', "buckets", struct futex_trial, buckets, -1,                                           \
			  MAX_BUCKETS),                                                                              \
		  .initial = -1, .perf = true, .param = true,                                                        \
		  .help = "size of the private futex hash: a power of two, 0 for the global hash, -1 to leave it" }, \
		OPT_PIN

#define OPT_FUTEX2                                  \
	OPT_FUTEX_FLAG(                             \
		0, "futex2", futex2, .param = true, \
		.help = "use the futex_wait, futex_wake and futex_requeue system calls")

#define OPT_PROCESSES                                                  \
	OPT_FUTEX_FLAG(                                                \
		0, "processes", trial.config.processes, .param = true, \
		.help = "make the waiters processes on a shared mapping; implies -S")

/* The hooks of a futex benchmark; one with its own calls these first. */
int futex__resolve(struct trial *trial);
int futex__setup(struct trial *trial);
int futex__finish(struct trial *trial);

/* "private" or "shared". */
const char *futex__scope(const struct printer *printer);
/* The line that follows the result when -b was given. */
void futex__print_hash(const struct printer *printer);

/* These use the older or the newer system call, as the options say. */
int futex_trial__wait(const struct futex_trial *futex, atomic_uint *word,
		      uint32_t expected);
int futex_trial__wake(const struct futex_trial *futex, atomic_uint *word,
		      int count);
int futex_trial__requeue(const struct futex_trial *futex, atomic_uint *from,
			 atomic_uint *to, int count);

/* Returns the index of the word that woke it. */
int futex_trial__waitv(const struct futex_trial *futex, atomic_uint *words,
		       int nr, uint32_t expected);
/* -1 from trial__unsupported() if the kernel lacks futex_waitv. */
int futex_trial__probe_waitv(struct futex_trial *futex);

#endif
