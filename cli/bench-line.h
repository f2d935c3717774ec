/*
 * The command line of `perfkit bench`: which benchmarks, and with what options,
 * those of the environment included. Bad usage gets one error line.
 */
#ifndef PERFKIT_CLI_BENCH_LINE_H
#define PERFKIT_CLI_BENCH_LINE_H

#include "bench/bench.h"
#include "cli/bench-suite.h"
#include "cli/command.h"

enum {
	FORMAT_CSV = NR_BASIC_FORMATS,
	FORMAT_GO
};

/* Not an exit status: we stand in for perf, and only perf has the benchmark. */
#define STATUS_HAND_OVER (-2)

extern const struct pk_option bench_common_options[];

struct bench_line {
	/* Each is NULL unless just one was named. */
	const struct collection *collection;
	const struct benchmark *bench;
	struct suite suite; /* every benchmark to run */
	bool by_name; /* none came as part of a whole collection */
	/* The options to use, those of the environment first. */
	struct opt_line options;
	/* The common ones among them, as values. */
	struct bench_config config;
	const char *command_line; /* for the records */
	struct fields tags;
	bool as_perf;
	bool prints_no_help; /* nor a listing, but still returns STATUS_OK */
	const struct command *command;

	char *environment;
};

/*
 * Set @line->as_perf and ->command, and zero the rest. Serves help and
 * listings. Returns STATUS_PROCEED, STATUS_HAND_OVER or the status to exit
 * with.
 */
int bench_line__parse(struct bench_line *line, int argc, char **argv);
void bench_line__exit(struct bench_line *line);

/* The listings and help of `perfkit bench`. Listings have perf's layout. */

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
