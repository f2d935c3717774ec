/* Where the records of `perfkit bench` go: files, and stdout in some format. */
#ifndef PERFKIT_CLI_BENCH_OUTPUT_H
#define PERFKIT_CLI_BENCH_OUTPUT_H

#include "cli/bench-line.h"
#include "harness/plan.h"
#include "record/export.h"
#include "record/store.h"

struct bench_output {
	const struct bench_line *line;
	/* -o, and the file that `compare` reads. */
	struct store stores[2];
	struct exporter exporter;

	const struct plan *plan; /* the one under way */
	/* Whether it ends with a table of its records, or with their steps. */
	bool tabulating, keeps_records;
	struct records records;
};

/* Those that return an int return -1 when output is lost. */
int bench_output__open(struct bench_output *output,
		       const struct bench_line *line);
int bench_output__close(struct bench_output *output);

void bench_output__begin_plan(struct bench_output *output,
			      const struct plan *plan);
int bench_output__begin_point(struct bench_output *output, size_t index);
/* Takes over @record. */
int bench_output__add(struct bench_output *output, struct pk_trial *point,
		      struct record *record);
void bench_output__end_plan(struct bench_output *output);

#endif
