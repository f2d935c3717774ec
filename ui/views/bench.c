/* What a sweep or a suite of `perfkit bench` ends with. */
#include "ui/views/internal.h"

static void add_sweep(struct document *document, const struct layout *layout)
{
	if (!add_two_way(document, layout, NULL))
		add_figures(document, layout, NULL);
}

void view__bench(struct document *document, const struct dataset *set,
		 enum bench_ending ending)
{
	const bool suite = set->nr_results > 1;
	struct side_summary side;

	if (!set->nr_results)
		return;
	for (size_t i = 0; i < set->nr_results; i++) {
		struct layout layout = layout__of(set->results[i]);

		if (!suite && ending != ENDING_STEPS)
			add_sweep(document, &layout);
		add_cache_steps(document, &layout);
		if (ending == ENDING_WHOLE) {
			add_counters(document, &layout);
			add_costliest(document, &layout);
		}
		key_columns__exit(&layout.keys);
	}
	if (suite && ending != ENDING_STEPS) {
		if (document->nr_elements)
			document__add(document, ELEMENT_BLANK_LINE);
		add_all_figures(document, set, (const char *[]){ NULL }, 1);
	}
	if (ending != ENDING_WHOLE)
		return;
	side = side__summary(set->sides.items[0]);
	add_warnings(document, &side, 1, (const char *[]){ "" });
	side_summary__exit(&side);
}
