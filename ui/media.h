/*
 * The ways to draw a document. Markdown and HTML are UTF-8 in any locale,
 * so for them call text__assume_utf8() before the document is built.
 */
#ifndef PERFKIT_UI_MEDIA_H
#define PERFKIT_UI_MEDIA_H

#include "ui/document.h"

/* On a terminal, to its width. Otherwise fit for a commit message. */
void term__draw(const struct document *document, FILE *file);
/* Fit for a commit message even on a terminal, each line after any @prefix. */
void commit__draw(const struct document *document, const char *prefix,
		  FILE *file);
void markdown__draw(const struct document *document, FILE *file);
/* One page that needs no other file, and runs no script. */
void html__draw(const struct document *document, FILE *file);

#endif
