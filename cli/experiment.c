/* The loop over pairs, and what comes before and after it. */
#include "cli/experiment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/query.h"
#include "analysis/ranks.h"
#include "cli/command.h"
#include "util/signals.h"

#define DEFAULT_TIME (2 * NSEC_PER_SEC)
#define DEFAULT_LIMIT (60 * NSEC_PER_SEC)

/* The parser stops at the first fault, which may come before the option. */
static bool mentions_bisect(int argc, char **argv)
{
	array_for_each(word, argv, argc)
		if (!strcmp(*word, "--bisect") ||
		    text__starts_with(*word, "--bisect="))
			return true;
	return false;
}

int experiment__parse(struct experiment *experiment,
		      const struct command *command, int argc, char **argv)
{
	const int status = command__parse(command, argc, argv, experiment,
					  &experiment->commands);

	if (status == STATUS_USAGE)
		experiment->bisect = mentions_bisect(argc, argv);
	if (experiment->bisect) {
		process__use_bisect_statuses();
		experiment->looks.until_sure = true;
		experiment->judge.fail_on_unsure = true;
	}
	return status;
}

const char *experiment__stopping_option(const struct experiment *experiment)
{
	if (experiment->bisect)
		return "bisect";
	if (experiment->looks.until_sure)
		return "until-sure";
	return looks__are_wanted(&experiment->looks) ? "precision" : NULL;
}

static int add_sides(struct experiment *experiment)
{
	const size_t nr = experiment->commands.nr;

	for (size_t i = 0; i < nr; i++) {
		const struct phrase usual = side_name(i, nr);
		const char *name = experiment->names.nr ?
					   experiment->names.items[i] :
					   usual.text;

		if (!sides__add(&experiment->set.sides, name))
			return fail(
				"each side needs a --name of its own, not '%s'",
				name);
	}
	return 0;
}

static int check_usage(const struct experiment *experiment)
{
	const size_t nr = experiment->commands.nr;

	if (experiment->trials && experiment->time)
		return fail(
			"--trials and --time both say how long to run; give one");
	if (experiment->trials && looks__are_wanted(&experiment->looks))
		return fail(
			"--trials and --%s both say how long to run; give the limit with --time",
			experiment__stopping_option(experiment));
	if (experiment->names.nr && experiment->names.nr != nr)
		return fail("%zu --name for %zu commands; give one for each",
			    experiment->names.nr, nr);
	if (experiment->prepares.nr > 1 && experiment->prepares.nr != nr)
		return fail(
			"%zu --prepare for %zu commands; give one, or one for each",
			experiment->prepares.nr, nr);
	return 0;
}

int experiment__cannot_start(const struct experiment *experiment)
{
	return experiment->bisect ? STATUS_USAGE : STATUS_FAILED;
}

int experiment__begin(struct experiment *experiment)
{
	experiment->set.sides.rule = SIDES_BY_PAIR;
	if (check_usage(experiment) || add_sides(experiment))
		return STATUS_USAGE;
	array_for_each(text, experiment->tag_texts.items,
		       experiment->tag_texts.nr)
		if (tags__parse(&experiment->tags, *text))
			return STATUS_USAGE;
	if (!experiment->time)
		experiment->time = looks__are_wanted(&experiment->looks) ?
					   DEFAULT_LIMIT :
					   DEFAULT_TIME;
	experiment->invocation = new_invocation_id();
	if (!experiment->invocation || clock__check() ||
	    (experiment->output &&
	     store__open(&experiment->store, experiment->output)))
		return experiment__cannot_start(experiment);
	if (experiment->seed < 0)
		experiment->seed = (uint32_t)strtoull(experiment->invocation,
						      NULL, 16);
	experiment->random.state = experiment->seed;
	return STATUS_PROCEED;
}

const char *experiment__prepare(const struct experiment *experiment, int side)
{
	const struct string_list *prepares = &experiment->prepares;

	return prepares->nr ? prepares->items[side % prepares->nr] : NULL;
}

void experiment__note_failure(struct experiment *experiment, int side,
			      bool in_prepare)
{
	/* One --prepare for all may be building the commit under test. */
	if (!side && !signals__interrupt() &&
	    (!in_prepare || experiment->prepares.nr > 1))
		experiment->baseline_failed = true;
}

/* From 0 to 1. It never looks at the figures, which would bias the test. */
static double share_done(const struct experiment *experiment)
{
	const double pairs = (double)experiment->nr_pairs;

	if (experiment->trials)
		return pairs / (double)experiment->trials;
	return fmax(fmin(pairs / (double)experiment->fewest_pairs,
			 (double)(clock__now() - experiment->start) /
				 (double)experiment->time),
		    pairs / PAIRS_MAX);
}

static const char *pair_word(const struct experiment *experiment)
{
	return experiment->commands.nr > 1 ? "pair" : "trial";
}

void experiment__show_progress(void *arg)
{
	struct experiment *experiment = arg;
	const char *estimate = experiment->estimate.text;

	if (experiment->warming_up)
		progress__update(&experiment->progress, "warm-up",
				 PROGRESS_UNKNOWN);
	else
		progress__update(&experiment->progress,
				 phrase("%s %zu%s%s", pair_word(experiment),
					experiment->nr_pairs + 1,
					*estimate ? ", " : "", estimate)
					 .text,
				 share_done(experiment));
}

/* With all that report needs to reach the same verdict. */
static void stamp(const struct experiment *experiment, struct record *record,
		  size_t side, bool whole_pair)
{
	const struct question *question = &experiment->judge.question;

	record->invocation = experiment->invocation;
	tags__merge(&record->tags, &experiment->tags);
	if (experiment->names.nr)
		record->label = experiment->set.sides.items[side]->name;
	if (experiment->commands.nr == 1)
		return;
	record->pair = (struct pair){
		.index = (int64_t)experiment->nr_pairs,
		.side = side,
		.name = experiment->set.sides.items[side]->name,
		.command = intern(experiment->commands.items[side]),
		.threshold = question->threshold,
		.metrics = intern(question->metrics),
	};
	/* Half a pair is not judged, so it must not change the level. */
	if (whole_pair && looks__are_wanted(&experiment->looks))
		record->pair.level = looks__level(&experiment->looks);
	record->label = record->label ?: record->pair.name;
}

static void keep_records(struct experiment *experiment,
			 const struct records *records, int side,
			 bool whole_pair)
{
	array_for_each(record, records->items, records->nr) {
		stamp(experiment, *record, side, whole_pair);
		/* The verdict is still worth having when the disk is full. */
		if (!experiment->save_failed)
			experiment->save_failed =
				store__append(&experiment->store, *record);
		if (whole_pair)
			dataset__add(&experiment->set, *record);
		if (whole_pair && experiment->print_trial &&
		    !experiment->failed)
			experiment->failed = experiment->print_trial(experiment,
								     *record);
	}
}

static int run_pair(struct experiment *experiment)
{
	const int nr = (int)experiment->commands.nr;
	struct records records[SIDES_MAX] = { 0 };
	int order[SIDES_MAX] = { 0 }, error;

	/* Not random__shuffle(): a saved seed must keep giving its order. */
	for (int i = 0; i < nr; i++) {
		const size_t place = random__below(&experiment->random, i + 1);

		order[i] = order[place];
		order[place] = i;
	}
	error = experiment->run_pair(experiment, order, records);
	array_for_each(side, order, nr) {
		keep_records(experiment, &records[*side], *side, !error);
		records__exit(&records[*side]);
	}
	experiment->nr_pairs += !error;
	return error || experiment->failed;
}

/* Whether the baseline has any figure to compare another side with. */
static bool baseline_has_figure(const struct experiment *experiment)
{
	const struct side *baseline = experiment->set.sides.items[0];
	struct names names = metrics__split(experiment->judge.question.metrics);
	bool found = false;

	array_for_each(group, baseline->groups, baseline->nr_groups)
		array_for_each(name, names.items, names.nr)
			found |= group__measure(*group, *name) != NULL;
	free(names.items);
	return found;
}

/* The first pair shows how many rows there are, and so how many it takes. */
static int plan_rest(struct experiment *experiment)
{
	struct comparison *comparison;
	size_t nr_rows, nr_tests;

	progress__clear(&experiment->progress);
	if (metrics__check(&experiment->set,
			   experiment->judge.question.metrics)) {
		experiment->baseline_failed = true;
		return -1;
	}
	if (experiment->commands.nr == 1)
		return 0;
	experiment->baseline_failed = !baseline_has_figure(experiment);
	comparison = dataset__compare(&experiment->set,
				      &experiment->judge.question);
	nr_rows = comparison->nr_rows;
	comparison__delete(comparison);
	/* The counters are the larger family of tests. */
	nr_tests = nr_rows * (experiment->why ? NR_COUNTERS : 1);
	experiment->fewest_pairs = ranks__fewest(true, nr_tests);
	if (looks__are_wanted(&experiment->looks)) {
		looks__plan(&experiment->looks, nr_tests);
		experiment->fewest_pairs = experiment->looks.due;
	}
	/* More of nothing is no use; the result will say why there is none. */
	if (!nr_rows)
		experiment->trials = 1;
	return 0;
}

static void take_look(struct experiment *experiment)
{
	struct comparison *comparison =
		dataset__compare(&experiment->set, &experiment->judge.question);

	experiment->has_enough = looks__take(&experiment->looks, comparison) !=
				 LOOK_GO_ON;
	comparison__delete(comparison);
}

void experiment__run(struct experiment *experiment)
{
	experiment->fewest_pairs = ranks__fewest(true, 1);
	progress__start(&experiment->progress, 200 * NSEC_PER_MSEC);
	experiment->start = clock__now();

	experiment->failed = run_pair(experiment) || plan_rest(experiment);
	while (!experiment->failed && !experiment->has_enough &&
	       share_done(experiment) < 1) {
		experiment->failed = run_pair(experiment);
		if (!experiment->failed &&
		    experiment->nr_pairs == experiment->looks.due)
			take_look(experiment);
	}
	progress__clear(&experiment->progress);
}

void experiment__check_baseline(struct experiment *experiment)
{
	/* The order is random, so another side may only have failed first. */
	if (experiment->bisect && experiment->failed && !experiment->nr_pairs &&
	    !experiment->baseline_failed && !signals__interrupt())
		experiment->try_baseline(experiment);
	progress__clear(&experiment->progress);
}

bool experiment__close(struct experiment *experiment)
{
	const bool interrupted = signals__interrupt();

	if (store__close(&experiment->store))
		experiment->save_failed = true;
	if (interrupted)
		warning("interrupted after %zu complete %s%s",
			experiment->nr_pairs, pair_word(experiment),
			plural(experiment->nr_pairs));
	return experiment->nr_pairs && (!experiment->failed || interrupted);
}

struct comparison *experiment__judge(struct experiment *experiment)
{
	struct comparison *comparison;

	if (!experiment__close(experiment))
		return NULL;
	comparison = dataset__compare(&experiment->set,
				      &experiment->judge.question);
	for (size_t i = 0; i < comparison->nr_sides; i++)
		comparison->sides[i].command =
			intern(experiment->commands.items[i]);
	comparison->invocation = experiment->invocation;
	comparison->seeks_moved |= experiment->why;
	comparison->has_seed = true;
	comparison->seed = experiment->seed;
	comparison->interrupted = signals__interrupt();
	comparison->limit_reached = looks__are_wanted(&experiment->looks) &&
				    !experiment->has_enough &&
				    !comparison->interrupted &&
				    comparison->nr_rows;
	return comparison;
}

int experiment__end(struct experiment *experiment,
		    struct comparison *comparison)
{
	const struct result result = { .comparison = comparison };
	int status = STATUS_FAILED;

	if (comparison && !result__print(&result, &experiment->judge) &&
	    !comparison->interrupted)
		status = result__status(&result, &experiment->judge);
	comparison__delete(comparison);
	if (experiment->bisect && experiment->baseline_failed) {
		complain(0, "the baseline fails, so no commit can be judged");
		return STATUS_USAGE;
	}
	return status == STATUS_OK && experiment->save_failed ? STATUS_FAILED :
								status;
}

void experiment__exit(struct experiment *experiment)
{
	judge__exit(&experiment->judge);
	dataset__exit(&experiment->set);
	free(experiment->commands.items);
	free(experiment->names.items);
	free(experiment->prepares.items);
	free(experiment->tag_texts.items);
	fields__exit(&experiment->tags);
}
