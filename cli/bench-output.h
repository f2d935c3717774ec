/* Where the records of `perfkit bench` go: files, and stdout in some format. */
#ifndef PERFKIT_CLI_BENCH_OUTPUT_H
#define PERFKIT_CLI_BENCH_OUTPUT_H

#include "cli/bench-line.h"
#include "harness/run.h"
#include "record/write.h"
#include "ui/views/views.h"

struct bench_output {
	const struct bench_line *line;
	/* -o, and the file that `compare` reads. */
	struct store stores[2];
	struct exporter exporter;

	const struct plan *plan; /* the one under way */
	/* A table at the end stands in for the text of each of its records. */
	bool tabulating;
	bool all_tabulate; /* every plan does */
	bool titled; /* its title has been printed */

	/* What is to be shown at the end, and the records kept for that. */
	bool keeps_records;
	enum bench_ending ending;
	struct dataset set;
};

/* Those that return an int return -1 when output is lost. */

/* @plans has one for each member of the suite. */
int bench_output__open(struct bench_output *output,
		       const struct bench_line *line, const struct plan *plans);
int bench_output__close(struct bench_output *output);

void bench_output__begin_plan(struct bench_output *output,
			      const struct plan *plan);
int bench_output__begin_point(struct bench_output *output, size_t index);
/* Takes over @record. */
int bench_output__add(struct bench_output *output, struct pk_trial *point,
		      struct record *record);
void bench_output__end_plan(struct bench_output *output);
/* Prints the summary of a sweep or suite. */
void bench_output__end(struct bench_output *output);

#endif
