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

#define IMPORT_CUT \
	"the file ends within its figure; if that is whole, add a newline"

#define GOOGLE_HEADING "Benchmark Time CPU Iterations "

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
	const char *indented; /* the current line, with its indentation */
	size_t next; /* where in the log the next line starts */
	size_t line; /* the number of the current one */
	size_t parsed; /* how much of the log has been tried as JSON */
	uint64_t hash; /* of the log, and of the invocations so far */
	const char *invocation;
	int64_t time; /* of the invocation; 0 if unknown so far */
	bool given_up;
};

/* In formats.c */

/* Reads every format. The first five members must be set, and the rest zero. */
int import__all(struct import *import);
/* "go test -bench, ... or will-it-scale", for messages. */
const char *import__format_names(void);

/* The formats, each in its own file. */

void import_fio(struct import *import);
void import_go(struct import *import);
void import_google_console(struct import *import);
void import_google_json(struct import *import);
void import_hackbench(struct import *import);
void import_hyperfine(struct import *import);
void import_perf_bench(struct import *import);
void import_schbench(struct import *import);
void import_stress_ng(struct import *import);
void import_stress_ng_yaml(struct import *import);
void import_will_it_scale(struct import *import);

/* In groups.c */

/*
 * Runs @read, for a tool that does not print all its settings, and warns in the
 * records whose figures fall into groups.
 */
void import__read_minding_groups(struct import *import,
				 void (*read)(struct import *import));

/* For the formats, in import.c */

void import__rewind(struct import *import);
/* Without its indentation. NULL at the end, or once the taker has given up. */
const char *import__next_line(struct import *import);
/* Names the current line as damaged. */
void import__damage(struct import *import, const char *why);
/* Whether the file ends within the current line. */
bool import__line_is_unfinished(const struct import *import);
/*
 * For a current line that ends in a figure: names it as damaged, and returns
 * true, if the end of the file may have cut that figure. @decimals is how many
 * the tool always prints, or 0.
 */
bool import__figure_is_cut(struct import *import, size_t decimals);
struct known_benchmark import__look_up(const struct import *import,
				       const struct record *record);

/* The records that follow are of another run of the tool. */
void import__start_invocation(struct import *import);
/* When the tool says that run was, in seconds since 1970. Takes any number. */
void import__set_time(struct import *import, double seconds);
/* The same, from a date. Takes NULL. */
void import__set_date(struct import *import, const char *date);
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
/* Notes how far its value was rounded. @precision is printed_precision()'s. */
void metric__set_precision(struct metric *metric, double precision);
/* Gives it as a reason that it failed, unless it has a reason already. */
void record__fail(struct record *record, const char *why);
/*
 * For a name such as Copy/size=64/aligned. Parts with a key and @separator
 * become params, and the rest name the benchmark. False if there are too many.
 */
bool record__set_name(struct record *record, const char *name, char separator);

/* What other tools' words mean, in words.c */

/* Nanoseconds in "s", "ms", "usec" and the like; 0 for any other @unit. */
double time_unit_scale(const char *unit);
/* The same for the time that "ms/op", "p99-us" or "ns_per_byte" counts. */
double counted_time_scale(const char *unit);
/* Lower for times and allocations, and higher for anything a second. */
enum better usual_direction(const char *unit);
/* A number or flag, if @text is how perfkit would spell one; otherwise text. */
struct value value__guess(const char *text);
/* What follows an option such as "-t" in a command that a log shows, or NULL.
 */
const char *find_option(const char *command, const char *option);
/* Adds one to the count of @key, and returns it. */
size_t count_key(struct map *counts, const char *key);
/* @name, or "NAME #2" for the second different thing of that name. Interned. */
const char *numbered_name(const char *name, size_t number);

#endif
