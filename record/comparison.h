/*
 * The outcome of comparing sides, as analysis/ makes it and files hold it.
 * Strings are interned, and NULL if unknown; unknown numbers are NAN.
 */
#ifndef PERFKIT_RECORD_COMPARISON_H
#define PERFKIT_RECORD_COMPARISON_H

#include "record/counters.h"
#include "record/fields.h"
#include "record/metric.h"
#include "record/warnings.h"

#define SIDES_MAX 64
/* The usual level: a p below it is significant, and intervals leave it out. */
#define SIGNIFICANCE 0.05

enum verdict {
	VERDICT_WORSE,
	VERDICT_BETTER,
	VERDICT_CHANGED, /* in a metric that has no better direction */
	VERDICT_UNSURE,
	VERDICT_SAME,
	NR_VERDICTS,
};

extern const char *const verdict_names[NR_VERDICTS];

/* What one observation is. */
enum basis {
	BASIS_PAIRS,
	BASIS_BOOTS,
	BASIS_INVOCATIONS,
	BASIS_TRIALS,
	NR_BASES,
};

extern const char *const basis_names[NR_BASES];

/* A point at which a side had the warning with this code. */
struct warned_point {
	const char *code, *benchmark;
	struct fields params; /* those that tell the benchmark's points apart */
};

/* A guest's programs find its accelerator in this variable. */
#define GUEST_VARIABLE "PERFKIT_GUEST"
#define ACCEL_KVM "kvm"
#define ACCEL_ICOUNT "icount"
/* What times become under ACCEL_ICOUNT. */
#define UNIT_INSTRUCTIONS "instructions"

/* The virtual machine of `compare --kernel` in which a trial ran. */
struct guest {
	const char *accel; /* NULL if it ran in none */
	const char *kernel; /* the image, as it was typed */
	const char *append; /* the user's kernel arguments, or NULL */
};

/* A side whose records came from more commands than this names none. */
#define COMMAND_LINES_MAX 8

/* What the records of one side have in common. */
struct side_summary {
	const char *name;
	const char *command; /* from compare */
	/* That saved its records, each once; NULL follows the last. */
	const char *command_lines[COMMAND_LINES_MAX + 1];
	size_t nr_records;
	/* All as text; where the records differ, their values are joined. */
	struct fields machine;
	struct guest guest; /* of its first record from one */
	double steal; /* the median */
	double reference_change; /* against the baseline, in percent */
	struct warnings warnings;
	/* None if the side has only one point. */
	struct warned_point *warned;
	size_t nr_warned;
	bool has_counters;
};

/* One side's part of a row. */
struct row_side {
	const char *name;
	const char *benchmark;
	struct fields params;
	double median; /* in a row by totals, the mean */
	size_t nr; /* of observations */
};

/* How far the counters of a row's trials were tested. */
enum counter_test {
	COUNTERS_ABSENT, /* from one side or both */
	COUNTERS_TESTED,
	COUNTERS_TOO_FEW, /* observations for any to be significant */
	COUNTERS_SHARED, /* with a row of another metric, which has them */
	NR_COUNTER_TESTS,
};

extern const char *const counter_test_names[NR_COUNTER_TESTS];

/* A counter that differs significantly between a row's sides. */
struct moved {
	enum counter counter;
	enum counted_per per;
	bool user_only;
	bool minor; /* too small to be worth showing */
	double old, new; /* the medians */
	double p;
};

/* In percent; infinite for a rise from 0. */
double moved__change(const struct moved *moved);

/* The line that makes up the total. It has no object. */
#define OFF_CPU "[off the CPU]"
/* Of the functions that changed. The rest count among the others. */
#define FUNCTIONS_SHOWN 12

struct function_change {
	const char *name; /* NULL for unnamed code, and for small functions */
	const char *object;
	double old, new;
	double low, high; /* of new minus old; NAN if there are too few */
	enum verdict verdict;
	bool moved_only; /* it has its old size, at another alignment */
};

struct stack_change {
	const char *frames;
	double old, new;
};

/* Lines that add up to each side's total. With one side, old equals new. */
struct breakdown {
	const char *unit;
	const char
		*per; /* "operation"; NULL if the total is the figure itself */
	bool scaled; /* to the unprofiled figures; otherwise as sampled */
	size_t nr; /* of observations, on the side that has fewer */
	double cpus; /* that ran at once, and divide each CPU time */
	/* The largest difference first, and then the largest cost. */
	struct function_change *lines;
	size_t nr_lines;
	struct function_change others; /* the sum of the lines not shown */
	struct stack_change *stacks; /* not saved */
	size_t nr_stacks;
	struct warnings notes;
};

bool function_change__is_cause(const struct function_change *line);
/* For the lines in their order. *@nr_causes starts at 0. */
bool function_change__is_shown(const struct function_change *line,
			       size_t *nr_causes);

/* One metric at one point: a side against the baseline. */
struct row {
	struct row_side old, new;
	size_t side; /* the new one's index among the sides */
	int64_t workload;
	const char *metric, *unit;
	enum better better;

	enum basis basis;
	bool provisional; /* its observations share invocations or boots */
	size_t nr_boots; /* if unpaired sides differ in boot: the fewer; else 0
			  */
	bool pooled; /* each observation is of several trials' histograms */
	bool turns; /* its pairs took turns */
	/* The totals give its figures, in place of the typical observations. */
	bool by_totals;
	bool in_doubt; /* the two differ, perhaps only by chance */
	double other_change; /* by the one that is not shown; saved with either
			      */
	bool is_adjusted; /* for the machine's speed */
	double change, low, high; /* in percent */
	struct numbers log_ratios; /* of its pairs, in their order; not saved */
	bool by_differences; /* not by ratios, since a count was 0 */
	double difference; /* then: the change, in its unit */
	double p;
	enum verdict verdict;
	bool too_few; /* observations for it ever to be significant */
	size_t needed; /* observations that would settle "unsure"; else 0 */
	/* For a percentile that had too few rounds, the fewest; else 0. */
	int64_t rounds_needed;

	enum counter_test counter_test;
	struct moved *moved; /* the largest first, and the minor ones last */
	size_t nr_moved;
	struct breakdown *breakdown; /* NULL without profiles */
};

/* How its reason starts, where the other side has nothing at that point. */
#define REASON_MISSING "missing from"

/* Results that are in no row. */
struct unmatched {
	const char *benchmark;
	int64_t workload;
	struct fields params;
	const char *name; /* of their side */
	const char *reason;
	bool lost; /* a regression could hide here, so a gate fails */
	bool partial; /* the rest of its records are in a row; not saved */
};

struct comparison {
	bool interleaved;
	bool is_adjusted; /* diff --adjust made it, whether or not a row is */
	double threshold; /* in percent */
	double level; /* of the last look; 0 if the length was fixed */
	struct side_summary *sides; /* the baseline first */
	size_t nr_sides;
	struct row *rows;
	size_t nr_rows;
	struct unmatched *unmatched;
	size_t nr_unmatched;
	bool seeks_moved; /* a side has counters, or --why asked for them */
	/* How far it looked. Each is 0 if unknown. */
	int64_t longest_life; /* of a trial's process, in ns */
	int64_t nr_runs; /* of each timed command */

	const char *invocation;
	/* Only compare itself knows these. */
	const char *
		why_whole; /* some or all trials took no turns, as this is so */
	const char
		*why_longer; /* it ran past its default time, as this is so */
	bool has_seed;
	int64_t seed;
	bool interrupted;
	bool limit_reached; /* the time ran out before a look was enough */
	int64_t tail_rounds; /* that trials were lengthened to; else 0 */
	/* From time: rows for further metrics, whose verdicts do not count. */
	struct comparison *unjudged;
};

/* Its verdict is better, worse or changed. */
bool row__has_changed(const struct row *row);

/*
 * The rows, of @nr_rows, among which its ranks must be able to be significant.
 * Unpaired ratios have a further test, by their size, so they need only beat 1.
 */
static inline size_t row__rivals(const struct row *row, size_t nr_rows)
{
	return row->basis == BASIS_PAIRS || row->by_differences ? nr_rows : 1;
}

static inline double comparison__level(const struct comparison *comparison)
{
	return comparison->level > 0 ? comparison->level : SIGNIFICANCE;
}

typedef bool row_test(const void *arg, const char *benchmark,
		      const struct fields *params);

/* Drops the other rows and unmatched results. False if nothing is left. */
bool comparison__keep_rows(struct comparison *comparison, row_test *is_wanted,
			   const void *arg);

/* The first two take NULL. */
void comparison__delete(struct comparison *comparison);
void breakdown__delete(struct breakdown *breakdown);
void side_summary__exit(struct side_summary *side);

#endif
