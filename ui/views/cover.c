/* The cover of a web page: its title, its dates and its counts of verdicts. */
#include "analysis/counts.h"
#include "ui/views/internal.h"
#include "util/number.h"

static const char *title_of(const struct report *report)
{
	const struct comparison *only = report->nr_comparisons == 1 ?
						report->comparisons[0] :
						NULL;

	if (only && only->nr_sides == 2 && report->figures->sides.nr <= 2 &&
	    only->sides[0].name && only->sides[1].name)
		return intern_format("Benchmarks: %s against %s",
				     only->sides[1].name, only->sides[0].name);
	return report->histories ? "Benchmark history" : "Benchmark report";
}

static void add_dates(struct cover *cover, const struct dataset *set)
{
	int64_t first = INT64_MAX, last = 0;

	for (size_t i = 0; i < set->nr_results; i++) {
		results__for_each_group(group, set->results[i]) {
			array_for_each(trial, group->trials, group->nr_trials) {
				first = MIN(first, trial->time ?: first);
				last = MAX(last, trial->time);
			}
		}
	}
	if (!last)
		return;
	cover->first_date = intern(format_date(first).text);
	cover->last_date = intern(format_date(last).text);
}

static void add_badges(struct document *document,
		       const struct comparison *comparison)
{
	const struct verdict_counts counts = comparison__count(comparison);
	struct cover *cover = &document->cover;

	cover->badges = document__alloc(document, NR_VERDICTS + 1,
					sizeof(*cover->badges));
	for (int i = 0; i < NR_VERDICTS; i++) {
		const char *text = intern_format("%zu %s", counts.verdicts[i],
						 verdict_names[i]);

		if (counts.provisional[i])
			text = intern_format("%s (%zu provisional)", text,
					     counts.provisional[i]);
		if (counts.verdicts[i])
			cover->badges[cover->nr_badges++] =
				(struct badge){ verdict_names[i], text };
	}
	if (comparison->nr_unmatched)
		cover->badges[cover->nr_badges++] = (struct badge){
			"notice", intern_format("%zu not compared",
						comparison->nr_unmatched)
		};
}

static void add_history_badges(struct document *document,
			       const struct histories *histories)
{
	const struct history_counts counts = histories__count(histories);
	struct cover *cover = &document->cover;

	cover->badges = document__alloc(document, NR_VERDICTS + 2,
					sizeof(*cover->badges));
	for (int i = 0; i < NR_VERDICTS; i++)
		if (counts.verdicts[i])
			cover->badges[cover->nr_badges++] = (struct badge){
				verdict_names[i],
				intern_format("%zu %s", counts.verdicts[i],
					      verdict_names[i])
			};
	if (counts.doubtful)
		cover->badges[cover->nr_badges++] = (struct badge){
			"notice", intern_format("%zu in doubt", counts.doubtful)
		};
	cover->badges[cover->nr_badges++] = (struct badge){
		"dim", intern_format("of %zu series", histories->nr)
	};
}

void add_cover(struct document *document, const struct report *report)
{
	const struct dataset *set = report->figures;

	document->cover.title = title_of(report);
	if (set->nr_records)
		document->cover.subtitle =
			intern_format("%zu record%s of %zu benchmark%s",
				      set->nr_records, plural(set->nr_records),
				      set->nr_results, plural(set->nr_results));
	add_dates(&document->cover, set);
	if (report->nr_comparisons == 1)
		add_badges(document, report->comparisons[0]);
	if (report->histories)
		add_history_badges(document, report->histories);
}
