/* The loop over pairs, and what comes before and after it. */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "analysis/ranks.h"
#include "experiment/side.h"
#include "record/fields.h"
#include "util/signals.h"

static bool is_alone(const struct experiment *experiment)
{
	return experiment->spec->nr_sides == 1;
}

static const char *pair_word(const struct experiment *experiment)
{
	return is_alone(experiment) ? "trial" : "pair";
}

static void tick(void *arg)
{
	const struct experiment *experiment = arg;
	const struct observer *observer = &experiment->observer;

	experiment__drain_profile(experiment);
	if (experiment->activity)
		observer->progress(observer->arg, experiment->activity,
				   DONE_UNKNOWN);
	else
		observer->progress(observer->arg,
				   phrase("%s %zu", pair_word(experiment),
					  experiment->nr_pairs + 1)
					   .text,
				   stopping__share_done(experiment));
}

static int set_up(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;

	experiment->set.sides.rule = SIDES_BY_PAIR;
	array_for_each(side, spec->sides, spec->nr_sides)
		sides__add(&experiment->set.sides, side->name);
	experiment->looks = spec->looks;
	experiment->fewest_pairs = ranks__fewest(true, 1);
	experiment->time = spec->time ?:
				   looks__are_wanted(&spec->looks) ?
				   spec->kind->default_limit :
				   spec->kind->default_time;
	experiment->invocation = new_invocation_id();
	if (!experiment->invocation || clock__check() ||
	    (spec->output && store__open(&experiment->store, spec->output)))
		return -1;
	experiment->seed = spec->seed >= 0 ?
				   spec->seed :
				   (uint32_t)strtoull(experiment->invocation,
						      NULL, 16);
	experiment->random.state = experiment->seed;
	experiment->launcher = (struct launcher){ .timeout = spec->timeout,
						  .tick = tick,
						  .arg = experiment };
	return launcher__open(&experiment->launcher);
}

static int add_next_pair(struct experiment *experiment)
{
	struct trial_request request = { .time = SHORT_TRIAL };

	if (experiment->why_long)
		request = long_pairs__request(experiment);
	else if (experiment->turns)
		request.time = turns__trial_time(experiment);
	return experiment__add_pair(experiment, request);
}

/* Whether the baseline has any figure to compare another side with. */
static bool baseline_has_figure(const struct experiment *experiment)
{
	const struct side *baseline = experiment->set.sides.items[0];
	struct names names = metrics__split(experiment->spec->question.metrics);
	bool found = false;

	array_for_each(group, baseline->groups, baseline->nr_groups)
		array_for_each(name, names.items, names.nr)
			found |= group__measure(*group, *name) != NULL;
	free(names.items);
	return found;
}

/* Records show how many rows there are, and so how many pairs it takes. */
static int plan_pairs(struct experiment *experiment)
{
	struct comparison *comparison;

	if (metrics__check(&experiment->set,
			   experiment->spec->question.metrics))
		return experiment__blame(experiment, 0, false);
	experiment->nr_tests = 1;
	experiment->nr_points =
		MAX(experiment->set.nr_records / experiment->spec->nr_sides, 1);
	if (is_alone(experiment))
		return 0;
	experiment->baseline_failed = !baseline_has_figure(experiment);
	comparison = experiment__compare(experiment);
	/* With --why, the counters are the larger family of tests. */
	experiment->nr_tests = comparison->nr_rows *
			       (experiment->spec->why ? NR_COUNTERS : 1);
	comparison__delete(comparison);
	stopping__plan(experiment);
	return 0;
}

static int warm_up(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;

	experiment->activity = "warm-up";
	for (int64_t i = 0; i < spec->nr_warm_ups; i++)
		for (size_t side = 0; side < spec->nr_sides; side++)
			if (schedule__run_unmeasured(experiment, (int)side))
				return -1;
	experiment->activity = NULL;
	return 0;
}

static int run_pairs(struct experiment *experiment)
{
	const struct side_kind *kind = experiment->spec->kind;

	if ((kind->check && kind->check(experiment)) || warm_up(experiment))
		return -1;
	experiment->start = clock__now();
	if (schedule__choose(experiment) || add_next_pair(experiment) ||
	    plan_pairs(experiment))
		return -1;
	for (;;) {
		if (long_pairs__check_is_due(experiment) &&
		    long_pairs__check(experiment))
			return -1;
		if (experiment->why_long && !experiment->nr_given_up) {
			experiment->nr_given_up = experiment->nr_pairs;
			experiment->schedule = SCHEDULE_SEQUENCE;
		}
		if (!stopping__goes_on(experiment))
			return 0;
		if (add_next_pair(experiment))
			return -1;
	}
}

/* The order is random, so another side may only have failed first. */
static void check_baseline(struct experiment *experiment)
{
	const struct side_kind *kind = experiment->spec->kind;

	if (experiment->spec->checks_baseline && !experiment->nr_pairs &&
	    !experiment->baseline_failed && !experiment->cannot_start &&
	    !signals__interrupt() &&
	    !(kind->begin_pair && kind->begin_pair(experiment)))
		schedule__run_unmeasured(experiment, 0);
}

bool experiment__run(struct experiment *experiment)
{
	const struct side_kind *kind = experiment->spec->kind;

	if (set_up(experiment) || kind->open(experiment)) {
		experiment->failed = experiment->cannot_start = true;
	} else if (sides__set_up(experiment)) {
		experiment->failed = true;
	} else if (run_pairs(experiment) ||
		   experiment__run_profiled_pairs(experiment)) {
		experiment->failed = true;
		check_baseline(experiment);
	}
	experiment->cleanup_failed = sides__clean_up(experiment);
	if (experiment->kind_state && kind->close(experiment))
		experiment->failed = true;
	if (launcher__close(&experiment->launcher))
		experiment->cleanup_failed = true;
	if (store__close(&experiment->store))
		experiment->save_failed = true;
	if (signals__interrupt())
		warning("interrupted after %zu complete %s%s",
			experiment->nr_pairs, pair_word(experiment),
			plural(experiment->nr_pairs));
	return experiment->nr_pairs &&
	       (!experiment->failed || signals__interrupt());
}

struct comparison *experiment__judge(const struct experiment *experiment)
{
	struct comparison *comparison = experiment__compare(experiment);

	for (size_t i = 0; i < comparison->nr_sides; i++)
		comparison->sides[i].command = intern_take(without_secrets(
			xstrdup(experiment->spec->sides[i].command)));
	comparison->invocation = experiment->invocation;
	comparison->seeks_moved |= experiment->spec->why;
	comparison->has_seed = true;
	comparison->seed = experiment->seed;
	comparison->interrupted = signals__interrupt();
	comparison->limit_reached = looks__are_wanted(&experiment->looks) &&
				    !experiment->has_enough &&
				    !comparison->interrupted &&
				    comparison->nr_rows;
	if (!experiment->spec->time)
		comparison->why_longer = experiment->why_long ?:
						 experiment->why_longer;
	comparison->why_whole = experiment->why_no_turns;
	if (experiment->why_long && experiment->spec->time)
		comparison->why_whole = experiment->why_long;
	comparison->tail_rounds = experiment->tail_rounds;
	return comparison;
}

void experiment__exit(struct experiment *experiment)
{
	turns__delete(experiment->turns);
	dataset__exit(&experiment->set);
}
