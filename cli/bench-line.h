/* The command line of `perfkit bench`. */
#ifndef PERFKIT_BUILTIN_BENCH_LINE_H
#define PERFKIT_BUILTIN_BENCH_LINE_H

#include "harness/trial.h"
#include "builtin/builtin.h"

enum {
	FORMAT_CSV = NR_BASIC_FORMATS,
	FORMAT_GO
};

/*
 * Not an exit status: we stand in for perf, and only perf has what was asked
 * for.
 */
#define STATUS_HAND_OVER (-2)

extern const struct opt bench_common_options[];

struct bench_line {
	/* NULL for "all". */
	const struct collection *collection;
	const struct benchmark *bench;
	/* The options to use, those of the environment first. */
	struct opt_line options;
	/* The common ones among them, as values. */
	struct bench_config config;
	bool as_perf;

	char *environment;
};

/*
 * Set @line->as_perf, and zero the rest. Serves help and listings. Returns
 * STATUS_PROCEED, STATUS_HAND_OVER or the status to exit with.
 */
int bench_line__parse(struct bench_line *line, int argc, char **argv);
void bench_line__exit(struct bench_line *line);

/* `perf bench ...`. May return STATUS_HAND_OVER. */
int bench__run_as_perf(int argc, char **argv);

void bench_help__list_collections(void);
void bench_help__list_benchmarks(const struct collection *collection);
void bench_help__describe(const struct benchmark *bench);
void bench_help__list_each(const struct benchmark *bench);

#endif
