/* What the benchmarks that show a rate by the number of tasks share. */
#ifndef PERFKIT_BENCH_SCALE_SCALE_H
#define PERFKIT_BENCH_SCALE_SCALE_H

#include <errno.h>

#include "bench/printer.h"
#include "util/number.h"

/* clang-format off */
#define OPT_TASKS \
	PK_THREADS("tasks (default 1, 2, 4 and so on, up to one for each CPU)"), \
	{ OPT_CONFIG(PK_FLAG, 0, "processes", processes), .param = true, \
	  .help = "make the tasks processes, not threads" }

#define OPT_MAPPING_SIZE(state) \
	{ PK_SIZE('s', "size", state, size, 1, 1024 * (int64_t)GIB), \
	  .initial = 128 * MIB, .param = true, \
	  .help = "of each task's mapping" }

#define SCALE_DESCRIPTOR \
	.pk.default_time = 100 * NSEC_PER_MSEC, \
	.swept = "threads", \
	.default_sweep = scale__task_counts, \
	.scales = true, \
	.print = scale__print
/* clang-format on */

char *scale__task_counts(const struct cpuset *cpus);
void scale__print(const struct printer *printer);

#endif
