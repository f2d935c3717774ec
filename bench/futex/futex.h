/* What the futex benchmarks share: options, system calls and the futex hash. */
#ifndef PERFKIT_BENCH_FUTEX_FUTEX_H
#define PERFKIT_BENCH_FUTEX_FUTEX_H

#include <errno.h>

#include "bench/printer.h"
#include "util/futex.h"

#define MAX_BUCKETS (1 << 30)
#define WAITV_MAX_WORDS 128

/* The state of every futex benchmark begins with this. */
struct futex_options {
	int64_t buckets;
	bool shared, futex2;
};

/* clang-format off */
#define OPT_FUTEX_COMMON \
	{ OPT_CONFIG(PK_FLAG, 's', "silent", silent), .abbreviable = true, \
	  .help = "print only the summary and the result" }, \
	{ PK_FLAG('S', "shared", struct futex_options, shared), \
	  .abbreviable = true, .param = true, \
	  .help = "leave out the private flag" }, \
	{ OPT_CONFIG(PK_FLAG, 'm', "mlockall", mlockall), .abbreviable = true, \
	  .param = true, .help = "lock all memory, present and future" }, \
	{ PK_INT('b', "buckets", struct futex_options, buckets, -1, MAX_BUCKETS), \
	  .initial = -1, .abbreviable = true, .param = true, \
	  .help = "size of the private futex hash: a power of two, 0 for the global hash, -1 to leave it" }, \
	OPT_PIN

#define OPT_FUTEX2 \
	{ PK_FLAG(0, "futex2", struct futex_options, futex2), .param = true, \
	  .help = "use the futex_wait, futex_wake and futex_requeue system calls" }

#define OPT_PROCESSES \
	{ OPT_CONFIG(PK_FLAG, 0, "processes", processes), .param = true, \
	  .help = "make the waiters processes on a shared mapping; implies -S" }
/* clang-format on */

/* The hooks of a futex benchmark; one with its own calls these from them. */
int futex__resolve(struct pk_trial *trial);
int futex__setup(struct pk_trial *trial);
int futex__finish(struct pk_trial *trial);

/* "private" or "shared". */
const char *futex__scope(const struct printer *printer);
/* The line that follows the result when -b was given. */
void futex__print_hash(const struct printer *printer);

/* These use the older or the newer system call, as the options say. */
int futex_options__wait(const struct futex_options *futex, atomic_uint *word,
			uint32_t expected);
int futex_options__wake(const struct futex_options *futex, atomic_uint *word,
			int count);
int futex_options__requeue(const struct futex_options *futex, atomic_uint *from,
			   atomic_uint *to, int count);

/* Returns the index of the word that woke it. */
int futex_options__waitv(const struct futex_options *futex, atomic_uint *words,
			 int nr, uint32_t expected);
/* -1 from pk_unsupported() if the kernel lacks futex_waitv. */
int futex__probe_waitv(struct pk_trial *trial);

#endif
