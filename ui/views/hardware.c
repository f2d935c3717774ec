/* Lays out cores, PMUs and caches. A machine's own words are shown as ASCII. */
#include "ui/views/views.h"

#include <math.h>
#include <string.h>

#include "arch/id.h"
#include "ui/units.h"

#define MIN_PMUS_TO_FOLD 3

/* Interned; @otherwise for NULL or "". */
static const char *ascii_or(const char *text, const char *otherwise)
{
	return text && *text ? intern_ascii(text) : otherwise;
}

static void add_labelled(struct document *document, const char *label,
			 const char *text, bool folds)
{
	struct element *element;

	if (!text || !*text)
		return;
	element = document__add_text(document, ELEMENT_PROPERTY, "%s",
				     ascii_or(text, ""));
	element->label = label;
	element->folds = folds;
}

static void add_fact(struct document *document, const char *label,
		     const char *text)
{
	add_labelled(document, label, text, false);
}

static void add_prose(struct document *document, const char *label,
		      const char *text)
{
	add_labelled(document, label, text, true);
}

static struct phrase id_fields(const struct cpu_id *id)
{
	const struct midr_fields arm = midr__decode(id->midr);
	const struct x86_id *x86 = &id->x86;

	if (id->kind == ID_ARM)
		return phrase("implementer 0x%02x, part 0x%03x, r%dp%d",
			      arm.implementer, arm.part, arm.variant,
			      arm.revision);
	return phrase("family %d, model %d (0x%X)%s", x86->family, x86->model,
		      x86->model,
		      x86->stepping < 0 ?
			      "" :
			      phrase(", stepping %d", x86->stepping).text);
}

static const char *id_sources(const struct core_type *type)
{
	const char *best = id_source__name(type->source);
	char *text = NULL;

	if (!best || cpuset__equal(&type->by_source[type->source], &type->cpus))
		return best;
	for (int source = 0; source < NR_ID_SOURCES; source++)
		if (!cpuset__empty(&type->by_source[source]))
			text__append(&text, "%s%s for %s", text ? "; " : "",
				     id_source__name(source),
				     cpuset__list(&type->by_source[source]));
	return intern_take(text);
}

static void add_core_type(struct document *document,
			  const struct core_type *type)
{
	const struct core *core = &type->core;
	const struct part_names names = core__names(core);

	document__add_text(document, ELEMENT_BOLD_LINE, "%s",
			   ascii_or(names.name,
				    ascii_or(names.codename, "Unnamed CPU")));
	add_fact(document, "CPUs", cpuset__list(&type->cpus));
	add_fact(document, "id", cpu_id__format(&core->id).text);
	add_fact(document, "vendor", names.vendor);
	add_fact(document, "codename", names.codename);
	add_fact(document, "microarchitecture", names.microarchitecture.text);
	add_fact(document, "role", core_role__name(core->kind.role));
	for (int key = CPUINFO_FIRST_DETAIL; key < NR_CPUINFO_KEYS; key++)
		add_fact(document, cpuinfo__key_name(key),
			 core->described.values[key]);
	if (core->id.kind != ID_NONE)
		add_fact(document, "fields", id_fields(&core->id).text);
	add_fact(document, "source", id_sources(type));
}

/* The length of "uncore_cha_" in "uncore_cha_12". */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name);

	while (length && strchr("0123456789", name[length - 1]))
		length--;
	return length;
}

static bool differ_in_number(const struct pmu *a, const struct pmu *b)
{
	const size_t stem = stem_length(a->name);

	return stem_length(b->name) == stem &&
	       !strncmp(a->name, b->name, stem) &&
	       intern(a->cpus) == intern(b->cpus) &&
	       intern(a->identifier) == intern(b->identifier);
}

static void add_pmu_table(struct document *document, const struct pmus *pmus)
{
	struct table *table;

	document__add(document, ELEMENT_BLANK_LINE);
	table = document__add_table(document, false);
	table__columns(table, { "PMU", .align = ALIGN_LEFT },
		       { "kind", .align = ALIGN_LEFT },
		       { "CPUs", .align = ALIGN_LEFT },
		       { "identifier", .align = ALIGN_LEFT });
	for (size_t i = 0, nr; i < pmus->nr; i += nr) {
		const struct pmu *pmu = &pmus->items[i];
		const char *name = ascii_or(pmu->name, "");

		nr = 1;
		while (i + nr < pmus->nr && differ_in_number(pmu, pmu + nr))
			nr++;
		if (nr >= MIN_PMUS_TO_FOLD) {
			table__cell(table, "%.*s* (%zu)",
				    (int)stem_length(name), name, nr);
		} else {
			table__cell(table, "%s", name);
			nr = 1;
		}
		table__cells(table, pmu->is_core ? "core" : "other",
			     ascii_or(pmu->cpus, "-"),
			     ascii_or(pmu->identifier, "-"));
	}
}

static void add_machine(struct document *document,
			const struct cpuid_record *record)
{
	const struct pmus *pmus = &record->pmus;
	bool has_core_pmu = false;

	document__add(document, ELEMENT_BLANK_LINE);
	document__add_text(document, ELEMENT_BOLD_LINE, "Machine");
	add_fact(document, "architecture",
		 *record->arch ? record->arch : "unknown");
	add_fact(document, "online CPUs",
		 ascii_or(cpuset__list(&record->online), "unknown"));
	add_fact(document, "hypervisor",
		 *record->hypervisor.text ? record->hypervisor.text :
					    "none found");
	for (size_t i = 0; i < pmus->nr; i++)
		has_core_pmu |= pmus->items[i].is_core;
	if (!pmus->known)
		add_prose(document, "PMUs",
			  "unknown: no /sys/bus/event_source/devices to read");
	else if (!has_core_pmu)
		add_prose(document, "PMUs",
			  "no core PMU, so perf has no hardware events here");
	if (pmus->nr)
		add_pmu_table(document, pmus);
}

void view__cpuid(struct document *document, const struct cpuid_record *record)
{
	for (size_t i = 0; i < record->cores.nr; i++) {
		const char *files = record->event_files[i];

		if (i)
			document__add(document, ELEMENT_BLANK_LINE);
		add_core_type(document, &record->cores.types[i]);
		if (record->has_matches)
			add_fact(document, "match",
				 record->matches[i] ? "yes" : "no");
		if (record->has_event_files)
			add_fact(document, "event files",
				 files ? files : "none in the mapfile");
	}
	if (record->has_machine)
		add_machine(document, record);
}

void cpuid_record__print_simple(const struct cpuid_record *record, FILE *file)
{
	for (size_t i = 0; i < record->cores.nr; i++) {
		const struct phrase id =
			cpu_id__format(&record->cores.types[i].core.id);

		fprintf(file, "%s\n",
			ascii_or(record->has_event_files ?
					 record->event_files[i] :
					 id.text,
				 "-"));
	}
}

static void number_cell(struct table *table, int number, const char *unit)
{
	if (number)
		table__cell(table, "%d%s", number, unit);
	else
		table__cell(table, "-");
}

static void add_cache_table(struct document *document,
			    const struct caches *caches)
{
	struct table *table;

	document__add(document, ELEMENT_BLANK_LINE);
	table = document__add_table(document, false);
	table__columns(table, { "cache", .align = ALIGN_LEFT },
		       { "size", .align = ALIGN_RIGHT },
		       { "line", .align = ALIGN_RIGHT },
		       { "ways", .align = ALIGN_RIGHT },
		       { "instances", .align = ALIGN_RIGHT },
		       { "CPUs", .align = ALIGN_LEFT });
	for (size_t i = 0; i < caches->nr_kinds; i++) {
		const struct cache_kind *kind = &caches->kinds[i];
		const struct cache *cache = &kind->cache;

		table__cells(table, cache__name(cache).text,
			     cache->size ?
				     units__bytes((double)cache->size).text :
				     "-");
		number_cell(table, cache->line_size, " B");
		number_cell(table, cache->ways, "");
		number_cell(table, kind->sharing_unknown ? 0 : kind->instances,
			    "");
		table__cell(table, "%s", cpuset__list(&kind->cpus));
	}
}

static void add_measured(struct document *document,
			 const struct false_sharing *measured)
{
	struct bar_chart *chart = bar_chart__new(document,
						 FALSE_SHARING_DISTANCES);

	chart->nr = FALSE_SHARING_DISTANCES;
	for (int i = 0; i < FALSE_SHARING_DISTANCES; i++) {
		const double time = measured->times[i];
		const bool is_known = isfinite(time);

		chart->bars[i] = (struct bar){
			.label = intern_format("%d B",
					       FALSE_SHARING_NEAREST << i),
			.figure =
				is_known ?
					intern(units__figure(time, "ns").text) :
					"-",
			.length = { is_known ? time : 0, NAN, NAN },
		};
		chart->longest = fmax(chart->longest, time);
	}
	document__add(document, ELEMENT_BLANK_LINE);
	document__add_text(
		document, ELEMENT_LINE,
		"Time of an update on CPUs %s, by the distance between their counters:",
		cpuset__list(&measured->cpus));
	document__add(document, ELEMENT_BARS)->bars = chart;
	if (measured->distance)
		document__add_text(document, ELEMENT_BOLD_LINE,
				   "False sharing ends at %d bytes",
				   measured->distance);
}

void view__cacheline(struct document *document,
		     const struct cacheline_record *record)
{
	const struct caches *caches = &record->caches;
	const int line_size = caches__line_size(caches);
	char *sources = NULL;

	if (line_size)
		document__add_text(document, ELEMENT_BOLD_LINE,
				   "L1 data line size: %d bytes, from %s",
				   line_size,
				   line_source__name(caches__source(caches)));
	else
		document__add_text(document, ELEMENT_BOLD_LINE,
				   "L1 data line size: unknown");
	for (int source = 0; source < NR_LINE_SOURCES; source++)
		if (caches->line_sizes[source])
			text__append(&sources, "%s%s %d", sources ? ", " : "",
				     line_source__name(source),
				     caches->line_sizes[source]);
	add_fact(document, "sources", intern_take(sources));
	add_prose(document, "note", record->note);
	if (record->padding.bytes)
		add_prose(document, "padding",
			  intern_format("%d bytes: %s", record->padding.bytes,
					record->padding.reason));
	if (caches->nr_kinds)
		add_cache_table(document, caches);
	if (!cpuset__empty(&record->measured.cpus))
		add_measured(document, &record->measured);
}
