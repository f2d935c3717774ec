/* Unless they run in parallel, the pairs of a wave go one after another. */
#include "bench/cache/cache.h"

#include <errno.h>
#include <sys/mman.h>

#include "harness/benchmark.h"

/* Tells a pair when to start. Indexed by the pair's lower worker. */
struct pair_start {
	atomic_uint due;
	int next; /* the pair that starts after this one; -1 for none */
} APART;

int pairs__waves(int nr)
{
	return nr % 2 ? nr : nr - 1;
}

/* Partners' indexes add up to the wave, modulo the odd number of waves. */
int pairs__partner(int nr, int wave, int index)
{
	const int waves = pairs__waves(nr);
	const int partner = (wave - index + waves) % waves;

	/*
	 * With an even count, the last worker pairs with the one whom the sum
	 * leaves alone.
	 */
	if (index == waves)
		return (wave + wave % 2 * waves) / 2;
	if (partner == index)
		return waves < nr ? waves : -1;
	return partner;
}

static int run_pair(struct pk_worker *worker, struct pairs *pairs, int lower,
		    int higher)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	struct pair_start *start = &pairs->starts[lower];
	atomic_uint *word =
		(atomic_uint *)(pairs->pages + (size_t)lower * getpagesize());

	while (!start->due)
		if (trial__wait(trial, &start->due, 0, false))
			return -1;
	if (pk_worker_index(worker) != lower)
		return transfer__answer(worker, word);

	if (transfer__time(worker, word,
			   &pairs->transfers[pairs__index(lower, higher)]))
		return -1;
	if (start->next < 0)
		return 0;
	pairs->starts[start->next].due = 1;
	return trial__wake(trial, &pairs->starts[start->next].due, INT_MAX,
			   false);
}

static int run_worker(struct pk_worker *worker)
{
	struct pairs *pairs = pk_state(pk_worker_trial(worker));

	while (pk_await(worker)) {
		const int partner = pairs__partner(pairs->nr_workers,
						   pairs->wave,
						   pk_worker_index(worker));

		if (partner >= 0 &&
		    run_pair(worker, pairs,
			     MIN(pk_worker_index(worker), partner),
			     MAX(pk_worker_index(worker), partner)))
			return -1;
	}
	return 0;
}

/* Lets every pair start at once, or the first, which then starts the next. */
static void order_pairs(struct pairs *pairs)
{
	int next = -1;

	for (int lower = pairs->nr_workers - 1; lower >= 0; lower--) {
		if (pairs__partner(pairs->nr_workers, pairs->wave, lower) <
		    lower)
			continue;
		pairs->starts[lower].due = pairs->parallel;
		pairs->starts[lower].next = pairs->parallel ? -1 : next;
		next = lower;
	}
	pairs->starts[next].due = 1;
}

int pairs__pass(struct pk_trial *trial)
{
	struct pairs *pairs = pk_state(trial);
	const int nr = pairs->nr_workers;

	for (pairs->wave = 0; pairs->wave < pairs__waves(nr); pairs->wave++) {
		/* Each pair faults in a fresh page, from its own node. */
		if (madvise(pairs->pages, (size_t)nr * getpagesize(),
			    MADV_DONTNEED))
			return pk_fail(trial, errno, "madvise failed");
		order_pairs(pairs);
		if (pk_pool_release(pairs->pool) || pk_pool_gather(pairs->pool))
			return -1;
	}
	return 0;
}

int pairs__setup(struct pk_trial *trial)
{
	struct pairs *pairs = pk_state(trial);
	const int nr = pk_nr_cpus(trial);
	const size_t size = (size_t)nr * getpagesize();

	if (nr < 2)
		return pk_unsupported(
			trial, "it needs two CPUs, and only CPU %d is allowed",
			pk_cpu(trial, 0));
	pairs->transfers =
		pk_map(trial, pairs__index(0, nr) * sizeof(*pairs->transfers));
	pairs->starts = pairs->transfers ?
				pk_map(trial, nr * sizeof(*pairs->starts)) :
				NULL;
	pairs->pages = pairs->starts ? pk_map(trial, size) : NULL;
	if (!pairs->pages)
		return -1;
	if (madvise(pairs->pages, size, MADV_NOHUGEPAGE) && errno != EINVAL)
		return pk_fail(trial, errno, "madvise failed");
	pairs->nr_workers = nr;
	pairs->pool = pk_pool_new(trial,
				  &(struct pk_pool_options){
					  .count = nr, .run = run_worker });
	return !pairs->pool || pk_pool_start(pairs->pool) ?
		       -1 :
		       pk_pool_gather(pairs->pool);
}
