/*
 * What the parts of an experiment ask of each other. The loop asks for pairs.
 * A schedule decides which of a pair's trials are alive at once, and a kind of
 * side knows how to start a trial and read its records.
 */
#ifndef PERFKIT_EXPERIMENT_SIDE_H
#define PERFKIT_EXPERIMENT_SIDE_H

#include <sys/stat.h>

#include "experiment/experiment.h"
#include "harness/config.h"

#define USUAL_TIME (2 * NSEC_PER_SEC)
#define USUAL_LIMIT (60 * NSEC_PER_SEC)

/* What is asked of every trial of a pair. */
struct trial_request {
	/* For a benchmark that gives no length itself. */
	int64_t time;
	int64_t rounds; /* asked in place of the time, unless it is 0 */
	enum profile_wish profile;
	bool is_long; /* so it has its usual runs, and any turns are long too */
	bool unmeasured; /* as in a warm-up, so no record is needed */
};

/* One execution of a side's command. A sweep yields several records. */
struct side_trial {
	const struct trial_request *request;
	int side;
	size_t point;
	size_t place; /* among the trials that are alive together */
	char *command; /* with the point's values put in */
	struct launch launch; /* for kinds that use the launcher for trials */
	struct records *records; /* of its side, in this pair */
};

/* Methods return -1 after an error line, or in silence after an interrupt. */
struct side_kind {
	/* Without --time: the budget, and the limit of a stopping rule. */
	int64_t default_time, default_limit;
	/* If begin_pair() is costly: how long to repeat the trials for. */
	int64_t pair_time;
	bool can_take_turns;
	/* If it cannot, and users might expect it to: why not. */
	const char *why_no_turns;

	/* Once this has set .kind_state, close() is called even if it fails. */
	int (*open)(struct experiment *experiment);
	int (*close)(struct experiment *experiment);
	/* Optional. Finds what is wrong with a side before any has run. */
	int (*check)(struct experiment *experiment);

	/*
	 * Several trials may be started before they are waited for together.
	 * Without wait(), start() runs a trial to its end.
	 */
	int (*start)(struct experiment *experiment, struct side_trial *trial);
	int (*wait)(struct experiment *experiment, struct side_trial *trials,
		    size_t nr);
	/* Checks how the trial ended, and adds its records. */
	int (*read)(struct experiment *experiment, struct side_trial *trial);

	/* Optional. end_pair() gets each side's records of a whole pair. */
	int (*begin_pair)(struct experiment *experiment);
	int (*end_pair)(struct experiment *experiment, struct records *records);
};

/* The verdicts so far. Free it with comparison__delete(). */
static inline struct comparison *experiment__compare(
	const struct experiment *experiment)
{
	return dataset__compare(&experiment->set, &experiment->spec->question);
}

/* pairs.c */

/*
 * Runs and saves one more pair. It joins the dataset if it is whole, but the
 * caller counts it in .nr_pairs.
 */
int experiment__run_pair(struct experiment *experiment,
			 const struct trial_request *request);
/* Runs one more pair, and counts it. */
int experiment__add_pair(struct experiment *experiment,
			 struct trial_request request);
/*
 * Saves the last check's records, which wait for its outcome. So a run that
 * ends right there leaves no pairs that are known to mislead.
 */
void experiment__save_check(struct experiment *experiment);

/* stopping.c */

/* Once .nr_tests is known. */
void stopping__plan(struct experiment *experiment);
/* After each pair: whether to run another. */
bool stopping__goes_on(struct experiment *experiment);
/* From 0 to 1. */
double stopping__share_done(const struct experiment *experiment);
/* The level at which the next pair will be judged; 0 for the usual one. */
double stopping__level(const struct experiment *experiment);

/* long-pairs.c */

bool long_pairs__check_is_due(const struct experiment *experiment);
/* Adds one pair or two. Sets .why_long if the short pairs cannot be trusted. */
int long_pairs__check(struct experiment *experiment);
struct trial_request long_pairs__request(const struct experiment *experiment);

/* schedule.c */

/* Sets .schedule and .why_no_turns. It may run the commands, as a probe. */
int schedule__choose(struct experiment *experiment);
/* Runs each side at every point, and adds to its element of @records. */
int schedule__run_pair(struct experiment *experiment,
		       const struct trial_request *request, const int *order,
		       struct records *records);
/* Runs one side by itself at every point, and keeps no record. */
int schedule__run_unmeasured(struct experiment *experiment, int side);

/* side-trial.c */

/* Notes whose command has failed, or whose --prepare. Returns -1. */
int experiment__blame(struct experiment *experiment, int side, bool in_prepare);
void side_trial__init(struct side_trial *trial,
		      const struct experiment *experiment, int side,
		      size_t point);
/* Ends whatever of it still runs. */
int side_trial__exit(struct side_trial *trial);

/* profiled-pairs.c and profiled-trials.c: without --why, these do nothing. */

/* After the pairs of the verdict. Their trials run one after the other. */
int experiment__run_profiled_pairs(struct experiment *experiment);
/* Just before a trial starts, a few times a second, and once it is read. */
void side_trial__begin_profile(struct experiment *experiment,
			       const struct side_trial *trial);
void experiment__drain_profile(const struct experiment *experiment);
void side_trial__end_profile(struct experiment *experiment,
			     const struct side_trial *trial, bool succeeded);

/* surroundings.c */

/* Runs each --setup. */
int sides__set_up(struct experiment *experiment);
/* Runs each --cleanup, even after an interrupt. Then ends what --setup left. */
int sides__clean_up(struct experiment *experiment);
/* Before a side's trial. Does nothing if it has no --prepare. */
int side__prepare(struct experiment *experiment, int side, size_t point);
/* After that trial: ends what the --prepare left running. */
int side__end_prepare(struct experiment *experiment);

/* schedule-turns.c */

/*
 * Sets every side up once, without measuring, to see which of its trials can
 * take turns. Sets .turns if any can, and .why_no_turns if any cannot. Unless
 * @programs is NULL, they are the files that must turn out to run the sides.
 */
int turns__probe(struct experiment *experiment, const struct stat *programs);
int turns__run_pair(struct experiment *experiment,
		    const struct trial_request *request, const int *order,
		    struct records *records);
/* How long each trial of the next pair should measure for. */
int64_t turns__trial_time(const struct experiment *experiment);
void turns__delete(struct turns *turns);

/* side-benchmark.c */

/* Many short trials give a narrower interval than a few long ones. */
#define SHORT_TRIAL (5 * NSEC_PER_MSEC)
#define OPTIONS_VARIABLE "PERFKIT_BENCH_OPTS"

/* Puts what every trial of a benchmark is to know into our environment. */
int benchmarks__set_variables(const struct experiment_spec *spec);
/* Adds its request to the launch's settings, with @time for its own. */
void side_trial__ask_for_length(struct side_trial *trial, int64_t time);
/* Sets .tail_rounds if its records have the rounds that were asked for. */
void side_trial__note_lengthening(const struct side_trial *trial,
				  struct experiment *experiment);

/* collect.c */

/* Adds the bench records of the file at @path, which may be empty. */
int collect_saved(const struct experiment_spec *spec, struct side_trial *trial,
		  const char *path);
/*
 * Adds at least one bench record, or fails. They are from the first of these
 * that there is: the spec's extractors, records that the command printed, and
 * other tools' results that it printed. If they were on standard error, its
 * lines with numbers are removed from the trial's result.
 */
int collect_printed(const struct experiment_spec *spec,
		    struct side_trial *trial);

#endif
