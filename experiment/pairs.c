/* Runs one pair in a random order, and saves its records. */
#include <stdlib.h>

#include "analysis/query.h"
#include "experiment/side.h"

/* Gives a record all that report needs to reach the same verdict. */
static void stamp(const struct experiment *experiment, struct record *record,
		  size_t side, bool whole_pair)
{
	const struct experiment_spec *spec = experiment->spec;
	const char *name = intern(spec->sides[side].name);

	record->invocation = experiment->invocation;
	record->command_line = experiment->spec->command_line;
	record->setup = intern(spec->sides[side].setup);
	record->prepare = intern(spec->sides[side].prepare);
	if (spec->nr_sides == 1)
		record->command = intern(spec->sides->command);
	tags__merge(&record->tags, &spec->tags);
	if (spec->named)
		record->label = name;
	if (spec->nr_sides == 1)
		return;
	record->pair = (struct pair){
		.index = (int64_t)(experiment->nr_pairs +
				   experiment->profiling.nr_pairs),
		.side = side,
		.name = name,
		.command = intern(spec->sides[side].command),
		.threshold = spec->question.threshold,
		.metrics = intern(spec->question.metrics),
	};
	/* Half a pair is not judged, so it must not change how others are. */
	if (whole_pair) {
		record->pair.level = stopping__level(experiment);
		record->pair.is_long = experiment->nr_given_up;
	}
	record->label = record->label ?: name;
}

static void save_record(struct experiment *experiment,
			const struct record *record, bool whole_pair)
{
	const struct observer *observer = &experiment->observer;

	/* The verdict is still worth having when the disk is full. */
	if (!experiment->save_failed)
		experiment->save_failed = store__append(&experiment->store,
							record);
	if (whole_pair && observer->record && !experiment->failed)
		experiment->failed = observer->record(observer->arg, record);
}

/* Takes over @records. */
static void keep_records(struct experiment *experiment, struct records *records,
			 int side, bool whole_pair, bool is_check)
{
	array_for_each(record, records->items, records->nr) {
		stamp(experiment, *record, side, whole_pair);
		record__mask(*record);
		if (whole_pair)
			dataset__add(&experiment->set, *record);
		if (whole_pair && is_check) {
			array_push(experiment->check.items,
				   experiment->check.nr, *record);
			continue;
		}
		save_record(experiment, *record, whole_pair);
		record__delete(*record);
	}
	free(records->items);
}

void experiment__save_check(struct experiment *experiment)
{
	array_for_each(record, experiment->check.items, experiment->check.nr) {
		(*record)->pair.refutes = experiment->why_long;
		/* Added again, it replaces all that came before. */
		if (experiment->why_long)
			dataset__add(&experiment->set, *record);
		save_record(experiment, *record, true);
	}
	records__exit(&experiment->check);
}

static int run_trials(struct experiment *experiment,
		      const struct trial_request *request, const int *order,
		      struct records *records)
{
	const int64_t start = clock__now();
	int64_t nr = 0, spent;

	/* Repeat the pair while one more would still fit in its time. */
	do {
		if (schedule__run_pair(experiment, request, order, records))
			return -1;
		spent = clock__now() - start;
	} while (spent + spent / ++nr < experiment->spec->kind->pair_time);
	return 0;
}

int experiment__run_pair(struct experiment *experiment,
			 const struct trial_request *request)
{
	const struct side_kind *kind = experiment->spec->kind;
	const int nr = (int)experiment->spec->nr_sides;
	struct records records[SIDES_MAX] = { 0 };
	int order[SIDES_MAX] = { 0 };
	bool whole;

	/* Not random__shuffle(): a saved seed must keep giving its order. */
	for (int i = 0; i < nr; i++) {
		const size_t place = random__below(&experiment->random, i + 1);

		order[i] = order[place];
		order[place] = i;
	}
	whole = !(kind->begin_pair && kind->begin_pair(experiment)) &&
		!run_trials(experiment, request, order, records) &&
		!(kind->end_pair && kind->end_pair(experiment, records));
	array_for_each(side, order, nr)
		keep_records(experiment, &records[*side], *side, whole,
			     request->is_long && !experiment->nr_given_up);
	return whole ? 0 : -1;
}

int experiment__add_pair(struct experiment *experiment,
			 struct trial_request request)
{
	const int64_t start = clock__now();

	request.rounds =
		metrics__fewest_rounds(experiment->spec->question.metrics);
	/* A tail's rounds may be over in milliseconds, and then it needs more.
	 */
	if (request.is_long && experiment->tail_time &&
	    request.time > experiment->tail_time)
		request.rounds = request.rounds * request.time /
				 experiment->tail_time;
	if (experiment__run_pair(experiment, &request))
		return -1;
	experiment->last_pair_time = clock__now() - start;
	experiment->nr_pairs++;
	return experiment->failed ? -1 : 0;
}
