/* Opens the chosen machine, and checks that it has the chosen CPUs. */
#include "cli/subject.h"

#include "arch/system.h"

static int check_online(const struct subject *subject)
{
	struct cpuset missing = subject->cpus;

	cpuset__and_not(&missing, &subject->system->online);
	if (cpuset__empty(&missing))
		return 0;
	if (cpuset__empty(&subject->system->online))
		return fail(
			"'%s' has no 'processor' line, so --cpu cannot choose from it",
			subject->system->cpuinfo_name);
	return fail("%s %s offline or absent; the online CPUs are %s",
		    cpuset__name(&missing),
		    cpuset__count(&missing) > 1 ? "are" : "is",
		    cpuset__list(&subject->system->online));
}

int subject__open(struct subject *subject)
{
	const char *path = subject->sysroot ? subject->sysroot : subject->dump;

	if (subject->sysroot && subject->dump) {
		complain(
			0,
			"--sysroot and --dump each name a machine; give one of them");
		return STATUS_USAGE;
	}
	subject->system = path ? system__open(path) : system__new_live();
	if (!subject->system || system__failed(subject->system) ||
	    check_online(subject))
		return STATUS_FAILED;
	if (cpuset__empty(&subject->cpus))
		subject->cpus = subject->system->online;
	return STATUS_PROCEED;
}

void subject__warn(const struct subject *subject)
{
	const struct system *system = subject->system;

	if (system->kind == SYSTEM_CAPTURE)
		cpuinfo__warn(&system->cpuinfo, system->cpuinfo_name,
			      system->sysfs_lists_online);
}

void subject__close(struct subject *subject)
{
	system__delete(subject->system);
}
