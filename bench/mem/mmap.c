/* Map a region and touch each of its pages. Unmapping is not timed. */
#include <sys/mman.h>

#include "bench/mem/mem.h"

enum {
	DEMAND,
	POPULATE
};

static const char *const functions[] = {
	[DEMAND] = "demand", [POPULATE] = "populate", NULL
};

static const char *const function_help[] = {
	[DEMAND] = "each page faults in when it is touched",
	[POPULATE] = "MAP_POPULATE brings in all pages at once",
};

struct mmap_bench {
	struct mem_trial mem;
	struct pool pool;
	int64_t count;
};

/* Returns the time taken, or -1. */
static int64_t map_once(struct worker *worker, const struct mem_trial *mem)
{
	const size_t page = mem__page_size(mem),
		     size = roundup((size_t)mem->size, page);
	const int flags = MAP_PRIVATE | MAP_ANONYMOUS | mem__page_flags(mem) |
			  (mem->function == POPULATE ? MAP_POPULATE : 0);
	const int64_t start = clock__now();
	char *region = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
	int64_t time;

	if (region == MAP_FAILED)
		return worker__fail(
			worker, errno,
			mem->page ?
				"mmap of huge pages, which must be reserved," :
				"mmap (see ulimit -v)");
	for (size_t at = 0; at < size; at += page) {
		((volatile char *)region)[at] = 1;
		worker__count(worker, 1);
	}
	time = clock__now() - start;
	return munmap(region, size) ? worker__fail(worker, errno, "munmap") :
				      time;
}

static int run_mapper(struct worker *worker)
{
	const struct mmap_bench *state = (struct mmap_bench *)worker->trial;

	while (worker__await(worker)) {
		int64_t total = 0;

		for (int64_t i = 0; i < state->count; i++) {
			const int64_t time = map_once(worker, &state->mem);

			if (time < 0)
				return -1;
			total += time;
		}
		worker->result = total;
	}
	return 0;
}

/* Every thread does each loop, so the bandwidth is that of one thread. */
static int mmap_loop(struct trial *trial, int64_t count)
{
	struct mmap_bench *state = (struct mmap_bench *)trial;
	int64_t total = 0;

	state->count = count;
	if (pool__release(&state->pool) || pool__gather(&state->pool))
		return -1;
	pool__for_each(worker, &state->pool)
		total += worker->result;
	trial->own_time = total / state->pool.nr;
	return 0;
}

static int mmap_setup(struct trial *trial)
{
	struct mmap_bench *state = (struct mmap_bench *)trial;
	const int64_t threads = trial->config.threads;

	if (!state->mem.page &&
	    trial__check_memory(MIN(state->mem.size, INT64_MAX / threads) *
				threads))
		return -1;
	state->pool = (struct pool){ .nr = (int)threads,
				     .run = run_mapper,
				     .floating = true };
	return mem__setup(trial) || pool__start(&state->pool, trial) ?
		       -1 :
		       pool__gather(&state->pool);
}

static const struct opt options[] = {
	OPT_MEM_COMMON(functions),
	{ OPT_INT('t', "threads", struct trial, config.threads, 1, MAX_THREADS),
	  .initial = 1, .perf = true, .param = true,
	  .help = "threads, each with a region of its own" },
	{ 0 },
};

const struct benchmark bench_mem_mmap = {
	.name = "mem/mmap",
	.summary = "Bandwidth of mapping and touching fresh memory",
	.example = "-s 16MB -l 5",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct mmap_bench),
	.options = options,
	.each = "function",
	.each_help = function_help,
	.default_loops = 1,
	.setup = mmap_setup,
	.loop = mmap_loop,
	.print = mem__print,
};
