/*
 * A key is looked for just before each colon, so no prefix needs to be known.
 * What remains is to tell "INFO isa" from "hart isa", and a field from prose.
 */
#include "arch/cpuinfo-fields.h"

#include <ctype.h>
#include <string.h>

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

/* Whether a word of letters alone comes one space before @key. */
static bool follows_word(const char *start, char *key)
{
	char *word;

	if (key == start || key[-1] != ' ')
		return false;
	word = back_over(start, key - 1, isalpha);
	return word < key - 1 && back_over(start, word, isalnum) == word;
}

/* @is_padded: blanks precede the colon, as in cpuinfo but not in prose. */
static bool is_field(const struct field_scanner *scanner, const char *start,
		     char *key, bool is_padded)
{
	/* They start longer keys, such as "hart isa" and "system type". */
	static const char *const qualifiers[] = { "board ", "cache ", "cpu ",
						  "fpu ",   "hart ",  "mmu ",
						  "system " };
	const int traits = keys[scanner->next.key].traits;

	if (!(traits & COMMON_WORD))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(qualifiers); i++)
		if (!(traits & NUMERIC) &&
		    match_backwards(start, key, qualifiers[i]))
			return false;
	/* "CPU: too hot", after a paste whose own fields were padded. */
	if (traits == COMMON_WORD && scanner->pads_colons &&
	    isupper((unsigned char)*key))
		return is_padded;
	return is_padded || traits & INDEXED || !follows_word(start, key);
}

/* Sets scanner->next, and ends @text where that field starts. */
static void find_field(struct field_scanner *scanner, char *text)
{
	scanner->has_next = false;
	for (char *colon = text; (colon = strchr(colon, ':')); colon++) {
		char *end = back_over(text, colon, isblank);
		char *key = match_key(text, end, &scanner->next);

		if (key && is_field(scanner, text, key, end < colon)) {
			scanner->pads_colons |= end < colon;
			scanner->next.value = colon + 1;
			*key = *end = '\0';
			scanner->has_next = true;
			return;
		}
	}
}

/* Other fields follow a value where lines were joined, and so may a remark. */
static void cut_other_text(struct cpuinfo_field *field)
{
	char *value = field->value + strspn(field->value, " \t");
	char *colon = strchr(value, ':');
	const int traits = keys[field->key].traits;

	/* "Processor: 8 cores" is prose, and must not become a number. */
	if (traits & NUMERIC && isdigit((unsigned char)*value) &&
	    (colon || !(traits & COMMON_WORD)))
		value[strcspn(value, " \t")] = '\0';
	else if (colon && colon > value && isblank((unsigned char)colon[-1]))
		*back_over(value, back_over(value, colon, isblank),
			   isgraph) = '\0';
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
	cut_other_text(field);
	field->value = paste__trim(field->value);
	field->ends_line = field->value + strlen(field->value) == line_end;
	return true;
}
