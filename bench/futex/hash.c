/* Waits that return at once, which leaves the hashing and the bucket's lock. */
#include "bench/futex/futex.h"

#define MAX_FUTEXES (1 << 24)
#define WRONG_VALUE 1

struct hash {
	struct futex_options futex;
	int64_t nr_words;
	atomic_uint *words;
};

static int hash_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct hash *hash = pk_state(trial);
	atomic_uint *words = hash->words +
			     pk_worker_index(worker) * hash->nr_words;

	for (int64_t i = 0; i < hash->nr_words && !pk_stopping(worker); i++) {
		if (!futex_options__wait(&hash->futex, &words[i], WRONG_VALUE))
			return pk_fail(
				trial, 0,
				"futex_wait slept although the value differed");
		if (errno != EAGAIN)
			return pk_retry(trial, "futex_wait");
		pk_count(worker, 1);
	}
	return 0;
}

static int hash_setup(struct pk_trial *trial)
{
	struct hash *hash = pk_state(trial);
	const int64_t total = pk_threads(trial) * hash->nr_words;

	if (futex__setup(trial))
		return -1;
	hash->words = pk_map(trial, total * sizeof(*hash->words));
	if (!hash->words)
		return -1;
	/* Write each word, or they would all share the kernel's zero page. */
	for (int64_t i = 0; i < total; i++)
		atomic_init(&hash->words[i], 0);
	detail_thread_arrays(trial, hash->words, hash->nr_words,
			     sizeof(*hash->words));
	return 0;
}

static void hash_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");
	const int64_t nr_words = printer__param(printer, "futexes");

	print_summary(printer,
		      "%" PRId64 " threads, each operating on %" PRId64
		      " [%s] futexes for %" PRId64 " secs.",
		      threads, nr_words, futex__scope(printer),
		      printer__planned_seconds(printer));
	for (int i = 0; !printer->silent && i < threads; i++)
		fprintf(printer->out,
			"[thread %2d] futex%s: %s [ %.0f ops/sec ]\n", i,
			nr_words > 1 ? "es" : "",
			printer__thread_array(printer, i),
			printer->headline->threads.items[i]);
	print_average_rate(printer);
	futex__print_hash(printer);
}

static const struct pk_option options[] = {
	PK_THREADS("threads; 0 for the default, one for each CPU"),
	OPT_RUNTIME("how long to run (default 1; 10 with --classic)"),
	{ PK_INT('f', "futexes", struct hash, nr_words, 1, MAX_FUTEXES),
	  .initial = 1024, .abbreviable = true, .param = true,
	  .help = "futex words for each thread" },
	OPT_FUTEX_COMMON,
	OPT_FUTEX2,
	{ 0 },
};

const struct benchmark bench_futex_hash = {
	.pk.name = "futex/hash",
	.pk.summary = "Rate of lookups in the futex hash table",
	.pk.example = "-f 64 --time 200ms",
	.pk.state_size = sizeof(struct hash),
	.pk.options = options,
	.pk.resolve = futex__resolve,
	.pk.setup = hash_setup,
	.pk.work = hash_work,
	.pk.finish = futex__finish,
	.in_perf = true,
	.rate_per_thread = true,
	.classic_time = 10 * NSEC_PER_SEC,
	.print = hash_print,
};
