/*
 * Turns other tools' results into records. Each format goes through the whole
 * log by itself, so one log can hold several. A format passes over what is not
 * its own; a line that starts like one of its results is read, or is damage.
 */
#ifndef PERFKIT_RECORD_IMPORT_IMPORT_H
#define PERFKIT_RECORD_IMPORT_IMPORT_H

#include "record/import/log.h"
#include "record/import/pattern.h"
#include "record/record.h"

/* Of the params, and of the metrics, of one result. */
#define IMPORT_NAMES_MAX 100
#define IMPORT_TOO_MANY \
	"it has more than the limit of 100 parameters or figures"

/* What text does not say about one of perfkit's own benchmarks. */
struct known_benchmark {
	int64_t workload; /* 0 if there is no such benchmark */
	const char *headline;
};

struct import {
	const struct log *log;
	/* Takes over the record. Returns -1 to give up. */
	int (*take)(void *arg, struct record *record);
	void (*damage)(void *arg, size_t line, const char *why);
	void *arg;
	struct known_benchmark (*look_up)(
		const char *benchmark,
		const struct fields *params); /* or NULL */

	const char *tool; /* the name of the current format */
	size_t next; /* where in the log the next line starts */
	size_t line; /* the number of the current one */
	size_t parsed; /* how much of the log has been tried as JSON */
	uint64_t hash; /* of the log, and of the invocations so far */
	const char *invocation;
	bool given_up;
};

/* In formats.c */

/* Reads every format. The first five members must be set, and the rest zero. */
int import__all(struct import *import);
/* "go test -bench, ... or will-it-scale", for messages. */
const char *import__format_names(void);

/* The formats, each in its own file. */

void import_go(struct import *import);
void import_google_benchmark(struct import *import);
void import_hackbench(struct import *import);
void import_hyperfine(struct import *import);
void import_perf_bench(struct import *import);
void import_schbench(struct import *import);
void import_stress_ng(struct import *import);
void import_will_it_scale(struct import *import);

/* For the formats, in import.c */

void import__rewind(struct import *import);
/* NULL at the end, or once the taker has given up. */
const char *import__next_line(struct import *import);
/* Names the current line as damaged. */
void import__damage(struct import *import, const char *why);
struct known_benchmark import__look_up(const struct import *import,
				       const struct record *record);

/* The records that follow are of another run of the tool. */
void import__start_invocation(struct import *import);
struct record *import__new_record(struct import *import, const char *benchmark);
/*
 * Hands on *@record, if there is one, and leaves NULL. One that has a reason,
 * or no figure, goes as skipped and without figures.
 */
void import__finish(struct import *import, struct record **record);

/* Sets a metric. The first is the headline. */
struct metric *record__set_figure(struct record *record, const char *name,
				  const char *unit, enum better better,
				  double value);
/* Nanoseconds in "s", "ms", "us" or "ns"; 0 for any other @unit. */
double time_unit_scale(const char *unit);
/* A number or flag, if @text is how perfkit would spell one; otherwise text. */
struct value value__guess(const char *text);
/*
 * For a name such as Copy/size=64/aligned. Parts with a key and @separator
 * become params, and the rest name the benchmark. False if there are too many.
 */
bool record__set_name(struct record *record, const char *name, char separator);

#endif
