/* What an experiment is to do, as plain data. The texts stay the caller's. */
#ifndef PERFKIT_EXPERIMENT_SPEC_H
#define PERFKIT_EXPERIMENT_SPEC_H

#include "analysis/looks.h"
#include "analysis/match.h"
#include "record/import/extract.h"
#include "record/load.h"
#include "util/clock.h"
#include "util/options.h"

#define PAIRS_MAX 1000000
/* More would need an IOMMU in an x86 guest. */
#define GUEST_CPUS_MAX 255
/* The parameter that records get under SCHEDULE_TOGETHER. */
#define TOGETHER_PARAM "together"

/* How the trials of a pair share the machine. */
enum schedule {
	SCHEDULE_ANY, /* only in a spec: the sharpest that is safe */
	SCHEDULE_SEQUENCE,
	SCHEDULE_TOGETHER,
	SCHEDULE_TURNS,
};

struct side_spec {
	const char *name, *command;
	/* These may be NULL. Sides that share a command share its pointer. */
	const char *prepare; /* runs before each trial */
	const char *setup, *cleanup; /* run before and after all trials */
	const char *input; /* of a timed command */
	struct guest guest; /* its texts are interned */
};

struct param_value {
	const char *text; /* what a command gets; interned */
	struct field field; /* what a record gets */
};

/* Its values take the place of {NAME} in commands. */
struct param {
	const char *name; /* interned */
	struct param_value *values;
	size_t nr_values;
};

/* A point is one value of each. The last one's value changes fastest. */
struct params {
	struct param *items;
	size_t nr, nr_points;
};

/* The kinds of side; see experiment/side.h. */
extern const struct side_kind benchmark_sides, extracted_sides, timed_sides,
	guest_sides;

struct experiment_spec {
	const struct side_kind *kind;
	struct side_spec sides[SIDES_MAX]; /* the baseline first */
	size_t nr_sides;
	bool named; /* by the user, so that the names replace any label */
	bool shares_prepare; /* one command prepares every side */
	struct params params;
	enum schedule schedule;

	/* The budget: a count of pairs, or else a time; 0 for the default. */
	int64_t nr_pairs, time;
	struct looks looks;
	struct question question;
	bool gated; /* so a row that looks worse must not be left unsure */
	int64_t timeout; /* of one command */
	int64_t seed; /* negative for a new one */
	bool why;
	const char *folded; /* the file for stacks, or NULL for no stacks */
	/* After a failure, find out whether the baseline fails too. */
	bool checks_baseline;

	const char *output; /* the file that records are appended to, or NULL */
	struct fields tags;
	const char *command_line; /* for the records; interned */

	/* For commands that yield results. Its .take and .arg are not used. */
	struct loader loader;
	struct extractors extractors;

	/* For guests. */
	int64_t guest_cpus, guest_memory;
	bool emulate;

	/* For timed commands. */
	int64_t nr_warm_ups;
	bool ignore_failure;
};

/* From a list of NAME=LIST. Call params__exit() either way. */
int params__parse(struct params *params, const struct string_list *options);
void params__exit(struct params *params);
/* Moves @param, which is one of them, to @taken. Call params__exit() on that.
 */
void params__take(struct params *params, const struct param *param,
		  struct params *taken);
bool param__is_in(const struct param *param, const char *text);
/* Masks from now on the values that are secret by name, or by place in @text.
 */
void param__remember_secrets(const struct param *param, const char *text);
/* @text with each {NAME} replaced by its value at @point. Allocated. */
char *params__expand(const struct params *params, size_t point,
		     const char *text);
/* Fails if @fields has another value for one of them. */
int params__add_fields(const struct params *params, size_t point,
		       struct fields *fields);

#endif
