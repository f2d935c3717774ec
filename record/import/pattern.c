/* Patterns never go back over what they have matched. */
#include "record/import/pattern.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
/* So that every number fits an int64_t. */
#define WHOLE_DIGITS_MAX 18

bool parse_figure(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	return end != text && !*end && isfinite(*value) &&
	       !text[strspn(text, DIGITS ".eE+-")];
}

static const char *match_number(const char *text, bool comma,
				struct captures *captures)
{
	const size_t whole = strspn(text, DIGITS);
	size_t length = whole;
	char copy[64];

	if (!whole || whole > WHOLE_DIGITS_MAX || captures->nr == CAPTURES_MAX)
		return NULL;
	if (text[whole] == '.' || (comma && text[whole] == ',')) {
		const size_t decimals = strspn(text + whole + 1, DIGITS);

		length += decimals ? decimals + 1 : 0;
	}
	if (length >= sizeof(copy))
		return NULL;
	memcpy(copy, text, length);
	copy[whole] = '.';
	copy[length] = '\0';
	captures->numbers[captures->nr++] = strtod(copy, NULL);
	return text + length;
}

static const char *match_word(const char *text, char next,
			      struct captures *captures)
{
	const size_t length = strcspn(text, (char[]){ ' ', '\t', next, '\0' });

	if (!length || length >= sizeof(captures->word))
		return NULL;
	memcpy(captures->word, text, length);
	captures->word[length] = '\0';
	return text + length;
}

const char *pattern__match(const char *text, const char *pattern,
			   struct captures *captures)
{
	struct captures unwanted;

	if (!captures)
		captures = &unwanted;
	captures->nr = 0;
	captures->word[0] = '\0';
	for (; text && *pattern; pattern++) {
		if (*pattern == '@' || *pattern == '~')
			text = match_number(text, *pattern == '~', captures);
		else if (*pattern == '*')
			text = match_word(text, pattern[1], captures);
		else if (*pattern == ' ')
			text += strspn(text, " \t");
		else if (*pattern == '$')
			text = *text ? NULL : text;
		else
			text = *text == *pattern ? text + 1 : NULL;
	}
	return text;
}
