#include "results/verdict.h"

#include <math.h>
#include <stdlib.h>

#define MOST_NEEDED 100000
#define Z_95 1.96
#define Z_POWER 0.84 /* four chances in five */

double log_to_percent(double logarithm)
{
	return 100 * expm1(logarithm);
}

/* The trials that share a key become one observation, their median. */
struct observation {
	uintptr_t invocation;
	int64_t pair, side;
	double value;
};

struct observations {
	struct observation *items;
	size_t nr;
	bool all_paired, all_positive;
};

static int compare_keys(const void *left, const void *right)
{
	const struct observation *a = left, *b = right;

	if (a->invocation != b->invocation)
		return a->invocation < b->invocation ? -1 : 1;
	return (a->pair > b->pair) - (a->pair < b->pair);
}

static void merge_equal_keys(struct observations *seen)
{
	struct observation *items = seen->items;
	double *values = xcalloc(seen->nr, sizeof(*values));
	size_t kept = 0;

	qsort(items, seen->nr, sizeof(*items), compare_keys);
	for (size_t start = 0, end = 0; start < seen->nr; start = end) {
		while (end < seen->nr &&
		       !compare_keys(&items[start], &items[end])) {
			values[end - start] = items[end].value;
			end++;
		}
		items[kept] = items[start];
		items[kept++].value = median(values, end - start);
	}
	seen->nr = kept;
	free(values);
}

static struct observations observe(const struct contender *side,
				   enum basis basis)
{
	const struct sample *sample = side->sample;
	struct observations seen = {
		.items = xcalloc(sample->nr_trials, sizeof(*seen.items)),
		.all_paired = true,
		.all_positive = true,
	};

	for (size_t i = 0; i < sample->nr_trials; i++) {
		const struct trial *trial = &sample->trials[i];
		const double value = trial__value(trial, side->measure);
		struct observation item = { (uintptr_t)trial->invocation,
					    trial->pair, trial->side, value };

		if (isnan(value))
			continue;
		seen.all_paired &= trial->pair >= 0;
		seen.all_positive &= value > 0;
		if (basis != BASIS_PAIRS)
			item.pair = basis == BASIS_TRIALS ||
						    !trial->invocation ?
					    (int64_t)i :
					    -1;
		seen.items[seen.nr++] = item;
	}
	merge_equal_keys(&seen);
	return seen;
}

/* Drops whatever has no partner. Returns whether nothing was dropped. */
static bool keep_whole_pairs(struct observations *old, struct observations *new)
{
	const size_t most = MAX(old->nr, new->nr);
	size_t i = 0, j = 0, kept = 0;

	while (i < old->nr && j < new->nr) {
		const int order = compare_keys(&old->items[i], &new->items[j]);

		if (!order && old->items[i].side != new->items[j].side) {
			old->items[kept] = old->items[i];
			new->items[kept++] = new->items[j];
		}
		i += order <= 0;
		j += order >= 0;
	}
	old->nr = new->nr = kept;
	return kept == most;
}

static bool basis_serves(enum basis basis, struct observations *old,
			 struct observations *new, bool interleaved,
			 size_t nr_tests)
{
	if (basis == BASIS_PAIRS) {
		const bool whole = keep_whole_pairs(old, new);

		return interleaved ||
		       (whole && old->all_paired && new->all_paired);
	}
	return basis == BASIS_TRIALS ||
	       ranks__least_p_unpaired(old->nr, new->nr) * (double)nr_tests <
		       SIGNIFICANCE;
}

/* Sets the side's median and count, and returns its logarithms. */
static double *take_logs(struct contender *side,
			 const struct observations *seen)
{
	double *values = xcalloc(seen->nr, sizeof(*values));

	for (size_t i = 0; i < seen->nr; i++)
		values[i] = seen->items[i].value;
	side->nr = seen->nr;
	side->median = seen->nr ? median(values, seen->nr) : NAN;
	for (size_t i = 0; i < seen->nr; i++)
		values[i] = log(seen->items[i].value);
	return values;
}

static void run_test(struct contest *contest, const struct observations *old,
		     const struct observations *new)
{
	double *old_logs = take_logs(&contest->old, old);
	double *new_logs = take_logs(&contest->new, new);

	contest->tested = old->nr && new->nr &&
			  old->all_positive &&new->all_positive;
	if (contest->tested && contest->basis == BASIS_PAIRS) {
		for (size_t i = 0; i < old->nr; i++)
			new_logs[i] -= old_logs[i];
		contest->shift = ranks__paired(new_logs, new->nr);
		contest->least_p = ranks__least_p_paired(new->nr);
	} else if (contest->tested) {
		contest->shift = ranks__unpaired(old_logs, old->nr, new_logs,
						 new->nr);
		contest->least_p = ranks__least_p_unpaired(old->nr, new->nr);
	} else {
		contest->shift = (struct shift){ NAN, NAN, NAN, NAN, 1 };
		contest->least_p = 1;
	}
	free(old_logs);
	free(new_logs);
}

static void test(struct contest *contest, bool interleaved, size_t nr_tests)
{
	bool done = false;

	for (enum basis basis = BASIS_PAIRS; !done; basis++) {
		struct observations old = observe(&contest->old, basis);
		struct observations new = observe(&contest->new, basis);

		contest->basis = basis;
		done = basis_serves(basis, &old, &new, interleaved, nr_tests);
		if (done)
			run_test(contest, &old, &new);
		free(old.items);
		free(new.items);
	}
}

/* What the rules of judging need to know beyond the one contest. */
struct rules {
	double threshold;
	size_t nr_tests;
	double z; /* how many standard errors are significant among them */
};

/* Supposing that the estimate is right, and the interval goes as 1/sqrt(n). */
static size_t estimate_needed(const struct contest *contest,
			      const struct rules *rules)
{
	const struct shift *shift = &contest->shift;
	const size_t have = MIN(contest->old.nr, contest->new.nr);
	const size_t fewest = ranks__fewest(contest->basis == BASIS_PAIRS,
					    rules->nr_tests);
	const double error = (shift->high - shift->low) / (2 * Z_95);
	const double size = fabs(shift->estimate);
	const double limit = log1p(rules->threshold / 100);
	double wanted, nr, round_to;

	if (!isfinite(error) || error == 0)
		return MAX(fewest, have + 1);
	/* On the threshold nothing settles, but an estimate moves off it. */
	wanted = size >= limit ? size / (rules->z + Z_POWER) :
				 fmax(limit - size, limit / 3) / Z_95;
	nr = (double)have * fmax(pow(error / wanted, 2), 1.25);
	nr = fmax(fmin(nr, MOST_NEEDED), (double)MAX(fewest, have + 1));
	round_to = pow(10, fmax(floor(log10(nr)) - 1, 0));
	return (size_t)(ceil(nr / round_to) * round_to);
}

static void decide(struct contest *contest, const struct rules *rules)
{
	const struct shift *shift = &contest->shift;
	const double change = log_to_percent(shift->estimate);
	const double gain = change * contest->old.measure->better;
	/* Exactly 2% must not fall short by a rounding error. */
	const double threshold = rules->threshold - 1e-9;

	contest->too_few = contest->tested && shift->p >= SIGNIFICANCE &&
			   contest->least_p * (double)rules->nr_tests >=
				   SIGNIFICANCE;
	if (shift->p < SIGNIFICANCE && fabs(change) >= threshold && change != 0)
		contest->verdict = gain > 0 ? "better" :
				   gain < 0 ? "worse" :
					      "changed";
	else if (isfinite(shift->low) &&
		 log_to_percent(shift->low) >= -rules->threshold &&
		 log_to_percent(shift->high) <= rules->threshold)
		contest->verdict = "same";
	else {
		contest->verdict = "unsure";
		/* Ties can leave too few values that differ. */
		contest->too_few |= shift->p >= SIGNIFICANCE &&
				    shift->least_p * (double)rules->nr_tests >=
					    SIGNIFICANCE;
		contest->needed = contest->tested ?
					  estimate_needed(contest, rules) :
					  0;
	}
}

void contests__judge(struct contest *contests, size_t nr, bool interleaved,
		     double threshold)
{
	struct rules rules = { .threshold = threshold, .z = Z_95 };
	double *p = xcalloc(nr, sizeof(*p));

	for (size_t i = 0; i < nr; i++) {
		test(&contests[i], interleaved, nr);
		if (contests[i].tested)
			p[rules.nr_tests++] = contests[i].shift.p;
	}
	ranks__holm(p, rules.nr_tests);
	while (erfc(rules.z / M_SQRT2) * (double)rules.nr_tests > SIGNIFICANCE)
		rules.z += 0.01;
	for (size_t i = 0, next = 0; i < nr; i++) {
		if (contests[i].tested)
			contests[i].shift.p = p[next++];
		decide(&contests[i], &rules);
	}
	free(p);
}
