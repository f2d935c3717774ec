/* The marks that copying leaves in a line. No function lengthens its text. */
#include "arch/cpuinfo-fields.h"

#include <string.h>

#include "util/text.h"

#define LATIN1_NBSP '\xa0'
/* The first bytes of colours and of the blanks below. */
#define SPECIAL_BYTES "\033\xa0\xc2\xe2\xe3&<\\^="

static const char *const blanks[] = {
	/* Unicode: no-break, en, em, figure, thin, zero-width, narrow, wide */
	"\xc2\xa0", "\xe2\x80\x82", "\xe2\x80\x83", "\xe2\x80\x87",
	"\xe2\x80\x89", "\xe2\x80\x8b", "\xe2\x80\xaf", "\xe3\x80\x80",
	/* HTML */
	"&nbsp;", "&#160;", "<br>", "<br/>", "<br />", "</pre>", "</code>",
	/* Strings in JSON, cat -A, and quoted-printable mail */
	"\\t", "\\r", "\\n", "^I", "^M", "=09", "=20", "=C2=A0"
};

static size_t colour_length(const char *text)
{
	size_t length = strlen("\033[");

	if (!text__starts_with(text, "\033["))
		return 0;
	length += strspn(text + length, "0123456789;");
	return text[length] == 'm' || text[length] == 'K' ? length + 1 : 0;
}

static size_t blank_length(const char *text, bool follows_ascii)
{
	/* After other bytes it is part of a UTF-8 character. */
	if (*text == LATIN1_NBSP && follows_ascii)
		return 1;
	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (*text == *blanks[i] && text__starts_with(text, blanks[i]))
			return strlen(blanks[i]);
	return 0;
}

void paste__clean(char *line)
{
	char *to = line + strcspn(line, SPECIAL_BYTES);

	for (const char *from = to; *from;) {
		const bool follows_ascii = to == line || !(to[-1] & 0x80);
		const size_t blank = blank_length(from, follows_ascii);
		const size_t colour = colour_length(from);

		if (blank)
			*to++ = ' ';
		else if (!colour)
			*to++ = *from++;
		from += blank + colour;
	}
	*to = '\0';
}

char *paste__trim(char *text)
{
	size_t length = strlen(text);

	while (length && strchr(" \t\"'`,|$*\\}", text[length - 1]))
		length--;
	text[length] = '\0';
	return text__trim(text);
}

bool paste__is_ellipsis(const char *line)
{
	static const char *const marks[] = { "...", "\xe2\x80\xa6", "snip",
					     "SNIP", "@@ " };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (strstr(line, marks[i]))
			return true;
	return false;
}
