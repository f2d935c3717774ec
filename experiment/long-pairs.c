/*
 * Short trials and short turns give a narrow interval soon, but they can change
 * what is measured: a process that lives for milliseconds never meets a cost
 * that comes seldom or late. So one pair runs about as long as the commands
 * would by themselves, to check the short ones. If it disagrees, and so does a
 * second check, the short pairs are given up. Only long pairs count from then
 * on, in which each command has the machine to itself.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/query.h"
#include "experiment/side.h"

/* The short pairs that a check is held against. */
#define PAIRS_BEFORE_CHECK 5
/*
 * The short pairs and the check aim to take TIME_WITH_CHECK together. The other
 * two bound the short pairs' part of it.
 */
#define TIME_WITH_CHECK (2300 * NSEC_PER_MSEC)
#define LEAST_BEFORE_CHECK (300 * NSEC_PER_MSEC)
#define MOST_BEFORE_CHECK (1500 * NSEC_PER_MSEC)
/* What most benchmarks run for, and the part of it that a check can afford. */
#define USUAL_LIFE NSEC_PER_SEC
#define CHECKED_LIFE (700 * NSEC_PER_MSEC)
/* The least time that a long trial gets, however many points a sweep has. */
#define SHORTEST_LIFE (100 * NSEC_PER_MSEC)
/* An explicit --time must hold two checks, a long pair and some short ones. */
#define CHECKS_IN_TIME 4

/*
 * A check may differ from the short pairs' median by so many of their standard
 * deviations. Below the least gap it is noise, and above the greatest never.
 */
#define DEVIATIONS 3
#define LEAST_GAP 0.015
#define GREATEST_GAP 0.1
/* A normal distribution's standard deviation, in median absolute deviations. */
#define DEVIATION_PER_MAD 1.483

/*
 * What a benchmark runs for by itself, as far as the budget allows. Without
 * --time, a side has @usual for all its points.
 */
static struct trial_request request_within(const struct experiment *experiment,
					   int64_t usual)
{
	const struct experiment_spec *spec = experiment->spec;
	const int64_t nr_points = (int64_t)experiment->nr_points;
	const int64_t allowed = spec->time ?
					spec->time / CHECKS_IN_TIME /
						nr_points /
						(int64_t)spec->nr_sides :
					MAX(usual / nr_points, SHORTEST_LIFE);

	return (struct trial_request){
		.time = MIN(experiment->own_time ?: USUAL_LIFE, allowed),
		.is_long = true,
	};
}

struct trial_request long_pairs__request(const struct experiment *experiment)
{
	return request_within(experiment, USUAL_LIFE);
}

bool long_pairs__check_is_due(const struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	const int64_t life = request_within(experiment, CHECKED_LIFE).time;
	const int64_t cost = life *
			     (int64_t)(experiment->nr_points * spec->nr_sides);
	const int64_t before = spec->time ? spec->time / (CHECKS_IN_TIME + 1) :
					    MAX(TIME_WITH_CHECK - cost,
						LEAST_BEFORE_CHECK);
	const size_t next = experiment->nr_pairs + 1;

	if (experiment->was_checked || experiment->why_long ||
	    (spec->nr_pairs && next > (size_t)spec->nr_pairs) ||
	    !(experiment->turns || experiment->was_shortened) ||
	    experiment->nr_pairs < PAIRS_BEFORE_CHECK || life < 2 * SHORT_TRIAL)
		return false;
	/* Both checks count among the pairs, and come before any verdict. */
	return (spec->nr_pairs && next + 1 >= (size_t)spec->nr_pairs) ||
	       next == experiment->looks.due ||
	       clock__now() - experiment->start >=
		       MIN(before, MOST_BEFORE_CHECK);
}

/*
 * How far the last of @ratios lies from those before the checks, as a multiple
 * of what noise could explain. A pair with a skipped trial has no ratio.
 */
static double gap_of_last(const struct row *row, size_t nr_checks)
{
	const struct numbers *ratios = &row->log_ratios;
	/* A tail rests on a few rounds, so no gap is too great for its noise.
	 */
	const double greatest = metrics__fewest_rounds(row->metric) ?
					INFINITY :
					GREATEST_GAP;
	const size_t nr_short = ratios->nr - MIN(ratios->nr, nr_checks);
	struct numbers copy;
	double usual, noise;

	if (!nr_short)
		return 0;
	copy = numbers__copy(ratios);
	usual = median(copy.items, nr_short);
	array_for_each(ratio, copy.items, nr_short)
		*ratio = fabs(*ratio - usual);
	noise = DEVIATIONS * DEVIATION_PER_MAD * median(copy.items, nr_short);
	free(copy.items);
	return (ratios->items[ratios->nr - 1] - usual) /
	       fmin(fmax(noise, LEAST_GAP), greatest);
}

static bool is_of_means(const struct row *row)
{
	return !strcmp(strrchr(row->metric, '.') ?: "", "." MEAN_NAME);
}

/* The rows of means are kept apart, since they come and go with the figures. */
static void add_gaps(struct numbers *gaps, const struct experiment *experiment,
		     const char *metrics, bool of_means, size_t nr_short)
{
	struct question question = experiment->spec->question;
	struct comparison *comparison;

	question.metrics = metrics;
	comparison = dataset__compare(&experiment->set, &question);
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (is_of_means(row) == of_means)
			array_push(gaps->items, gaps->nr,
				   gap_of_last(row, experiment->nr_pairs -
							    nr_short));
	comparison__delete(comparison);
}

/* The means of these metrics, as a list for --metric. Allocated. */
static char *list_means(const char *metrics)
{
	const struct names names = metrics__split(metrics);
	char *list = NULL;

	array_for_each(name, names.items, names.nr) {
		const char *text = *name ?: "";

		text__append(&list, "%s%.*s%s" MEAN_NAME, list ? "," : "",
			     (int)strcspn(text, "."), text, *text ? "." : "");
	}
	free(names.items);
	return list;
}

/* Runs a check, and gives its gap in each row. The caller frees their items. */
static int run_check(struct experiment *experiment, size_t nr_short,
		     struct numbers *gaps)
{
	const char *metrics = experiment->spec->question.metrics;
	char *means;

	experiment__save_check(experiment);
	if (experiment__add_pair(experiment,
				 request_within(experiment, CHECKED_LIFE)))
		return -1;
	add_gaps(gaps, experiment, metrics, false, nr_short);
	/* Compare the means too: a few costly rounds do not move a median. */
	means = list_means(metrics);
	add_gaps(gaps, experiment, means, true, nr_short);
	free(means);
	return 0;
}

static bool has_gap(const struct numbers *gaps)
{
	array_for_each(gap, gaps->items, gaps->nr)
		if (fabs(*gap) > 1)
			return true;
	return false;
}

/* Noise seldom moves the same row the same way again, even half as far. */
static bool gap_repeats(const struct numbers *first,
			const struct numbers *second)
{
	for (size_t i = 0; i < MIN(first->nr, second->nr); i++)
		if (fabs(first->items[i]) > 1 &&
		    second->items[i] * copysign(1, first->items[i]) > 0.5)
			return true;
	return false;
}

/* A command's own length may leave a check no longer than a short pair. */
static bool check_was_long(const struct experiment *experiment)
{
	return experiment->was_shortened ||
	       experiment->last_pair_time >=
		       SHORTEST_LIFE * (int64_t)(experiment->nr_points *
						 experiment->spec->nr_sides);
}

int long_pairs__check(struct experiment *experiment)
{
	const size_t nr_short = experiment->nr_pairs;
	struct numbers first = { 0 }, second = { 0 };
	int error;

	experiment->was_checked = true;
	error = run_check(experiment, nr_short, &first);
	if (!error && !experiment->why_long && check_was_long(experiment) &&
	    has_gap(&first))
		error = run_check(experiment, nr_short, &second);
	if (!experiment->why_long && gap_repeats(&first, &second))
		experiment->why_long =
			"the change was different in processes that lived long";
	experiment__save_check(experiment);
	free(first.items);
	free(second.items);
	return error || experiment->failed ? -1 : 0;
}
