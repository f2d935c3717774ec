/* What the mem benchmarks share: options, buffers and text. */
#ifndef PERFKIT_BENCH_MEM_MEM_H
#define PERFKIT_BENCH_MEM_MEM_H

#include "bench/printer.h"
#include "harness/trial.h"
#include "util/number.h"

struct mem_trial {
	struct trial trial;
	int64_t size, chunk;
	int function, page;
	bool cycles;
};

extern const char *const mem_page_names[];

#define OPT_MEM_COMMON(functions)                                                       \
	{ OPT_SIZE('s', "size", struct mem_trial, size, 1, 64 * TIB),                   \
	  .initial = MIB, .perf = true, .param = true,                                  \
	  .help = "bytes in each loop" },                                               \
		{ OPT_CHOICE('f', "function", struct mem_trial, function),              \
		  .choices = (functions), .perf = true, .param = true,                  \
		  .help = "what to measure: all (the default), help, or one of" },      \
		OPT_LOOPS(                                                              \
			"nr_loops",                                                     \
			"timed loops (default 1); more if they are too short to time"), \
	{                                                                               \
		OPT_CHOICE('p', "page", struct mem_trial, page),                        \
			.choices = mem_page_names, .perf = true,                        \
			.param = true, .value_name = "SIZE",                            \
			.help = "page size; the larger ones must be reserved"           \
	}

#define OPT_MEM_BUFFERS                                                  \
	{ OPT_SIZE('k', "chunk", struct mem_trial, chunk, 0, 64 * TIB),  \
	  .perf = true, .param = true,                                   \
	  .help = "bytes in each call (default: all at once)" },         \
	{                                                                \
		OPT_FLAG('c', "cycles", struct mem_trial, cycles),       \
			.perf = true,                                    \
			.help = "count cycles with the hardware counter" \
	}

int mem__resolve(struct trial *trial);
int mem__setup(struct trial *trial);
void mem__print(const struct printer *printer);

/* For mmap() of the chosen page size: its flags, and a size in whole pages. */
int mem__page_flags(const struct mem_trial *mem);
size_t mem__page_size(const struct mem_trial *mem);
/* A buffer of the chosen size, with every page present. NULL after an error. */
char *mem__buffer(struct mem_trial *mem);

#endif
