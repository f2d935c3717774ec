/*
 * Seeded binary segmentation proposes cuts. They are then taken away one by
 * one, and the set with the best penalised AR(1) likelihood is kept.
 */
#include "analysis/levels.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/stats.h"

#define OUTLIER_WINDOW (2 * LEVEL_VALUES_MIN - 1)
#define OUTLIER_DEVIATIONS 5
/*
 * An outlier must also be this unlikely, since a short sequence may understate
 * the jitter.
 */
#define OUTLIER_ALPHA 0.001
/* The upper quartile of the distance between two standard normal values. */
#define QUARTILE_OF_DISTANCES 1.627
/* Degrees of freedom for each distance up to that quartile, by simulation. */
#define QUARTILE_FREEDOM 0.65
/* A cut that explains less than this many variances is not worth testing. */
#define LEAST_GAIN 4
/* With a correlation nearer to 1, any step would pass for noise. */
#define CORRELATION_MAX 0.9
/* Keeps the likelihood finite for figures that have no noise at all. */
#define LEAST_VARIANCE 1e-10
/* Degrees of freedom that the mean and the correlation use up. */
#define FITTED_WITHOUT_CUTS 2

struct search {
	const double *values;
	double *sums; /* of the values before each index */
	size_t nr;
	/* Where each level starts, and then .nr. */
	size_t bounds[LEVELS_MAX + 1];
	size_t nr_levels;
};

struct cut {
	size_t at;
	double gain; /* the fall in the sum of squares */
};

struct scatter levels__jitter(const double *values, size_t nr)
{
	double *distances = xcalloc(nr - 1, sizeof(*distances));
	const size_t place = (nr - 2) * 3 / 4;
	double quartile;

	for (size_t i = 1; i < nr; i++)
		distances[i - 1] = fabs(values[i] - values[i - 1]);
	sort_doubles(distances, nr - 1);
	quartile = distances[place];
	free(distances);
	return (struct scatter){ quartile / QUARTILE_OF_DISTANCES,
				 (double)(place + 1) * QUARTILE_FREEDOM };
}

/* Hampel's filter. One wild value would otherwise hide a step as noise. */
static void replace_outliers(double *values, size_t nr, struct scatter jitter)
{
	double *raw = xcalloc(nr, sizeof(*raw));

	memcpy(raw, values, nr * sizeof(*raw));
	for (size_t i = 0; i < nr; i++) {
		const size_t from = MIN(i - MIN(i, OUTLIER_WINDOW / 2),
					nr - OUTLIER_WINDOW);
		double window[OUTLIER_WINDOW], middle, deviations;

		memcpy(window, raw + from, sizeof(window));
		middle = median(window, OUTLIER_WINDOW);
		deviations = fabs(raw[i] - middle) /
			     (jitter.size + DBL_EPSILON);
		if (deviations > OUTLIER_DEVIATIONS &&
		    student_p(deviations, jitter.freedom) < OUTLIER_ALPHA)
			values[i] = middle;
	}
	free(raw);
}

static double mean_of(const struct search *search, size_t from, size_t to)
{
	return (search->sums[to] - search->sums[from]) / (double)(to - from);
}

static double gain_of(const struct search *search, size_t from, size_t at,
		      size_t to)
{
	const double change = mean_of(search, at, to) -
			      mean_of(search, from, at);

	return change * change * (double)(at - from) * (double)(to - at) /
	       (double)(to - from);
}

static struct cut best_cut(const struct search *search, size_t from, size_t to)
{
	struct cut best = { .gain = -1 };

	for (size_t at = from + LEVEL_VALUES_MIN; at + LEVEL_VALUES_MIN <= to;
	     at++) {
		const double gain = gain_of(search, from, at, to);

		if (gain > best.gain)
			best = (struct cut){ at, gain };
	}
	return best;
}

/* Tries windows of every size, since a short bump hardly moves a long mean. */
static struct cut best_seeded_cut(const struct search *search, size_t level)
{
	const size_t from = search->bounds[level];
	const size_t to = search->bounds[level + 1];
	struct cut best = { .gain = -1 };

	for (size_t size = to - from; size >= 2 * LEVEL_VALUES_MIN; size /= 2) {
		for (size_t start = from; start + size / 2 < to;
		     start += size / 2) {
			const struct cut cut = best_cut(search, start,
							MIN(start + size, to));

			if (cut.gain > best.gain)
				best = cut;
		}
	}
	return best;
}

static void propose_cuts(struct search *search, double variance)
{
	struct cut cuts[LEVELS_MAX] = { best_seeded_cut(search, 0) };

	while (search->nr_levels < LEVELS_MAX) {
		size_t best = 0;

		for (size_t i = 1; i < search->nr_levels; i++)
			if (cuts[i].gain > cuts[best].gain)
				best = i;
		if (cuts[best].gain < LEAST_GAIN * variance)
			return;
		for (size_t i = search->nr_levels++; i > best; i--) {
			search->bounds[i + 1] = search->bounds[i];
			cuts[i] = cuts[i - 1];
		}
		search->bounds[best + 1] = cuts[best].at;
		cuts[best] = best_seeded_cut(search, best);
		cuts[best + 1] = best_seeded_cut(search, best + 1);
	}
}

/* Moves each cut to the best place between its neighbours. */
static void settle_cuts(struct search *search)
{
	size_t *bounds = search->bounds;

	for (size_t i = 1; i < search->nr_levels; i++)
		bounds[i] = best_cut(search, bounds[i - 1], bounds[i + 1]).at;
}

static void drop_weakest_cut(struct search *search)
{
	size_t *bounds = search->bounds, weakest = 1;
	double least = INFINITY;

	for (size_t i = 1; i < search->nr_levels; i++) {
		const double gain = gain_of(search, bounds[i - 1], bounds[i],
					    bounds[i + 1]);

		if (gain < least) {
			least = gain;
			weakest = i;
		}
	}
	memmove(&bounds[weakest], &bounds[weakest + 1],
		(search->nr_levels-- - weakest) * sizeof(*bounds));
}

/* Fills @levels. Returns the sum of squares that AR(1) noise leaves. */
static double fit(const struct search *search, struct levels *levels)
{
	double squares = 0, products = 0, inner_squares = 0, last = 0, phi;

	levels->nr = search->nr_levels;
	for (size_t i = 0; i < levels->nr; i++) {
		const size_t from = search->bounds[i];
		const size_t to = search->bounds[i + 1];
		const double mean = mean_of(search, from, to);

		levels->items[i] = (struct level){ from, to - from, mean };
		for (size_t j = from; j < to; j++) {
			const double error = search->values[j] - mean;

			squares += error * error;
			products += error * last;
			if (j && j + 1 < search->nr)
				inner_squares += error * error;
			last = error;
		}
	}
	phi = products > 0 ? fmin(products / inner_squares, CORRELATION_MAX) :
			     0;
	levels->correlation = phi;
	levels->noise = sqrt(squares / (double)(search->nr - levels->nr));
	return squares - 2 * phi * products + phi * phi * inner_squares +
	       LEAST_VARIANCE * (double)search->nr;
}

/*
 * With f degrees of freedom, (f - 1/2) log(1 + t^2 / f) is close to the square
 * of a normal value. So each cut must lower the logarithm of the sum of squares
 * by as much as a t test would ask, with Bonferroni's bound over its places.
 */
static double penalty_of(const struct search *search, double z)
{
	double penalty = 0;

	for (size_t i = 1; i < search->nr_levels; i++)
		penalty += z * z /
			   ((double)(search->nr - FITTED_WITHOUT_CUTS - 2 * i) +
			    0.5);
	return penalty;
}

void levels__find(struct levels *levels, double *values, size_t nr,
		  double alpha)
{
	const struct scatter jitter = levels__jitter(values, nr);
	const size_t nr_places = nr - 2 * LEVEL_VALUES_MIN + 1;
	const double z = normal_bound(alpha / (double)nr_places);
	struct search search = { .values = values,
				 .sums = xcalloc(nr + 1, sizeof(double)),
				 .nr = nr,
				 .bounds = { 0, nr },
				 .nr_levels = 1 };
	double least_cost = INFINITY;
	struct levels fitted;
	bool full;

	replace_outliers(values, nr, jitter);
	for (size_t i = 0; i < nr; i++)
		search.sums[i + 1] = search.sums[i] + values[i];
	propose_cuts(&search, jitter.size * jitter.size + LEAST_VARIANCE);
	full = search.nr_levels == LEVELS_MAX;
	for (;; drop_weakest_cut(&search)) {
		double cost;

		settle_cuts(&search);
		cost = log(fit(&search, &fitted)) + penalty_of(&search, z);
		fitted.cut_short = full && fitted.nr > LEVELS_MAX * 9 / 10;
		if (cost < least_cost) {
			least_cost = cost;
			*levels = fitted;
		}
		if (search.nr_levels == 1)
			break;
	}
	free(search.sums);
}

double levels__margin(const struct levels *levels, size_t index)
{
	const struct level *after = &levels->items[index], *before = after - 1;
	const struct level *last = &levels->items[levels->nr - 1];
	const double nr = (double)(last->first + last->nr);
	const double means = (double)levels->nr;
	/* Fitting the means hides some of the correlation, so it is added back.
	 */
	const double phi =
		fmin((nr * levels->correlation + means) / (nr - means - 2),
		     CORRELATION_MAX);
	const double inflation = (1 + phi) / (1 - phi);
	const double freedom = fmax(nr / inflation - means, 3);
	const double t = student_bound(0.05, freedom);

	/* A mean is never less certain than one value. */
	return t * levels->noise *
	       sqrt(fmin(inflation / (double)before->nr, 1) +
		    fmin(inflation / (double)after->nr, 1));
}
