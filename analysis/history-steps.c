/*
 * Turns the levels of each workload into steps. A test that finds no step has
 * not shown that all is well, so the figures are also searched for what it
 * cannot see: a change at either end, and a slow creep.
 */
#include "analysis/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/levels.h"

#define POINTS_MIN (2 * LEVEL_VALUES_MIN)
/* "Far" is beyond the threshold, and beyond so many standard deviations. */
#define FAR_DEVIATIONS 5
/* Jitter is the noise between neighbours. It runs lower, so far takes more. */
#define FAR_JITTERS 7
/* The upper quartile of the distance between two standard normal values. */
#define QUARTILE_DISTANCE 1.627
/* So many points that are far off always make a step. */
#define NEWEST_MAX 15

/* The points of one workload. */
struct sequence {
	struct history *history;
	struct history_point **points;
	size_t nr;
	double *logs; /* of their values, with outliers replaced */
	struct levels levels;
	size_t since_step; /* the level that the last step led to, or 0 */
};

static double percent_of(double logarithm)
{
	return 100 * expm1(logarithm);
}

/* The rest of these take a change in logarithms. */

static bool matters(const struct sequence *sequence, double change)
{
	return round_figure(fabs(percent_of(change))) >
	       sequence->history->found.threshold;
}

/* Positive if it is for the worse. */
static double harm_of(const struct sequence *sequence, double change)
{
	return -change * sequence->history->found.series.better;
}

static bool is_worse(const struct sequence *sequence, double change)
{
	return harm_of(sequence, change) > 0 && matters(sequence, change);
}

static bool is_far_worse(const struct sequence *sequence, double change,
			 double noise)
{
	return is_worse(sequence, change) &&
	       fabs(change) > FAR_DEVIATIONS * noise;
}

static const struct level *last_level(const struct sequence *sequence)
{
	return &sequence->levels.items[sequence->levels.nr - 1];
}

/* Whether the figure has come back to level @index - 1. */
static bool is_undone(const struct sequence *sequence, size_t index)
{
	const struct level *levels = sequence->levels.items;
	const double old = levels[index - 1].mean;
	bool came_back = false;

	for (size_t i = index + 1; i < sequence->levels.nr; i++) {
		/* A later step takes the blame, and is judged for itself. */
		if (came_back &&
		    is_worse(sequence, levels[i].mean - levels[i - 1].mean) &&
		    is_worse(sequence,
			     last_level(sequence)->mean - levels[i - 1].mean))
			return true;
		came_back = !is_worse(sequence, levels[i].mean - old);
	}
	return came_back;
}

static void add_step(struct sequence *sequence, size_t index)
{
	struct history *history = sequence->history;
	const struct level *new = &sequence->levels.items[index],
			   *old = new - 1;
	struct history_point **point = &sequence->points[new->first];
	const double change = new->mean - old->mean;
	const double margin = levels__margin(&sequence->levels, index);
	const double harm = harm_of(sequence, change);

	sequence->since_step = index;
	array_push(history->found.steps, history->found.nr_steps,
		   (struct history_step){
			   .point = *point - history->points,
			   .before = trial_summary__origin(point[-1]->trial),
			   .after = trial_summary__origin(point[0]->trial),
			   .old = exp(old->mean),
			   .new = exp(new->mean),
			   .change = percent_of(change),
			   .low = percent_of(change - margin),
			   .high = percent_of(change + margin),
			   .verdict = harm > 0 ? VERDICT_WORSE :
				      harm < 0 ? VERDICT_BETTER :
						 VERDICT_CHANGED,
			   .undone = harm > 0 && is_undone(sequence, index),
		   });
}

static void add_steps(struct sequence *sequence)
{
	for (size_t i = 0; i < sequence->levels.nr; i++) {
		const struct level *level = &sequence->levels.items[i];

		for (size_t j = 0; j < level->nr; j++)
			sequence->points[level->first + j]->level =
				exp(level->mean);
		if (i && matters(sequence, level->mean - level[-1].mean))
			add_step(sequence, i);
	}
}

/* What most of the newest @nr points reach, in the worse direction. */
static double most_of_newest(const struct sequence *sequence, size_t nr)
{
	const bool rises = harm_of(sequence, 1) > 0;
	double values[NEWEST_MAX];

	for (size_t i = 0; i < nr; i++)
		values[i] = sequence->points[sequence->nr - 1 - i]->value;
	sort_doubles(values, nr);
	return log(values[rises ? (nr - 1) / 2 : nr / 2]);
}

static const char *newest_text(size_t nr, double change)
{
	return intern_format(
		"the newest %s far worse (%+.1f%%), but too few to test",
		nr == 1 ? "point is" : phrase("%zu points are", nr).text,
		percent_of(change));
}

static const char *creep_text(double change)
{
	return intern_format(
		"it has crept by %+.1f%%, with no step above the threshold",
		percent_of(change));
}

/* Holds each run of the newest points against the noise before it. */
static const char *doubt_newest(const struct sequence *sequence)
{
	const struct levels *levels = &sequence->levels;
	struct stats earlier = { 0 };
	const char *doubt = NULL;
	double squares = 0;
	bool settled = false;

	array_for_each(level, levels->items, levels->nr - 1)
		for (size_t i = level->first; i < level[1].first; i++)
			squares += pow(sequence->logs[i] - level->mean, 2);
	for (size_t i = last_level(sequence)->first + 1; i < sequence->nr;
	     i++) {
		const size_t nr = sequence->nr - i;
		double change, noise;

		stats__add(&earlier, sequence->logs[i - 1]);
		if (nr > NEWEST_MAX || i < LEVEL_VALUES_MIN)
			continue;
		change = most_of_newest(sequence, nr) - earlier.mean;
		noise = sqrt((squares + earlier.squares) /
			     (double)(i - levels->nr));
		/* Name the run that starts with a point that is far worse. */
		if (!is_far_worse(sequence, change, noise) || settled)
			continue;
		settled = is_far_worse(sequence,
				       log(sequence->points[i]->value) -
					       earlier.mean,
				       noise);
		doubt = newest_text(nr, change);
	}
	return doubt;
}

static const char *doubt_oldest(const struct sequence *sequence)
{
	const double oldest = log(sequence->points[0]->value);
	const double change = sequence->levels.items[0].mean - oldest;

	if (!is_far_worse(sequence, change, sequence->levels.noise) ||
	    !is_worse(sequence, last_level(sequence)->mean - oldest))
		return NULL;
	return intern_format(
		"it is far worse (%+.1f%%) than its oldest points, which are too few to test",
		percent_of(change));
}

/* The rise of a straight line through @nr values, and the noise about it. */
static double rise_of(const double *values, size_t nr, double *noise)
{
	const double middle = (double)(nr - 1) / 2;
	double products = 0, spread = 0;
	struct stats stats = { 0 };

	for (size_t i = 0; i < nr; i++) {
		stats__add(&stats, values[i]);
		products += ((double)i - middle) * (values[i] - values[0]);
		spread += pow((double)i - middle, 2);
	}
	*noise = sqrt(fmax(stats.squares - products * products / spread, 0) /
		      (double)(nr - 2));
	return products / spread * 2 * middle;
}

/*
 * From point @first to the end, if a line through the points is far worse; else
 * 0. The size comes from the ends, as a line overstates a small step by half.
 */
static double slope_change(const struct sequence *sequence, size_t first)
{
	const double *logs = sequence->logs + first;
	const size_t nr = sequence->nr - first;
	const size_t nr_each = MAX(nr / 10, LEVEL_VALUES_MIN);
	double rise, noise, sum = 0;

	if (nr < POINTS_MIN)
		return 0;
	rise = rise_of(logs, nr, &noise);
	if (!is_far_worse(sequence, rise, noise))
		return 0;
	for (size_t i = 0; i < nr_each; i++)
		sum += logs[nr - 1 - i] - logs[i];
	return sum / (double)nr_each;
}

/* Since the last step: small steps that add up, or a steady slope. */
static const char *doubt_creep(const struct sequence *sequence)
{
	const struct level *since =
		&sequence->levels.items[sequence->since_step];
	const struct level *last = last_level(sequence);
	double change = 0;

	/* A step for the better may have undone only part of a creep. */
	if (!series_steps__regression(&sequence->history->found))
		change = last->mean - sequence->levels.items[0].mean;
	for (const struct level *level = since; level < last; level++)
		if (harm_of(sequence, last->mean - level->mean) >
		    harm_of(sequence, change))
			change = last->mean - level->mean;
	if (!is_worse(sequence, change))
		change = slope_change(sequence, since->first);
	return is_worse(sequence, change) ? creep_text(change) : NULL;
}

/* From a quartile, so that a few steps or bends do not swell it. */
static double jitter_of(const struct sequence *sequence)
{
	const size_t nr = sequence->nr - 1;
	double *distances = xcalloc(nr, sizeof(*distances)), quartile;

	for (size_t i = 0; i < nr; i++)
		distances[i] = fabs(sequence->logs[i + 1] - sequence->logs[i]);
	sort_doubles(distances, nr);
	quartile = distances[(nr - 1) * 3 / 4];
	free(distances);
	return quartile / QUARTILE_DISTANCE;
}

/* The median logarithm of the LEVEL_VALUES_MIN points before point @end. */
static double median_before(const struct sequence *sequence, size_t end)
{
	double values[LEVEL_VALUES_MIN];

	memcpy(values, sequence->logs + end - LEVEL_VALUES_MIN, sizeof(values));
	return median(values, LEVEL_VALUES_MIN);
}

/*
 * Levels and lines take a bend or a trend for noise, which then hides the rest.
 * This assumes no shape: it holds the newest points against the ones just
 * before them, and against the best stretch of all.
 */
static const char *doubt_any_shape(const struct sequence *sequence)
{
	const double noise = jitter_of(sequence) * FAR_JITTERS / FAR_DEVIATIONS;
	const double now = most_of_newest(sequence, LEVEL_VALUES_MIN);
	double worst = 0;

	if (series_steps__regression(&sequence->history->found))
		return NULL;
	for (size_t nr = LEVEL_VALUES_MIN - 1; nr; nr--) {
		const double change = most_of_newest(sequence, nr) -
				      median_before(sequence,
						    sequence->nr - nr);

		if (is_far_worse(sequence, change, noise))
			return newest_text(nr, change);
	}
	for (size_t end = LEVEL_VALUES_MIN; end < sequence->nr; end++) {
		const double change = now - median_before(sequence, end);

		if (harm_of(sequence, change) > harm_of(sequence, worst))
			worst = change;
	}
	return is_far_worse(sequence, worst, noise) ? creep_text(worst) : NULL;
}

/* Returns the doubt that is left, if any. */
static const char *test_sequence(struct sequence *sequence, double alpha)
{
	struct stats values = { 0 };
	const char *doubt;

	sequence->levels.noise = NAN;
	if (sequence->nr < POINTS_MIN)
		return intern_format(
			"%s has %zu point%s, too few to test; that takes %zu",
			sequence->nr < sequence->history->nr_points ?
				"the newest workload" :
				"it",
			sequence->nr, plural(sequence->nr), POINTS_MIN);
	for (size_t i = 0; i < sequence->nr; i++) {
		stats__add(&values, sequence->points[i]->value);
		sequence->logs[i] = log(sequence->points[i]->value);
	}
	if (values.min <= 0 && values.min < values.max)
		return "a figure of 0 or less has no logarithm, so there is no test";
	sequence->levels.noise = 0;
	if (values.min <= 0)
		return NULL;
	levels__find(&sequence->levels, sequence->logs, sequence->nr, alpha);
	add_steps(sequence);
	if (sequence->levels.cut_short)
		return "it has too many steps to find them all; shorten it with --since";
	doubt = doubt_creep(sequence) ?: doubt_newest(sequence);
	return doubt ?: doubt_oldest(sequence) ?: doubt_any_shape(sequence);
}

static int compare_workloads(const void *left, const void *right)
{
	const struct history_point *a = *(struct history_point *const *)left;
	const struct history_point *b = *(struct history_point *const *)right;

	if (a->workload != b->workload)
		return a->workload < b->workload ? -1 : 1;
	return (a > b) - (a < b);
}

static int compare_steps(const void *left, const void *right)
{
	const struct history_step *a = left, *b = right;

	return (a->point > b->point) - (a->point < b->point);
}

void history__find_steps(struct history *history, double alpha)
{
	const size_t nr = history->nr_points;
	struct series_steps *found = &history->found;
	struct history_point **points = xcalloc(nr, sizeof(*points));
	double *logs = xcalloc(nr, sizeof(*logs));

	for (size_t i = 0; i < nr; i++)
		points[i] = &history->points[i];
	qsort(points, nr, sizeof(*points), compare_workloads);
	for (size_t first = 0, end = 0; first < nr; first = end) {
		const int64_t workload = points[first]->workload;
		struct sequence sequence = { history, points + first,
					     .logs = logs };
		const char *doubt;

		while (end < nr && points[end]->workload == workload)
			end++;
		sequence.nr = end - first;
		doubt = test_sequence(&sequence,
				      alpha * (double)sequence.nr / (double)nr);
		if (workload == found->series.workload) {
			found->doubt = doubt;
			found->noise = percent_of(sequence.levels.noise);
		}
	}
	if (found->nr_steps)
		qsort(found->steps, found->nr_steps, sizeof(*found->steps),
		      compare_steps);
	free(points);
	free(logs);
}
