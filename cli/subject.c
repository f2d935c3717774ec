#include "cli/subject.h"

#include <stdlib.h>

#include "util/number.h"

#define DUMP_MAX_LINE (64 * KIB)
#define DUMP_MAX_SIZE (64 * MIB)

static struct system *open_dump(const char *path)
{
	struct system *system;
	struct lines lines;

	if (lines__open(&lines, path, DUMP_MAX_LINE, DUMP_MAX_SIZE))
		return NULL;
	system = system__new_dump(&lines);
	lines__close(&lines);
	return system;
}

static int check_online(const struct subject *subject)
{
	struct cpuset missing = subject->cpus;
	char *wanted, *online;

	cpuset__and_not(&missing, &subject->system->online);
	if (cpuset__empty(&missing))
		return 0;
	wanted = cpuset__format(&missing);
	online = cpuset__format(&subject->system->online);
	complain(0, "%s %s %s offline or absent; the online CPUs are %s",
		 cpuset__count(&missing) > 1 ? "CPUs" : "CPU", wanted,
		 cpuset__count(&missing) > 1 ? "are" : "is", online);
	free(wanted);
	free(online);
	return -1;
}

int subject__open(struct subject *subject)
{
	if (subject->sysroot && subject->dump) {
		complain(
			0,
			"--sysroot and --dump each name a machine; give one of them");
		return STATUS_USAGE;
	}
	if (subject->sysroot)
		subject->system = system__new_capture(subject->sysroot);
	else if (subject->dump)
		subject->system = open_dump(subject->dump);
	else
		subject->system = system__new_live();
	if (!subject->system || system__failed(subject->system) ||
	    check_online(subject))
		return STATUS_FAILED;
	if (cpuset__empty(&subject->cpus))
		subject->cpus = subject->system->online;
	return STATUS_PROCEED;
}

void subject__close(struct subject *subject)
{
	system__delete(subject->system);
}
