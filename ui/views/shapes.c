/* The histograms and matrices of results, as bars, outlines and heat maps. */
#include <math.h>
#include <stdlib.h>

#include "analysis/dataset.h"
#include "ui/views/internal.h"

#define HISTOGRAM_ROWS 14
/* On a terminal, the shapes of more groups would bury the table. */
#define GROUPS_IN_TURN_MAX 4
/* Fewer samples have no shape to show. */
#define DISTRIBUTION_SAMPLES_MIN 50

static const char *percentiles_in(const struct histogram *histogram,
				  const struct bins *bins, int bin)
{
	static const double percents[] = { 50, 99, 99.9 };
	struct phrase names = { "" };

	array_for_each(percent, percents, ARRAY_SIZE(percents)) {
		const double value = histogram__percentile(histogram, *percent);

		if ((!bin || value >= bins__edge(bins, bin)) &&
		    (bin == bins->nr - 1 || value < bins__edge(bins, bin + 1)))
			names = phrase("%s%sp%g", names.text,
				       *names.text ? " " : "", *percent);
	}
	return intern(names.text);
}

static double share_of(const struct histogram *histogram,
		       const struct bins *bins, int bin)
{
	return 100 * bins__count(bins, bin, histogram) /
	       (double)histogram->stats.count;
}

static void add_histogram(struct document *document,
			  const struct histogram *histogram, const char *unit)
{
	struct bar_chart *chart;
	struct bins bins;

	if (!histogram->stats.count)
		return;
	/* A few outliers would otherwise squeeze the body into a row or two. */
	bins = bins__covering(histogram__percentile(histogram, 0.1),
			      histogram__percentile(histogram, 99.5),
			      HISTOGRAM_ROWS);
	chart = bar_chart__new(document, bins.nr);
	for (int i = 0; i < bins.nr; i++) {
		const double count = bins__count(&bins, i, histogram);
		const double share = share_of(histogram, &bins, i);
		const bool open_ended = i == bins.nr - 1 &&
					histogram->stats.max >=
						bins__edge(&bins, i + 1);
		const double edge = bins__edge(&bins, i + !open_ended);

		chart->longest = fmax(chart->longest, count);
		chart->bars[chart->nr++] = (struct bar){
			.label = intern_format("%s %s", open_ended ? ">=" : "<",
					       units__figure(edge, unit).text),
			.figure = share > 0 && share < 0.05 ?
					  "<0.1%" :
					  intern_format("%.1f%%", share),
			.note = percentiles_in(histogram, &bins, i),
			.length.value = count,
		};
	}
	document__add(document, ELEMENT_BARS)->bars = chart;
}

void view__histogram(struct document *document, const struct metric *metric)
{
	struct histogram *histogram = xcalloc(1, sizeof(*histogram));

	histogram__add_metric(histogram, metric);
	add_histogram(document, histogram, metric->unit);
	free(histogram);
}

static bool has_figure(const struct matrix *matrix)
{
	for (size_t i = 0; i < matrix->nr_cpus * matrix->nr_cpus; i++)
		if (matrix->values[i] > 0)
			return true;
	return false;
}

static struct heat_maps *add_heat_maps(struct document *document,
				       const char *unit)
{
	struct heat_maps *maps = document__alloc(document, 1, sizeof(*maps));

	maps->unit = unit;
	document__add(document, ELEMENT_HEAT_MAPS)->heat_maps = maps;
	return maps;
}

static void heat_maps__add(struct heat_maps *maps, const char *title,
			   const struct matrix *matrix)
{
	maps->items[maps->nr++] = (struct heat_map){ title, matrix->nr_cpus,
						     matrix->cpus,
						     matrix->values };
}

static void add_matrix(struct document *document, const struct matrix *matrix,
		       const char *unit)
{
	if (has_figure(matrix))
		heat_maps__add(add_heat_maps(document, unit), "", matrix);
}

void view__matrix(struct document *document, const struct metric *metric)
{
	add_matrix(document, &metric->matrix, metric->unit);
}

static bool has_shape(const struct group *group)
{
	return group->histogram || group->matrix.nr_cpus;
}

static void add_group_shapes(struct document *document,
			     const struct group *group, const char *title)
{
	document__add(document, ELEMENT_BLANK_LINE);
	if (*title)
		document__add_text(document, ELEMENT_CAPTION, "%s", title);
	if (group->histogram)
		add_histogram(document, group->histogram,
			      group__measure(group, NULL)->unit);
	if (group->histogram && group->matrix.nr_cpus)
		document__add(document, ELEMENT_BLANK_LINE);
	add_matrix(document, &group->matrix, group->matrix_unit);
}

void add_shapes_by_group(struct document *document, const struct layout *layout)
{
	const size_t first = document->nr_elements;
	size_t nr = 0;

	results__for_each_group(group, layout->results)
		nr += has_shape(group);
	if (nr > GROUPS_IN_TURN_MAX)
		return;
	results__for_each_group(group, layout->results)
		if (has_shape(group))
			add_group_shapes(document, group,
					 layout__group_title(layout, group));
	document__restrict(document, first, MEDIUM_TERM);
}

/* Lists the point's first groups with enough samples. Returns how many. */
static size_t list_sampled(const struct point *point,
			   const struct group *groups[NR_PENS])
{
	size_t nr = 0;

	for (size_t i = 0; i < point->nr_groups && nr < NR_PENS; i++)
		if (point->groups[i]->histogram &&
		    point->groups[i]->histogram->stats.count >=
			    DISTRIBUTION_SAMPLES_MIN)
			groups[nr++] = point->groups[i];
	return nr;
}

static void fill_distribution(struct distribution *distribution,
			      const struct group *const *groups, size_t nr)
{
	double low = INFINITY, high = 0;
	struct bins bins;

	for (size_t i = 0; i < nr; i++) {
		const struct histogram *histogram = groups[i]->histogram;

		low = fmin(low, histogram__percentile(histogram, 0.1));
		high = fmax(high, histogram__percentile(histogram, 99.9));
	}
	bins = bins__covering(low, high, DISTRIBUTION_BINS_MAX);
	distribution->unit = group__measure(groups[0], NULL)->unit;
	distribution->nr_bins = bins.nr;
	distribution->nr_outlines = nr;
	for (int bin = 0; bin <= bins.nr; bin++)
		distribution->edges[bin] = bins__edge(&bins, bin);
	for (size_t i = 0; i < nr; i++) {
		struct outline *outline = &distribution->outlines[i];

		outline->name = groups[i]->side->name;
		outline->pen = groups[i]->side->place % NR_PENS;
		for (int bin = 0; bin < bins.nr; bin++)
			outline->shares[bin] = share_of(groups[i]->histogram,
							&bins, bin);
	}
}

static void add_distributions(struct document *document,
			      const struct layout *layout)
{
	struct distributions *all = NULL;

	for (size_t i = 0; i < layout->results->nr_points; i++) {
		const struct point *point = layout->results->points[i];
		const struct group *groups[NR_PENS];
		const size_t nr = list_sampled(point, groups);
		struct distribution *distribution;

		if (!nr)
			continue;
		if (!all) {
			all = document__alloc(document, 1, sizeof(*all));
			document__add(document, ELEMENT_DISTRIBUTIONS)
				->distributions = all;
		}
		if (all->nr == DISTRIBUTIONS_MAX) {
			all->cut_short = true;
			return;
		}
		distribution = document__alloc(document, 1,
					       sizeof(*distribution));
		distribution->title = params__text(&point->params,
						   &layout->keys.varying);
		fill_distribution(distribution, groups, nr);
		all->items[all->nr++] = distribution;
	}
}

void add_shapes_overlaid(struct document *document, const struct layout *layout)
{
	const size_t first = document->nr_elements;
	struct heat_maps *maps = NULL;

	add_distributions(document, layout);
	results__for_each_group(group, layout->results) {
		if (!has_figure(&group->matrix))
			continue;
		maps = maps ?: add_heat_maps(document, group->matrix_unit);
		if (maps->nr < HEAT_MAPS_MAX)
			heat_maps__add(maps, layout__group_title(layout, group),
				       &group->matrix);
	}
	document__restrict(document, first, MEDIUM_HTML);
}
