/* One table of the figures of every benchmark, with a line for each group. */
#include <math.h>
#include <stdlib.h>

#include "analysis/query.h"
#include "ui/views/internal.h"

struct figure_row {
	const struct group *group;
	const struct measure *measure; /* NULL if no trial has a figure */
	struct summary summary;
};

struct all_figures {
	struct figure_row *rows;
	size_t nr_rows;
	struct row_keys keys;
	size_t fewest_trials, most_trials;
	bool efficiency;
};

static void add_row(struct all_figures *all, const struct dataset *set,
		    const struct group *group, const struct measure *measure)
{
	const struct point *point = group->point;
	const struct summary summary = group__summary(group, measure);

	array_push(all->rows, all->nr_rows,
		   (struct figure_row){ group, measure, summary });
	array_push(all->keys.items, all->keys.nr,
		   (struct row_key){ .benchmark = point->results->benchmark,
				     .metric = measure ? measure->name : NULL,
				     .series = set->sides.nr > 1 ?
						       group->side->name :
						       NULL,
				     .workload = point->workload,
				     .old = &point->params,
				     .new = &point->params });
	if (!summary.nr)
		return;
	all->fewest_trials = MIN(all->fewest_trials, summary.nr);
	all->most_trials = MAX(all->most_trials, summary.nr);
}

static struct all_figures gather(const struct dataset *set,
				 const char *const *metrics, size_t nr_metrics)
{
	struct all_figures all = { .fewest_trials = SIZE_MAX };

	for (size_t i = 0; i < set->nr_results; i++) {
		all.efficiency |=
			nr_metrics == 1 &&
			results__have_efficiency(
				set->results[i],
				results__measure(set->results[i], *metrics));
		results__for_each_group(group, set->results[i]) {
			if (!group->nr_trials)
				add_row(&all, set, group, NULL);
			array_for_each(name, metrics, nr_metrics)
				if (group__measure(group, *name))
					add_row(&all, set, group,
						group__measure(group, *name));
		}
	}
	row_keys__choose(&all.keys);
	return all;
}

double summary__spread(struct summary summary)
{
	return summary.median > 0 && summary.high > summary.low ?
		       100 * fmax(summary.high / summary.median - 1,
				  1 - summary.low / summary.median) :
		       NAN;
}

struct phrase spread_text(double percent)
{
	return isnan(percent) ?
		       phrase("-") :
		       phrase("+-%s%%", units__change(percent).text + 1);
}

const char *spread_meaning(size_t fewest_trials, size_t most_trials)
{
	if (most_trials == 1)
		return "the furthest run of one trial";
	if (fewest_trials >= SUMMARY_INTERVAL_TRIALS)
		return "the far end of the median's 95% interval";
	if (fewest_trials > 1 && most_trials < SUMMARY_INTERVAL_TRIALS)
		return "the trial furthest from the median";
	return "the far end of the runs, the trials or the 95% interval";
}

static void fill_table(struct table *table, const struct all_figures *all)
{
	row_keys__add_columns(&all->keys, table);
	table__columns(table, { "figure", .align = ALIGN_RIGHT },
		       { "spread", .align = ALIGN_RIGHT, .style = STYLE_DIM },
		       { "efficiency", .align = ALIGN_RIGHT,
			 .omitted = !all->efficiency },
		       { "trials", .align = ALIGN_RIGHT,
			 .omitted = all->most_trials < 2 });
	for (size_t i = 0; i < all->nr_rows; i++) {
		const struct figure_row *row = &all->rows[i];
		const char *unit = row->measure ? row->measure->unit : "";

		row_keys__add_cells(&all->keys, i, table);
		table__cells(table,
			     units__figure(row->summary.median, unit).text,
			     spread_text(summary__spread(row->summary)).text,
			     all->efficiency ? efficiency_text(row->group) : "",
			     phrase("%zu", row->summary.nr).text);
	}
}

static void add_explanation(struct document *document,
			    const struct all_figures *all, const char *metric)
{
	const char *common = params__text(&all->keys.common, NULL);

	if (all->most_trials)
		document__add_text(
			document, ELEMENT_NOTE, "%s%s%s%s%s%sSpread is to %s.",
			metric ? "Figures are " : "", metric ?: "",
			metric ? ". " : "", *common ? "With " : "", common,
			*common ? ". " : "",
			spread_meaning(all->fewest_trials, all->most_trials));
	for (size_t i = 0; i < all->nr_rows; i++) {
		const struct group *group = all->rows[i].group;

		if (group->problem && (!i || all->rows[i - 1].group != group))
			document__add_text(document, ELEMENT_ITEM, "%s: %s%s",
					   row_keys__label(&all->keys, i),
					   group->nr_trials ? "others " : "",
					   group->problem);
	}
}

void add_all_figures(struct document *document, const struct dataset *set,
		     const char *const *metrics, size_t nr_metrics)
{
	struct all_figures all = gather(set, metrics, nr_metrics);

	if (all.nr_rows) {
		fill_table(document__add_table(document, true), &all);
		add_explanation(document, &all,
				nr_metrics == 1 ? metrics[0] : NULL);
	}
	row_keys__exit(&all.keys);
	free(all.rows);
}
