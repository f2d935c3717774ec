/* Copying and filling memory, by each implementation in turn. */
#include "arch/memory.h"
#include "bench/mem/mem.h"

struct copy {
	struct mem_trial mem;
	char *to, *from;
	int value;
};

static int copy_loop(struct trial *trial, int64_t count)
{
	struct copy *state = (struct copy *)trial;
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
	return 0;
}

static int memset_setup(struct trial *trial)
{
	struct copy *state = (struct copy *)trial;

	if (mem__setup(trial))
		return -1;
	state->to = mem__buffer(&state->mem);
	return state->to ? 0 : -1;
}

static int memcpy_setup(struct trial *trial)
{
	struct copy *state = (struct copy *)trial;

	if ((!state->mem.page && trial__check_memory(2 * state->mem.size)) ||
	    memset_setup(trial))
		return -1;
	state->from = mem__buffer(&state->mem);
	return state->from ? 0 : -1;
}

const struct benchmark bench_mem_memcpy = {
	.name = "mem/memcpy",
	.summary = "Bandwidth of copying memory",
	.example = "-s 16MB -l 10",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct copy),
	.options = (const struct opt[]){ OPT_MEM_COMMON(copy_names),
					 OPT_MEM_BUFFERS,
					 { 0 } },
	.each = "function",
	.each_help = copy_help,
	.default_loops = 1,
	.resolve = mem__resolve,
	.setup = memcpy_setup,
	.loop = copy_loop,
	.print = mem__print,
};

const struct benchmark bench_mem_memset = {
	.name = "mem/memset",
	.summary = "Bandwidth of filling memory",
	.example = "-s 16MB -l 10",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct copy),
	.options = (const struct opt[]){ OPT_MEM_COMMON(fill_names),
					 OPT_MEM_BUFFERS,
					 { 0 } },
	.each = "function",
	.each_help = fill_help,
	.default_loops = 1,
	.resolve = mem__resolve,
	.setup = memset_setup,
	.loop = copy_loop,
	.print = mem__print,
};
