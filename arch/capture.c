/* Finds what a capture, a cpuinfo or a dump holds, and which CPUs it has. */
#include "arch/system.h"

#include <string.h>
#include <sys/stat.h>

#include "arch/cpuinfo-fields.h"
#include "arch/cpuinfo.h"

#define TEXT_FORMATS "/proc/cpuinfo, the output of 'cpuid -r' or an AIDA64 dump"
#define TAR_MAGIC "ustar"
#define TAR_MAGIC_OFFSET 257

static void find_arch(struct system *system)
{
	const struct cpuinfo *info = &system->cpuinfo;
	uint64_t midr;

	system->id_kind = info->id_kind;
	system->arch = phrase("%s", info->arch ? info->arch : "");
	if (info->arch)
		return;
	cpuset__for_each(cpu, &system->online) {
		if (system__midr_file(system, cpu, &midr)) {
			system->id_kind = ID_ARM;
			system->arch = phrase("arm64");
			return;
		}
	}
}

/* The online CPUs stay unknown for a cpuinfo that lost their numbers. */
static void survey(struct system *system)
{
	system__find_online(system);
	if (cpuset__empty(&system->online) && system->cpuinfo.is_uniprocessor)
		cpuset__add(&system->online, 0);
	cpuinfo__renumber(&system->cpuinfo, &system->online);
	find_arch(system);
}

static int read_capture(struct system *system, const char *directory)
{
	bool has_cpuinfo;

	if (sysroot__open_capture(&system->root, directory))
		return -1;
	has_cpuinfo = system__read_cpuinfo(system);
	survey(system);
	if (system__failed(system))
		return -1;

	system->cpuinfo_empty = has_cpuinfo && !system->cpuinfo.has_text;
	if (system->cpuinfo_empty)
		complain(
			0,
			"'%s' is empty: tar saves nothing of /proc files, so copy them with cat",
			system->cpuinfo_name);
	if (!cpuset__empty(&system->online) || system->cpuinfo.has_fields)
		return 0;
	if (system->cpuinfo_empty)
		return -1;
	if (has_cpuinfo)
		return fail(
			"no CPUs in '%s'; expected lines such as 'processor : 0'",
			system->cpuinfo_name);
	return fail(
		"no CPUs in '%s'; expected a capture with proc/cpuinfo or sys/devices/system/cpu",
		directory);
}

/* A tar file is refused: as text, only the cpuinfo in it would be found. */
static bool is_tar(const struct lines *lines)
{
	return lines->number == 1 &&
	       lines->length > TAR_MAGIC_OFFSET + strlen(TAR_MAGIC) &&
	       text__starts_with(lines->text + TAR_MAGIC_OFFSET, TAR_MAGIC);
}

/* A pipe can be read only once, so both parsers see each line. */
static int read_text(struct system *system, struct lines *lines)
{
	struct cpuinfo_parser cpuinfo;
	struct dump_parser dump;
	int got;

	cpuinfo_parser__init(&cpuinfo, &system->cpuinfo, lines);
	dump_parser__init(&dump, &system->dump, lines);
	while ((got = lines__next(lines)) > 0) {
		if (is_tar(lines))
			return fail(
				"'%s' is a tar archive; unpack the capture first",
				lines->name);
		paste__clean(lines->text);
		if (dump_parser__read_line(&dump) ||
		    (cpuset__empty(&system->dump.cpus) &&
		     cpuinfo_parser__read_line(&cpuinfo)))
			return -1;
	}
	if (got)
		return -1;

	if (!cpuset__empty(&system->dump.cpus)) {
		cpuinfo__exit(&system->cpuinfo);
		system->kind = SYSTEM_DUMP;
		system->id_kind = ID_X86;
		system->arch = phrase("x86");
		system->online = system->dump.cpus;
		return dump_parser__finish(&dump);
	}
	if (!system->cpuinfo.has_text)
		return fail("'%s' is empty; expected " TEXT_FORMATS,
			    lines->name);
	if (!system->cpuinfo.has_fields)
		return fail(
			"'%s' has no CPUID leaf 0 and no line of a cpuinfo; expected " TEXT_FORMATS,
			lines->name);
	cpuinfo_parser__finish(&cpuinfo);
	survey(system);
	return 0;
}

static struct system *new_capture(void)
{
	struct system *system = xcalloc(1, sizeof(*system));

	system->kind = SYSTEM_CAPTURE;
	system->cpuinfo_read = true;
	return system;
}

struct system *system__new_text(struct lines *lines)
{
	struct system *system = new_capture();

	system->root.is_empty = true;
	system->cpuinfo_name = xstrdup(lines->name);
	if (!read_text(system, lines))
		return system;
	system__delete(system);
	return NULL;
}

struct system *system__open(const char *path)
{
	struct system *system;
	struct stat status;
	struct lines lines;

	if (strcmp(path, "-") != 0 && !stat(path, &status) &&
	    S_ISDIR(status.st_mode)) {
		system = new_capture();
		if (!read_capture(system, path))
			return system;
		system__delete(system);
		return NULL;
	}
	if (lines__open(&lines, path, CPUINFO_MAX_LINE, CPUINFO_MAX_SIZE))
		return NULL;
	system = system__new_text(&lines);
	lines__close(&lines);
	return system;
}
