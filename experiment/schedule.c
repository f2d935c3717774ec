/* Chooses a schedule, and runs the two that need nothing of the commands. */
#include <stdlib.h>

#include "experiment/commands.h"
#include "experiment/side.h"

static int read_trial(struct experiment *experiment, struct side_trial *trial)
{
	const struct records *records = trial->records;
	size_t next = records->nr;
	int error = experiment->spec->kind->read(experiment, trial);

	while (!error && next < records->nr)
		error = params__add_fields(&experiment->spec->params,
					   trial->point,
					   &records->items[next++]->params);
	return error;
}

/* Runs @nr sides at once, after the first one's --prepare. */
static int run_at_once(struct experiment *experiment,
		       const struct trial_request *request, size_t point,
		       const int *sides, size_t nr, struct records *records)
{
	const struct side_kind *kind = experiment->spec->kind;
	struct side_trial *trials = xcalloc(nr, sizeof(*trials));
	int error = side__prepare(experiment, *sides, point);

	for (size_t i = 0; i < nr && !error; i++) {
		trials[i].request = request;
		trials[i].place = i;
		trials[i].records = &records[sides[i]];
		side_trial__init(&trials[i], experiment, sides[i], point);
		side_trial__begin_profile(experiment, &trials[i]);
		if (kind->start(experiment, &trials[i]))
			error = experiment__blame(experiment, sides[i], false);
	}
	if (!error && kind->wait && kind->wait(experiment, trials, nr))
		error = experiment__blame(experiment, sides[nr - 1], false);
	for (size_t i = 0; i < nr && !error; i++)
		if (read_trial(experiment, &trials[i]))
			error = experiment__blame(experiment, sides[i], false);
	side_trial__end_profile(experiment, trials, !error);
	array_for_each(trial, trials, nr)
		error |= side_trial__exit(trial);
	free(trials);
	return side__end_prepare(experiment) ?: error;
}

int schedule__run_pair(struct experiment *experiment,
		       const struct trial_request *request, const int *order,
		       struct records *records)
{
	const struct experiment_spec *spec = experiment->spec;
	const enum schedule schedule = request->profile ? SCHEDULE_SEQUENCE :
							  experiment->schedule;
	const size_t at_once = schedule == SCHEDULE_TOGETHER ? spec->nr_sides :
							       1;

	if (schedule == SCHEDULE_TURNS)
		return turns__run_pair(experiment, request, order, records) ?:
			       side__end_prepare(experiment);
	for (size_t point = 0; point < spec->params.nr_points; point++)
		for (size_t i = 0; i < spec->nr_sides; i += at_once)
			if (run_at_once(experiment, request, point, order + i,
					at_once, records))
				return -1;
	return 0;
}

int schedule__run_unmeasured(struct experiment *experiment, int side)
{
	const struct trial_request request = { .time = SHORT_TRIAL,
					       .unmeasured = true };
	struct records records[SIDES_MAX] = { 0 };
	int error = 0;

	for (size_t point = 0;
	     point < experiment->spec->params.nr_points && !error; point++)
		error = run_at_once(experiment, &request, point, &side, 1,
				    records);
	records__exit(&records[side]);
	return error;
}

/*
 * Why one side might feel what another has changed, or NULL. Without @programs
 * the user vouches for the commands themselves.
 */
static const char *find_side_effect(const struct experiment_spec *spec,
				    struct stat *programs)
{
	/* With a --prepare each, both sides would feel the last to run. */
	if (spec->sides->prepare && (programs || !spec->shares_prepare))
		return "--prepare may change what the other side feels";
	if (spec->params.nr)
		return "--param gives each side several trials";
	for (size_t i = 0; i < spec->nr_sides && programs; i++) {
		const char *effect = command__side_effect(
			spec->sides[i].command, &programs[i]);

		if (effect)
			return intern_format(
				"%s %s, which the other side might feel",
				spec->sides[i].name, effect);
	}
	return NULL;
}

int schedule__choose(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	const bool vouched = spec->schedule == SCHEDULE_TURNS;
	struct stat *programs;
	int error = 0;

	experiment->schedule = spec->schedule;
	if (spec->schedule != SCHEDULE_ANY && !vouched)
		return 0;
	programs = vouched ? NULL : xcalloc(spec->nr_sides, sizeof(*programs));
	experiment->why_no_turns = spec->kind->can_take_turns ?
					   find_side_effect(spec, programs) :
					   spec->kind->why_no_turns;
	if (spec->kind->can_take_turns && !experiment->why_no_turns)
		error = turns__probe(experiment, programs);
	free(programs);
	experiment->schedule = experiment->turns ? SCHEDULE_TURNS :
						   SCHEDULE_SEQUENCE;
	if (error || !vouched || !experiment->why_no_turns)
		return error;
	experiment->cannot_start = true;
	return fail("--turns is impossible, as %s", experiment->why_no_turns);
}
