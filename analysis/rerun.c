/* Documentation/verdicts.md gives these rules. Variances are of logarithms. */
#include "analysis/rerun.h"

#include <math.h>
#include <stdlib.h>

/* The parts of a run whose medians show its drift. */
#define NR_PARTS 4
/* How far invocations or boots are taken to scatter, until more is known. */
#define USUAL_SCATTER 0.03
/* So many rows of one unit show that scatter better than the guess above. */
#define FEWEST_PEERS 8
/* Beyond this many times their own error, the rows' changes are likely real. */
#define PEER_LIMIT 3
/* Machines have rare, large moves, so the tails are those of Student's t. */
#define FREEDOM 20
/* The most that drift may add to a paired row's error, as a share of its
 * change. */
#define PAIRED_SHARE 0.15
/* A normal curve's standard deviation, in median absolute deviations. */
#define DEVIATIONS 1.483

static double log_variance(const struct numbers *values)
{
	struct stats logs = { 0 };

	array_for_each(value, values->items, values->nr)
		stats__add(&logs, log(*value));
	return pow(stats__stddev(&logs), 2);
}

/* The medians of the parts of @values, which are in order of time. */
static struct numbers split(const struct numbers *values)
{
	const struct numbers copy = numbers__copy(values);
	const size_t nr = MIN(copy.nr, NR_PARTS);
	struct numbers parts = { 0 };

	for (size_t i = 0; i < nr; i++) {
		const size_t start = copy.nr * i / nr;

		array_push(parts.items, parts.nr,
			   median(copy.items + start,
				  copy.nr * (i + 1) / nr - start));
	}
	free(copy.items);
	return parts;
}

/* Of a side's centre: from its invocations or boots, or the parts of its one.
 */
static double side_drift(const struct numbers *units,
			 const struct numbers *trials)
{
	const struct numbers parts = units->nr > 1 ? numbers__copy(units) :
						     split(trials);
	const double variance = log_variance(&parts) / (double)parts.nr;

	free(parts.items);
	return variance;
}

static void add_unpaired(struct rerun *rerun, struct row_sources sources,
			 enum basis unit)
{
	struct observations units = observe_on(&sources.old, &sources.new,
					       unit);
	struct observations trials = observe_on(&sources.old, &sources.new,
						BASIS_TRIALS);
	/* A side with several shows how far the other's only one may be off. */
	const double scatter = fmax(rerun->is_timed ? pow(USUAL_SCATTER, 2) : 0,
				    MIN(units.old.nr, units.new.nr) > 1 ?
					    0 :
					    log_variance(&units.old) +
						    log_variance(&units.new));

	rerun->drift = side_drift(&units.old, &trials.old) +
		       side_drift(&units.new, &trials.new);
	rerun->unseen = scatter / (double)units.old.nr +
			scatter / (double)units.new.nr;
	observations__exit(&units);
	observations__exit(&trials);
}

/* The most that a figure may be off by its rounding, as a share of it. */
static double rounding_of(const struct source *source)
{
	double most = 0;

	array_for_each(trial, source->group->trials, source->group->nr_trials) {
		const struct figure *figure =
			trial_summary__figure(trial, source->measure);

		if (figure)
			most = fmax(most,
				    figure->resolution / 2 / figure->value);
	}
	return fmin(most, 0.5);
}

struct rerun rerun__of(const struct row_sources *sources,
		       const struct observations *seen, bool is_timed)
{
	struct rerun rerun = { .is_timed = is_timed };

	if (seen->basis == BASIS_PAIRS) {
		const struct numbers parts = split(&seen->log_ratios);
		const struct stats stats = numbers__stats(&parts);

		rerun.drift = pow(stats__stddev(&stats), 2);
		free(parts.items);
	} else if (seen->provisional) {
		add_unpaired(&rerun, *sources,
			     seen->nr_boots ? BASIS_BOOTS : BASIS_INVOCATIONS);
	}
	/* A count of 2 is exact, where a time of 0.002 is not. */
	if (is_timed) {
		rerun.old_rounding = rounding_of(&sources->old);
		rerun.new_rounding = rounding_of(&sources->new);
	}
	return rerun;
}

/*
 * Pairs cancel drift only where it slows both sides alike. The ratio of two
 * different locks, say, moves with the host's placement of the CPUs, and stays
 * there for seconds. Equal sides have no ratio to move, and stay sharp.
 */
static void widen_pairs(struct shift *shift, double drift, double level)
{
	const double size = fabs(shift->estimate);
	const double extra = student_bound(level, FREEDOM) *
			     fmin(sqrt(drift), PAIRED_SHARE * size);
	const double low = shift->estimate -
			   hypot(shift->estimate - shift->low, extra);
	const double high = shift->estimate +
			    hypot(shift->high - shift->estimate, extra);

	/* The random order makes p right as it is, so 0 stays where it was. */
	shift->low = shift->low >= 0 ? fmax(low, shift->low / 2) : low;
	shift->high = shift->high <= 0 ? fmin(high, shift->high / 2) : high;
}

/* The variance that a row's own interval implies, on the side of @end. */
static double own_variance(const struct row_test *test, double end, double z)
{
	return fmax(pow((end - test->shift.estimate) / z, 2),
		    test->rerun.drift);
}

/* What the rows of one side and unit show together. */
struct peers {
	bool enough;
	double centre, variance; /* of their changes */
	double own_variance; /* of the typical one */
};

static bool is_unpaired_ratio(const struct row *row,
			      const struct row_test *test)
{
	return row->basis != BASIS_PAIRS && !test->by_differences &&
	       isfinite(test->shift.low);
}

static bool are_peers(const struct row *row, const struct row *other,
		      const struct row_test *other_test)
{
	return other->side == row->side && other->unit == row->unit &&
	       is_unpaired_ratio(other, other_test);
}

static struct peers find_peers(const struct comparison *comparison,
			       const struct row_test *tests,
			       const struct row *row)
{
	const double z = normal_bound(comparison__level(comparison));
	struct numbers changes = { 0 }, variances = { 0 };
	struct peers peers;

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct shift *shift = &tests[i].shift;

		if (!are_peers(row, &comparison->rows[i], &tests[i]))
			continue;
		array_push(changes.items, changes.nr, shift->estimate);
		array_push(variances.items, variances.nr,
			   fmax(own_variance(&tests[i], shift->low, z),
				own_variance(&tests[i], shift->high, z)));
	}
	peers.enough = changes.nr >= FEWEST_PEERS;
	peers.centre = median(changes.items, changes.nr);
	array_for_each(change, changes.items, changes.nr)
		*change = fabs(*change - peers.centre);
	peers.variance = pow(DEVIATIONS * median(changes.items, changes.nr), 2);
	peers.own_variance = median(variances.items, variances.nr);
	free(changes.items);
	free(variances.items);
	return peers;
}

static double rerun_error(const struct row_test *test,
			  const struct peers *peers, double end, double z)
{
	const double own = own_variance(test, end, z);
	const double unseen = test->rerun.unseen;
	const double limit =
		fmax(unseen, PEER_LIMIT * PEER_LIMIT * peers->own_variance);

	if (!peers->enough)
		return sqrt(own + unseen);
	/* A change that all rows share may be drift too, up to the usual size.
	 */
	return sqrt(fmax(own, fmin(peers->variance, limit)) +
		    fmin(pow(peers->centre, 2), unseen));
}

/*
 * Five values a side have too few orders for ranks to be significant among many
 * rows. So where they are on their own, the size of the change decides.
 */
static void widen_unpaired(struct row_test *test, const struct row *row,
			   const struct peers *peers,
			   const struct comparison *comparison)
{
	struct shift *shift = &test->shift;
	const double level = comparison__level(comparison);
	const double z = normal_bound(level), t = student_bound(level, FREEDOM);
	const double below = rerun_error(test, peers, shift->low, z);
	const double above = rerun_error(test, peers, shift->high, z);
	const double p =
		shift->estimate == 0 ?
			1 :
			student_p(shift->estimate /
					  (shift->estimate > 0 ? below : above),
				  FREEDOM);

	if (row->provisional) {
		shift->p = shift->p < level ? p : fmax(p, shift->p);
		shift->low = shift->estimate - t * below;
		shift->high = shift->estimate + t * above;
	} else if (shift->p < level &&
		   shift->least_p * (double)comparison->nr_rows >= level) {
		shift->p = fmin(shift->p, p);
	}
}

static void allow_for_rounding(struct shift *shift, const struct rerun *rerun)
{
	const double low = shift->estimate + log1p(-rerun->new_rounding) -
			   log1p(rerun->old_rounding);
	const double high = shift->estimate + log1p(rerun->new_rounding) -
			    log1p(-rerun->old_rounding);

	shift->low = fmin(shift->low, low);
	shift->high = fmax(shift->high, high);
	/* One step of the last digit may be no change at all. */
	if (low < high && low < 1e-9 && high > -1e-9)
		shift->p = 1;
}

void rerun__widen(const struct comparison *comparison, struct row_test *tests)
{
	const size_t nr = comparison->nr_rows;
	bool *done = xcalloc(nr, sizeof(*done));

	for (size_t i = 0; i < nr; i++) {
		const struct row *row = &comparison->rows[i];
		struct peers peers;

		if (done[i] || !is_unpaired_ratio(row, &tests[i]))
			continue;
		peers = find_peers(comparison, tests, row);
		for (size_t j = i; j < nr; j++) {
			const struct row *other = &comparison->rows[j];

			if (!are_peers(row, other, &tests[j]))
				continue;
			widen_unpaired(&tests[j], other, &peers, comparison);
			done[j] = true;
		}
	}
	for (size_t i = 0; i < nr; i++) {
		struct row_test *test = &tests[i];

		if (test->by_differences || !isfinite(test->shift.low))
			continue;
		if (comparison->rows[i].basis == BASIS_PAIRS)
			widen_pairs(&test->shift, test->rerun.drift,
				    comparison__level(comparison));
		allow_for_rounding(&test->shift, &test->rerun);
	}
	free(done);
}
