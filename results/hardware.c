#include "results/hardware.h"

#include <stdlib.h>

#include "arch/arm64/midr.h"
#include "arch/padding.h"
#include "arch/platform.h"
#include "results/machine.h"

static json_t *positive(int64_t number)
{
	return number > 0 ? json_integer(number) : NULL;
}

static json_t *cpus_if_any(const struct cpuset *cpus)
{
	return cpuset__empty(cpus) ? NULL : json__cpus(cpus);
}

static void add_x86_fields(json_t *entry, const struct core *core)
{
	const struct x86_id *id = &core->id.x86;

	json__set(entry, "family", json_integer(id->family));
	json__set(entry, "model", json_integer(id->model));
	json__set(entry, "stepping",
		  id->stepping < 0 ? NULL : json_integer(id->stepping));
	json__set(entry, "native_model", positive(core->kind.native_model));
}

static void add_arm_fields(json_t *entry, uint64_t midr)
{
	const struct midr_fields fields = midr__decode(midr);

	json__set(entry, "implementer", json_integer(fields.implementer));
	json__set(entry, "variant", json_integer(fields.variant));
	json__set(entry, "architecture", json_integer(fields.architecture));
	json__set(entry, "part", json_integer(fields.part));
	json__set(entry, "revision", json_integer(fields.revision));
}

static json_t *describe_details(const struct core *core)
{
	json_t *details = json_object();

	for (int key = CPUINFO_FIRST_DETAIL; key < NR_CPUINFO_KEYS; key++)
		if (core->described.values[key])
			json__set(details, cpuinfo__key_name(key),
				  json__ascii(core->described.values[key]));
	return details;
}

static json_t *describe_id_sources(const struct core_type *type)
{
	json_t *sources = json_object();

	for (int source = 0; source < NR_ID_SOURCES; source++)
		if (!cpuset__empty(&type->by_source[source]))
			json__set(sources, id_source__name(source),
				  json__cpus(&type->by_source[source]));
	return sources;
}

static json_t *describe_core_type(const struct core_type *type)
{
	static const char *const roles[] = { [ROLE_PERFORMANCE] = "performance",
					     [ROLE_EFFICIENCY] = "efficiency",
					     [ROLE_LOW_POWER] = "low-power" };
	const struct core *core = &type->core;
	const struct part_names names = core__names(core);
	json_t *entry = json_object();

	json__set(entry, "cpus", cpus_if_any(&type->cpus));
	json__set(entry, "id", json__ascii(cpu_id__format(&core->id).text));
	json__set(entry, "source", json__ascii(id_source__name(type->source)));
	json__set(entry, "sources", describe_id_sources(type));
	json__set(entry, "vendor", json__ascii(names.vendor));
	json__set(entry, "name", json__ascii(names.name));
	json__set(entry, "codename", json__ascii(names.codename));
	json__set(entry, "microarchitecture",
		  json__ascii(names.microarchitecture.text));
	json__set(entry, "role", json__ascii(roles[core->kind.role]));
	if (core->id.kind == ID_X86)
		add_x86_fields(entry, core);
	else if (core->id.kind == ID_ARM)
		add_arm_fields(entry, core->id.midr);
	else
		json__set(entry, "details", describe_details(core));
	return entry;
}

static json_t *describe_pmus(struct system *system)
{
	struct pmus pmus = { 0 };
	json_t *list;

	pmus__read(&pmus, system);
	list = pmus.known ? json_array() : NULL;
	for (size_t i = 0; i < pmus.nr; i++) {
		const struct pmu *pmu = &pmus.items[i];

		json_array_append_new(
			list,
			json_pack("{s:o, s:b, s:o?, s:o?}", "name",
				  json__ascii(pmu->name), "core", pmu->is_core,
				  "cpus", json__ascii(pmu->cpus), "identifier",
				  json__ascii(pmu->identifier)));
	}
	pmus__exit(&pmus);
	return list;
}

/* An id that the user gave may be of another architecture. */
static const char *arch_of(const struct system *system,
			   const struct core_types *cores)
{
	const enum id_kind kind = cores->types[0].core.id.kind;

	if (system && (kind == ID_NONE || kind == system__id_kind(system)))
		return system->arch.text;
	return kind == ID_ARM ? "arm64" : "x86";
}

json_t *cpuid_record__new(struct system *system, const struct core_types *cores)
{
	json_t *record = record__new("cpuid"), *entries = json_array();

	for (size_t i = 0; i < cores->nr; i++)
		json_array_append_new(entries,
				      describe_core_type(&cores->types[i]));
	json__set(record, "arch", json__ascii(arch_of(system, cores)));
	json__set(record, "online",
		  system ? cpus_if_any(&system->online) : NULL);
	json__set(record, "cores", entries);
	json__set(record, "hypervisor",
		  system ? json__ascii(platform__hypervisor(system).text) :
			   NULL);
	json__set(record, "pmus", system ? describe_pmus(system) : NULL);
	if (!system || !system__failed(system))
		return record;
	json_decref(record);
	return NULL;
}

static json_t *describe_cache(const struct cache_kind *kind)
{
	json_t *entry = json_object();

	json__set(entry, "name", json_string(cache__name(&kind->cache).text));
	json__set(entry, "size", positive(kind->cache.size));
	json__set(entry, "line_size", positive(kind->cache.line_size));
	json__set(entry, "ways", positive(kind->cache.ways));
	json__set(entry, "instances",
		  kind->sharing_unknown ? NULL : positive(kind->instances));
	json__set(entry, "cpus", json__cpus(&kind->cpus));
	return entry;
}

static void add_line_sizes(json_t *record, const struct caches *caches)
{
	const int line_size = caches__line_size(caches);
	json_t *sources = json_object();
	bool agree = true;

	for (int source = 0; source < NR_LINE_SOURCES; source++) {
		const int bytes = caches->line_sizes[source];

		if (!bytes)
			continue;
		json__set(sources, line_source__name(source),
			  json_integer(bytes));
		agree &= bytes == line_size;
	}
	json__set(record, "line_size", positive(line_size));
	json__set(record, "source",
		  json__ascii(line_source__name(caches__source(caches))));
	json__set(record, "sources", sources);
	json__set(
		record, "note",
		agree ? NULL :
			json_string(
				"the sources disagree; a hypervisor or firmware may report what it likes"));
	json__set(record, "max_line_size",
		  positive(caches__max_line_size(caches)));
}

static json_t *describe_caches(const struct caches *caches,
			       const struct cpu_id *id)
{
	const struct padding padding = padding__choose(caches, id);
	json_t *record = record__new("cacheline"), *entries = json_array();

	for (size_t i = 0; i < caches->nr_kinds; i++)
		json_array_append_new(entries,
				      describe_cache(&caches->kinds[i]));
	add_line_sizes(record, caches);
	json__set(record, "writeback_granule",
		  positive(caches->writeback_granule));
	json__set(record, "padding", positive(padding.bytes));
	json__set(record, "padding_reason", json__ascii(padding.reason));
	json__set(record, "caches", entries);
	return record;
}

json_t *cacheline_record__new(struct system *system, const struct cpuset *cpus)
{
	struct core_types cores = { 0 };
	struct caches caches = { 0 };
	json_t *record = NULL;

	if (!caches__read(&caches, system, cpus) &&
	    !core_types__sample(&cores, system, cpus)) {
		caches__ask_other_sources(&caches, system, cpus);
		if (!system__failed(system))
			record = describe_caches(
				&caches,
				cores.nr ? core__best_id(&cores.types[0].core) :
					   &(struct cpu_id){ 0 });
	}
	core_types__exit(&cores);
	caches__exit(&caches);
	return record;
}
