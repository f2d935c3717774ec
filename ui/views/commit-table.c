/*
 * The verdicts of all benchmarks in one table that fits a commit message. No
 * row is ever folded: the table gives up detail until it is narrow enough.
 */
#include <math.h>

#include "ui/views/internal.h"

#define NARROWEST_KEYS 8
#define COMMIT_TITLE_MAX 32

enum interval_look {
	INTERVAL_WHOLE,
	INTERVAL_BRIEF, /* as in "[+5.1,+17]" */
	INTERVAL_NONE,
};

struct look {
	struct key_look keys;
	enum interval_look interval;
	bool tight, lifted;
	int nr_figures; /* 2, or only the baseline's, or none */
};

/* Some of the sides, set against the baseline. */
struct commit_table {
	const struct point_list *points;
	const struct row_keys *keys;
	const struct names *titles;
	double level;
	size_t first, end;
};

static void add_side_column(struct table *table, enum align align,
			    const char *title)
{
	table__column(table, align,
		      shortened_text(intern_ascii(title), COMMIT_TITLE_MAX));
}

static void add_figure(struct table *table, double figure, const char *unit)
{
	table__cell(table, "%s",
		    intern_ascii(units__short_figure(figure, unit).text));
}

/* Rounded outwards, so that the interval never looks surer than it is. */
static struct phrase brief_end(double end, double (*outwards)(double))
{
	return fabs(end) < 10 || fabs(end) >= 1e6 ?
		       units__change(end) :
		       phrase("%+.0f", outwards(end));
}

static struct phrase interval_text(const struct row *row,
				   enum interval_look look)
{
	if (look == INTERVAL_WHOLE || isnan(row->low))
		return row__interval_text(row);
	return phrase("[%s,%s]", brief_end(row->low, floor).text,
		      brief_end(row->high, ceil).text);
}

/* How many more trials would settle a row is no evidence. */
static struct phrase verdict_text(struct row row)
{
	row.needed = 0;
	return row__verdict_text(&row);
}

static void add_columns(struct table *table, const struct commit_table *commit,
			const struct look *look)
{
	const bool alone = commit->titles->nr == 2;
	const struct phrase interval =
		phrase("%.4g%%%s", 100 * (1 - commit->level),
		       look->interval == INTERVAL_WHOLE ? " interval" : "");

	row_keys__add_columns(commit->keys, table, look->keys);
	if (look->nr_figures)
		add_side_column(table, ALIGN_RIGHT, commit->titles->items[0]);
	for (size_t i = commit->first; i < commit->end; i++) {
		const char *title = commit->titles->items[i];

		if (look->nr_figures == 2)
			add_side_column(table, ALIGN_RIGHT, title);
		add_side_column(table, ALIGN_RIGHT,
				look->nr_figures == 2 ? "change" : title);
		if (look->interval != INTERVAL_NONE)
			table__column(table, ALIGN_RIGHT,
				      alone ? interval.text : "");
		table__column(table, ALIGN_LEFT, alone ? "verdict" : "");
	}
}

static void add_side(struct table *table, const struct row *row,
		     const struct look *look)
{
	if (look->nr_figures == 2)
		add_figure(table, row ? row->new.median : NAN,
			   row ? row->unit : "");
	table__cell(table, "%s", row ? row__change_text(row).text : "-");
	if (look->interval != INTERVAL_NONE)
		table__cell(table, "%s",
			    row ? interval_text(row, look->interval).text : "");
	table__cell(table, "%s", row ? verdict_text(*row).text : "");
}

/* Fills @table anew. Returns by how many columns it is too wide. */
static int try_look(struct table *table, const struct commit_table *commit,
		    const struct look *look)
{
	table__exit(table);
	*table = (struct table){ .tight = look->tight };
	add_columns(table, commit, look);
	for (size_t i = 0; i < commit->points->nr; i++) {
		const struct point_rows *point = &commit->points->items[i];

		row_keys__add_cells(commit->keys, i, table, look->keys);
		if (look->nr_figures)
			add_figure(table, point->first->old.median,
				   point->first->unit);
		for (size_t side = commit->first; side < commit->end; side++)
			add_side(table, point->by_side[side], look);
	}
	if (look->lifted)
		table__lift_titles(table);
	return table__width(table) - COMMIT_COLUMNS;
}

/* Gives up the least useful thing that is left. False if nothing is. */
static bool give_up_detail(struct look *look, bool several_sides)
{
	if (!look->keys.short_names)
		look->keys.short_names = true;
	else if (look->interval == INTERVAL_WHOLE)
		look->interval = INTERVAL_BRIEF;
	else if (!look->tight)
		look->tight = true;
	else if (!look->lifted)
		look->lifted = true;
	else if (several_sides && look->interval != INTERVAL_NONE)
		look->interval = INTERVAL_NONE;
	else if (!several_sides && look->nr_figures)
		look->nr_figures--;
	else
		return false;
	return true;
}

/* Only a table of several sides can fail to fit. */
static bool fit_table(struct table *table, const struct commit_table *commit)
{
	const bool several_sides = commit->end - commit->first > 1;
	struct look look = { .keys.ascii = true,
			     .nr_figures = commit->titles->nr == 2 ? 2 : 1 };
	int excess;

	do {
		if (try_look(table, commit, &look) <= 0)
			return true;
	} while (give_up_detail(&look, several_sides));
	if (several_sides)
		return false;
	look.keys.most = COMMIT_COLUMNS;
	while ((excess = try_look(table, commit, &look)) > 0 &&
	       look.keys.most > NARROWEST_KEYS)
		look.keys.most = MAX(table->columns[0].width - excess,
				     NARROWEST_KEYS);
	return true;
}

/* Even with no interval, no more than this many fit beside the keys. */
#define SIDES_ACROSS_MAX 6

void add_commit_tables(struct document *document,
		       const struct point_list *points,
		       const struct row_keys *keys, const struct names *titles,
		       double level)
{
	struct commit_table commit = { points, keys, titles, level, 1, 1 };

	for (; commit.first < titles->nr; commit.first = commit.end) {
		struct table *table;

		if (commit.first > 1)
			document__add(document, ELEMENT_BLANK_LINE);
		table = document__add_table(document, false);
		commit.end = MIN(titles->nr, commit.first + SIDES_ACROSS_MAX);
		while (!fit_table(table, &commit))
			commit.end--;
	}
}
