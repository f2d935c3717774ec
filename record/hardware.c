/* Gathers the records of `cpuid` and `cacheline` from a system. */
#include "record/hardware.h"

#include <stdlib.h>

/* An id that the user gave may be of another architecture. */
static const char *arch_of(const struct system *system,
			   const struct core_types *cores)
{
	const enum id_kind kind = cores->types[0].core.id.kind;

	if (system && (kind == ID_NONE || kind == system__id_kind(system)))
		return system->arch.text;
	return kind == ID_ARM ? "arm64" : "x86";
}

int cpuid_record__describe(struct cpuid_record *record, struct system *system)
{
	record->arch = arch_of(system, &record->cores);
	if (!system)
		return 0;
	record->has_machine = true;
	record->online = system->online;
	record->hypervisor = platform__hypervisor(system);
	pmus__read(&record->pmus, system);
	return system__failed(system) ? -1 : 0;
}

void cpuid_record__exit(struct cpuid_record *record)
{
	for (size_t i = 0; i < record->cores.nr; i++)
		free(record->event_files[i]);
	core_types__exit(&record->cores);
	pmus__exit(&record->pmus);
}

static const char *note_disagreement(const struct caches *caches)
{
	for (int source = 0; source < NR_LINE_SOURCES; source++)
		if (caches->line_sizes[source] &&
		    caches->line_sizes[source] != caches__line_size(caches))
			return "the sources disagree; a hypervisor or firmware may report what it likes";
	return NULL;
}

int cacheline_record__describe(struct cacheline_record *record,
			       struct system *system, const struct cpuset *cpus)
{
	struct caches *caches = &record->caches;
	struct core_types cores = { 0 };
	struct cpu_id id = { 0 };
	const bool failed = caches__read(caches, system, cpus) ||
			    core_types__sample(&cores, system, cpus);

	if (cores.nr)
		id = *core__best_id(&cores.types[0].core);
	core_types__exit(&cores);
	if (failed)
		return -1;
	caches__ask_other_sources(caches, system, cpus);
	record->padding = padding__choose(caches, &id);
	record->note = note_disagreement(caches);
	return system__failed(system) ? -1 : 0;
}

void cacheline_record__exit(struct cacheline_record *record)
{
	caches__exit(&record->caches);
}
