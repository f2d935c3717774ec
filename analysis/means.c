/*
 * A metric of rounds has their median as its figure, which a cost in few rounds
 * does not move. So its mean is judged too, apart from the other rows, and
 * joins them only if it has something more to tell.
 */
#include "analysis/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/ranks.h"

/* A mean is a second chance of a false alarm, so it gets this share of the
 * level. */
#define LEVEL_SHARE 0.2
/* In percent: the least gap to the median's change, if sure of it and if not.
 */
#define SURE_GAP 2
#define UNSURE_GAP 10

/* NULL unless every trial has one. */
static const struct measure *mean_of(const struct source *source)
{
	const struct measure *mean = group__measure(
		source->group,
		intern_format("%s." MEAN_NAME, source->measure->name));

	return mean && group__count(source->group, mean) ==
				       source->group->nr_trials ?
		       mean :
		       NULL;
}

static bool was_asked(const struct row_sources *sources, size_t nr, size_t at,
		      const struct measure *mean)
{
	const struct group *group = sources[at].new.group;

	/* The rows of one group follow each other. */
	while (at && sources[at - 1].new.group == group)
		at--;
	for (; at < nr && sources[at].new.group == group; at++)
		if (sources[at].new.measure == mean)
			return true;
	return false;
}

/* With few observations ranks have no smaller p, and the usual level must do.
 */
static bool is_sure(const struct row *mean, const struct comparison *means)
{
	const double strict = LEVEL_SHARE * comparison__level(means);

	return row__has_changed(mean) &&
	       (mean->p < strict ||
		MIN(mean->old.nr, mean->new.nr) <
			ranks__fewest_at(mean->basis == BASIS_PAIRS,
					 means->nr_rows, strict));
}

static bool tells_more(const struct row *mean, const struct row *median,
		       double threshold)
{
	const double size = log1p(mean->change / 100);
	const double usual = log1p(median->change / 100);
	const double gap = 100 * fabs(expm1(size - usual));
	const bool apart = median->change < mean->low ||
			   median->change > mean->high;

	/* The median has told of it, unless the mean moved twice as far. */
	if (row__has_changed(median) && size / usual > 0 && size / usual < 2)
		return false;
	if (row__has_changed(mean))
		return apart && gap >= SURE_GAP;
	return mean->verdict == VERDICT_UNSURE &&
	       fabs(mean->change) >= fmax(threshold, UNSURE_GAP) &&
	       gap >= UNSURE_GAP && (mean->in_doubt || mean->p < SIGNIFICANCE);
}

static struct row unjudged_copy(const struct row *row, const char *metric)
{
	return (struct row){ .old = row->old,
			     .new = row->new,
			     .side = row->side,
			     .workload = row->workload,
			     .metric = metric,
			     .unit = row->unit,
			     .better = row->better };
}

/* Their rows borrow the params of @comparison's, whose indices go to @owners.
 */
static struct row_sources *list_means(struct comparison *means,
				      const struct comparison *comparison,
				      const struct row_sources *sources,
				      size_t *owners)
{
	struct row_sources *found = xcalloc(comparison->nr_rows,
					    sizeof(*found));

	for (size_t i = 0; i < comparison->nr_rows; i++) {
		const struct measure *old = mean_of(&sources[i].old);
		const struct measure *new = mean_of(&sources[i].new);

		/* A mean is not adjusted for the machine's speed. */
		if (!old || !new || comparison->rows[i].is_adjusted ||
		    was_asked(sources, comparison->nr_rows, i, new))
			continue;
		found[means->nr_rows] = (struct row_sources){
			{ .group = sources[i].old.group, .measure = old },
			{ .group = sources[i].new.group, .measure = new },
		};
		owners[means->nr_rows] = i;
		array_push(means->rows, means->nr_rows,
			   unjudged_copy(&comparison->rows[i], old->name));
	}
	return found;
}

void comparison__add_means(struct comparison *comparison,
			   struct row_sources **sources)
{
	struct comparison means = { .interleaved = comparison->interleaved,
				    .threshold = comparison->threshold,
				    .level = comparison->level };
	size_t *owners = xcalloc(comparison->nr_rows, sizeof(*owners));
	struct row_sources *found = list_means(&means, comparison, *sources,
					       owners);
	struct row_sources *all_sources = NULL;
	struct row *rows = NULL;
	size_t nr_rows = 0, nr_sources = 0;

	comparison__judge(&means, found);
	for (size_t i = 0, next = 0; i < comparison->nr_rows; i++) {
		const struct row *row = &comparison->rows[i];
		struct row mean;

		array_push(rows, nr_rows, *row);
		array_push(all_sources, nr_sources, (*sources)[i]);
		if (next == means.nr_rows || owners[next] != i)
			continue;
		mean = means.rows[next++];
		if (row__has_changed(&mean) && !is_sure(&mean, &means))
			mean.verdict = VERDICT_UNSURE;
		if (!tells_more(&mean, row, comparison->threshold)) {
			free(mean.log_ratios.items);
			continue;
		}
		mean.old.params = fields__without(&row->old.params, NULL);
		mean.new.params = fields__without(&row->new.params, NULL);
		array_push(rows, nr_rows, mean);
		array_push(all_sources, nr_sources, found[next - 1]);
	}
	free(comparison->rows);
	free(*sources);
	comparison->rows = rows;
	comparison->nr_rows = nr_rows;
	*sources = all_sources;
	free(means.rows);
	free(found);
	free(owners);
}
