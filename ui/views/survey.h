/* The record of `perfkit machine`, for people, in every medium. */
#ifndef PERFKIT_UI_VIEWS_SURVEY_H
#define PERFKIT_UI_VIEWS_SURVEY_H

#include "record/record.h"
#include "record/survey.h"
#include "ui/document.h"

/* Adds a heading with @title, the facts, the noise and the advice. */
void view__survey(struct document *document, const struct survey *survey,
		  const char *title);
/* A chapter of a report, for saved records; nothing if there are none. */
void view__surveys(struct document *document, const struct records *records);

#endif
