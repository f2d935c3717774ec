/* Adds records to a dataset, at the cost of a few look-ups by pointer each. */
#include "analysis/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than anyone will look at, and a bound on the memory that they take. */
#define SHAPES_MAX 2048

/* One index serves everything, so a key starts with what it leads to. */
enum key_kind {
	KEY_RESULTS,
	KEY_POINT,
	KEY_FIRST_SIBLING,
	KEY_GROUP,
	KEY_MEASURE,
	KEY_TAGS,
	KEY_CONTEXT,
	KEY_ALONE,
};

static void **place_of(struct dataset *set, enum key_kind kind, const void *a,
		       const void *b, int64_t number)
{
	const uint64_t key[] = { kind, (uintptr_t)a, (uintptr_t)b, number };

	return map__place(&set->index, key, sizeof(key));
}

struct group *dataset__group(const struct dataset *set,
			     const struct point *point, const struct side *side)
{
	const uint64_t key[] = { KEY_GROUP, (uintptr_t)point, (uintptr_t)side,
				 0 };

	return map__get(&set->index, key, sizeof(key));
}

static struct results *find_results(struct dataset *set, const char *benchmark)
{
	void **place = place_of(set, KEY_RESULTS, benchmark, NULL, 0);

	if (!*place) {
		struct results *results = xmalloc(sizeof(*results));

		*results = (struct results){ .benchmark = benchmark };
		array_push(set->results, set->nr_results, results);
		*place = results;
	}
	return *place;
}

static struct point *find_point(struct dataset *set,
				const struct record *record)
{
	struct results *results = find_results(set, record->benchmark);
	const char *params = fields__identity(&record->params);
	void **place = place_of(set, KEY_POINT, results, params,
				record->workload);
	struct point *point, *first;
	void **first_place;

	if (*place)
		return *place;
	point = xmalloc(sizeof(*point));
	first_place = place_of(set, KEY_FIRST_SIBLING, results, params, 0);
	first = *first_place ?: point;
	*point = (struct point){ .results = results,
				 .place = results->nr_points,
				 .workload = record->workload,
				 .params = fields__without(&record->params,
							   NULL) };
	point->sibling = first->sibling;
	first->sibling = point;
	array_push(results->points, results->nr_points, point);
	*first_place = first;
	*place = point;
	return point;
}

/* A command that is a side shares its points with the other commands. */
static struct point *choose_point(struct dataset *set,
				  const struct record *record)
{
	struct field command = { .name = intern(COMMAND_PARAM) };
	struct record shared;
	struct point *point;

	if (!sides__part_commands(&set->sides) ||
	    !record__is_one_command(record))
		return find_point(set, record);
	shared = *record;
	shared.params =
		fields__without(&record->params,
				&(struct fields){ .items = &command, .nr = 1 });
	point = find_point(set, &shared);
	fields__exit(&shared.params);
	return point;
}

/* Keeps the groups of one comparison in the order of its sides. */
static void move_up(struct group *group)
{
	struct group **groups = group->point->groups;
	const struct side *side = group->side;

	while (side->number && group->place) {
		struct group *before = groups[group->place - 1];

		if (before->side->number != side->number ||
		    before->side->place < side->place)
			return;
		groups[++before->place] = before;
		groups[--group->place] = group;
	}
}

static struct group *find_group(struct dataset *set, struct point *point,
				struct side *side)
{
	void **place = place_of(set, KEY_GROUP, point, side, 0);

	if (!*place) {
		struct group *group = xmalloc(sizeof(*group));

		*group = (struct group){ .point = point,
					 .place = point->nr_groups,
					 .side = side };
		array_push(point->groups, point->nr_groups, group);
		array_push(side->groups, side->nr_groups, group);
		move_up(group);
		*place = group;
	}
	return *place;
}

static const struct measure *find_measure(struct dataset *set,
					  const struct metric *metric,
					  int percentile)
{
	void **place = place_of(set, KEY_MEASURE, metric->name, metric->unit,
				3 * percentile + metric->better);

	if (!*place) {
		struct measure *measure = xmalloc(sizeof(*measure));

		*measure = (struct measure){ metric->name, metric->unit,
					     metric->better, metric->name,
					     percentile };
		if (percentile == MEASURE_MEAN)
			measure->name = intern_format("%s." MEAN_NAME,
						      metric->name);
		else if (percentile >= 0)
			measure->name =
				intern_format("%s.%s", metric->name,
					      percentile_names[percentile]);
		array_push(set->measures, set->nr_measures, measure);
		*place = measure;
	}
	return *place;
}

static void add_metric(struct dataset *set, struct trial_summary *trial,
		       const struct metric *metric)
{
	for (int place = 0; place < NR_PERCENTILES + 2; place++) {
		const int i = place > NR_PERCENTILES ? MEASURE_MEAN : place - 1;
		const double value = i == MEASURE_VALUE ? metric->value :
				     i == MEASURE_MEAN	? metric__mean(metric) :
							  metric->percentiles[i];

		if (!isnan(value))
			trial->figures[trial->nr_figures++] = (struct figure){
				.measure = find_measure(set, metric, i),
				.value = value,
				.resolution = (float)metric->resolution,
				.samples = (int32_t)MIN(metric->samples,
							FIGURE_SAMPLES_MAX),
				.follows_reference = i == MEASURE_VALUE &&
						     metric->follows_reference,
			};
	}
	if (metric->turns.nr)
		array_push(trial->turns, trial->nr_turns,
			   (struct turn_figures){
				   find_measure(set, metric, MEASURE_VALUE),
				   numbers__copy(&metric->turns) });
}

static size_t count_figures(const struct record *record)
{
	size_t nr = record->nr_metrics;

	array_for_each(metric, record->metrics, record->nr_metrics) {
		nr += !isnan(metric__mean(metric));
		array_for_each(value, metric->percentiles, NR_PERCENTILES)
			nr += !isnan(*value);
	}
	return nr;
}

static const struct fields *find_tags(struct dataset *set,
				      const struct fields *tags)
{
	void **place = place_of(set, KEY_TAGS, fields__identity(tags), NULL, 0);

	if (!*place) {
		struct fields *copy = xmalloc(sizeof(*copy));

		*copy = fields__without(tags, NULL);
		array_push(set->tags, set->nr_tags, copy);
		*place = copy;
	}
	return *place;
}

static const struct trial_context *find_context(struct dataset *set,
						const struct record *record)
{
	const struct trial_context context = {
		.kernel = machine__fact(&record->machine, MACHINE_KERNEL),
		.cpu = machine__fact(&record->machine, MACHINE_CPU_NAME),
		.boot = machine__fact(&record->machine, MACHINE_BOOT),
		.command = record->command ?: record->pair.command,
		.tags = record->tags.nr ? find_tags(set, &record->tags) : NULL,
	};
	const struct {
		uintptr_t kind;
		struct trial_context context;
	} key = { KEY_CONTEXT, context };
	void **place = map__place(&set->index, &key, sizeof(key));

	if (!*place) {
		*place = memcpy(xmalloc(sizeof(context)), &context,
				sizeof(context));
		array_push(set->contexts, set->nr_contexts, *place);
	}
	return *place;
}

static void trial_summary__exit(struct trial_summary *trial)
{
	array_for_each(figures, trial->turns, trial->nr_turns)
		free(figures->turns.items);
	free(trial->turns);
	free(trial->buckets);
	free(trial->counters);
	free(trial->figures);
}

/* Compare turns to long pairs only once it has found its short ones wrong. */
static void forget_short_pairs(struct group *group, const char *invocation)
{
	size_t kept = 0;

	array_for_each(trial, group->trials, group->nr_trials) {
		if (trial->invocation == invocation && !trial->is_long)
			trial_summary__exit(trial);
		else
			group->trials[kept++] = *trial;
	}
	group->nr_trials = kept;
}

static void add_trial(struct dataset *set, struct group *group,
		      const struct record *record)
{
	const struct metric *headline = record__metric(record, NULL);
	struct trial_summary trial = {
		.context = find_context(set, record),
		.invocation = record->invocation,
		.time = record->time,
		.pair = record->pair.index,
		.pair_side = (uint8_t)record->pair.side,
		.is_long = record->pair.is_long,
		.rounds = record->rounds,
		.elapsed = record->elapsed,
		.counters = counters__copy(record->counters),
		.reference = record->reference,
		.least_run = headline->value,
		.greatest_run = headline->value,
		.figures = xcalloc(count_figures(record),
				   sizeof(struct figure)),
	};

	for (int i = 0; i < NR_CONDITIONS; i++)
		trial.conditions[i] = record__condition(record, i);
	add_metric(set, &trial, headline);
	array_for_each(metric, record->metrics, record->nr_metrics)
		if (metric != headline)
			add_metric(set, &trial, metric);
	array_for_each(run, headline->runs.items, headline->runs.nr) {
		trial.least_run = fmin(trial.least_run, *run);
		trial.greatest_run = fmax(trial.greatest_run, *run);
	}
	if (set->keep_buckets)
		array_for_each(bucket, headline->buckets, headline->nr_buckets)
			array_push(trial.buckets, trial.nr_buckets, *bucket);
	if (trial.is_long || record->pair.refutes)
		forget_short_pairs(group, trial.invocation);
	array_push(group->trials, group->nr_trials, trial);
}

static void keep_caches(struct detail *kept, const struct detail *detail)
{
	free(kept->caches);
	*kept = (struct detail){ .lists_caches = true,
				 .huge_pages = detail->huge_pages };
	array_for_each(cache, detail->caches, detail->nr_caches)
		array_push(kept->caches, kept->nr_caches, *cache);
}

static void add_shapes(struct dataset *set, struct group *group,
		       const struct record *record)
{
	const struct metric *headline = record__metric(record, NULL);
	const bool had_one = group->histogram || group->matrix.nr_cpus;

	if (record->detail.lists_caches)
		keep_caches(&group->detail, &record->detail);
	if (!had_one && set->nr_shapes >= SHAPES_MAX)
		return;
	if (headline->matrix.nr_cpus) {
		matrix__exit(&group->matrix);
		group->matrix = matrix__copy(&headline->matrix);
		group->matrix_unit = headline->unit;
	}
	if (headline->nr_buckets) {
		if (!group->histogram)
			group->histogram = xcalloc(1, sizeof(struct histogram));
		histogram__add_metric(group->histogram, headline);
	}
	set->nr_shapes += !had_one &&
			  (group->histogram || group->matrix.nr_cpus);
}

static void link_to_one_task(struct dataset *set, struct group *group,
			     const char *param)
{
	const struct point *point = group->point;
	struct results *results = point->results;
	struct field tasks = { .name = results->scales_with ?: param };
	struct fields others = fields__without(
		&point->params, &(struct fields){ .items = &tasks, .nr = 1 });
	void **place = place_of(set, KEY_ALONE, group->side,
				intern_format("%s %s", results->benchmark,
					      fields__identity(&others)),
				point->workload);

	results->scales_with = tasks.name;
	if (value__number(fields__get(&point->params, tasks.name)) == 1)
		*place = group;
	group->alone = place;
	fields__exit(&others);
}

static void add_problem(struct group *group, const struct record *record)
{
	const bool blank = record->status == TRIAL_OK;

	group->problem = intern_format(
		"%s%s%s",
		blank ? "no figure" : trial_status_names[record->status],
		record->reason ? ": " : "", record->reason ?: "");
	if (record__has_failed(record))
		group->problem = record->reason;
	if (record->time >= group->problem_time) {
		group->problem_time = record->time;
		group->problem_invocation = record->invocation;
	}
	group->nr_problems++;
	group->nr_blank += blank;
	group->nr_failed += record__has_failed(record);
}

static void add_profile(struct dataset *set, struct side *side,
			const struct record *record)
{
	struct group *group;

	if (record->status != TRIAL_OK || set->sides.rule == SIDES_OVER_TIME)
		return;
	group = find_group(set, choose_point(set, record), side);
	if (record->profiled && !group->nr_trials && !group->problem)
		group->problem = "only profiled trials, which give no figure";
	array_push(group->profiles.items, group->profiles.nr,
		   (struct trial_profile){
			   record->invocation,
			   machine__fact(&record->machine, MACHINE_BOOT),
			   record->pair.index,
			   profile__copy(record->profile) });
}

void dataset__add(struct dataset *set, const struct record *record)
{
	struct side *side = sides__choose(&set->sides, record);
	struct group *group;

	if (!side)
		return;
	if (record->profile)
		add_profile(set, side, record);
	if (record->profiled)
		return;
	set->nr_records++;
	side->level = level__stricter(side->level, record->pair.level);
	group = find_group(set, choose_point(set, record), side);
	array_for_each(entry, record->warnings.items, record->warnings.nr)
		warnings__add(&group->warnings, entry->code, entry->text);
	if (isnan(record__figure(record))) {
		add_problem(group, record);
		return;
	}
	add_trial(set, group, record);
	if (!group->nr_problems)
		group->problem = NULL;
	group->judged = group->judged ?: record->judged;
	if (record->detail.scales_with && !group->alone)
		link_to_one_task(set, group, record->detail.scales_with);
	if (set->keep_shapes)
		add_shapes(set, group, record);
}

static void point__delete(struct point *point)
{
	for (size_t i = 0; i < point->nr_groups; i++) {
		struct group *group = point->groups[i];

		array_for_each(trial, group->trials, group->nr_trials)
			trial_summary__exit(trial);
		free(group->trials);
		array_for_each(item, group->profiles.items, group->profiles.nr)
			profile__delete(item->profile);
		free(group->profiles.items);
		free(group->warnings.items);
		free(group->histogram);
		matrix__exit(&group->matrix);
		free(group->detail.caches);
		free(group);
	}
	fields__exit(&point->params);
	free(point->groups);
	free(point);
}

void dataset__exit(struct dataset *set)
{
	for (size_t i = 0; i < set->nr_results; i++) {
		struct results *results = set->results[i];

		for (size_t j = 0; j < results->nr_points; j++)
			point__delete(results->points[j]);
		free(results->points);
		free(results);
	}
	for (size_t i = 0; i < set->nr_measures; i++)
		free(set->measures[i]);
	for (size_t i = 0; i < set->nr_tags; i++) {
		fields__exit(set->tags[i]);
		free(set->tags[i]);
	}
	for (size_t i = 0; i < set->nr_contexts; i++)
		free(set->contexts[i]);
	free(set->contexts);
	free(set->tags);
	free(set->results);
	free(set->measures);
	sides__exit(&set->sides);
	map__exit(&set->index);
	*set = (struct dataset){ 0 };
}
