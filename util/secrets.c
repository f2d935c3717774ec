/*
 * Finds the values of secret-looking names, and puts "***" in their place.
 *
 * A second value of the same name becomes "***2", and so on, so two sides that
 * differ only in a secret stay two. The number gives only the order in which
 * this process met the values. A digest would also tell them apart across
 * processes, but would let anyone test a guess.
 */
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/map.h"
#include "util/text.h"

#define MASK "***"
#define DIGITS "0123456789"
#define BLANKS " \t\r\n"
/* What ends a word of the shell's, or a value in a URL's query. */
#define WORD_ENDS BLANKS ";&|<>)"
/* In https://NAME@host, a name this long is a token. */
#define URL_TOKEN_MIN 20
/* How far before an option its program's name is looked for. */
#define COMMAND_REACH 1024

/* A value this long, or of letters and digits, is no word of other texts. */
#define UNUSUAL_MIN 20
#define MIXED_MIN 6

/* Names match in lower case, without punctuation or a number at the end. */
static const char *const secret_endings[] = {
	"password",    "passwd",     "passphrase",    "secret",
	"token",       "credential", "credentials",   "authorization",
	"cookie",      "apikey",     "accesskey",     "secretkey",
	"privatekey",  "signingkey", "encryptionkey", "licensekey",
	"requirepass", "masterauth", "sshpass",	      "dbpass",
	"storepass",   "bearer",
};

/* Too common in options, as in sort --key=2, but telling in a variable. */
static const char *const secret_variables[] = {
	"*_KEY",     "*_PASS",	    "*_PWD",	  "*_AUTH",
	"*_PAT",     "*SECRET*",    "*PASSWORD*", "TOKEN_*",
	"*_TOKEN_*", "secret_key*", "Pwd",	  "X-*-Signature",
};

static const char *const harmless_names[] = {
	"no-*",	  "ask-*",    "*_FILE",	 "*_PATH",  "*_DIR",
	"*_SIZE", "*_LENGTH", "*_COUNT", "*_LIMIT",
};

/* References to a secret, and values that are switches. */
static const char *const harmless_values[] = {
	"",	 "$*",	       "\"$*", "`*",	"{*}",	"\\*\\*\\**",
	"[0-9]", "[0-9][0-9]", "true", "false", "yes",	"no",
	"on",	 "off",	       "none", "''",	"\"\"",
};

/* Clients that take a password after a letter that is harmless elsewhere. */
static const struct client {
	const char *program, *option;
} clients[] = {
	{ "mysql ", "-p" },
	{ "mysqladmin ", "-p" },
	{ "mysqldump ", "-p" },
	{ "mysqlslap ", "-p" },
	{ "mariadb ", "-p" },
	{ "mariadb-slap ", "-p" },
	{ "redis-cli ", "-a " },
	{ "redis-benchmark ", "-a " },
	{ "redis-cli ", "--pass " },
	{ "valkey-cli ", "-a " },
	{ "valkey-benchmark ", "-a " },
	{ "memtier_benchmark ", "-a " },
	{ "memtier_benchmark ", "--authenticate=" },
	{ "memtier_benchmark ", "--authenticate " },
	{ "mongosh ", "-p " },
	{ "docker login ", "-p " },
};

/* What "user:password" follows, as with curl, ab and HTTPie. */
static const char *const login_options[] = {
	"-u", "-su", "-A", "--user", "--proxy-user", "--auth",
};

/* Values that are secret wherever they stand. */
static struct known {
	const char *value, *mask;
} * known;
static size_t nr_known;

struct span {
	const char *start, *end;
};

static bool matches_any(const char *text, const char *const *patterns,
			size_t nr)
{
	array_for_each(pattern, patterns, nr)
		if (!fnmatch(*pattern, text, 0))
			return true;
	return false;
}

static bool is_variable(struct span name)
{
	while (name.start < name.end && !islower((unsigned char)*name.start))
		name.start++;
	return name.start == name.end;
}

static bool has_secret_ending(struct span name)
{
	char *letters = xmalloc(name.end - name.start + 1), *end = letters;
	bool found = false;

	for (const char *c = name.start; c < name.end; c++)
		if (isalpha((unsigned char)*c))
			*end++ = (char)tolower((unsigned char)*c);
	*end = '\0';
	array_for_each(ending, secret_endings, ARRAY_SIZE(secret_endings))
		found |= strlen(*ending) <= (size_t)(end - letters) &&
			 !strcmp(end - strlen(*ending), *ending);
	free(letters);
	return found;
}

static bool is_secret(struct span name)
{
	char *text = xstrndup(name.start, name.end - name.start);
	const bool secret = !matches_any(text, harmless_names,
					 ARRAY_SIZE(harmless_names)) &&
			    (has_secret_ending(name) ||
			     matches_any(text, secret_variables,
					 ARRAY_SIZE(secret_variables)));

	free(text);
	return secret;
}

/*
 * The mask of each value that @name has had, or NULL unless it is secret. The
 * answer is kept, since every record repeats the same few names.
 */
static struct map *masks_of(struct span name)
{
	static struct map not_secret;
	static struct map names;
	void **masks = map__place(&names, name.start, name.end - name.start);

	if (!*masks)
		*masks = is_secret(name) ? xcalloc(1, sizeof(struct map)) :
					   &not_secret;
	return *masks == &not_secret ? NULL : *masks;
}

/* NULL if @value can stay. */
static const char *mask_of(struct map *masks, struct span value)
{
	char *text = xstrndup(value.start, value.end - value.start);
	const bool harmless = matches_any(text, harmless_values,
					  ARRAY_SIZE(harmless_values));
	void **mask;

	free(text);
	if (harmless)
		return NULL;
	mask = map__place(masks, value.start, value.end - value.start);
	if (!*mask)
		*mask = masks->nr > 1 ? xasprintf(MASK "%zu", masks->nr) :
					xstrdup(MASK);
	return *mask;
}

bool secret__is_named(const char *name)
{
	return masks_of((struct span){ name, strchr(name, 0) });
}

const char *secret__mask_value(const char *name, const char *value)
{
	struct map *masks = masks_of((struct span){ name, strchr(name, 0) });

	return masks ? mask_of(masks,
			       (struct span){ value, strchr(value, 0) }) :
		       NULL;
}

static const char *closing_quote(const char *at, char quote)
{
	for (; *at && *at != quote; at++)
		at += quote == '"' && *at == '\\' && at[1];
	return at;
}

/*
 * The shell word at @start. The whole command may itself stand in quotes, so a
 * quote with no more of the word after it ends the word instead of opening one.
 */
static struct span word_at(const char *start)
{
	const char *at = start;

	while (*at && !strchr(WORD_ENDS, *at)) {
		if (*at == '\'' || *at == '"') {
			if (at > start && strchr(WORD_ENDS "'\",:", at[1]))
				break;
			at = closing_quote(at + 1, *at);
		} else if (at == start && text__starts_with(at, "\\\"")) {
			/* Quotes within quotes, as in sh -c "A=\"b c\" d". */
			at = (strstr(at + 2, "\\\"") ?: at) + 1;
		} else if (*at == '\\') {
			at++;
		}
		at += *at != '\0';
	}
	return (struct span){ start, at };
}

/* A backslash at the end of a line counts as one. */
static const char *skip_blanks(const char *at)
{
	while (*at == ' ' || *at == '\t' || text__starts_with(at, "\\\n"))
		at += *at == '\\' ? 2 : 1;
	return at;
}

static struct span up_to(const char *start, const char *ends)
{
	return (struct span){ start, start + strcspn(start, ends) };
}

/* In "user:password". A pair of numbers is a user and a group. */
static struct span password_in(struct span login)
{
	const char *colon = memchr(login.start, ':', login.end - login.start);

	if (!colon || colon + 1 + strspn(colon + 1, DIGITS) >= login.end)
		return (struct span){ 0 };
	return (struct span){ colon + 1, login.end };
}

/* @start follows the "://". A password may hold a slash or an at sign. */
static struct span password_in_url(const char *start)
{
	const struct span url = up_to(start, BLANKS "'\"");
	const char *host_end = up_to(start, BLANKS "'\"/?").end;
	const char *at = memrchr(start, '@', host_end - start);
	const char *colon = memchr(start, ':', (at ?: host_end) - start);

	if (!at && *start != '[' &&
	    password_in((struct span){ start, host_end }).start)
		at = memchr(colon, '@', url.end - colon);
	if (at && colon)
		return (struct span){ colon + 1, at };
	return at && at - start >= URL_TOKEN_MIN ? (struct span){ start, at } :
						   (struct span){ 0 };
}

/* The password of a URL, or of a login option, that follows @name. */
static struct span login_after(struct span name)
{
	bool is_login = false;
	struct span login;

	if (text__starts_with(name.end, "://"))
		return password_in_url(name.end + strlen("://"));
	array_for_each(option, login_options, ARRAY_SIZE(login_options))
		is_login |= text__starts_with(name.start, *option) &&
			    name.start + strlen(*option) == name.end;
	if (!is_login || (*name.end != ' ' && *name.end != '='))
		return (struct span){ 0 };
	login = word_at(skip_blanks(name.end + 1));
	if (*login.start == '\'' || *login.start == '"')
		login.end = closing_quote(login.start + 1, *login.start);
	return password_in(login);
}

/* Whether the shell command in @text that reaches @at has named @program. */
static bool follows_program(const char *at, const char *text,
			    const char *program)
{
	const char *start = at;

	while (start > text && at - start < COMMAND_REACH &&
	       !strchr(";&|", start[-1]))
		start--;
	return memmem(start, at - start, program, strlen(program));
}

/* The password that the option at @at gives to one of the clients. */
static struct span password_of_client(const char *at, const char *text)
{
	if (*at != '-')
		return (struct span){ 0 };
	/* Any later -p is that of the program that it runs. */
	if (at - text >= (ptrdiff_t)strlen("sshpass ") &&
	    text__starts_with(at - strlen("sshpass "), "sshpass -p"))
		return word_at(skip_blanks(at + strlen("-p")));
	array_for_each(client, clients, ARRAY_SIZE(clients)) {
		const char *rest;

		if (!text__starts_with(at, client->option) ||
		    !follows_program(at, text, client->program))
			continue;
		rest = at + strlen(client->option);
		return word_at(rest[-1] == ' ' ? skip_blanks(rest) : rest);
	}
	return (struct span){ 0 };
}

/* Unquoted, "ParseToken: time" is more likely a heading than a setting. */
static bool names_a_setting(struct span name)
{
	return is_variable(name) || !strncasecmp(name.start, "password:", 9) ||
	       !strncasecmp(name.start, "authorization:", 14);
}

/* In {"key": "value"}, with either quote, or with \". @rest follows the key. */
static struct span value_of_key(const char *rest)
{
	const size_t length = 1 + (*rest == '\\');
	const char quote = rest[length - 1];
	const char *next;

	if ((quote != '"' && quote != '\'') || rest[length] != ':')
		return (struct span){ 0 };
	next = skip_blanks(rest + length + 1);
	if (strncmp(next, rest, length) != 0)
		return (struct span){ 0 };
	next += length;
	return length > 1 ? (struct span){ next, strstr(next, "\\\"") ?:
							 strchr(next, 0) } :
			    (struct span){ next, closing_quote(next, quote) };
}

/* The value that @name is given within @text, if there is one. */
static struct span value_after(struct span name, const char *text)
{
	const char before = *(name.start > text ? name.start - 1 : " ");
	const char *rest = name.end, *next;

	if (!*rest)
		return (struct span){ 0 };
	next = skip_blanks(rest + 1);
	if (*rest == '=')
		return word_at(rest + 1);
	/* A text that starts with an option is a message about it. */
	if (*name.start == '-' && name.start > text && strchr(" \t", *rest) &&
	    *next != '-')
		return word_at(next);
	/* A header, as in -H 'X-Api-Key: value'. */
	if (*rest == ':' && (before == '\'' || before == '"'))
		return (struct span){ next, closing_quote(next, before) };
	if (text__starts_with(rest, ": ") && names_a_setting(name))
		return up_to(next, "\r\n");
	/* A configuration file's line. */
	if (text__starts_with(rest, " = "))
		return word_at(skip_blanks(rest + 2));
	return before == '"' || before == '\'' ? value_of_key(rest) :
						 (struct span){ 0 };
}

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '-' || c == '.';
}

/* Sets @value to what follows @name, and returns its mask; or returns NULL. */
static const char *mask_after(struct span name, const char *text,
			      struct span *value)
{
	static struct map logins;
	struct map *masks;

	*value = login_after(name);
	if (!value->start)
		*value = password_of_client(name.start, text);
	if (value->start)
		return mask_of(&logins, *value);
	if (!*name.end ||
	    (*name.start != '-' && !strchr("=:\"'\\", *name.end) &&
	     !text__starts_with(name.end, " = ")))
		return NULL;
	masks = masks_of((struct span){
		MIN(name.start + strspn(name.start, "-"), name.end),
		name.end });
	if (masks)
		*value = value_after(name, text);
	return value->start ? mask_of(masks, *value) : NULL;
}

static char *mask_named(const char *text)
{
	const char *copied = text, *at = text;
	char *masked = NULL;
	size_t length = 0;
	FILE *stream = NULL;

	/* Most texts are single words, and every way to give a value has these.
	 */
	if (!strpbrk(text, "=: \t"))
		return NULL;
	while (*at) {
		struct span name = { at, at }, value;
		const char *mask;

		while (is_in_name(*name.end))
			name.end++;
		mask = name.end > at ? mask_after(name, text, &value) : NULL;
		at = mask ? value.end : MAX(name.end, at + 1);
		if (!mask)
			continue;
		stream = stream ?: open_memstream(&masked, &length);
		if (!stream)
			out_of_memory();
		fprintf(stream, "%.*s%s", (int)(value.start - copied), copied,
			mask);
		copied = at;
	}
	if (stream && (fputs(copied, stream) < 0 || fclose(stream)))
		out_of_memory();
	return masked;
}

static bool is_unusual(const char *value)
{
	const size_t length = strlen(value);

	return length >= UNUSUAL_MIN ||
	       (length >= MIXED_MIN && strpbrk(value, DIGITS) &&
		strspn(value, DIGITS ".") < length);
}

void secret__remember(const char *value)
{
	static struct map masks;
	const size_t nr_before = masks.nr;
	const char *mask =
		is_unusual(value) ?
			mask_of(&masks,
				(struct span){ value, strchr(value, 0) }) :
			NULL;

	if (masks.nr > nr_before)
		array_push(known, nr_known,
			   (struct known){ xstrdup(value), mask });
}

/*
 * A shell puts these into a command in double quotes, and "set -x" prints them.
 * Not *_KEY, since a CACHE_KEY may be the commit that a tag names.
 */
static void remember_environment(void)
{
	for (char **entry = environ; entry && *entry; entry++) {
		const struct span name = up_to(*entry, "=");

		if (*name.end && has_secret_ending(name) &&
		    is_unusual(name.end + 1))
			array_push(known, nr_known,
				   (struct known){ xstrdup(name.end + 1),
						   xasprintf("${%.*s}",
							     (int)(name.end -
								   name.start),
							     name.start) });
	}
}

/* The first that @text has, or of two that start together, the longer. */
static const char *find_known(const char *text, const struct known **found)
{
	const char *first = NULL;

	array_for_each(each, known, nr_known) {
		const char *at = strstr(text, each->value);

		if (at && (!first || at < first ||
			   (at == first &&
			    strlen(each->value) > strlen((*found)->value)))) {
			first = at;
			*found = each;
		}
	}
	return first;
}

char *secrets__mask(const char *text)
{
	static bool has_read_environment;
	char *named = mask_named(text), *masked = NULL;
	const char *rest = named ?: text, *at;
	const struct known *found = NULL;

	if (!has_read_environment)
		remember_environment();
	has_read_environment = true;
	while ((at = find_known(rest, &found))) {
		text__append(&masked, "%.*s%s", (int)(at - rest), rest,
			     found->mask);
		rest = at + strlen(found->value);
	}
	if (!masked)
		return named;
	text__append(&masked, "%s", rest);
	free(named);
	return masked;
}

char *without_secrets(char *text)
{
	char *masked = secrets__mask(text);

	if (masked)
		free(text);
	return masked ?: text;
}
