/*
 * ([0-9.]+) takes 98.7 from 98.7k, 10.0 from 1m10.0s and 5 from -5. So the text
 * around a match is looked at, and the figure is read whole or not at all.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/import/extract.h"
#include "record/import/import.h"
#include "util/clock.h"

#define DIGITS "0123456789"
/* No number is longer, so no more of a long line need be looked at. */
#define REACH 60
/* How far before a figure its unit is looked for. */
#define LINE_REACH 200

/* These may be within one number, or else between two. */
static const char *const separators[] = { ",", ":", "_", "'", "^", "*" };
/* These may group a number's digits, if three digits follow. */
static const char *const group_marks[] = { " ", "\u00a0", "\u2009", "\u202f",
					   "\u2019" };
static const char *const minus_signs[] = { "-", "\u2212", "\u2013" };

/* The units that a time such as 1h2m3s goes on from. */
static const struct {
	const char *spellings[5];
	double seconds;
} long_units[] = {
	{ { "d", "day", "days" }, 86400 },
	{ { "h", "hr", "hrs", "hour", "hours" }, 3600 },
	{ { "m", "min", "mins", "minute", "minutes" }, 60 },
};

bool sighting__find(struct sighting *sighting, regmatch_t *match)
{
	regmatch_t parts[2] = { { 0, (regoff_t)sighting->length } };

	if (regexec(sighting->regex, sighting->text, ARRAY_SIZE(parts), parts,
		    REG_STARTEND | (sighting->before ? REG_NOTBOL : 0)))
		return false;
	*match = parts[0];
	sighting->figure = parts[sighting->regex->re_nsub > 0];
	return true;
}

/* Whether the regex asks for the character at @at: it needs it to match. */
static bool is_asked_for(const struct sighting *sighting, const char *at)
{
	struct sighting altered = *sighting;
	const char saved = *at;
	regmatch_t match;
	bool same;

	if (at < sighting->text)
		return false;
	sighting->text[at - sighting->text] = '\1';
	same = sighting__find(&altered, &match) &&
	       altered.figure.rm_so == sighting->figure.rm_so &&
	       altered.figure.rm_eo == sighting->figure.rm_eo;
	sighting->text[at - sighting->text] = saved;
	return !same;
}

static const char *figure_start(const struct sighting *sighting)
{
	return sighting->text + sighting->figure.rm_so;
}

static const char *figure_end(const struct sighting *sighting)
{
	return sighting->text + sighting->figure.rm_eo;
}

/* Past the mark at @at, if it leads on to more of the number at @start. */
static const char *skip_joint(const struct sighting *sighting,
			      const char *start, const char *at)
{
	const char *rest = NULL;

	/* Fortran prints 1.2D+03. */
	if (*at == 'e' || *at == 'E' ||
	    (*at == 'D' && (at[1] == '-' || at[1] == '+')))
		rest = at + 1 + (at[1] == '-' || at[1] == '+');
	else if (*at == '.')
		rest = at + 1;
	if (rest)
		return isdigit((unsigned char)*rest) ? rest : NULL;
	array_for_each(mark, separators, ARRAY_SIZE(separators))
		if (text__starts_with(at, *mark) &&
		    isdigit((unsigned char)at[1]))
			rest = at + 1;
	array_for_each(mark, group_marks, ARRAY_SIZE(group_marks))
		if (text__starts_with(at, *mark) &&
		    strspn(at + strlen(*mark), DIGITS) == 3 &&
		    strspn(start, DIGITS) <= 3 &&
		    !memchr(start, '.', (size_t)(at - start)))
			rest = at + strlen(*mark);
	/* As in CSV, a separator that the regex asks for parts two numbers. */
	if (rest &&
	    (at < figure_start(sighting) || at >= figure_end(sighting)) &&
	    is_asked_for(sighting, at))
		return NULL;
	return rest;
}

static const char *skip_number(const struct sighting *sighting,
			       const char *start)
{
	const char *end = start + (*start == '.'), *rest;

	end += strspn(end, DIGITS);
	while (end - start < REACH && (rest = skip_joint(sighting, start, end)))
		end = rest + strspn(rest, DIGITS);
	return end;
}

static bool starts_number(const char *text)
{
	return isdigit((unsigned char)text[*text == '.']);
}

static struct phrase copy_part(const char *start, const char *end)
{
	return phrase("%.*s", (int)MIN(end - start, REACH), start);
}

/* NAN unless it is plain: 1,002 may be a thousand times 1.002. */
static double parse_part(const char *start, const char *end)
{
	double value;

	return end - start < REACH && parse_figure(copy_part(start, end).text,
						   &value) ?
		       value :
		       NAN;
}

static const char *skip_word(const char *at)
{
	while (isalpha((unsigned char)*at) || (unsigned char)*at > 0x7f ||
	       *at == '%' || (*at == '/' && !isdigit((unsigned char)at[1])))
		at++;
	return at;
}

/* Past the word in brackets at @at, as in "(usec)"; or NULL. */
static const char *skip_bracketed(const char *at)
{
	const char *end = *at == '(' || *at == '[' ? skip_word(at + 1) : at;

	return end > at + 1 && (*end == ')' || *end == ']') ? end + 1 : NULL;
}

/* Passes over the blanks at *@text, and the word after them, if there is one.
 */
static struct phrase take_word(const char **text)
{
	const char *start = *text + strspn(*text, " \t");
	const char *closed = skip_bracketed(start);
	const char *end = closed ?: skip_word(start);

	if (end > start)
		*text = end;
	return closed ? copy_part(start + 1, end - 1) : copy_part(start, end);
}

/* In nanoseconds; 0 unless @word is a unit of time. */
static double scale_of_time(const char *word)
{
	array_for_each(unit, long_units, ARRAY_SIZE(long_units))
		array_for_each(spelling, unit->spellings,
			       ARRAY_SIZE(unit->spellings))
			if (*spelling && !strcmp(word, *spelling))
				return unit->seconds * NSEC_PER_SEC;
	return time_unit_scale(word);
}

/* Past a time of several parts, as in 1m10.0s, whose sum it sets; or NULL. */
static const char *skip_long_time(const struct sighting *sighting,
				  const char *text, double *ns)
{
	const char *end = NULL;
	double last = INFINITY;
	size_t nr = 0;

	for (*ns = 0; starts_number(text) && last > NSEC_PER_SEC; nr++) {
		const char *number_end = skip_number(sighting, text),
			   *rest = number_end;
		const double scale = scale_of_time(take_word(&rest).text);

		if (!scale || scale >= last)
			break;
		*ns += parse_part(text, number_end) * scale;
		last = scale;
		end = rest;
		text = rest + strspn(rest, ", ");
	}
	return nr > 1 ? end : NULL;
}

/* Where the sign of the number at @start is; else @start. */
static const char *find_sign(const struct sighting *sighting, const char *start)
{
	const char *line = sighting->text - sighting->before;

	array_for_each(minus, minus_signs, ARRAY_SIZE(minus_signs)) {
		const char *sign;

		if ((size_t)(start - line) < strlen(*minus))
			continue;
		sign = start - strlen(*minus);
		if (!text__starts_with(sign, *minus))
			continue;
		if (sign >= figure_start(sighting))
			return sign;
		/* In run-5 and 3-5 it is a hyphen. */
		if (!(sign > line &&
		      (isalnum((unsigned char)sign[-1]) || sign[-1] == '-')) &&
		    !is_asked_for(sighting, sign))
			return sign;
	}
	return start;
}

/* What the k of 98.7k multiplies by; 1 for any other word. */
static double scale_of_suffix(const char *word, const char *unit)
{
	static const char letters[] = "KMGT";
	const char *letter = strchr(letters, *word == 'k' ? 'K' : *word);
	const bool binary = *word && word[1] == 'i';
	const char *rest = *word ? word + 1 + binary : word;

	if (!*word || !letter || (*rest && *rest != '/') ||
	    toupper((unsigned char)*unit) == *letter)
		return 1;
	/* Tools do not agree on how many bytes 1M is. */
	if (!binary && (!strcmp(unit, "B") || text__starts_with(unit, "B/")))
		return NAN;
	return pow(binary ? 1024 : 1000, (double)(letter - letters + 1));
}

/* Reads what follows the digits, which end at @end, and returns its end. */
static const char *read_unit(struct quantity *quantity, const char *end,
			     const char *unit)
{
	const char *rest = end;
	const struct phrase word = take_word(&rest);
	const bool is_joined = skip_word(end) > end;
	const double scale = is_joined ? scale_of_suffix(word.text, unit) : 1;

	if (is_joined && isdigit((unsigned char)*rest)) {
		quantity->is_partial = true; /* as in 1m10 or 0x1f */
		return rest + strspn(rest, DIGITS ".");
	}
	quantity->value *= scale;
	quantity->time_scale = time_unit_scale(unit) ?
				       time_unit_scale(word.text) :
				       0;
	/* In "5 a.gz" and "5 p99=7", the word is part of something else. */
	if (!is_joined && *rest && !(quantity->time_scale && *rest == ':') &&
	    (strchr(DIGITS "=:_-", *rest) ||
	     (*rest == '.' && isalnum((unsigned char)rest[1])))) {
		quantity->time_scale = 0;
		return end;
	}
	if (!quantity->time_scale)
		quantity->unit = phrase("%s",
					scale == 1 ? word.text :
						     strchrnul(word.text, '/'));
	return rest;
}

static void read_number(struct quantity *quantity,
			const struct sighting *sighting, const char *start,
			const char *unit)
{
	const char *first = figure_start(sighting),
		   *last = figure_end(sighting);
	const char *sign = find_sign(sighting, start);
	const char *end = skip_long_time(sighting, start, &quantity->value);

	first += strspn(first, " \t+");
	while (last > first && strchr(" \t.", last[-1]))
		last--;
	if (end) {
		/* With blanks, as in "5 min 3 s", it may be two figures. */
		quantity->time_scale = 1;
		quantity->is_partial =
			!time_unit_scale(unit) ||
			(memchr(start, ' ', (size_t)(end - start)) &&
			 (first > start || last < end));
	} else {
		end = skip_number(sighting, start);
		quantity->value = parse_part(start, end);
		quantity->is_partial = first > start || last < end;
		if (!quantity->is_partial)
			end = read_unit(quantity, end, unit);
	}
	quantity->whole = copy_part(sign, end);
	if (quantity->is_partial || first < sign || last > end)
		quantity->value = NAN;
	else if (sign != start)
		quantity->value = -quantity->value;
}

/*
 * fio prints "lat (usec): avg=900" or "lat (msec): avg=1.2", as suits it. Such
 * a unit may be another figure's, so it is not converted, but must not change.
 */
static void read_earlier_unit(struct quantity *quantity, const char *line,
			      const char *figure)
{
	for (const char *at = figure; at > line && figure - at < LINE_REACH;) {
		const char *rest = --at;
		struct phrase word;

		if (!skip_bracketed(at))
			continue;
		word = take_word(&rest);
		if (!time_unit_scale(word.text))
			continue;
		quantity->unit = word;
		quantity->whole = phrase("%s (%s)", quantity->whole.text,
					 word.text);
		return;
	}
}

struct quantity sighting__read(const struct sighting *sighting,
			       const char *unit)
{
	const char *line = sighting->text - sighting->before;
	const char *first = figure_start(sighting),
		   *last = figure_end(sighting);
	const char *digit = first;
	struct quantity quantity = { .value = NAN,
				     .taken = copy_part(first, last) };
	double ns;

	quantity.whole = quantity.taken;
	while (digit < last && !isdigit((unsigned char)*digit))
		digit++;
	/* Numbers are passed over from the left, up to the one that has the
	 * digit. */
	for (const char *at = digit - line > REACH ? digit - REACH : line;
	     at <= digit && digit < last;) {
		const char *end = at + 1;

		/* The dot of "ops...5" or "v.5" is no decimal point. */
		if (starts_number(at) &&
		    !(*at == '.' && at > line &&
		      (at[-1] == '.' || isalpha((unsigned char)at[-1]))))
			end = skip_long_time(sighting, at, &ns) ?:
				      skip_number(sighting, at);
		if (end > digit) {
			read_number(&quantity, sighting, at, unit);
			break;
		}
		at = end;
	}
	if (time_unit_scale(unit) && !quantity.time_scale &&
	    !*quantity.unit.text)
		read_earlier_unit(&quantity, line, first);
	return quantity;
}
