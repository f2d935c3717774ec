/* CPU ids as perf writes them, what they name, and patterns that match them. */
#ifndef PERFKIT_ARCH_ID_H
#define PERFKIT_ARCH_ID_H

#include <regex.h>

#include "util/lines.h"
#include "util/number.h"
#include "util/text.h"

#define X86_VENDOR_LENGTH 12
#define X86_FAMILY_MAX 270
#define X86_MODEL_MAX 0xff
#define X86_STEPPING_MAX 0xf

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define ID_EXAMPLES "GenuineIntel-6-8F-8 or 0x00000000410fd0c0"

enum id_kind {
	ID_NONE,
	ID_X86,
	ID_ARM,
};

struct x86_id {
	char vendor[X86_VENDOR_LENGTH + 1];
	int family, model;
	int stepping; /* -1 if the id has none */
};

struct cpu_id {
	enum id_kind kind;
	struct x86_id x86;
	uint64_t midr;
};

enum core_role {
	ROLE_UNKNOWN,
	ROLE_PERFORMANCE,
	ROLE_EFFICIENCY,
	ROLE_LOW_POWER,
};

/* What the tables know of a part; NULL or "" for the rest. */
struct part_names {
	const char *vendor, *name, *codename;
	struct phrase microarchitecture;
};

/* Silent. */
bool cpu_id__parse(struct cpu_id *id, const char *text);
/* "" for ID_NONE. */
struct phrase cpu_id__format(const struct cpu_id *id);
bool cpu_id__equal(const struct cpu_id *a, const struct cpu_id *b);
/* Restores the blanks and letter case of a known vendor. False if too long. */
bool x86_id__set_vendor(struct x86_id *id, const char *vendor);

struct id_pattern {
	enum id_kind kind;
	uint64_t midr;
	regex_t regex;
	bool has_stepping;
};

/* Silent: false, with the reason in @problem and nothing to free. */
bool id_pattern__compile(struct id_pattern *pattern, const char *text,
			 struct phrase *problem);
bool id_pattern__matches(const struct id_pattern *pattern,
			 const struct cpu_id *id);
void id_pattern__exit(struct id_pattern *pattern);

/* Names for x86 ids. */

#define X86_INTEL "GenuineIntel"
#define X86_AMD "AuthenticAMD"
#define X86_HYGON "HygonGenuine"

/* A known vendor's string as CPUID gives it, or NULL. */
const char *x86__vendor_spelling(const char *name);
/* @native_model is from leaf 0x1A, or 0. The vendor points into @id. */
struct part_names x86__names(const struct x86_id *id, enum core_role role,
			     uint32_t native_model);

/* Arm's Main ID Register and Cache Type Register. */

/* What the architecture field has held since ARMv7. */
#define MIDR_ARCHITECTURE_CURRENT 0xf

struct midr_fields {
	int implementer, variant, architecture, part, revision;
};

struct midr_fields midr__decode(uint64_t midr);
uint64_t midr__encode(const struct midr_fields *fields);
/* "0x" and 1 to 16 hex digits. */
bool midr__parse(const char *text, uint64_t *midr);
/* The same part, at the pattern's (variant, revision) or later. */
bool midr__matches(uint64_t pattern, uint64_t midr);
struct part_names midr__names(uint64_t midr);

/* The shortest line of any data cache, in bytes. */
int ctr__line_size(uint64_t ctr);
/* The most that one eviction may overwrite, in bytes; 0 if not given. */
int ctr__writeback_granule(uint64_t ctr);

/* perf's mapfile.csv: which folder of event files applies to which CPU id. */

#define MAPFILE_MAX_LINE (4 * KIB)
#define MAPFILE_MAX_SIZE (256 * KIB)

struct mapfile_query {
	const struct cpu_id *id;
	char *filename; /* of the first row that matches; the caller frees it */
};

/* Answers every query in one pass, and checks every row. */
int mapfile__look_up(struct lines *lines, struct mapfile_query *queries,
		     size_t nr_queries);

#endif
