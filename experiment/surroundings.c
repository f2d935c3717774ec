/*
 * The untimed commands around trials. What --setup leaves running lives until
 * --cleanup has run, and what --prepare leaves, until its trial ends.
 */
#include <stdlib.h>

#include "experiment/side.h"
#include "util/signals.h"

/* A command that several sides or points have in common runs only once. */
struct chore {
	const char *given; /* as in the spec */
	const char *command; /* with a point's values put in; interned */
	size_t side; /* the first that has it */
	bool is_shared; /* with another side */
};

struct chores {
	struct chore *items;
	size_t nr;
};

static void add_chore(struct chores *chores, struct chore chore)
{
	array_for_each(known, chores->items, chores->nr) {
		if (known->given != chore.given ||
		    known->command != chore.command)
			continue;
		known->is_shared |= known->side != chore.side;
		return;
	}
	array_push(chores->items, chores->nr, chore);
}

static void add_chores(struct chores *chores, const struct params *params,
		       size_t side, const char *given)
{
	for (size_t point = 0; given && point < params->nr_points; point++)
		add_chore(chores,
			  (struct chore){ .given = given,
					  .command = intern_take(params__expand(
						  params, point, given)),
					  .side = side });
}

static int run_setup(struct experiment *experiment, const struct chore *chore)
{
	struct launch *launch = xcalloc(1, sizeof(*launch));

	array_push(experiment->setups, experiment->nr_setups, launch);
	if (!launcher__run(&experiment->launcher, launch, chore->command))
		return 0;
	experiment->nr_set_up = chore->is_shared ? experiment->spec->nr_sides :
						   chore->side + 1;
	/* One --setup for all may be building the commit under test. */
	return chore->is_shared ?
		       -1 :
		       experiment__blame(experiment, (int)chore->side, false);
}

int sides__set_up(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	struct chores chores = { 0 };
	int error = 0;

	for (size_t side = 0; side < spec->nr_sides; side++)
		add_chores(&chores, &spec->params, side,
			   spec->sides[side].setup);
	experiment->activity = "setup";
	experiment->nr_set_up = spec->nr_sides;
	array_for_each(chore, chores.items, chores.nr)
		error = error ?: run_setup(experiment, chore);
	experiment->activity = NULL;
	free(chores.items);
	return error;
}

static int run_cleanups(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	struct chores chores = { 0 };
	int error = 0;

	for (size_t side = 0; side < experiment->nr_set_up; side++)
		add_chores(&chores, &spec->params, side,
			   spec->sides[side].cleanup);
	experiment->activity = "cleanup";
	array_for_each(chore, chores.items, chores.nr) {
		struct launch launch;

		error |= launcher__run(&experiment->launcher, &launch,
				       chore->command);
		error |= launch__exit(&launch);
	}
	free(chores.items);
	return error;
}

int sides__clean_up(struct experiment *experiment)
{
	int error = side__end_prepare(experiment);
	/* A second interrupt ends the cleanup. */
	const int interrupt = signals__swap_interrupt(0);

	error |= run_cleanups(experiment);
	if (interrupt)
		signals__swap_interrupt(interrupt);
	array_for_each(launch, experiment->setups, experiment->nr_setups) {
		error |= launch__exit(*launch);
		free(*launch);
	}
	free(experiment->setups);
	return error;
}

int side__prepare(struct experiment *experiment, int side, size_t point)
{
	const struct experiment_spec *spec = experiment->spec;
	char *command;
	int error;

	if (!spec->sides[side].prepare)
		return 0;
	if (side__end_prepare(experiment))
		return -1;
	command = params__expand(&spec->params, point,
				 spec->sides[side].prepare);
	error = launcher__run(&experiment->launcher, &experiment->prepared,
			      command);
	free(command);
	return error ? experiment__blame(experiment, side, true) : 0;
}

int side__end_prepare(struct experiment *experiment)
{
	return launch__exit(&experiment->prepared);
}
