/* Small string helpers, and making users' text safe to show. */
#ifndef PERFKIT_UTIL_TEXT_H
#define PERFKIT_UTIL_TEXT_H

#include "util/base.h"

/* A short string returned by value, for use within one statement. */
struct phrase {
	char text[64];
};

struct phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* Printable ASCII alone, which needs no escaping and no locale. */
bool text__is_plain(const char *text);
/* Allocated copies with control characters and stray bytes as \ooo. */
char *text__printable(const char *text); /* keeps the locale's letters */
char *text__ascii(const char *text);
/* For UTF-8 in any locale. Keeps tabs, line ends and stray bytes. */
char *text__escape_controls(const char *text);

bool text__locale_is_utf8(void);
/* For output that is UTF-8 whatever the locale, such as a web page. */
void text__assume_utf8(void);
/* Terminal columns that printable text takes. */
int text__width(const char *text);

bool text__starts_with(const char *text, const char *prefix);

/* Cuts blanks from both ends, in place. */
char *text__trim(char *text);
/* Trims @text and leaves one space of each run of blanks, in place. */
char *text__collapse_blanks(char *text);

/* Adds to an allocated string, which may start as NULL. */
void text__append(char **text, const char *format, ...) PRINTF_LIKE(2);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/*
 * In secrets.c. Error lines, JSON and documents mask their own text, and
 * record__mask() does it for a record.
 */

/*
 * A copy with "***" for the values in API_TOKEN=x, --password x, user:x@host
 * and the like; or NULL if @text has none. Masking twice changes nothing.
 */
char *secrets__mask(const char *text);
/* The same in place of the allocated @text, and never NULL. */
char *without_secrets(char *text);
bool secret__is_named(const char *name);
/* Has @value masked wherever it stands, unless it could be an ordinary word. */
void secret__remember(const char *value);
/*
 * What stands for all of @value if @name is secret; else NULL. Not to be freed.
 */
const char *secret__mask_value(const char *name, const char *value);

/* Finds the known name nearest to a mistyped one. */
struct suggestion {
	const char *typed;
	const char *best;
	int distance;
};

void suggestion__offer(struct suggestion *suggestion, const char *name);

#endif
