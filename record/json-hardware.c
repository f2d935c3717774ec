/* Writes the records of `cpuid` and `cacheline`, as Documentation/cpus.md
 * lists. */
#include "arch/id.h"
#include "record/json-kinds.h"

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
	json__set(entry, "role", json__ascii(core_role__name(core->kind.role)));
	if (core->id.kind == ID_X86)
		add_x86_fields(entry, core);
	else if (core->id.kind == ID_ARM)
		add_arm_fields(entry, core->id.midr);
	else
		json__set(entry, "details", describe_details(core));
	return entry;
}

static json_t *describe_pmus(const struct pmus *pmus)
{
	json_t *list = pmus->known ? json_array() : NULL;

	for (size_t i = 0; i < pmus->nr; i++) {
		const struct pmu *pmu = &pmus->items[i];

		json_array_append_new(
			list,
			json_pack("{s:o, s:b, s:o?, s:o?}", "name",
				  json__ascii(pmu->name), "core", pmu->is_core,
				  "cpus", json__ascii(pmu->cpus), "identifier",
				  json__ascii(pmu->identifier)));
	}
	return list;
}

void cpuid_json__write(json_t *json, const struct cpuid_record *record)
{
	json_t *entries = json_array();

	for (size_t i = 0; i < record->cores.nr; i++) {
		json_t *entry = describe_core_type(&record->cores.types[i]);

		if (record->has_event_files)
			json__set(entry, "mapfile",
				  json_pack("[o*]",
					    json__ascii(
						    record->event_files[i])));
		if (record->has_matches)
			json__set(entry, "match",
				  json_boolean(record->matches[i]));
		json_array_append_new(entries, entry);
	}
	json__set(json, "arch", json__ascii(record->arch));
	json__set(json, "online", cpus_if_any(&record->online));
	json__set(json, "cores", entries);
	json__set(json, "hypervisor", json__ascii(record->hypervisor.text));
	json__set(json, "pmus", describe_pmus(&record->pmus));
}

void cpuid_record__print(const struct cpuid_record *record, FILE *file)
{
	json_t *json = json__record("cpuid");

	cpuid_json__write(json, record);
	json__print(json, file);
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

json_t *caches_json__write(const struct caches *caches)
{
	json_t *entries = json_array();

	array_for_each(kind, caches->kinds, caches->nr_kinds)
		json_array_append_new(entries, describe_cache(kind));
	return entries;
}

static json_t *describe_measured(const struct false_sharing *measured)
{
	json_t *json = json_object(), *curve = json_array();

	for (int i = 0;
	     i < FALSE_SHARING_DISTANCES && !cpuset__empty(&measured->cpus);
	     i++)
		json_array_append_new(
			curve, json_pack("[i, o?]", FALSE_SHARING_NEAREST << i,
					 json__figure(measured->times[i])));
	json__set(json, "false_sharing", positive(measured->distance));
	json__set(json, "cpus", cpus_if_any(&measured->cpus));
	json__set(json, "curve", curve);
	json__set(json, "reason",
		  measured->distance ? NULL : json__ascii(measured->reason));
	return json;
}

void cacheline_record__print(const struct cacheline_record *record, FILE *file)
{
	const struct caches *caches = &record->caches;
	json_t *json = json__record("cacheline");
	json_t *sources = json_object();

	for (int source = 0; source < NR_LINE_SOURCES; source++)
		if (caches->line_sizes[source])
			json__set(sources, line_source__name(source),
				  json_integer(caches->line_sizes[source]));
	json__set(json, "line_size", positive(caches__line_size(caches)));
	json__set(json, "source",
		  json__ascii(line_source__name(caches__source(caches))));
	json__set(json, "sources", sources);
	json__set(json, "note", json__ascii(record->note));
	json__set(json, "max_line_size",
		  positive(caches__max_line_size(caches)));
	json__set(json, "writeback_granule",
		  positive(caches->writeback_granule));
	json__set(json, "padding", positive(record->padding.bytes));
	json__set(json, "padding_reason", json__ascii(record->padding.reason));
	json__set(json, "caches", caches_json__write(caches));
	if (record->is_measured)
		json__set(json, "measured",
			  describe_measured(&record->measured));
	json__print(json, file);
}
