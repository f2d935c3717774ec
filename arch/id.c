/* Reads, writes and matches ids as perf does; a costly pattern is refused. */
#include "arch/id.h"

#include <bsd/string.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define PATTERN_MAX_LENGTH 256
#define PATTERN_MAX_COPIES 64

bool x86_id__set_vendor(struct x86_id *id, const char *vendor)
{
	const char *known = x86__vendor_spelling(vendor);

	return strlcpy(id->vendor, known ? known : vendor, sizeof(id->vendor)) <
	       sizeof(id->vendor);
}

/* -1 unless all of @text is a number up to @max. */
static int parse_field(const char *text, int base, int max)
{
	unsigned long number;

	if (!text || !*text || text[strspn(text, HEX_DIGITS)])
		return -1;
	if (base == 10 && text[strspn(text, "0123456789")])
		return -1;
	number = strtoul(text, NULL, base);
	return number <= (unsigned long)max ? (int)number : -1;
}

static bool parse_x86(struct x86_id *id, const char *text)
{
	char copy[sizeof(struct phrase)], *rest = copy;
	const char *vendor;

	if (strlcpy(copy, text, sizeof(copy)) >= sizeof(copy))
		return false;
	vendor = strsep(&rest, "-");
	id->family = parse_field(strsep(&rest, "-"), 10, X86_FAMILY_MAX);
	id->model = parse_field(strsep(&rest, "-"), 16, X86_MODEL_MAX);
	id->stepping = parse_field(rest, 16, X86_STEPPING_MAX);
	return *vendor && x86_id__set_vendor(id, vendor) && id->family >= 0 &&
	       id->model >= 0 && (!rest || id->stepping >= 0);
}

static enum id_kind kind_of(const char *text)
{
	return strncasecmp(text, "0x", 2) ? ID_X86 : ID_ARM;
}

bool cpu_id__parse(struct cpu_id *id, const char *text)
{
	*id = (struct cpu_id){ .kind = kind_of(text) };
	return id->kind == ID_ARM ? midr__parse(text, &id->midr) :
				    parse_x86(&id->x86, text);
}

struct phrase cpu_id__format(const struct cpu_id *id)
{
	const struct x86_id *x86 = &id->x86;

	if (id->kind == ID_NONE)
		return (struct phrase){ "" };
	if (id->kind == ID_ARM)
		return phrase("0x%016" PRIx64, id->midr);
	if (x86->stepping < 0)
		return phrase("%s-%d-%X", x86->vendor, x86->family, x86->model);
	return phrase("%s-%d-%X-%X", x86->vendor, x86->family, x86->model,
		      x86->stepping);
}

bool cpu_id__equal(const struct cpu_id *a, const struct cpu_id *b)
{
	if (a->kind != b->kind)
		return false;
	if (a->kind != ID_X86)
		return a->kind == ID_NONE || a->midr == b->midr;
	return a->x86.family == b->x86.family && a->x86.model == b->x86.model &&
	       a->x86.stepping == b->x86.stepping &&
	       !strcmp(a->x86.vendor, b->x86.vendor);
}

/*
 * regcomp() copies whatever is repeated, so nested repeats take exponential
 * memory, and back references make matching take exponential time.
 */
static bool is_too_complex(const char *text)
{
	unsigned long copies = 1;

	for (; *text && copies <= PATTERN_MAX_COPIES; text++) {
		if (*text == '\\' && isdigit((unsigned char)text[1]))
			return true;
		if (*text == '+' || *text == '*')
			copies *= 2;
		if (*text == '{') {
			char *end;
			unsigned long bound = strtoul(text + 1, &end, 10);

			if (*end == ',')
				bound = MAX(bound, strtoul(end + 1, NULL, 10));
			copies *= MIN(bound, PATTERN_MAX_COPIES) + 1;
		}
	}
	return copies > PATTERN_MAX_COPIES;
}

static bool compile_x86(struct id_pattern *pattern, const char *text,
			struct phrase *problem)
{
	int nr_dashes = 0, error;

	if (!*text || strlen(text) > PATTERN_MAX_LENGTH) {
		*problem = phrase("it must have 1 to %d characters",
				  PATTERN_MAX_LENGTH);
		return false;
	}
	if (is_too_complex(text)) {
		*problem =
			phrase("it repeats too much, or has a back reference");
		return false;
	}
	errno = 0;
	error = regcomp(&pattern->regex, text, REG_EXTENDED);
	if (error == REG_ESPACE || errno == ENOMEM)
		out_of_memory();
	if (error) {
		regerror(error, &pattern->regex, problem->text,
			 sizeof(problem->text));
		return false;
	}
	/* As in perf, dashes inside brackets count too. */
	for (; *text; text++)
		nr_dashes += *text == '-';
	pattern->has_stepping = nr_dashes == 3;
	return true;
}

bool id_pattern__compile(struct id_pattern *pattern, const char *text,
			 struct phrase *problem)
{
	const enum id_kind kind = kind_of(text);

	*pattern = (struct id_pattern){ 0 };
	if (kind == ID_X86 && !compile_x86(pattern, text, problem))
		return false;
	if (kind == ID_ARM && !midr__parse(text, &pattern->midr)) {
		*problem = phrase("an Arm id is 0x and 1 to 16 hex digits");
		return false;
	}
	pattern->kind = kind;
	return true;
}

static bool matches_x86(const struct id_pattern *pattern,
			const struct cpu_id *id)
{
	const struct phrase full = cpu_id__format(id);
	ptrdiff_t wanted = (ptrdiff_t)strlen(full.text);
	regmatch_t match;
	int error;

	if (pattern->has_stepping && id->x86.stepping < 0)
		return false;
	if (!pattern->has_stepping && id->x86.stepping >= 0)
		wanted = strrchr(full.text, '-') - full.text;
	/* glibc reports a failed allocation as no match, or a shorter one. */
	errno = 0;
	error = regexec(&pattern->regex, full.text, 1, &match, 0);
	if (errno == ENOMEM)
		out_of_memory();
	return !error && match.rm_eo - match.rm_so == wanted;
}

bool id_pattern__matches(const struct id_pattern *pattern,
			 const struct cpu_id *id)
{
	if (pattern->kind != id->kind)
		return false;
	return id->kind == ID_ARM ? midr__matches(pattern->midr, id->midr) :
				    matches_x86(pattern, id);
}

void id_pattern__exit(struct id_pattern *pattern)
{
	if (pattern->kind == ID_X86)
		regfree(&pattern->regex);
}
