/* Asks the terminal and environment what can be shown, and prints to suit. */
#include "ui/term/term.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/text.h"

#define DEFAULT_WIDTH 80
#define MIN_WIDTH 20

static const char *const escapes[] = {
	[STYLE_BOLD] = "\033[1m",    [STYLE_DIM] = "\033[2m",
	[STYLE_GOOD] = "\033[32m",   [STYLE_BAD] = "\033[31m",
	[STYLE_NOTICE] = "\033[33m", [STYLE_ACCENT] = "\033[36m",
};

bool term__is_terminal(FILE *file)
{
	return isatty(fileno(file));
}

bool term__is_smart(FILE *file)
{
	const char *name = getenv("TERM");

	return name && *name && strcmp(name, "dumb") != 0 &&
	       term__is_terminal(file);
}

bool term__has_colour(FILE *file)
{
	const char *no_colour = getenv("NO_COLOR");

	return !(no_colour && *no_colour) && term__is_smart(file);
}

bool term__has_unicode(FILE *file)
{
	return term__is_smart(file) && text__locale_is_utf8();
}

int term__width(FILE *file)
{
	struct winsize size;

	if (ioctl(fileno(file), TIOCGWINSZ, &size) || !size.ws_col)
		return DEFAULT_WIDTH;
	return MAX(size.ws_col, MIN_WIDTH);
}

void term__print(FILE *file, enum style style, const char *format, ...)
{
	const bool styled = style != STYLE_PLAIN && term__has_colour(file);
	va_list args;

	if (styled)
		fputs(escapes[style], file);
	va_start(args, format);
	vfprintf(file, format, args);
	va_end(args);
	if (styled)
		fputs("\033[0m", file);
}

void term__print_in_pen(FILE *file, size_t pen, const char *text)
{
	static const int colours[] = { 36, 33, 35, 32, 34, 31, 39, 90 };

	if (term__has_colour(file))
		fprintf(file, "\033[%dm%s\033[0m",
			colours[pen % ARRAY_SIZE(colours)], text);
	else
		fputs(text, file);
}

void term__print_line(FILE *file, const char *prefix, const char *text)
{
	char *line = text__printable(text);

	fprintf(file, "%s%s\n", prefix, line);
	free(line);
}

void term__quote(FILE *file, const char *prefix, const char *text)
{
	char *lines = xstrdup(text);

	for (char *rest = lines; rest && *rest;)
		term__print_line(file, prefix, strsep(&rest, "\n"));
	free(lines);
}

void term__wrap(FILE *file, int indent, const char *text)
{
	const int width = term__width(file);
	int column = indent;

	while (*text) {
		const int length = (int)strcspn(text, " ");

		if (column > indent && column + 1 + length >= width) {
			fprintf(file, "\n%*s", indent, "");
			column = indent;
		}
		column += fprintf(file, "%s%.*s", column > indent ? " " : "",
				  length, text);
		text += length + strspn(text + length, " ");
	}
	fputc('\n', file);
}
