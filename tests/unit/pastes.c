/*
 * Writes a cpuinfo in the shape of each architecture, then quotes and cuts it.
 * The answer must keep each whole CPU, and hold nothing that the file lacks.
 */
#include <stdlib.h>
#include <string.h>

#include "arch/core-types.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"
#include "util/random.h"

#define NR_CPUS 4
#define CUTS_AT_RANDOM 60

#define ARM_ID(implementer, variant, part, revision)                \
	"CPU implementer\t: " implementer "\nCPU architecture: 8\n" \
	"CPU variant\t: " variant "\nCPU part\t: " part             \
	"\nCPU revision\t: " revision "\n"
#define ARM(...) "BogoMIPS\t: 38.40\nFeatures\t: fp asimd\n" ARM_ID(__VA_ARGS__)
#define X86(stepping)                                                    \
	"vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 158\n"   \
	"model name\t: Some CPU @ 3.20GHz\nstepping\t: " stepping "\n"   \
	"cpu MHz\t\t: 800.000\nflags\t\t: fpu sse\nclflush size\t: 64\n" \
	"power management:\n"
#define RISCV                                                      \
	"hart\t\t: 1\nisa\t\t: rv64imafdc\nuarch\t\t: some,core\n" \
	"mvendorid\t: 0x489\nmimpid\t\t: 0x42\nhart isa\t: rv64imafdc\n"
#define POWER \
	"cpu\t\t: POWER9\nclock\t\t: 2.2MHz\nrevision\t: 2.2 (pvr 004e 1202)\n"

static const struct shape {
	const char *head, *tail;
	int cpus[NR_CPUS];
	/* Of the first two CPUs and the rest: their lines, and id or name. */
	const char *lines[2], *answers[2];
	bool shares_id; /* which is then in the tail */
} shapes[] = {
	{ "",
	  "",
	  { 0, 1, 2, 3 },
	  { ARM("0x41", "0x2", "0xd05", "0"),
	    ARM("0x41", "0x4", "0xd0b", "1") },
	  { "0x00000000412fd050", "0x00000000414fd0b1" },
	  false },
	{ "Processor\t: AArch64 Processor rev 12 (aarch64)\n",
	  "Hardware\t: Board\n",
	  { 0, 2, 10, 12 },
	  { ARM("0x51", "0x7", "0x803", "12"),
	    ARM("0x51", "0x6", "0x802", "13") },
	  { "0x00000000517f803c", "0x00000000516f802d" },
	  false },
	{ "Processor\t: AArch64 Processor rev 2 (aarch64)\n",
	  ARM_ID("0x41", "0x0", "0xd03", "2") "\nRevision\t: 0000\n",
	  { 0, 1, 2, 3 },
	  { "BogoMIPS\t: 38.40\n", "BogoMIPS\t: 38.40\n" },
	  { "0x00000000410fd032", "0x00000000410fd032" },
	  true },
	{ "",
	  "",
	  { 0, 1, 2, 3 },
	  { X86("10"), X86("13") },
	  { "GenuineIntel-6-9E-A", "GenuineIntel-6-9E-D" },
	  false },
	{ "",
	  "",
	  { 0, 1, 2, 3 },
	  { RISCV, RISCV },
	  { "some,core", "some,core" },
	  false },
	{ "",
	  "platform\t: PowerNV\nmodel\t\t: 8335-GTW\nmachine\t\t: PowerNV\n",
	  { 0, 8, 16, 24 },
	  { POWER, POWER },
	  { "POWER9", "POWER9" },
	  false },
};

/* What starts each line, and what takes the place of a tab and a newline. */
static const struct paste_style {
	const char *prefix, *tab, *newline;
} styles[] = {
	{ "", "\t", "\n" },
	{ "> > ", "    ", "\r\n" },
	{ "+", "\t", "\n" },
	{ "-", "", "\n\n" },
	{ "    12\t", "\xc2\xa0\xc2\xa0", "\n" },
	{ "Jan  2 03:04:05 host sh[6]: ", " ", "\n" },
	{ "03:04:05 INFO ", "\t", "\n" },
	{ "  \"", "\\t", "\",\n" },
	{ "", " ", " " },
};

struct paste {
	char *text;
	size_t starts[NR_CPUS], ends[NR_CPUS]; /* of what describes each CPU */
};

static void add_styled(char **text, const char *lines,
		       const struct paste_style *style)
{
	while (*lines) {
		text__append(text, "%s", style->prefix);
		for (size_t length; *lines != '\n'; lines += length) {
			length = strcspn(lines, "\t\n");
			text__append(text, "%.*s%s", (int)length, lines,
				     lines[length] == '\t' ? style->tab : "");
			length += lines[length] == '\t';
		}
		text__append(text, "%s", style->newline);
		lines++;
	}
}

static struct paste write_paste(const struct shape *shape,
				const struct paste_style *style)
{
	struct paste paste = { .text = xstrdup("") };

	add_styled(&paste.text, shape->head, style);
	for (int i = 0; i < NR_CPUS; i++) {
		paste.starts[i] = strlen(paste.text);
		add_styled(&paste.text,
			   phrase("processor\t: %d\n", shape->cpus[i]).text,
			   style);
		add_styled(&paste.text, shape->lines[i / 2], style);
		paste.ends[i] = strlen(paste.text);
		add_styled(&paste.text, "\n", style);
	}
	add_styled(&paste.text, shape->tail, style);
	for (int i = 0; shape->shares_id && i < NR_CPUS; i++)
		paste.ends[i] = strlen(paste.text);
	return paste;
}

/* What @type is, or "" for a part of an id. */
static struct phrase answer_of(const struct core_type *type,
			       const struct shape *shape)
{
	const char *name = core__names(&type->core).name;
	const char *whole = shape->answers[0];
	const bool has_ids = strpbrk(whole, "x-");

	if (has_ids)
		return cpu_id__format(&type->core.id);
	if (!name)
		return phrase("%s", "");
	/* Where a cut name should end shows only beside another CPU's. */
	if (text__starts_with(whole, name) || text__starts_with(name, whole))
		name = whole;
	return phrase("%s", name);
}

static void check_cut(const struct shape *shape, const struct paste *paste,
		      size_t start, size_t end)
{
	char *text = xstrndup(paste->text + start, end - start);
	struct system *system = fixture__dump(text);
	struct core_types cores = { 0 };
	struct cpuset answered = { 0 };

	if (system) {
		CHECK_INT(core_types__detect(&cores, system, &system->online),
			  0);
		CHECK_INT(core_types__add_unnumbered(&cores, system), 0);
	}
	if (cores.nr > (strcmp(shape->answers[0], shape->answers[1]) ? 2U : 1U))
		test__fail(__FILE__, __LINE__, "%zu core types from:\n%s",
			   cores.nr, text);
	for (size_t t = 0; t < cores.nr; t++) {
		const struct phrase answer = answer_of(&cores.types[t], shape);
		struct cpuset wrong = cores.types[t].cpus;
		bool is_in_file = false;

		for (int i = 0; i < NR_CPUS; i++) {
			if (strcmp(answer.text, shape->answers[i / 2]) != 0)
				continue;
			cpuset__remove(&wrong, shape->cpus[i]);
			is_in_file = true;
		}
		if (!*answer.text)
			continue;
		if (!is_in_file || !cpuset__empty(&wrong))
			test__fail(__FILE__, __LINE__, "%s on '%s' from:\n%s",
				   answer.text,
				   fixture__cpus(&cores.types[t].cpus).text,
				   text);
		cpuset__or(&answered, &cores.types[t].cpus);
	}
	for (int i = 0; i < NR_CPUS; i++)
		if (start <= paste->starts[i] && paste->ends[i] <= end &&
		    !cpuset__has(&answered, shape->cpus[i]))
			test__fail(__FILE__, __LINE__,
				   "CPU %d is lost from:\n%s", shape->cpus[i],
				   text);
	core_types__exit(&cores);
	system__delete(system);
	free(text);
}

static size_t next_line(const char *text, size_t at)
{
	return at + strcspn(text + at, "\n") + 1;
}

static void test_every_line(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		const struct paste paste = write_paste(&shapes[i], &styles[0]);
		const char *text = paste.text;

		for (size_t start = 0; text[start];
		     start = next_line(text, start)) {
			for (size_t end = start; text[end];) {
				end = next_line(text, end);
				check_cut(&shapes[i], &paste, start, end);
			}
		}
		free(paste.text);
	}
}

static void test_every_byte(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		const struct paste paste = write_paste(&shapes[i], &styles[0]);
		const size_t length = strlen(paste.text);

		for (size_t at = 1; at < length; at++) {
			check_cut(&shapes[i], &paste, 0, at);
			check_cut(&shapes[i], &paste, at, length);
		}
		free(paste.text);
	}
}

static void check_style(const struct shape *shape,
			const struct paste_style *style, struct random *random)
{
	const struct paste paste = write_paste(shape, style);
	const size_t length = strlen(paste.text);

	check_cut(shape, &paste, 0, length);
	for (int i = 0; i < CUTS_AT_RANDOM; i++) {
		const size_t a = random__below(random, length);
		const size_t b = random__below(random, length);

		check_cut(shape, &paste, MIN(a, b), MAX(a, b) + 1);
	}
	free(paste.text);
}

static void test_styles(void)
{
	struct random random = { 1 };

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		for (size_t style = 0; style < ARRAY_SIZE(styles); style++)
			check_style(&shapes[i], &styles[style], &random);
}

const struct test_suite suite_pastes = {
	.name = "pasted cpuinfo",
	.cases =
		(const struct test_case[]){
			{ "Cut at any two lines", test_every_line },
			{ "Cut at any byte", test_every_byte },
			{ "Quoted, prefixed or joined, and cut", test_styles },
			{ 0 },
		},
};
