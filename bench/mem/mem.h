/* What the mem benchmarks share: options, page sizes and text. */
#ifndef PERFKIT_BENCH_MEM_MEM_H
#define PERFKIT_BENCH_MEM_MEM_H

#include <perfkit.h>

#include "bench/printer.h"
#include "util/number.h"

/* The state of every mem benchmark begins with this. */
struct mem_options {
	int64_t size, chunk;
	int function, page;
	bool cycles;
};

extern const char *const mem_page_names[];

/* clang-format off */
#define OPT_MEM_COMMON(functions) \
	{ PK_SIZE('s', "size", struct mem_options, size, 1, 64 * TIB), \
	  .initial = MIB, .abbreviable = true, .param = true, \
	  .help = "bytes in each loop" }, \
	{ PK_CHOICE('f', "function", struct mem_options, function), \
	  .choices = (functions), .abbreviable = true, .param = true, \
	  .help = "what to measure: all (the default), help, or one of" }, \
	OPT_LOOPS("nr_loops", \
		  "time this many loops, without a warm-up, instead of 100 ms"), \
	{ PK_CHOICE('p', "page", struct mem_options, page), \
	  .choices = mem_page_names, .abbreviable = true, .param = true, \
	  .value_name = "SIZE", \
	  .help = "page size; the larger ones must be reserved" }

#define OPT_MEM_CHUNK \
	{ PK_SIZE('k', "chunk", struct mem_options, chunk, 0, 64 * TIB), \
	  .abbreviable = true, .param = true, \
	  .help = "bytes in each call (default: all at once)" }

#define OPT_MEM_CYCLES \
	{ PK_FLAG('c', "cycles", struct mem_options, cycles), .abbreviable = true, \
	  .help = "count cycles with the hardware counter" }
/* clang-format on */

/* perf times one loop, mostly of cache misses. Only --classic does the same. */
#define MEM_LENGTHS .default_loops = 1, .pk.default_time = 100 * NSEC_PER_MSEC

/* Notes the workload, and what the text needs. */
void mem__describe(struct pk_trial *trial);
void mem__print(const struct printer *printer);

/* For mmap() of the chosen page size: its flags, and the size. */
int mem__page_flags(const struct mem_options *mem);
size_t mem__page_size(const struct mem_options *mem);

/* The hardware cycle counter of one thread on one CPU. Each fails the trial. */

/* For the main thread, which it pins, or for a pinned @worker. -1 or the fd. */
int cycles__open(struct pk_trial *trial, const struct pk_worker *worker,
		 bool with_kernel);
/* The count so far, or -1. */
int64_t cycles__read(struct pk_trial *trial, int fd);
/* What was counted since the reading @before; -1 if that is nothing. */
int64_t cycles__since(struct pk_trial *trial, int fd, int64_t before);

#endif
