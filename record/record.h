/*
 * A record: what one trial yields, or one line of a file of results. Every
 * string in it is interned, and NULL if unknown; the record owns its arrays.
 * Documentation/records.md gives the meaning of each member.
 */
#ifndef PERFKIT_RECORD_RECORD_H
#define PERFKIT_RECORD_RECORD_H

#include "record/comparison.h"
#include "record/machine.h"
#include "record/profile.h"

#define RECORD_FORMAT 1
/* For a count that a record does not have. */
#define COUNT_UNKNOWN (-1)

/* How the reason starts, where another tool's benchmark failed. */
#define REASON_FAILED "failed"
/* See record__is_one_command(). */
#define COMMAND_PARAM "command"

enum record_kind {
	RECORD_BENCH,
	RECORD_COMPARISON,
	RECORD_MACHINE,
	RECORD_OTHER, /* read from a file, and only ever passed on */
};

enum trial_status {
	TRIAL_OK,
	TRIAL_INTERRUPTED,
	TRIAL_SKIPPED,
	NR_TRIAL_STATUSES,
};

extern const char *const trial_status_names[NR_TRIAL_STATUSES];

/* The place of a trial in `compare`, and what was asked of the comparison. */
struct pair {
	int64_t index; /* COUNT_UNKNOWN if the trial is of no pair */
	size_t side; /* below SIDES_MAX */
	const char *name, *command;
	double threshold; /* NAN if unknown */
	const char *metrics;
	double level; /* of the look that it leads up to; 0 if none does */
	bool is_long; /* the comparison's other pairs are void */
	bool refutes; /* a check that has made the earlier pairs void */
};

struct cache_size {
	const char *name;
	int64_t size;
};

/* What was observed beside the metrics. */
struct detail {
	/* Each may be COUNT_UNKNOWN. */
	int64_t pid, operations, measured, runtime, cycles;
	int64_t default_time; /* that it runs for if it is given no length */
	int64_t settling_time; /* a shorter trial gives another figure */
	int64_t exit_status; /* of a command; 128 + N after signal N */
	int64_t calibration; /* iterations of the delay loop in a microsecond */
	double steal; /* NAN if unknown */
	/* Given by a benchmark whose figure steps up at each cache's size. */
	bool lists_caches;
	struct cache_size *caches;
	size_t nr_caches;
	struct value huge_pages;
	/* The param that counts tasks, if the headline is their total rate. */
	const char *scales_with;
	/* Those that only the benchmark understands; none from a file. */
	struct fields others;
};

struct record {
	enum record_kind kind;
	const char *time_text; /* as written */
	int64_t time; /* seconds since 1970, if there is a text; else 0 */
	const char *benchmark, *label, *invocation;
	const char *command_line; /* of that invocation, fit to paste */

	/* Of RECORD_BENCH. */
	const char *command; /* that was timed alone; a pair has its own */
	int64_t workload;
	enum trial_status status;
	const char *reason;
	struct fields params;
	struct fields machine; /* see machine__fact() */
	struct guest guest;
	struct fields tags;
	struct pair pair;
	const char *setup, *prepare; /* the commands of its side */
	bool took_turns;
	int64_t rounds, dropped, elapsed; /* each may be COUNT_UNKNOWN */
	double reference; /* the loop's time in ns; NAN if unknown */
	struct warnings warnings;
	const char *headline;
	const char *judged; /* what --metric defaults to, if not the headline */
	struct metric *metrics;
	size_t nr_metrics;
	struct detail detail;
	struct counters *counters; /* NULL without --why */
	struct profile *profile; /* likewise */
	bool profiled; /* as it was measured, so its figures count for nothing
			*/

	/* Of RECORD_COMPARISON. To keep it, take it and leave NULL. */
	struct comparison *comparison;
	/* Of RECORD_MACHINE, likewise: see record/survey.h. */
	struct survey *survey;

	/*
	 * What a record was read from, or NULL. It is written again from this,
	 * so nothing is lost; only params, tags, added warnings, a guest, a
	 * changed label, and a changed invocation with its pair are laid over
	 * it.
	 */
	struct json_t *source;
};

/*
 * A condition is a detail that trials must share for their figures to be
 * comparable. Unlike a param it is not chosen, so a mismatch is a fault.
 */
enum {
	CONDITION_EXIT_STATUS,
	CONDITION_CALIBRATION,
	NR_CONDITIONS
};

extern const struct condition {
	size_t offset; /* in struct detail */
	/* The code and the interned text of a comparison's warning. */
	const char *warning;
	const char *(*differs)(int64_t value, int64_t baseline);
	/* Why a history cannot be judged; NULL if its older trials may differ.
	 */
	const char *(*mixes)(int64_t value, int64_t newest);
} conditions[NR_CONDITIONS];

/* COUNT_UNKNOWN if the record has none. That differs from no other value. */
int64_t record__condition(const struct record *record, int condition);
bool condition__differs(int64_t a, int64_t b);

/* Call it first: running out of memory then never leaves out a key. */
void records__set_up(void);

/* A bench record with status ok, dated now, in which all else is unknown. */
struct record *record__new(void);
struct record *record__new_undated(void);
/* Takes NULL. */
void record__delete(struct record *record);

/* The first one added is the headline. Valid until the next is added. */
struct metric *record__add_metric(struct record *record, const char *name,
				  const char *unit, enum better better);
/* NULL if there is none. A NULL @name means the headline. */
struct metric *record__metric(const struct record *record, const char *name);
/* The headline's value; NAN if it has none, is not ok, or was profiled. */
double record__figure(const struct record *record);

/*
 * For --sides: the value of its param, tag or machine's fact @name becomes its
 * label, and a param or tag is taken out. False if it has no such value.
 */
bool record__take_side(struct record *record, const char *name);
/* Of a comparison's record: as comparison__keep_rows(). */
bool record__keep_rows(struct record *record, row_test *is_wanted,
		       const void *arg);
/* Masks the secrets in a bench record that was not read from JSON. */
void record__mask(struct record *record);

/* Skipped, but not on purpose. */
bool record__has_failed(const struct record *record);
/* Of one of a file's several commands, which both a label and a param name. */
bool record__is_one_command(const struct record *record);

static inline bool record__is_paired(const struct record *record)
{
	return record->pair.index != COUNT_UNKNOWN;
}

/* A random id for the records of one command. NULL after an error line. */
const char *new_invocation_id(void);

/* Records that are kept together, and owned. Zero is empty. */
struct records {
	struct record **items;
	size_t nr;
};

/* Leaves it empty. */
void records__exit(struct records *records);

#endif
