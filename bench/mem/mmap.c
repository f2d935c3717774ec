/* Map a region and touch each of its pages. Unmapping is not timed. */
#include <errno.h>
#include <sys/mman.h>

#include "bench/mem/mem.h"
#include "util/random.h"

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

/*
 * Workload 1 wrote each page without reading it. x86 does both in one
 * instruction and so in one fault; elsewhere the read is a fault of its own.
 */
#if defined(__x86_64__) || defined(__i386__)
#define DEMAND_WORKLOAD 1
#else
#define DEMAND_WORKLOAD 2
#endif

struct mmap_bench {
	struct mem_options mem;
	int64_t seed, count;
	struct pk_pool *pool;
};

struct mapper {
	struct random random;
	int counter;
	/* .time and .cycles cover the last batch of loops. */
	int64_t time, cycles, total_time;
};

static struct mapper *mapper_of(const struct mmap_bench *state, int index)
{
	return pk_worker_state(pk_pool_worker(state->pool, index));
}

static void touch_pages(struct pk_worker *worker, char *region, size_t size,
			size_t page)
{
	const struct mmap_bench *state = pk_state(pk_worker_trial(worker));
	struct mapper *mapper = pk_worker_state(worker);

	for (size_t at = 0; at < size; at += page) {
		const size_t offset =
			state->seed ? random__below(&mapper->random, page) : 0;

		region[at + offset]++;
		pk_count(worker, 1);
	}
	pk_keep(region);
}

static int map_once(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct mem_options *mem = pk_state(trial);
	struct mapper *mapper = pk_worker_state(worker);
	const size_t page = mem__page_size(mem);
	const size_t size = roundup((size_t)mem->size, page);
	const int flags = MAP_PRIVATE | MAP_ANONYMOUS | mem__page_flags(mem) |
			  (mem->function == POPULATE ? MAP_POPULATE : 0);
	int64_t cycles = mem->cycles ? cycles__read(trial, mapper->counter) : 0;
	const int64_t start = pk_now();
	char *region = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);

	if (region == MAP_FAILED)
		return pk_fail(
			trial, errno, "%s failed in a worker",
			mem->page ?
				"mmap of huge pages, which must be reserved," :
				"mmap (see ulimit -v)");
	touch_pages(worker, region, size, page);
	mapper->time += pk_now() - start;
	if (mem->cycles && cycles >= 0)
		cycles = cycles__since(trial, mapper->counter, cycles);
	mapper->cycles += cycles;
	if (munmap(region, size))
		return pk_fail(trial, errno, "munmap failed in a worker");
	return cycles < 0 ? -1 : 0;
}

static int run_mapper(struct pk_worker *worker)
{
	const struct mmap_bench *state = pk_state(pk_worker_trial(worker));
	struct mapper *mapper = pk_worker_state(worker);

	mapper->random.state = state->seed + pk_worker_index(worker);
	while (pk_await(worker)) {
		mapper->time = mapper->cycles = 0;
		for (int64_t i = 0; i < state->count; i++)
			if (map_once(worker))
				return -1;
		mapper->total_time += mapper->time;
	}
	return 0;
}

/* Every thread does each loop, so the bandwidth is that of one thread. */
static int mmap_loop(struct pk_trial *trial, int64_t count)
{
	struct mmap_bench *state = pk_state(trial);
	const int threads = pk_threads(trial);
	int64_t time = 0, cycles = 0;

	state->count = count;
	if (pk_pool_release(state->pool) || pk_pool_gather(state->pool))
		return -1;
	for (int i = 0; i < threads; i++) {
		time += mapper_of(state, i)->time;
		cycles += mapper_of(state, i)->cycles;
	}
	pk_set_time(trial, time / threads);
	if (state->mem.cycles)
		trial__set_cycles(trial, cycles / threads);
	return 0;
}

static int64_t mmap_workload(const struct fields *params)
{
	const char *function = value__text(fields__get(params, "function"));

	if (function == intern(functions[DEMAND]))
		return DEMAND_WORKLOAD;
	return 1;
}

static int mmap_setup(struct pk_trial *trial)
{
	struct mmap_bench *state = pk_state(trial);
	const int threads = pk_threads(trial);
	/* A cycle counter belongs to one type of core. */
	const struct pk_pool_options mappers = { .count = threads,
						 .run = run_mapper,
						 .floating =
							 !state->mem.cycles };

	mem__describe(trial);
	if (!state->mem.page &&
	    check_memory(MIN(state->mem.size, INT64_MAX / threads) * threads))
		return -1;
	state->pool = pk_pool_new(trial, &mappers);
	if (!state->pool || pk_pool_start(state->pool) ||
	    pk_pool_gather(state->pool))
		return -1;
	for (int i = 0; state->mem.cycles && i < threads; i++) {
		/* Nearly all of the work is the kernel's. */
		mapper_of(state, i)->counter = cycles__open(
			trial, pk_pool_worker(state->pool, i), true);
		if (mapper_of(state, i)->counter < 0)
			return -1;
	}
	return 0;
}

static int mmap_finish(struct pk_trial *trial)
{
	struct stats times = { 0 };

	for (int i = 0; i < pk_threads(trial); i++)
		stats__add(&times,
			   (double)mapper_of(pk_state(trial), i)->total_time);
	if (times.count > 1)
		detail_percent(trial, "thread_error",
			       stats__relative_error(&times));
	return 0;
}

/* perf's letter for the seed is -r, which to perfkit means --repeat. */
/* clang-format off */
#define OPTIONS(seed_letter) (const struct pk_option[]) { \
	OPT_MEM_COMMON(functions), \
	{ OPT_CONFIG(PK_INT, 't', "threads", threads, 1, PK_MAX_THREADS), \
	  .initial = 1, .abbreviable = true, .param = true, \
	  .help = "threads, each with a region of its own" }, \
	{ PK_INT(seed_letter, "randomize", struct mmap_bench, seed, 0, UINT32_MAX), \
	  .abbreviable = true, .param = true, .added_later = true, \
	  .value_name = "SEED", \
	  .help = "touch each page at a random offset; 0 for its start" }, \
	OPT_MEM_CYCLES, \
	{ 0 }, \
}
/* clang-format on */

const struct benchmark bench_mem_mmap = {
	.pk.name = "mem/mmap",
	.pk.summary = "Bandwidth of mapping and touching fresh memory",
	.pk.example = "-s 16MB -l 5",
	.pk.state_size = sizeof(struct mmap_bench),
	.pk.worker_size = sizeof(struct mapper),
	.pk.options = OPTIONS(0),
	.pk.setup = mmap_setup,
	.pk.loop = mmap_loop,
	.pk.finish = mmap_finish,
	.in_perf = true,
	.workload_of = mmap_workload,
	.perf_options = OPTIONS('r'),
	.each = "function",
	.each_help = function_help,
	MEM_LENGTHS,
	.print = mem__print,
};
