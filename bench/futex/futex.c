/* Both generations of futex system calls, and the size of the futex hash. */
#include "bench/futex/futex.h"

#include <string.h>
#include <sys/prctl.h>

/*
 * These are newer than many distributions' headers. From call 424 on, numbers
 * are the same on every architecture, but for an offset on MIPS and alpha.
 */
#define NR_OFFSET (__NR_pidfd_send_signal - 424)
#define NR_FUTEX_WAITV (NR_OFFSET + 449)
#define NR_FUTEX_WAKE (NR_OFFSET + 454)
#define NR_FUTEX_WAIT (NR_OFFSET + 455)
#define NR_FUTEX_REQUEUE (NR_OFFSET + 456)
#define WORD_IS_32_BITS 2
#define PRCTL_FUTEX_HASH 78
#define FUTEX_HASH_SET 1
#define FUTEX_HASH_GET 2

/* The kernel's struct futex_waitv. */
struct futex_entry {
	uint64_t value;
	uint64_t address;
	uint32_t flags;
	uint32_t reserved;
};

static unsigned int futex2_flags(const struct futex_options *futex)
{
	return WORD_IS_32_BITS | (futex->shared ? 0 : FUTEX_PRIVATE_FLAG);
}

static struct futex_entry entry_for(const struct futex_options *futex,
				    atomic_uint *word, uint32_t value)
{
	return (struct futex_entry){ value, (uintptr_t)word,
				     futex2_flags(futex), 0 };
}

int futex_options__wait(const struct futex_options *futex, atomic_uint *word,
			uint32_t expected)
{
	if (!futex->futex2)
		return futex__wait(word, expected, futex->shared);
	return (int)syscall(NR_FUTEX_WAIT, word, (unsigned long)expected,
			    (unsigned long)FUTEX_BITSET_MATCH_ANY,
			    futex2_flags(futex), NULL, 0);
}

int futex_options__wake(const struct futex_options *futex, atomic_uint *word,
			int count)
{
	if (!futex->futex2)
		return futex__wake(word, count, futex->shared);
	return (int)syscall(NR_FUTEX_WAKE, word,
			    (unsigned long)FUTEX_BITSET_MATCH_ANY, count,
			    futex2_flags(futex));
}

static int requeue2(const struct futex_options *futex, atomic_uint *from,
		    atomic_uint *to, int count)
{
	const struct futex_entry pair[] = { entry_for(futex, from, *from),
					    entry_for(futex, to, 0) };

	return (int)syscall(NR_FUTEX_REQUEUE, pair, 0, 0, count);
}

int futex_options__requeue(const struct futex_options *futex, atomic_uint *from,
			   atomic_uint *to, int count)
{
	if (futex->futex2)
		return requeue2(futex, from, to, count);
	return futex__call(from, FUTEX_CMP_REQUEUE, futex->shared, 0, count, to,
			   *from);
}

int futex_options__waitv(const struct futex_options *futex, atomic_uint *words,
			 int nr, uint32_t expected)
{
	struct futex_entry entries[WAITV_MAX_WORDS];

	for (int i = 0; i < nr; i++)
		entries[i] = entry_for(futex, &words[i], expected);
	return (int)syscall(NR_FUTEX_WAITV, entries, nr, 0, NULL, 0);
}

/*
 * Tells from a probe's result whether the kernel has that system call. EAGAIN,
 * for a word with another value, means that it has.
 */
static int probed(struct pk_trial *trial, int result, const char *call,
		  const char *version)
{
	if (result >= 0 || errno == EAGAIN)
		return 0;
	/* Container runtimes refuse calls that they do not know with EPERM. */
	if (errno == ENOSYS || errno == EPERM)
		return pk_unsupported(
			trial,
			"%s needs Linux %s or later, and is missing here: %s",
			call, version, strerror(errno));
	return pk_fail(trial, errno, "%s failed", call);
}

int futex__probe_waitv(struct pk_trial *trial)
{
	atomic_uint word = 0;

	return probed(trial, futex_options__waitv(pk_state(trial), &word, 1, 1),
		      "futex_waitv", "5.16");
}

static int probe_futex2(struct pk_trial *trial)
{
	const struct futex_options *futex = pk_state(trial);
	atomic_uint words[2] = { 0 };

	if (probed(trial, futex_options__wake(futex, words, 1), "futex_wake",
		   "6.7") ||
	    probed(trial, futex_options__wait(futex, words, 1), "futex_wait",
		   "6.7"))
		return -1;
	return probed(trial, requeue2(futex, &words[0], &words[1], 1),
		      "futex_requeue", "6.7");
}

static int hash_size(void)
{
	return prctl(PRCTL_FUTEX_HASH, (long)FUTEX_HASH_GET, 0L, 0L, 0L);
}

static int set_hash_size(struct pk_trial *trial)
{
	const struct futex_options *futex = pk_state(trial);

	if (!prctl(PRCTL_FUTEX_HASH, (long)FUTEX_HASH_SET, (long)futex->buckets,
		   0L, 0L))
		return 0;
	/* The size is known to be valid, so EINVAL means an unknown prctl(). */
	if (errno == EINVAL)
		return pk_unsupported(
			trial,
			"--buckets needs Linux 6.17 or later, built with the private futex hash");
	return pk_fail(trial, errno,
		       "cannot set the futex hash to %" PRId64 " buckets",
		       futex->buckets);
}

int futex__resolve(struct pk_trial *trial)
{
	struct futex_options *futex = pk_state(trial);

	futex->shared |= trial__config(trial)->processes;
	if (futex->buckets == 1 ||
	    (futex->buckets > 0 && !powerof2(futex->buckets)))
		return pk_fail(
			trial, 0,
			"invalid value '%" PRId64
			"' for -b/--buckets: expected -1, 0 or a power of two from 2 to %d",
			futex->buckets, MAX_BUCKETS);
	return 0;
}

int futex__setup(struct pk_trial *trial)
{
	struct futex_options *futex = pk_state(trial);

	if (futex->futex2 && probe_futex2(trial))
		return -1;
	return futex->buckets < 0 ? 0 : set_hash_size(trial);
}

int futex__finish(struct pk_trial *trial)
{
	const struct futex_options *futex = pk_state(trial);
	struct fields *details = &trial__record(trial)->detail.others;
	/* Asked last, since the kernel grows the hash with the threads. */
	const int buckets = futex->shared ? 0 : hash_size();
	/* A kernel without this prctl() has only the global hash. */
	const bool known = buckets >= 0 || errno == EINVAL;
	const char *hash = buckets > 0 ? "private" : "global";

	fields__set(details, "futex_hash", value__of_text(known ? hash : NULL));
	fields__set(details, "buckets",
		    buckets > 0 ? value__of_integer(buckets) :
				  (struct value){ 0 });
	return 0;
}

const char *futex__scope(const struct printer *printer)
{
	return printer__flag(printer, "shared") ? "shared" : "private";
}

void futex__print_hash(const struct printer *printer)
{
	const struct value buckets = printer__detail(printer, "buckets");

	if (printer__param(printer, "buckets") < 0 ||
	    !value__text(printer__detail(printer, "futex_hash")))
		return;
	if (buckets.type == VALUE_INTEGER)
		fprintf(printer->out,
			"Futex hashing: %" PRId64 " hash buckets\n",
			buckets.integer);
	else
		fputs("Futex hashing: global hash\n", printer->out);
}
