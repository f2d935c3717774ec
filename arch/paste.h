/*
 * Undoes what terminals, mail programs and web pages do to the blanks of a
 * line. A line that the kernel wrote keeps its text.
 */
#ifndef PERFKIT_ARCH_PASTE_H
#define PERFKIT_ARCH_PASTE_H

#include "util/base.h"

/* Drops colours, and turns every spelling of a blank into a space, in place. */
void paste__clean(char *line);
/* Cuts quotes, table borders and the like from the end of @text, in place. */
char *paste__trim(char *text);
/* Whether @line stands for lines that were left out, as "[...]" does. */
bool paste__is_ellipsis(const char *line);

#endif
