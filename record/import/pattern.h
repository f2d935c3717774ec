/* Matches lines of other tools' text to simple patterns, in linear time. */
#ifndef PERFKIT_RECORD_IMPORT_PATTERN_H
#define PERFKIT_RECORD_IMPORT_PATTERN_H

#include "util/base.h"

#define CAPTURES_MAX 8

/* What the numbers and the last word of a pattern matched. */
struct captures {
	double numbers[CAPTURES_MAX];
	double precisions[CAPTURES_MAX]; /* see printed_precision() */
	size_t nr;
	char word[128];
};

/*
 * If @text starts as @pattern says, returns the rest of it; otherwise NULL.
 * @captures may be NULL. These characters of a pattern are special:
 *
 *	@	a number, such as 12, 0.5 or 1.5e+03
 *	~	the same, as any locale prints it: 0,5 or 1,234.5
 *	*	a word, up to a blank or the pattern's next character
 *	blank	any blanks, or none
 *	$	the end of the text
 */
const char *pattern__match(const char *text, const char *pattern,
			   struct captures *captures);

/* A step of its last digit as a share of the figure: 0.25 for "0.004". */
double printed_precision(const char *text);

/* All of @text is a finite decimal number, with any sign and exponent. */
bool parse_figure(const char *text, double *value);

#endif
