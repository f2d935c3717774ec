/* Patterns never go back over what they have matched. */
#include "record/import/pattern.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/text.h"

#define DIGITS "0123456789"
/* So that every number fits an int64_t. */
#define NUMBER_MAX 1e18

bool parse_figure(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	return end != text && !*end && isfinite(*value) &&
	       !text[strspn(text, DIGITS ".eE+-")];
}

double printed_precision(const char *text)
{
	double steps = 0;

	for (; *text && tolower((unsigned char)*text) != 'e'; text++)
		if (isdigit((unsigned char)*text))
			steps = 10 * steps + (*text - '0');
	return steps > 0 ? 1 / steps : 0;
}

/* The length of a mark that groups digits, if three of them follow it. */
static size_t group_mark_length(const char *text)
{
	static const char *const marks[] = { ",", ".",	    "'",
					     " ", "\u2019", "\u202f" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (text__starts_with(text, marks[i]) &&
		    strspn(text + strlen(marks[i]), DIGITS) == 3)
			return strlen(marks[i]);
	return 0;
}

/* Only a different mark before the decimals shows that 1,234 is grouped. */
static const char *skip_groups(const char *text)
{
	const char *rest = text;
	size_t length;

	while (*rest == *text && (length = group_mark_length(rest)))
		rest += length + 3;
	return *rest != *text && (*rest == '.' || *rest == ',') &&
			       isdigit((unsigned char)rest[1]) ?
		       rest :
		       text;
}

static const char *match_number(const char *text, bool local,
				struct captures *captures)
{
	const char *point = text + strspn(text, DIGITS), *end;
	char copy[64], *to = copy;

	if (point == text || captures->nr == CAPTURES_MAX)
		return NULL;
	end = point = local ? skip_groups(point) : point;
	if ((*end == '.' || (local && *end == ',')) &&
	    isdigit((unsigned char)end[1]))
		end += 1 + strspn(end + 1, DIGITS);
	if (*end == 'e' && (end[1] == '+' || end[1] == '-') &&
	    isdigit((unsigned char)end[2]))
		end += 2 + strspn(end + 2, DIGITS);
	if (end - text >= (long)sizeof(copy))
		return NULL;
	for (; text < end; text++)
		if (text >= point || isdigit((unsigned char)*text))
			*to++ = (char)(text >= point && *text == ',' ? '.' :
								       *text);
	*to = '\0';
	captures->precisions[captures->nr] = printed_precision(copy);
	captures->numbers[captures->nr] = strtod(copy, NULL);
	return captures->numbers[captures->nr++] < NUMBER_MAX ? end : NULL;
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
