/* Where the records of `perfkit bench` go: files, and stdout in some format. */
#ifndef PERFKIT_BUILTIN_BENCH_OUTPUT_H
#define PERFKIT_BUILTIN_BENCH_OUTPUT_H

#include "harness/plan.h"
#include "cli/bench-line.h"
#include "record/export.h"
#include "record/store.h"

struct bench_output {
	const struct bench_line *line;
	/* -o, and the file that `compare` reads. */
	struct store stores[2];
	struct exporter exporter;

	/*
	 * The plan under way, and its records so far if they are needed at its
	 * end.
	 */
	const struct plan *plan;
	json_t *records;
	bool tabulating;
};

/* Those that return an int return -1 when output is lost. */
int bench_output__open(struct bench_output *output,
		       const struct bench_line *line);
int bench_output__close(struct bench_output *output);

void bench_output__begin_plan(struct bench_output *output,
			      const struct plan *plan);
int bench_output__begin_point(struct bench_output *output, size_t index);
int bench_output__add(struct bench_output *output, const struct trial *point,
		      json_t *record);
void bench_output__end_plan(struct bench_output *output);

#endif
