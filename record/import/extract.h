/* Takes figures from any text, by regular expressions: --extract. */
#ifndef PERFKIT_RECORD_IMPORT_EXTRACT_H
#define PERFKIT_RECORD_IMPORT_EXTRACT_H

#include <regex.h>

#include "record/record.h"
#include "util/lines.h"
#include "util/text.h"

#define EXTRACT_HELP \
	"take a figure from any text; NAME may go on with :UNIT, :lower or :higher, and :first, :last, :min, :max, :mean or :sum; may be repeated"

/* Zero is empty. */
struct extractors {
	struct extractor *items;
	size_t nr;
};

/* From NAME[:UNIT[:lower|higher][:CHOICE]]=REGEX. -1 after an error line. */
int extractors__add(struct extractors *extractors, const char *text);
/*
 * A record with a metric for each extractor, from the first of @streams where
 * it matches. NULL after an error line, which names @command. Sets @source to
 * the name of the headline's stream. The items remember each figure's unit.
 */
struct record *extractors__run(const struct extractors *extractors,
			       struct lines *streams, size_t nr_streams,
			       const char *command, const char **source);
/* The same for a saved log, where each match is a trial. */
int extractors__read_file(const struct extractors *extractors, const char *path,
			  int (*take)(void *arg, struct record *record),
			  void *arg);
void extractors__exit(struct extractors *extractors);

/* For extract.c, in quantity.c */

/* Where a regex has found a figure. */
struct sighting {
	char *text; /* the rest of a line; changed for a moment, and restored */
	size_t before; /* how much of the line precedes that */
	size_t length;
	const regex_t *regex;
	regmatch_t figure;
};

/* A figure as it was printed, with all that belongs to it. */
struct quantity {
	double value; /* NAN if it is no number, or was taken in part */
	bool is_partial;
	struct phrase taken, whole; /* as the regex took it, and as it stands */
	double time_scale; /* nanoseconds in its own unit of time; or 0 */
	struct phrase unit; /* any other word that follows it */
};

/* Finds the next match in .text. */
bool sighting__find(struct sighting *sighting, regmatch_t *match);
/* @unit is the one that the user named. */
struct quantity sighting__read(const struct sighting *sighting,
			       const char *unit);

#endif
