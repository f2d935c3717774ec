/*
 * Counters are tested as figures are, on the basis of their row, but by their
 * differences, since many are 0. They are corrected as a family of their own.
 */
#include "analysis/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/ranks.h"
#include "util/clock.h"

/* More than most switches, faults or interrupts cost. */
#define EVENT_TIME (10.0 * NSEC_PER_USEC)

struct shift_test {
	struct row *row;
	struct moved moved;
	double shift;
	double least_p; /* that so many observations could give */
	bool tied; /* so much that it could never be significant */
	double cpu_time; /* of an operation, on the side that takes more */
};

struct shift_tests {
	struct shift_test *items;
	size_t nr;
};

static const struct counters *first_counters(const struct group *group)
{
	array_for_each(trial, group->trials, group->nr_trials)
		if (trial->counters)
			return trial->counters;
	return NULL;
}

bool group__has_counters(const struct group *group)
{
	return first_counters(group);
}

/* NAN unless the trial counted the same thing as @like did. */
static double value_of(const struct trial_summary *trial, enum counter counter,
		       const struct counters *like)
{
	const struct counters *counters = trial->counters;

	if (!counters || counters->per != like->per ||
	    counters__omit_kernel(counters, counter) !=
		    counters__omit_kernel(like, counter))
		return NAN;
	return counters->values[counter];
}

struct counters group__median_counters(const struct group *group)
{
	const struct counters *first = first_counters(group);
	struct counters medians = first ? *first : (struct counters){ 0 };
	double *values = xcalloc(group->nr_trials, sizeof(*values));

	for (int i = 0; i < NR_COUNTERS; i++) {
		size_t nr = 0;

		array_for_each(trial, group->trials, group->nr_trials) {
			values[nr] = value_of(trial, i, &medians);
			nr += !isnan(values[nr]);
		}
		medians.values[i] = median(values, nr);
	}
	free(values);
	return medians;
}

/* The trials of @group, each with @counter as its only figure. */
static struct group as_figures(const struct group *group, enum counter counter,
			       const struct counters *like,
			       const struct measure *measure)
{
	struct group copy = { .trials = xcalloc(group->nr_trials,
						sizeof(*copy.trials)),
			      .nr_trials = group->nr_trials };
	struct figure *figures = xcalloc(group->nr_trials, sizeof(*figures));

	for (size_t i = 0; i < group->nr_trials; i++) {
		const struct trial_summary *trial = &group->trials[i];

		figures[i] = (struct figure){ .measure = measure,
					      .value = value_of(trial, counter,
								like) };
		copy.trials[i] = (struct trial_summary){
			.invocation = trial->invocation,
			.pair = trial->pair,
			.pair_side = trial->pair_side,
			.figures = &figures[i],
			.nr_figures = 1,
		};
	}
	return copy;
}

static struct observations observe_counter(const struct row *row,
					   const struct row_sources *sources,
					   enum counter counter)
{
	const struct counters *like = first_counters(sources->old.group);
	const struct measure measure = { 0 };
	struct group old = as_figures(sources->old.group, counter, like,
				      &measure);
	struct group new = as_figures(sources->new.group, counter, like,
				      &measure);
	const struct observations seen = observe_on(
		&(struct source){ .group = &old, .measure = &measure },
		&(struct source){ .group = &new, .measure = &measure },
		row->basis);

	free(old.trials->figures);
	free(new.trials->figures);
	free(old.trials);
	free(new.trials);
	return seen;
}

/* Sorts @seen as a side effect. */
static struct shift shift_of(struct observations *seen)
{
	double *old = seen->old.items, *new = seen->new.items, *differences;
	struct shift shift;

	if (seen->basis != BASIS_PAIRS)
		return ranks__unpaired(old, seen->old.nr, new, seen->new.nr);
	differences = xcalloc(seen->new.nr, sizeof(*differences));
	for (size_t i = 0; i < seen->new.nr; i++)
		differences[i] = new[i] - old[i];
	shift = ranks__paired(differences, seen->new.nr);
	free(differences);
	return shift;
}

static void test_counter(struct shift_tests *tests, struct row *row,
			 const struct row_sources *sources,
			 enum counter counter, double cpu_time)
{
	const struct counters *like = first_counters(sources->old.group);
	struct observations seen = observe_counter(row, sources, counter);
	const struct numbers *old = &seen.old, *new = &seen.new;

	if (old->nr && new->nr) {
		const struct shift shift = shift_of(&seen);
		const struct shift_test test = {
			.row = row,
			.moved = { .counter = counter,
				   .per = like->per,
				   .user_only = counters__omit_kernel(like,
								      counter),
				   .old = round_figure(
					   median(old->items, old->nr)),
				   .new = round_figure(
					   median(new->items, new->nr)),
				   .p = shift.p },
			.shift = shift.estimate,
			.tied = shift.least_p >= SIGNIFICANCE,
			.cpu_time = cpu_time,
			.least_p = row->basis == BASIS_PAIRS ?
					   ranks__least_p_paired(old->nr) :
					   ranks__least_p_unpaired(old->nr,
								   new->nr),
		};

		array_push(tests->items, tests->nr, test);
		row->counter_test = COUNTERS_TOO_FEW;
	}
	observations__exit(&seen);
}

/* Of the rows from @first that share its trials: the first that changed. */
static size_t choose_row(struct comparison *comparison,
			 const struct row_sources *sources, size_t first,
			 size_t *end)
{
	size_t chosen = first;

	for (*end = first; *end < comparison->nr_rows &&
			   sources[*end].new.group == sources[first].new.group;
	     ++*end) {
		comparison->rows[*end].counter_test = COUNTERS_SHARED;
		if (!row__has_changed(&comparison->rows[chosen]) &&
		    row__has_changed(&comparison->rows[*end]))
			chosen = *end;
	}
	return chosen;
}

static double cpu_time_of(const struct group *group)
{
	const struct counters medians = group__median_counters(group);

	return medians.values[COUNTER_CPU_USER] +
	       medians.values[COUNTER_CPU_SYSTEM];
}

static void test_rows(struct shift_tests *tests, struct comparison *comparison,
		      const struct row_sources *sources)
{
	for (size_t i = 0, end; i < comparison->nr_rows; i = end) {
		const bool old = group__has_counters(sources[i].old.group);
		const bool new = group__has_counters(sources[i].new.group);
		struct row *row;
		double cpu_time;

		end = i + 1;
		comparison->seeks_moved |= old || new;
		comparison->sides[0].has_counters |= old;
		comparison->sides[comparison->rows[i].side].has_counters |= new;
		if (!old || !new)
			continue;
		row = &comparison
			       ->rows[choose_row(comparison, sources, i, &end)];
		row->counter_test = COUNTERS_ABSENT;
		cpu_time = fmax(cpu_time_of(sources[i].old.group),
				cpu_time_of(sources[i].new.group));
		for (int counter = 0; counter < NR_COUNTERS; counter++)
			test_counter(tests, row, &sources[i], counter,
				     cpu_time);
	}
}

/* A halving is as large as a doubling, and nothing is larger than from 0. */
static int largest_first(const void *left, const void *right)
{
	const struct moved *a = left, *b = right;
	const double size_a = fmax(a->old, a->new) / fmin(a->old, a->new);
	const double size_b = fmax(b->old, b->new) / fmin(b->old, b->new);

	if (a->minor != b->minor)
		return a->minor - b->minor;
	if (size_a > size_b || size_a < size_b)
		return size_a > size_b ? -1 : 1;
	return (int)a->counter - (int)b->counter;
}

/*
 * Slower work meets more of the machine's background events in each operation,
 * and the harness has a few of its own. Their change is real, but tells
 * nothing.
 */
static bool is_minor(const struct shift_test *test, double threshold)
{
	const struct moved *moved = &test->moved;
	const bool is_time = !strcmp(counter_kinds[moved->counter].unit, "ns");
	const double time = fabs(moved->new - moved->old) *
			    (is_time ? 1 : EVENT_TIME);

	/* The medians are what is shown, so they must agree with the test. */
	if (test->shift * (moved->new - moved->old) <= 0 ||
	    fabs(moved__change(moved)) < threshold)
		return true;
	return moved->counter < FIRST_PMU_COUNTER &&
	       100 * time < threshold / 2 * test->cpu_time;
}

static bool lacks_ticks(const struct moved *moved)
{
	return moved->old == 0 || moved->new == 0;
}

/*
 * The kernel divides CPU time by the ticks that it sees. A short trial may meet
 * one or none, and then user or system time gets it all, by chance.
 */
static void discount_trade(struct shift_test *user, struct shift_test *system)
{
	const double user_rise = user->moved.new - user->moved.old;
	const double system_rise = system->moved.new - system->moved.old;

	if ((lacks_ticks(&user->moved) || lacks_ticks(&system->moved)) &&
	    fabs(user_rise + system_rise) <
		    fmin(fabs(user_rise), fabs(system_rise)) / 2)
		user->moved.minor = system->moved.minor = true;
}

static void find_minor(struct shift_tests *tests, double threshold)
{
	struct shift_test *user = NULL;

	array_for_each(test, tests->items, tests->nr) {
		test->moved.minor = is_minor(test, threshold);
		if (test->moved.counter == COUNTER_CPU_USER)
			user = test;
		else if (test->moved.counter == COUNTER_CPU_SYSTEM && user &&
			 user->row == test->row)
			discount_trade(user, test);
	}
}

/* A counter that stays at 0 is left out. Returns the number of the rest. */
static size_t correct(struct shift_tests *tests)
{
	double *p = xcalloc(tests->nr, sizeof(*p));
	size_t nr = 0, next = 0;

	array_for_each(test, tests->items, tests->nr)
		if (!test->tied)
			p[nr++] = test->moved.p;
	ranks__holm(p, nr);
	array_for_each(test, tests->items, tests->nr)
		test->moved.p = test->tied ? 1 : round_figure(p[next++]);
	free(p);
	return nr;
}

void comparison__find_moved(struct comparison *comparison,
			    const struct row_sources *sources)
{
	const double level = comparison__level(comparison);
	struct shift_tests tests = { 0 };
	size_t nr_tests;

	test_rows(&tests, comparison, sources);
	nr_tests = correct(&tests);
	find_minor(&tests, comparison->threshold);
	array_for_each(test, tests.items, tests.nr) {
		struct row *row = test->row;

		if (test->moved.p < level ||
		    test->least_p * (double)MAX(nr_tests, 1) < level)
			row->counter_test = COUNTERS_TESTED;
		if (test->moved.p < level)
			array_push(row->moved, row->nr_moved, test->moved);
	}
	array_for_each(row, comparison->rows, comparison->nr_rows)
		if (row->nr_moved)
			qsort(row->moved, row->nr_moved, sizeof(*row->moved),
			      largest_first);
	free(tests.items);
}
