/* The steps of a history as a table: where each lies, and how large it is. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/views/internal.h"
#include "util/number.h"

/* The summary lists at most this many series that may hide a regression. */
#define DOUBTS_LISTED 10
/* A tag that is a whole commit id is cut short, as in a kernel's changelog. */
#define HASH_DIGITS 40
#define HASH_DIGITS_SHOWN 12

static void append_range(char **text, const char *name, const char *old,
			 const char *new)
{
	if (old != new)
		text__append(text, "%s%s %s..%s", **text ? ", " : "", name,
			     old ?: "?", new ?: "?");
}

static const char *tag_text(const struct fields *tags, const char *name)
{
	const struct field *tag = fields__find(tags, name);
	const char *text = tag ? param__text(tag) : "?";
	const size_t length = strlen(text);

	if (length >= HASH_DIGITS && strspn(text, "0123456789abcdef") == length)
		return intern_take(xstrndup(text, HASH_DIGITS_SHOWN));
	return intern(text);
}

/* The tags and the kernel that differ across it: "commit 1a2b..3c4d". */
static const char *between_text(const struct history_step *step)
{
	struct fields none = { 0 }, differing = { 0 };
	const struct fields *old = step->before.tags ?: &none;
	const struct fields *new = step->after.tags ?: &none;
	char *text = xstrdup("");

	fields__add_differing(&differing, old, new);
	fields__for_each(tag, &differing)
		append_range(&text, tag->name, tag_text(old, tag->name),
			     tag_text(new, tag->name));
	append_range(&text, "kernel", step->before.kernel, step->after.kernel);
	fields__exit(&differing);
	return intern_take(text);
}

/* @title is that of the column that says which step a row is. */
static struct table *add_step_table(struct document *document,
				    const char *title)
{
	struct table *table = document__add_table(document, true);

	table__columns(table, { title, .key = true }, { "since", .key = true },
		       { "change", .align = ALIGN_RIGHT },
		       { "95% interval", .align = ALIGN_RIGHT },
		       { "verdict", .align = ALIGN_LEFT },
		       { "between", .align = ALIGN_LEFT });
	return table;
}

static void add_step(struct table *table, const char *name,
		     const struct history_step *step)
{
	const char *between = between_text(step);
	const struct row row = { .change = step->change,
				 .low = step->low,
				 .high = step->high };

	table__cells(table, name, format_date(step->after.time).text,
		     row__change_text(&row).text,
		     row__interval_text(&row).text);
	table__cell(table, "%s%s", verdict_names[step->verdict],
		    step->undone ? ", undone" : "");
	table__style(table,
		     step->undone ? STYLE_DIM : verdict_styles[step->verdict]);
	table__cell(table, "%s", *between ? between : "-");
}

void add_history_steps(struct document *document, const struct history *history,
		       size_t nr_unmarked)
{
	const struct series_steps *found = &history->found;
	struct table *table = found->nr_steps ?
				      add_step_table(document, "step") :
				      NULL;

	for (size_t i = 0; i < found->nr_steps; i++)
		add_step(table,
			 i < nr_unmarked ?
				 "-" :
				 phrase("%zu", i - nr_unmarked + 1).text,
			 &found->steps[i]);
	if (!isnan(found->noise))
		document__add_text(
			document, ELEMENT_CAPTION,
			"%s above %g%% in %zu invocations, whose noise is %.1f%%.",
			found->nr_steps ? "Steps" : "No step", found->threshold,
			found->nr_invocations, found->noise);
}

/* Includes the params that differ among its benchmark's series. */
static const char *series_title(const struct history *history)
{
	const struct series *series = &history->found.series;
	const char *params = params__text(series->params, &history->varying);

	return intern_format("%s%s%s: %s%s%s%s", series->benchmark,
			     *params ? " " : "", params, series->metric,
			     series->label ? " (" : "", series->label ?: "",
			     series->label ? ")" : "");
}

void add_all_steps(struct document *document, const struct histories *histories)
{
	struct table *table = NULL;
	size_t nr_flat = 0, nr_doubts = 0;

	for (int regressed = 1; regressed >= 0; regressed--) {
		array_for_each(history, histories->items, histories->nr) {
			const struct series_steps *found = &history->found;

			if ((series_steps__regression(found) != NULL) !=
			    regressed)
				continue;
			nr_flat += !found->nr_steps && !found->doubt &&
				   !history->is_new;
			array_for_each(step, found->steps, found->nr_steps) {
				table = table ?:
						add_step_table(document,
							       "series");
				add_step(table, series_title(history), step);
			}
		}
	}
	if (nr_flat)
		document__add_text(document, ELEMENT_CAPTION,
				   "No step above %g%% in %zu of %zu series.",
				   histories->items->found.threshold, nr_flat,
				   histories->nr);
	array_for_each(history, histories->items, histories->nr) {
		if (!history->found.doubt)
			continue;
		if (!nr_doubts)
			document__add_text(document, ELEMENT_NOTE, "In doubt:");
		if (nr_doubts++ < DOUBTS_LISTED)
			document__add_text(document, ELEMENT_ITEM, "%s: %s",
					   series_title(history),
					   history->found.doubt);
	}
	if (nr_doubts > DOUBTS_LISTED)
		document__add_text(document, ELEMENT_ITEM, "and %zu more",
				   nr_doubts - DOUBTS_LISTED);
}
