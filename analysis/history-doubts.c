/*
 * Finding no step does not show that all is well. This searches the figures for
 * what levels cannot describe: a change at either end, a slow creep, and a
 * slowness that comes and goes. Each search ends in is_far_worse(), which
 * allows for how little a short history says about its own noise.
 */
#include <math.h>
#include <string.h>

#include "analysis/history.h"

/* "Far" is at least this many standard deviations, however sure the test is. */
#define FAR_DEVIATIONS 5
/* Jitter reads low where each night resembles the last, so it is scaled up. */
#define JITTER_ALLOWANCE 1.4
/* More invocations than this that are far worse always make a step. */
#define NEWEST_MAX 15
/* Slowness comes and goes if, among the newest invocations, */
#define RECENT_MAX 30
/* one in this many is slow, one in this many is not, */
#define RARE_ONE_IN 5
/* and it comes this often; twice will do if there is no room for more. */
#define SPELLS_MIN 3

struct contrast {
	double change;
	struct scatter noise;
	double error; /* the change's standard error, as a multiple of that */
	double nr_tried; /* contrasts like it, of which this may be the largest
			  */
};

static bool is_far_worse(const struct sequence *sequence,
			 struct contrast contrast)
{
	const double change = fabs(contrast.change), size = contrast.noise.size;

	if (!sequence__is_worse(sequence, contrast.change) ||
	    change <= FAR_DEVIATIONS * size)
		return false;
	/* Only the worse of the two tails counts. */
	return size <= 0 ||
	       student_p(change / size / contrast.error,
			 contrast.noise.freedom) <
		       2 * sequence->doubt_alpha / contrast.nr_tried;
}

/* The .error of the difference between two means. */
static double error_between(size_t nr, size_t other_nr)
{
	return sqrt(1 / (double)nr + 1 / (double)other_nr);
}

static const struct level *last_level(const struct sequence *sequence)
{
	return &sequence->levels.items[sequence->levels.nr - 1];
}

/* The median of the newest @nr; of two middle values, the better. */
static double median_of_newest(const struct sequence *sequence, size_t nr)
{
	const bool lower_is_better = sequence__harm(sequence, 1) > 0;
	double logs[NEWEST_MAX];

	memcpy(logs, sequence->raw_logs + sequence->nr - nr,
	       nr * sizeof(*logs));
	sort_doubles(logs, nr);
	return logs[lower_is_better ? (nr - 1) / 2 : nr / 2];
}

static const char *newest_text(size_t nr, double change)
{
	return intern_format(
		"the newest %s far worse (%+.1f%%), but too few to test",
		nr == 1 ? "invocation is" :
			  phrase("%zu invocations are", nr).text,
		change_in_percent(change));
}

static const char *creep_text(double change)
{
	return intern_format(
		"it has crept by %+.1f%%, with no step above the threshold",
		change_in_percent(change));
}

/*
 * The noise of @contrast is from before the newest @nr. The scatter among
 * those @nr makes it surer, unless they are still changing, so both are tried.
 */
static bool are_newest_far_worse(const struct sequence *sequence, size_t nr,
				 struct contrast contrast)
{
	const struct scatter before = contrast.noise;
	const struct stats newest = numbers__stats(&(struct numbers){
		sequence->raw_logs + sequence->nr - nr, nr });
	struct contrast pooled = contrast;

	pooled.noise.freedom += (double)(nr - 1);
	pooled.noise.size = sqrt(
		(before.size * before.size * before.freedom + newest.squares) /
		pooled.noise.freedom);
	contrast.nr_tried = LEVEL_VALUES_MIN;
	return is_far_worse(sequence, contrast) ||
	       (nr > 1 && is_far_worse(sequence, pooled));
}

/* Compares the newest invocations with the rest of the last level. */
static const char *doubt_newest(const struct sequence *sequence)
{
	const struct levels *levels = &sequence->levels;
	/* A new series has no levels yet, and counts as one. */
	const size_t nr_closed = MAX(levels->nr, 1) - 1;
	const size_t first = levels->nr ? last_level(sequence)->first : 0;
	struct stats earlier = { 0 };
	const char *doubt = NULL;
	double squares = 0;

	array_for_each(level, levels->items, nr_closed)
		for (size_t i = level->first; i < level[1].first; i++)
			squares += pow(sequence->logs[i] - level->mean, 2);
	for (size_t i = first + 1; i < sequence->nr; i++) {
		const size_t nr = sequence->nr - i;
		const double freedom = (double)(i - nr_closed - 1);
		struct contrast contrast;

		stats__add(&earlier, sequence->logs[i - 1]);
		if (nr > NEWEST_MAX || i < LEVEL_VALUES_MIN)
			continue;
		contrast = (struct contrast){
			.change = median_of_newest(sequence, nr) - earlier.mean,
			.noise = { sqrt((squares + earlier.squares) / freedom),
				   freedom },
			.error = error_between(nr, earlier.count),
			.nr_tried = 1,
		};
		if (!are_newest_far_worse(sequence, nr, contrast))
			continue;
		doubt = newest_text(nr, contrast.change);
		/* Unless these begin with a good one, the change is here. */
		if (sequence__harm(sequence,
				   sequence->raw_logs[i] - earlier.mean) >
		    sequence__harm(sequence, contrast.change) / 2)
			break;
	}
	return doubt;
}

/* The first one or two invocations are too few for a level of their own. */
static const char *doubt_oldest(const struct sequence *sequence)
{
	const struct levels *levels = &sequence->levels;
	const double oldest = sequence->raw_logs[0];
	const struct contrast contrast = {
		.change = levels->items[0].mean - oldest,
		.noise = { levels->noise, (double)(sequence->nr - levels->nr) },
		.error = error_between(1, levels->items[0].nr),
		.nr_tried = LEVEL_VALUES_MIN,
	};

	if (!is_far_worse(sequence, contrast) ||
	    !sequence__is_worse(sequence, last_level(sequence)->mean - oldest))
		return NULL;
	return intern_format(
		"it is far worse (%+.1f%%) than its oldest invocations, which are too few to test",
		change_in_percent(contrast.change));
}

/* The rise from end to end of the straight line that fits @nr values best. */
static struct contrast rise_of(const double *values, size_t nr)
{
	const double middle = (double)(nr - 1) / 2, freedom = (double)(nr - 2);
	double products = 0, spread = 0, squares;
	struct stats stats = { 0 };

	for (size_t i = 0; i < nr; i++) {
		stats__add(&stats, values[i]);
		products += ((double)i - middle) * (values[i] - values[0]);
		spread += pow((double)i - middle, 2);
	}
	squares = fmax(stats.squares - products * products / spread, 0);
	return (struct contrast){ .change = products / spread * 2 * middle,
				  .noise = { sqrt(squares / freedom), freedom },
				  .error = 2 * middle / sqrt(spread),
				  .nr_tried = 1 };
}

/*
 * The change from invocation @first to the end, if a line through them gets far
 * worse; else 0. It is measured at the two ends, since a line through one small
 * step rises half as much again as the step does.
 */
static double slope_change(const struct sequence *sequence, size_t first)
{
	const double *logs = sequence->logs + first;
	const size_t nr = sequence->nr - first;
	const size_t nr_each = MAX(nr / 10, LEVEL_VALUES_MIN);
	double sum = 0;

	if (nr < HISTORY_TESTED_MIN ||
	    !is_far_worse(sequence, rise_of(logs, nr)))
		return 0;
	for (size_t i = 0; i < nr_each; i++)
		sum += logs[nr - 1 - i] - logs[i];
	return sum / (double)nr_each;
}

/* Since the last step: small changes of level that add up, or a steady slope.
 */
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
		if (sequence__harm(sequence, last->mean - level->mean) >
		    sequence__harm(sequence, change))
			change = last->mean - level->mean;
	if (!sequence__is_worse(sequence, change))
		change = slope_change(sequence, since->first);
	return sequence__is_worse(sequence, change) ? creep_text(change) : NULL;
}

/* The newest @nr against the LEVEL_VALUES_MIN before invocation @end. */
static struct contrast newest_against(const struct sequence *sequence,
				      size_t nr, size_t end,
				      struct scatter noise)
{
	const double before = sequence__median(sequence,
					       end - LEVEL_VALUES_MIN);

	return (struct contrast){ .change = median_of_newest(sequence, nr) -
					    before,
				  .noise = noise,
				  .error = error_between(nr, LEVEL_VALUES_MIN),
				  .nr_tried = LEVEL_VALUES_MIN };
}

/*
 * Levels and lines take a bend for noise, and that noise then hides a change.
 * This assumes no shape. It compares the newest invocations with those just
 * before them, and with the best run of all.
 */
static const char *doubt_any_shape(const struct sequence *sequence)
{
	struct scatter noise = levels__jitter(sequence->logs, sequence->nr);
	struct contrast worst = { 0 };

	if (series_steps__regression(&sequence->history->found))
		return NULL;
	noise.size *= JITTER_ALLOWANCE;
	for (size_t nr = LEVEL_VALUES_MIN - 1; nr; nr--) {
		const struct contrast contrast =
			newest_against(sequence, nr, sequence->nr - nr, noise);

		if (is_far_worse(sequence, contrast))
			return newest_text(nr, contrast.change);
	}
	for (size_t end = LEVEL_VALUES_MIN; end < sequence->nr; end++) {
		const struct contrast contrast =
			newest_against(sequence, LEVEL_VALUES_MIN, end, noise);

		if (sequence__harm(sequence, contrast.change - worst.change) >
		    0)
			worst = contrast;
	}
	return is_far_worse(sequence, worst) ? creep_text(worst.change) : NULL;
}

/* Runs of the newest @nr invocations whose harm is @least or more. */
static size_t count_spells(const struct sequence *sequence, size_t nr,
			   double least)
{
	size_t nr_spells = 0;
	bool was_slow = false;

	for (size_t i = sequence->nr - nr; i < sequence->nr; i++) {
		const bool is_slow = sequence__harm(sequence,
						    sequence->raw_logs[i]) >=
				     least;

		nr_spells += is_slow && !was_slow;
		was_slow = is_slow;
	}
	return nr_spells;
}

/* Tries each way to part the newest @nr into good ones and slow ones. */
static const char *doubt_recent(const struct sequence *sequence, size_t nr)
{
	const size_t fewest = howmany(nr, RARE_ONE_IN);
	const size_t spells = MIN(sequence->nr / 3, SPELLS_MIN);
	double harms[RECENT_MAX], nr_ways = 1;
	struct stats good = { 0 };

	for (size_t i = 0; i < nr; i++)
		harms[i] = sequence__harm(
			sequence, sequence->raw_logs[sequence->nr - nr + i]);
	sort_doubles(harms, nr);
	for (size_t i = 1; i + fewest <= nr; i++) {
		struct contrast contrast;

		stats__add(&good, harms[i - 1]);
		nr_ways *= (double)(nr - i + 1) / (double)i;
		if (i < MAX(fewest, LEVEL_VALUES_MIN))
			continue;
		contrast = (struct contrast){
			.change = sequence__harm(sequence,
						 harms[i] - good.mean),
			.noise = { stats__stddev(&good), (double)(i - 1) },
			.error = error_between(i, nr - i),
			.nr_tried = nr_ways,
		};
		if (is_far_worse(sequence, contrast) &&
		    count_spells(sequence, nr, harms[i]) >= spells)
			return intern_format(
				"%zu of its newest %zu invocations are far worse than the others, by %.1f%% or more",
				nr - i, nr,
				fabs(change_in_percent(contrast.change)));
	}
	return NULL;
}

/* One slow night is an outlier. Slow nights that keep coming are a fault. */
static const char *doubt_coming_and_going(const struct sequence *sequence)
{
	const size_t nr = MIN(sequence->nr, RECENT_MAX);

	/* The shorter span finds it sooner after it begins, or after a step. */
	return doubt_recent(sequence, nr) ?:
		       nr > RECENT_MAX / 2 ?
		       doubt_recent(sequence, RECENT_MAX / 2) :
		       NULL;
}

const char *sequence__doubt(const struct sequence *sequence)
{
	static const char *(*const searches[])(const struct sequence *) = {
		doubt_coming_and_going, doubt_creep,	 doubt_newest,
		doubt_oldest,		doubt_any_shape,
	};
	const char *doubt = NULL;

	if (!sequence->levels.nr)
		return doubt_newest(sequence);
	for (size_t i = 0; !doubt && i < ARRAY_SIZE(searches); i++)
		doubt = searches[i](sequence);
	return doubt;
}
