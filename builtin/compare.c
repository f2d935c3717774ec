/* perfkit compare: runs commands in turn, and says whether they differ. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/metrics.h"
#include "analysis/ranks.h"
#include "builtin/builtin.h"
#include "cli/compare-run.h"
#include "cli/judge.h"
#include "record/store.h"
#include "ui/term/progress.h"
#include "util/random.h"
#include "util/signals.h"

#define DEFAULT_TIME (2 * NSEC_PER_SEC)
#define PAIRS_MAX 1000000
#define SEED_MAX UINT32_MAX

struct compare {
	struct judge judge;
	int64_t trials, time, seed, timeout;
	struct string_list commands, names, prepares;
	const char *output;

	struct dataset set;
	struct trial_runner runner;
	struct progress progress;
	struct store store;
	struct random random;
	const char *invocation;
	int64_t start;
	size_t nr_pairs, fewest_pairs;
	bool save_failed;
};

static const struct opt options[] = {
	{ OPT_INT(0, "trials", struct compare, trials, 1, PAIRS_MAX),
	  .help = "run each command this many times" },
	{ OPT_DURATION(0, "time", struct compare, time, NSEC_PER_MSEC,
		       168 * NSEC_PER_HOUR),
	  .help = "run for this long, or until there are enough trials for a verdict to be possible (default 2s)" },
	{ OPT_STRINGS(0, "name", struct compare, names), .value_name = "NAME",
	  .help = "what to call a side; once for each command" },
	{ OPT_STRINGS(0, "prepare", struct compare, prepares),
	  .value_name = "COMMAND",
	  .help = "run this before each trial; once, or once for each command" },
	{ OPT_INT(0, "seed", struct compare, seed, 0, SEED_MAX), .initial = -1,
	  .help = "repeat the order of an earlier comparison" },
	{ OPT_DURATION(0, "timeout", struct compare, timeout, NSEC_PER_MSEC,
		       168 * NSEC_PER_HOUR),
	  .initial = 5 * NSEC_PER_MIN,
	  .help = "give up on a command that takes longer" },
	{ OPT_STRING('o', "output", struct compare, output),
	  .value_name = "FILE",
	  .help = "append every trial's records to FILE" },
	OPT_JUDGE(struct compare),
	{ 0 },
};

static int add_sides(struct compare *compare)
{
	const size_t nr = compare->commands.nr;

	for (size_t i = 0; i < nr; i++) {
		const struct phrase usual = side_name(i, nr);
		const char *name = compare->names.nr ? compare->names.items[i] :
						       usual.text;

		if (!sides__add(&compare->set.sides, name))
			return fail(
				"each side needs a --name of its own, not '%s'",
				name);
	}
	return 0;
}

static int check_usage(const struct compare *compare)
{
	const size_t nr = compare->commands.nr;

	if (nr < 2 || nr > SIDES_MAX)
		return fail(
			"compare needs 2 to %d commands, each in quotes, as in 'perfkit bench futex wake'",
			SIDES_MAX);
	if (compare->trials && compare->time)
		return fail(
			"--trials and --time both say how long to run; give one");
	if (compare->names.nr && compare->names.nr != nr)
		return fail("%zu --name for %zu commands; give one for each",
			    compare->names.nr, nr);
	if (compare->prepares.nr > 1 && compare->prepares.nr != nr)
		return fail(
			"%zu --prepare for %zu commands; give one, or one for each",
			compare->prepares.nr, nr);
	return 0;
}

/* From 0 to 1. It never looks at the figures, which would bias the test. */
static double share_done(const struct compare *compare)
{
	const double pairs = (double)compare->nr_pairs;

	if (compare->trials)
		return pairs / (double)compare->trials;
	return fmax(fmin(pairs / (double)compare->fewest_pairs,
			 (double)(clock__now() - compare->start) /
				 (double)(compare->time ?: DEFAULT_TIME)),
		    pairs / PAIRS_MAX);
}

static void show_progress(void *arg)
{
	struct compare *compare = arg;

	progress__update(&compare->progress,
			 phrase("pair %zu", compare->nr_pairs + 1).text,
			 share_done(compare));
}

/* With all that report needs to reach the same verdict. */
static void stamp(const struct compare *compare, struct record *record,
		  size_t side)
{
	const struct question *question = &compare->judge.question;

	record->pair = (struct pair){
		.index = (int64_t)compare->nr_pairs,
		.side = side,
		.name = compare->set.sides.items[side]->name,
		.threshold = question->threshold,
		.metrics = intern(question->metrics),
	};
	record->invocation = compare->invocation;
	if (compare->names.nr || !record->label)
		record->label = record->pair.name;
}

static int run_side(struct compare *compare, size_t side,
		    struct records *records)
{
	const struct string_list *prepares = &compare->prepares;

	if ((prepares->nr &&
	     trial_runner__run(&compare->runner,
			       prepares->items[side % prepares->nr], NULL)) ||
	    trial_runner__run(&compare->runner, compare->commands.items[side],
			      records))
		return -1;
	array_for_each(record, records->items, records->nr) {
		stamp(compare, *record, side);
		/* The verdict is still worth having when the disk is full. */
		if (!compare->save_failed)
			compare->save_failed = store__append(&compare->store,
							     *record);
	}
	return 0;
}

/* Runs every command once, in random order. Only a whole pair counts. */
static int run_pair(struct compare *compare)
{
	const size_t nr = compare->commands.nr;
	struct records records[SIDES_MAX] = { 0 };
	size_t order[SIDES_MAX] = { 0 }, i;
	int error = 0;

	for (i = 0; i < nr; i++) {
		const size_t place = random__below(&compare->random, i + 1);

		order[i] = order[place];
		order[place] = i;
	}
	for (i = 0; i < nr && !error; i++)
		error = run_side(compare, order[i], &records[i]);
	array_for_each(side, records, nr) {
		for (i = 0; i < side->nr && !error; i++)
			dataset__add(&compare->set, side->items[i]);
		records__exit(side);
	}
	compare->nr_pairs += !error;
	return error;
}

/* The first pair shows how many rows there are, and so how many it takes. */
static int plan_rest(struct compare *compare)
{
	struct comparison *comparison;
	size_t nr_rows;

	progress__clear(&compare->progress);
	if (metrics__check(&compare->set, compare->judge.question.metrics))
		return -1;
	comparison = dataset__compare(&compare->set, &compare->judge.question);
	nr_rows = comparison->nr_rows;
	comparison__delete(comparison);
	compare->fewest_pairs = ranks__fewest(true, nr_rows);
	/* More of nothing is no use; the result will say why there is none. */
	if (!nr_rows)
		compare->trials = 1;
	return 0;
}

static int measure(struct compare *compare)
{
	int error;

	if (compare->seed < 0)
		compare->seed =
			(int64_t)(strtoull(compare->invocation, NULL, 16) &
				  SEED_MAX);
	compare->random.state = compare->seed;
	compare->fewest_pairs = ranks__fewest(true, 1);
	compare->runner = (struct trial_runner){ .timeout = compare->timeout,
						 .tick = show_progress,
						 .arg = compare };
	progress__start(&compare->progress, 200 * NSEC_PER_MSEC);
	compare->start = clock__now();

	error = trial_runner__start(&compare->runner) || run_pair(compare) ||
		plan_rest(compare);
	while (!error && share_done(compare) < 1)
		error = run_pair(compare);
	progress__clear(&compare->progress);
	trial_runner__exit(&compare->runner);
	return error ? -1 : 0;
}

static int report(const struct compare *compare)
{
	struct comparison *comparison =
		dataset__compare(&compare->set, &compare->judge.question);
	int status;

	for (size_t i = 0; i < comparison->nr_sides; i++)
		comparison->sides[i].command =
			intern(compare->commands.items[i]);
	comparison->invocation = compare->invocation;
	comparison->has_seed = true;
	comparison->seed = compare->seed;
	comparison->interrupted = signals__interrupt();
	judge__print(&compare->judge, comparison);
	status = signals__interrupt() ?
			 STATUS_FAILED :
			 judge__status(&compare->judge, comparison, 0);
	comparison__delete(comparison);
	return status;
}

static int compare_commands(struct compare *compare)
{
	int error, status;

	if (check_usage(compare) || add_sides(compare))
		return STATUS_USAGE;
	compare->invocation = new_invocation_id();
	if (!compare->invocation || clock__check() ||
	    (compare->output && store__open(&compare->store, compare->output)))
		return STATUS_FAILED;
	error = measure(compare);
	if (store__close(&compare->store))
		compare->save_failed = true;
	if (signals__interrupt())
		warning("interrupted after %zu complete pair%s",
			compare->nr_pairs, plural(compare->nr_pairs));
	if (error && !(signals__interrupt() && compare->nr_pairs))
		return STATUS_FAILED;
	status = report(compare);
	return status == STATUS_OK && compare->save_failed ? STATUS_FAILED :
							     status;
}

static int run_compare(int argc, char **argv)
{
	struct compare compare = { .set.sides.rule = SIDES_BY_PAIR };
	int status = command__parse(&cmd_compare, argc, argv, &compare,
				    &compare.commands);

	if (status == STATUS_PROCEED)
		status = compare_commands(&compare);
	dataset__exit(&compare.set);
	free(compare.commands.items);
	free(compare.names.items);
	free(compare.prepares.items);
	return status;
}

const struct command cmd_compare = {
	.name = "compare",
	.summary = "Run benchmark commands in turn, and say which is better",
	.arguments = "[options] COMMAND COMMAND...",
	.example =
		"perfkit compare 'perfkit bench futex wake -t 64' 'perfkit bench futex wake -t 64 -S'\n"
		"perfkit compare 'perfkit bench futex latency' 'chrt -b 0 perfkit bench futex latency'",
	.options = options,
	.run = run_compare,
};
