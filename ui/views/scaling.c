/* The efficiency of a sweep of tasks: what it means, and its curves. */
#include <math.h>

#include "analysis/query.h"
#include "ui/views/internal.h"

const char *efficiency_text(const struct group *group)
{
	const double percent = group__efficiency(group);

	return isnan(percent) ? "-" : intern_format("%.0f%%", percent);
}

static struct chart_line line_of(struct document *document,
				 const struct curve *curve)
{
	struct chart_line line = {
		.vertices = document__alloc(document, curve->nr_points,
					    sizeof(*line.vertices))
	};
	const double alone =
		group__summary(*curve->last->alone, curve->measure).median;

	array_for_each(point, curve->points, curve->nr_points) {
		const double scale = 100 / (alone * point->x);

		if (point->x >= 1)
			line.vertices[line.nr_vertices++] = (struct vertex){
				point->x,
				intern_format("%g", point->x),
				{ scale * point->y.median, scale * point->y.low,
				  scale * point->y.high }
			};
	}
	return line;
}

static void add_curves(struct document *document, const struct layout *layout)
{
	const char *axis = layout->results->scales_with;
	struct curves curves = curves__along(layout->results, axis);
	struct curve_chart *chart = NULL;
	size_t nr = 0;

	array_for_each(curve, curves.items, curves.nr) {
		const size_t pen = nr % NR_PENS;

		if (curve->nr_points < 2 ||
		    isnan(group__efficiency(curve->last)) || nr++ >= CURVES_MAX)
			continue;
		if (!chart || !pen) {
			chart = document__alloc(document, 1, sizeof(*chart));
			*chart = (struct curve_chart){ .x_name = axis,
						       .y_name = "efficiency",
						       .unit = "%" };
			document__add(document, ELEMENT_CURVES)->curves = chart;
		}
		chart->lines[pen] = line_of(document, curve);
		chart->lines[pen].name = layout__curve_title(layout, &curves,
							     curve);
		chart->lines[pen].pen = pen;
		chart->nr_lines++;
	}
	add_cut_caption(document, MIN(nr, CURVES_MAX), nr, "curves");
	curves__exit(&curves);
}

void add_scaling(struct document *document, const struct layout *layout)
{
	const size_t first = document->nr_elements;

	if (!results__have_efficiency(layout->results,
				      results__measure(layout->results, NULL)))
		return;
	add_curves(document, layout);
	document__restrict(document, first, MEDIUM_HTML);
	document__add_text(
		document, ELEMENT_CAPTION,
		"Efficiency is the rate for each task, against that of one task alone.");
}
