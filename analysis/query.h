/* Questions about the parts of a dataset. None of them changes it. */
#ifndef PERFKIT_ANALYSIS_QUERY_H
#define PERFKIT_ANALYSIS_QUERY_H

#include "analysis/dataset.h"
#include "record/series.h"

/* Walks a benchmark's groups point by point, from NULL back to NULL. */
const struct group *results__next(const struct results *results,
				  const struct group *group);

#define results__for_each_group(group_, results) \
	for (const struct group *group_ = NULL;  \
	     ((group_) = results__next(results, group_));)

/* The params that differ between the points. Free it with fields__exit(). */
struct fields results__varying(const struct results *results);
/* Whether it has more than one of them. */
bool results__has_workloads(const struct results *results);
bool results__has_sides(const struct results *results);

/*
 * @name is a metric, METRIC.p99, or p99 alone for the headline's; NULL is the
 * headline. These return NULL if no trial has it.
 */
const struct measure *results__measure(const struct results *results,
				       const char *name);
const struct measure *group__measure(const struct group *group,
				     const char *name);
/* NAN if it has none. */
double trial_summary__value(const struct trial_summary *trial,
			    const struct measure *measure);
/* NULL if it has none. */
struct figure *trial_summary__figure(const struct trial_summary *trial,
				     const struct measure *measure);
/* How many of its trials have it. */
size_t group__count(const struct group *group, const struct measure *measure);

/* Says what differs, and returns -1, if a row would pool unlike trials of it.
 */
int side__check_alike(const struct side *side);
/* Free it with side_summary__exit(). */
struct side_summary side__summary(const struct side *side);

#define SUMMARY_INTERVAL_TRIALS 6

struct summary {
	double median; /* NAN without trials */
	/*
	 * The median's 95% interval. Below six trials there is none, so these
	 * span the trials, or the runs of a single trial's headline.
	 */
	double low, high;
	size_t nr;
};

struct summary group__summary(const struct group *group,
			      const struct measure *measure);

/* These borrow from their arguments, and need a @measure that @group has. */
struct origin trial_summary__origin(const struct trial_summary *trial);
struct series group__series(const struct group *group,
			    const struct measure *measure);
struct series_summary group__series_summary(const struct group *group,
					    const struct measure *measure);

/* How a total rate grows with the tasks, where records say that it should. */

/*
 * Its headline, in percent of what its tasks would give if each were as quick
 * as one alone. NAN if that is unknown.
 */
double group__efficiency(const struct group *group);
/* Whether @measure is the headline, and has one for more than one task. */
bool results__have_efficiency(const struct results *results,
			      const struct measure *measure);

/* The list of names that --metric takes. */

/* The names in @list; for NULL, one NULL, the headline. Free its .items. */
struct names metrics__split(const char *list);
/* Fails, naming the choices, unless some record has each metric of @list. */
int metrics__check(const struct dataset *set, const char *list);
/* The rounds that a trial needs for the highest percentile in @list, or 0. */
int64_t metrics__fewest_rounds(const char *list);

#endif
