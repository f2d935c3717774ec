/* Standing in for perf, when run through a link of that name. */
#ifndef PERFKIT_CLI_PERF_LINK_H
#define PERFKIT_CLI_PERF_LINK_H

#include <stdbool.h>

bool perf_link__in_use(const char *argv0);
/* Runs the benchmarks that we have; for the rest, becomes the real perf. */
int perf_link__run(int argc, char **argv,
		   int (*bench_as_perf)(int argc, char **argv));

#endif
