/*
 * What a view builds and a medium draws: paragraphs, tables and charts, in the
 * order of reading. It holds plain data and knows nothing of records. Its text
 * is constant or interned, and is escaped before any medium shows it.
 */
#ifndef PERFKIT_UI_DOCUMENT_H
#define PERFKIT_UI_DOCUMENT_H

#include "ui/charts.h"
#include "ui/table.h"
#include "util/map.h"

enum medium {
	MEDIUM_TERM = 1 << 0,
	MEDIUM_MARKDOWN = 1 << 1,
	MEDIUM_HTML = 1 << 2,
	MEDIA_TEXT = MEDIUM_TERM | MEDIUM_MARKDOWN,
	MEDIA_ALL = MEDIA_TEXT | MEDIUM_HTML,
};

/* A medium passes over the kinds that it has no way to draw. */
enum element_kind {
	/* Paragraphs. */
	ELEMENT_FACT, /* a line about the machine or a side */
	ELEMENT_HEADING,
	ELEMENT_CAPTION, /* explains what is beside it */
	ELEMENT_NOTE,
	ELEMENT_ITEM, /* of a list that a note introduces */

	/* For the terminal: lines that are shown as they are. */
	ELEMENT_LINE,
	ELEMENT_BOLD_LINE,
	ELEMENT_BLANK_LINE,
	ELEMENT_PROPERTY, /* a label and its text */

	/* Layout. Chapters and sections last until the next. */
	ELEMENT_CHAPTER,
	ELEMENT_SECTION, /* one that has a text can be linked to */

	ELEMENT_TABLE,
	ELEMENT_INSET, /* a small table with its own title and caption */

	/* Charts. */
	ELEMENT_BARS,
	ELEMENT_INTERVALS,
	ELEMENT_PAIRS,
	ELEMENT_CURVES,
	ELEMENT_DISTRIBUTIONS,
	ELEMENT_HEAT_MAPS,
	ELEMENT_TIMELINE,
	NR_ELEMENT_KINDS,
};

struct inset {
	struct table table;
	const char *topic;
	const char *title, *caption; /* each may be "" */
};

struct element {
	enum element_kind kind;
	unsigned int media; /* that show it */
	const char *text;
	bool folds; /* to fit the width: a table, property or section */
	union {
		const char *label;
		struct table *table;
		struct inset *inset;
		struct bar_chart *bars;
		struct interval_chart *intervals;
		struct pair_plots *pairs;
		struct curve_chart *curves;
		struct distributions *distributions;
		struct heat_maps *heat_maps;
		struct timeline *timeline;
	};
};

struct badge {
	const char *kind; /* a verdict's name, or "notice" */
	const char *text;
};

/* The top of a web page. All but the title may be missing. */
struct cover {
	const char *title, *subtitle;
	const char *first_date, *last_date;
	struct badge *badges;
	size_t nr_badges;
};

/* Zero is empty. */
struct document {
	struct cover cover;
	/* Starts each line of a terminal's tables and charts; NULL indents. */
	const char *prefix;
	struct element *elements;
	size_t nr_elements;
	void **allocations;
	size_t nr_allocations;
};

/* For every medium. It is valid until the next element is added. */
struct element *document__add(struct document *document,
			      enum element_kind kind);
struct element *document__add_text(struct document *document,
				   enum element_kind kind, const char *format,
				   ...) PRINTF_LIKE(3);
/* An empty table, which is valid as long as the document. */
struct table *document__add_table(struct document *document, bool folds);
/* Keeps the elements from index @first onwards out of all but @media. */
void document__restrict(struct document *document, size_t first,
			unsigned int media);
/* Zeroed memory that is freed with the document. */
void *document__alloc(struct document *document, size_t nr, size_t size)
	__attribute__((returns_nonnull));
/* A chart with room for @nr bars, which is not yet an element. */
struct bar_chart *bar_chart__new(struct document *document, size_t nr);
void document__exit(struct document *document);

/*
 * The media. Markdown and HTML are UTF-8 in any locale, so for them call
 * text__assume_utf8() before the document is built.
 */

/* On a terminal, to its width. Otherwise fit for a commit message. */
void term__draw(const struct document *document, FILE *file);
/* Fit for a commit message even on a terminal, each line after any @prefix. */
void commit__draw(const struct document *document, const char *prefix,
		  FILE *file);
void markdown__draw(const struct document *document, FILE *file);
/* One page that needs no other file, and runs no script. */
void html__draw(const struct document *document, FILE *file);

#endif
