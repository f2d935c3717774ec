/* Copying and filling memory, by each implementation in turn. */
#include <string.h>
#include <sys/mman.h>

#include "arch/work.h"
#include "bench/mem/mem.h"

#define FILL_CHUNK ((size_t)(16 * MIB))

struct copy {
	struct mem_options mem;
	char *to, *from;
	int value, counter;
};

static void copy_or_fill(struct copy *state, int64_t count)
{
	const int64_t size = state->mem.size,
		      chunk = state->mem.chunk ? state->mem.chunk : size;
	copy_function *const copy = copy_functions[state->mem.function];
	fill_function *const fill = fill_functions[state->mem.function];

	while (count--) {
		state->value = (state->value + 1) % (UCHAR_MAX + 1);
		for (int64_t at = 0; at < size; at += chunk) {
			if (state->from)
				copy(state->to + at, state->from + at,
				     MIN(chunk, size - at));
			else
				fill(state->to + at, state->value,
				     MIN(chunk, size - at));
		}
	}
}

static int copy_loop(struct pk_trial *trial, int64_t count)
{
	struct copy *state = pk_state(trial);
	int64_t cycles, start;

	if (!state->mem.cycles) {
		copy_or_fill(state, count);
		return 0;
	}
	cycles = cycles__read(trial, state->counter);
	if (cycles < 0)
		return -1;
	start = pk_now();
	copy_or_fill(state, count);
	pk_set_time(trial, pk_now() - start);
	cycles = cycles__since(trial, state->counter, cycles);
	if (cycles < 0)
		return -1;
	trial__set_cycles(trial, cycles);
	return 0;
}

/* A buffer of the chosen size, with every page present. */
static char *map_buffer(struct pk_trial *trial)
{
	const struct mem_options *mem = pk_state(trial);
	const size_t size = roundup((size_t)mem->size, mem__page_size(mem));
	char *buffer = trial__map_as(trial, size,
				     MAP_PRIVATE | mem__page_flags(mem));

	/* Written, not just read: untouched pages are all the one zero page. */
	for (size_t at = 0; buffer && at < size; at += FILL_CHUNK) {
		memset(buffer + at, 0, MIN(size - at, FILL_CHUNK));
		if (pk_progress(trial))
			return NULL;
	}
	return buffer;
}

static int copy_resolve(struct pk_trial *trial)
{
	struct mem_options *mem = pk_state(trial);

	if (mem->chunk >= mem->size)
		mem->chunk = 0;
	return 0;
}

static int memset_setup(struct pk_trial *trial)
{
	struct copy *state = pk_state(trial);

	mem__describe(trial);
	if (state->mem.cycles &&
	    (state->counter = cycles__open(trial, NULL, false)) < 0)
		return -1;
	state->to = map_buffer(trial);
	return state->to ? 0 : -1;
}

static int memcpy_setup(struct pk_trial *trial)
{
	struct copy *state = pk_state(trial);

	if ((!state->mem.page && check_memory(2 * state->mem.size)) ||
	    memset_setup(trial))
		return -1;
	state->from = map_buffer(trial);
	return state->from ? 0 : -1;
}

const struct benchmark bench_mem_memcpy = {
	.pk.name = "mem/memcpy",
	.pk.summary = "Bandwidth of copying memory",
	.pk.example = "-s 16MB -l 10",
	.pk.state_size = sizeof(struct copy),
	.pk.options = (const struct pk_option[]){ OPT_MEM_COMMON(copy_names),
						  OPT_MEM_CHUNK,
						  OPT_MEM_CYCLES,
						  { 0 } },
	.pk.resolve = copy_resolve,
	.pk.setup = memcpy_setup,
	.pk.loop = copy_loop,
	.in_perf = true,
	.each = "function",
	.each_help = copy_help,
	MEM_LENGTHS,
	.print = mem__print,
	.uncountable = "it measures caches and memory",
};

const struct benchmark bench_mem_memset = {
	.pk.name = "mem/memset",
	.pk.summary = "Bandwidth of filling memory",
	.pk.example = "-s 16MB -l 10",
	.pk.state_size = sizeof(struct copy),
	.pk.options = (const struct pk_option[]){ OPT_MEM_COMMON(fill_names),
						  OPT_MEM_CHUNK,
						  OPT_MEM_CYCLES,
						  { 0 } },
	.pk.resolve = copy_resolve,
	.pk.setup = memset_setup,
	.pk.loop = copy_loop,
	.in_perf = true,
	.each = "function",
	.each_help = fill_help,
	MEM_LENGTHS,
	.print = mem__print,
	.uncountable = "it measures caches and memory",
};
