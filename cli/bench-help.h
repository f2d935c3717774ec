/* The listings and help of `perfkit bench`. Listings have perf's layout. */
#ifndef PERFKIT_CLI_BENCH_HELP_H
#define PERFKIT_CLI_BENCH_HELP_H

#include "bench/bench.h"
#include "cli/command.h"

void bench_help__list_collections(const struct command *command);
/* @options are those of a suite's members, or NULL. */
void bench_help__list_benchmarks(const struct collection *collection,
				 const struct pk_option *options);
void bench_help__describe(const struct benchmark *bench,
			  const struct pk_option *own,
			  const struct pk_option *common);
/* The values of the benchmark's "each" option. */
void bench_help__list_each(const struct benchmark *bench);

#endif
