/* Escaping, widths, and suggestions for mistyped names. */
#include "util/text.h"

/* Silences a warning about strnvis(), which is not used here. */
#define LIBBSD_NETBSD_VIS 1
#include <bsd/vis.h>
#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define NAME_MAX_LENGTH 40

/*
 * Characters that command a terminal, reorder or break a line, or hide in it.
 * Locales call most of them printable. The joiners U+200C and U+200D are not
 * here, since words and emoji need them. UTF-8 sorts as code points do.
 */
static const struct {
	const char *first, *last;
} controls[] = {
	{ "\x01", "\x08" },
	{ "\x0b", "\x0c" },
	{ "\x0e", "\x1f" },
	{ "\x7f", "\x7f" },
	{ "\302\200", "\302\237" }, /* U+0080 to U+009F */
	{ u8"\u061c", u8"\u061c" },
	{ u8"\u200b", u8"\u200b" },
	{ u8"\u200e", u8"\u200f" },
	/* NOLINTBEGIN(misc-misleading-bidirectional) */
	{ "\342\200\250", "\342\200\256" }, /* U+2028 to U+202E */
	{ u8"\u2060", u8"\u206f" },
	/* NOLINTEND(misc-misleading-bidirectional) */
	{ u8"\ufeff", u8"\ufeff" },
	{ u8"\ufff9", u8"\ufffb" },
};

struct phrase phrase(const char *format, ...)
{
	struct phrase result;
	va_list args;

	va_start(args, format);
	vsnprintf(result.text, sizeof(result.text), format, args);
	va_end(args);
	return result;
}

/*
 * Only the character set, since numbers never follow the locale. Loaded on
 * first need: it would be a tenth of the time of a short command.
 */
static void choose_locale(const char *name)
{
	static bool chosen;

	if (!chosen || *name)
		setlocale(LC_CTYPE, name);
	chosen = true;
}

void text__assume_utf8(void)
{
	choose_locale("C.UTF-8");
}

bool text__locale_is_utf8(void)
{
	choose_locale("");
	return !strcmp(nl_langinfo(CODESET), "UTF-8");
}

static void load_locale_for(const char *text)
{
	for (; *text; text++)
		if (!isascii(*text))
			choose_locale("");
}

bool text__is_plain(const char *text)
{
	while (*text >= ' ' && *text <= '~')
		text++;
	return !*text;
}

static char *escape(const char *text, int flags)
{
	char *escaped = xcalloc(strlen(text) + 1, sizeof("\\ooo"));

	flags |= VIS_OCTAL | VIS_TAB | VIS_NL | VIS_NOSLASH;
	/* For one of its allocations, libbsd reports failure as success. */
	if (strvis(escaped, text, flags) < 0 || (*text && !*escaped))
		out_of_memory();
	return escaped;
}

/* The bytes of the control character that @text starts with, or 0. */
static size_t control_length(const char *text)
{
	if (*text >= ' ' && *text <= '~')
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(controls); i++) {
		const size_t length = strlen(controls[i].first);

		if (strncmp(text, controls[i].first, length) >= 0 &&
		    strncmp(text, controls[i].last, length) <= 0)
			return length;
	}
	return 0;
}

char *text__escape_controls(const char *text)
{
	char *escaped = xcalloc(strlen(text) + 1, sizeof("\\ooo"));
	char *to = escaped;

	while (*text) {
		size_t length = control_length(text);

		if (!length)
			*to++ = *text++;
		for (; length; length--)
			to += snprintf(to, sizeof("\\ooo"), "\\%03o",
				       (unsigned char)*text++);
	}
	return escaped;
}

char *text__printable(const char *text)
{
	char *without_controls, *printable;

	if (text__is_plain(text))
		return xstrdup(text);
	without_controls = text__escape_controls(text);
	load_locale_for(without_controls);
	printable = escape(without_controls, 0);
	free(without_controls);
	return printable;
}

char *text__ascii(const char *text)
{
	return escape(text, VIS_NOLOCALE);
}

int text__width(const char *text)
{
	const size_t length = strlen(text);
	wchar_t *wide;
	int width = -1;

	if (text__is_plain(text))
		return (int)length;
	wide = xcalloc(length + 1, sizeof(*wide));
	load_locale_for(text);
	if (mbstowcs(wide, text, length) != (size_t)-1)
		width = wcswidth(wide, length);
	free(wide);
	return width < 0 ? (int)length : width;
}

bool text__starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

char *text__trim(char *text)
{
	size_t length;

	while (isspace((unsigned char)*text))
		text++;
	length = strlen(text);
	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text;
}

void text__append(char **text, const char *format, ...)
{
	const size_t used = *text ? strlen(*text) : 0;
	va_list args;
	char *more;

	va_start(args, format);
	more = xvasprintf(format, args);
	va_end(args);
	*text = xreallocarray(*text, used + strlen(more) + 1, 1);
	memcpy(*text + used, more, strlen(more) + 1);
	free(more);
}

/* Edits that turn one name into the other; a swap of neighbours is one. */
static int edit_distance(const char *a, int a_length, const char *b,
			 int b_length)
{
	int cost[NAME_MAX_LENGTH + 1][NAME_MAX_LENGTH + 1];

	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			int best;

			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = MIN(best, cost[i - 1][j - 1] +
						 !!strncasecmp(&a[i - 1],
							       &b[j - 1], 1));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] &&
			    a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion__offer(struct suggestion *suggestion, const char *name)
{
	const char *typed = suggestion->typed;
	const int length = (int)strnlen(typed, NAME_MAX_LENGTH);
	int distance = edit_distance(typed, length, name,
				     (int)strnlen(name, NAME_MAX_LENGTH));

	if (length >= 2 && text__starts_with(name, typed))
		distance = 1;
	if (distance > (length + 2) / 3)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}

char *text__collapse_blanks(char *text)
{
	char *start = text__trim(text), *to = start;

	for (const char *from = start; *from; from++)
		if (!isblank((unsigned char)*from))
			*to++ = *from;
		else if (!isblank((unsigned char)from[1]))
			*to++ = ' ';
	*to = '\0';
	return start;
}
