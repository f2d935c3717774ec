/*
 * A key is looked for just before each colon, so no prefix needs to be known.
 * What remains is to tell "INFO isa" from "hart isa", and a field from prose.
 */
#include "arch/cpuinfo-fields.h"

#include <ctype.h>
#include <string.h>

#include "arch/paste.h"

enum key_trait {
	/* Also ends other keys, or phrases such as "this is my cpu:". */
	COMMON_WORD = 1,
	NUMERIC = 2,
	/* Followed by a number, as in "processor 0:". */
	INDEXED = 4,
};

static const struct {
	const char *name;
	int traits;
} keys[] = {
	[CPUINFO_VENDOR] = { "vendor_id", 0 },
	[CPUINFO_FAMILY] = { "cpu family", NUMERIC },
	[CPUINFO_MODEL] = { "model", COMMON_WORD | NUMERIC },
	[CPUINFO_STEPPING] = { "stepping", NUMERIC },
	[CPUINFO_LINE_SIZE] = { "clflush size", NUMERIC },
	[CPUINFO_MODEL_NAME] = { "model name", 0 },
	[CPUINFO_CPU_MODEL] = { "cpu model", COMMON_WORD },
	[CPUINFO_UARCH] = { "uarch", 0 },
	[CPUINFO_CPU] = { "cpu", COMMON_WORD },
	[CPUINFO_ARM_IMPLEMENTER] = { "CPU implementer", NUMERIC },
	[CPUINFO_ARM_ARCHITECTURE] = { "CPU architecture", NUMERIC },
	[CPUINFO_ARM_VARIANT] = { "CPU variant", NUMERIC },
	[CPUINFO_ARM_PART] = { "CPU part", NUMERIC },
	[CPUINFO_ARM_REVISION] = { "CPU revision", NUMERIC },
	[CPUINFO_ISA] = { "isa", COMMON_WORD },
	[CPUINFO_MVENDORID] = { "mvendorid", NUMERIC },
	[CPUINFO_MARCHID] = { "marchid", NUMERIC },
	[CPUINFO_MIMPID] = { "mimpid", NUMERIC },
	[CPUINFO_REVISION] = { "revision", COMMON_WORD },
	[CPUINFO_MACHINE] = { "machine", COMMON_WORD },
	[CPUINFO_TYPE] = { "type", COMMON_WORD },
	[CPUINFO_PROCESSOR] = { "processor", COMMON_WORD | NUMERIC },
	[CPUINFO_S390_PROCESSOR] = { "processor ", COMMON_WORD | INDEXED },
	[CPUINFO_S390_CPU] = { "cpu number", NUMERIC },
	[CPUINFO_SPARC_CPU] = { "CPU", COMMON_WORD | INDEXED },
	[CPUINFO_FLAGS] = { "flags", 0 },
	[CPUINFO_PLATFORM] = { "platform", COMMON_WORD },
	[CPUINFO_S390_CACHE] = { "cache", INDEXED },
	[CPUINFO_SIBLINGS] = { "siblings", NUMERIC },
	[CPUINFO_S390_COUNT] = { "# processors", NUMERIC },
	[CPUINFO_SPARC_COUNT] = { "ncpus active", NUMERIC },
	[CPUINFO_SPARC_PROBED] = { "ncpus probed", NUMERIC },
};

const char *cpuinfo__key_name(enum cpuinfo_key key)
{
	return keys[key].name;
}

static int is_name_byte(int c)
{
	return isalpha(c) || c == '_';
}

/* Moves back from @at, but not past @start, over bytes of one class. */
static char *back_over(const char *start, char *at, int (*is_in_class)(int))
{
	while (at > start && is_in_class((unsigned char)at[-1]))
		at--;
	return at;
}

/* Where @name starts if it is the last words of @start to @end, or NULL. */
static char *match_backwards(const char *start, char *end, const char *name)
{
	for (size_t i = strlen(name); i--;) {
		char *before = name[i] == ' ' ? back_over(start, end, isblank) :
						end - (end > start);

		if (before == end ||
		    (name[i] != ' ' && tolower((unsigned char)*before) !=
					       tolower((unsigned char)name[i])))
			return NULL;
		end = before;
	}
	return back_over(start, end, is_name_byte) == end ? end : NULL;
}

/* The longest key that ends at @end. Returns where it starts, or NULL. */
static char *match_key(const char *start, char *end,
		       struct cpuinfo_field *field)
{
	char *digits = back_over(start, end, isdigit), *longest = NULL;

	field->index = digits < end ? digits : NULL;
	for (size_t key = 0; key < ARRAY_SIZE(keys); key++) {
		char *at = NULL;

		if (!(keys[key].traits & INDEXED) == !field->index)
			at = match_backwards(start, digits, keys[key].name);
		if (at && (!longest || at < longest)) {
			longest = at;
			field->key = (enum cpuinfo_key)key;
		}
	}
	return longest;
}

/* The word one space before @key, if it is all letters; else "". */
static struct phrase word_before(const char *start, char *key)
{
	char *word;

	if (key == start || key[-1] != ' ')
		return (struct phrase){ "" };
	word = back_over(start, key - 1, isalpha);
	if (back_over(start, word, isalnum) != word)
		return (struct phrase){ "" };
	return phrase("%.*s", (int)(key - 1 - word), word);
}

/* @is_padded: blanks precede the colon, as the kernel's do and prose's don't.
 */
static bool is_field(struct field_scanner *scanner, const struct phrase *word,
		     bool is_padded)
{
	const char *value = scanner->next.value;
	const int traits = keys[scanner->next.key].traits;
	const bool has_number =
		isdigit((unsigned char)value[strspn(value, " \t")]);

	if (!*word->text)
		return true;
	if (traits & COMMON_WORD &&
	    !(traits & NUMERIC && has_number && is_padded))
		return !strcmp(word->text, scanner->prefix_word.text);
	scanner->prefix_word = *word;
	return true;
}

/* Sets scanner->next, and ends @text where that field starts. */
static void find_field(struct field_scanner *scanner, char *text)
{
	scanner->has_next = false;
	for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
		char *end = back_over(text, colon, isblank);
		char *key = match_key(text, end, &scanner->next);
		struct phrase word;

		if (!key)
			continue;
		word = word_before(text, key);
		scanner->next.value = colon + 1;
		if (is_field(scanner, &word, end < colon)) {
			*key = *end = '\0';
			scanner->has_next = true;
			return;
		}
	}
}

/* Where lines were joined, fields of no interest follow a value. */
static void cut_other_fields(struct cpuinfo_field *field)
{
	char *value = field->value + strspn(field->value, " \t");
	char *colon = strchr(value, ':'), *end;

	if (!colon)
		return;
	end = back_over(value, colon, isblank);
	if (keys[field->key].traits & NUMERIC && isdigit((unsigned char)*value))
		value[strcspn(value, " \t")] = '\0';
	else if (end < colon)
		*back_over(value, end, isgraph) = '\0';
}

void field_scanner__start(struct field_scanner *scanner, char *line)
{
	find_field(scanner, line);
}

bool field_scanner__next(struct field_scanner *scanner,
			 struct cpuinfo_field *field)
{
	const char *line_end;

	if (!scanner->has_next)
		return false;
	*field = scanner->next;
	line_end = field->value + strlen(field->value);
	find_field(scanner, field->value);
	cut_other_fields(field);
	field->value = paste__trim(field->value);
	field->ends_line = field->value + strlen(field->value) == line_end;
	return true;
}
