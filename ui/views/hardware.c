#include "ui/views/hardware.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ui/term/chart.h"
#include "ui/table.h"
#include "ui/units.h"

#define LABEL_WIDTH 21
#define MIN_PMUS_TO_FOLD 3

static void print_label(FILE *file, const char *label)
{
	term__print(file, STYLE_DIM, "  %-*s", LABEL_WIDTH - 2, label);
}

/* Leaves out what is unknown. */
static void print_fact(FILE *file, const char *label, const char *value)
{
	if (!value)
		return;
	print_label(file, label);
	fprintf(file, "%s\n", value);
}

static void print_prose(FILE *file, const char *label, const char *text)
{
	print_label(file, label);
	term__wrap(file, LABEL_WIDTH, text);
}

static const char *text_or(const json_t *object, const char *key,
			   const char *otherwise)
{
	const char *text = json__text(object, key);

	return text ? text : otherwise;
}

static void print_fields(FILE *file, const json_t *core)
{
	const int64_t model = json__integer(core, "model");
	const char *key;
	json_t *value;

	json_object_foreach(json_object_get(core, "details"), key, value)
		print_fact(file, key, json_string_value(value));
	if (!json__text(core, "id"))
		return;

	print_label(file, "fields");
	if (json_object_get(core, "implementer"))
		fprintf(file,
			"implementer 0x%02" PRIx64 ", part 0x%03" PRIx64
			", r%" PRId64 "p%" PRId64,
			json__integer(core, "implementer"),
			json__integer(core, "part"),
			json__integer(core, "variant"),
			json__integer(core, "revision"));
	else
		fprintf(file,
			"family %" PRId64 ", model %" PRId64 " (0x%" PRIX64 ")",
			json__integer(core, "family"), model, model);
	if (json_is_integer(json_object_get(core, "stepping")))
		fprintf(file, ", stepping %" PRId64,
			json__integer(core, "stepping"));
	fputc('\n', file);
}

static void print_id_sources(FILE *file, const json_t *core)
{
	json_t *sources = json_object_get(core, "sources"), *cpus;
	const char *name;
	char *text = NULL;

	json_object_foreach(sources, name, cpus)
		text__append(&text, "%s%s for %s", text ? "; " : "", name,
			     json_string_value(cpus));
	print_fact(file, "source",
		   json_object_size(sources) > 1 ? text :
						   json__text(core, "source"));
	free(text);
}

static void print_core(FILE *file, const json_t *core)
{
	const json_t *files = json_object_get(core, "mapfile");
	const char *title = text_or(core, "name",
				    text_or(core, "codename", "Unnamed CPU"));

	term__print(file, STYLE_BOLD, "%s", title);
	fputc('\n', file);
	print_fact(file, "CPUs", json__text(core, "cpus"));
	print_fact(file, "id", json__text(core, "id"));
	print_fact(file, "vendor", json__text(core, "vendor"));
	print_fact(file, "codename", json__text(core, "codename"));
	print_fact(file, "microarchitecture",
		   json__text(core, "microarchitecture"));
	print_fact(file, "role", json__text(core, "role"));
	print_fields(file, core);
	print_id_sources(file, core);
	if (json_object_get(core, "match"))
		print_fact(file, "match",
			   json__flag(core, "match") ? "yes" : "no");
	if (files)
		print_fact(file, "event files",
			   json_array_size(files) ?
				   json_string_value(json_array_get(files, 0)) :
				   "none in the mapfile");
}

/* The length of "uncore_cha_" in "uncore_cha_12". */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name);

	while (length && strchr("0123456789", name[length - 1]))
		length--;
	return length;
}

static bool same_member(const json_t *a, const json_t *b, const char *key)
{
	return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* How many PMUs from @first on differ only in their number. */
static size_t count_alike(const json_t *pmus, size_t first)
{
	const json_t *model = json_array_get(pmus, first);
	const char *name = json__text(model, "name");
	const size_t stem = stem_length(name);
	size_t nr = 1;

	for (; first + nr < json_array_size(pmus); nr++) {
		const json_t *pmu = json_array_get(pmus, first + nr);
		const char *other = json__text(pmu, "name");

		if (stem_length(other) != stem ||
		    strncmp(name, other, stem) != 0 ||
		    !same_member(model, pmu, "cpus") ||
		    !same_member(model, pmu, "identifier"))
			break;
	}
	return nr < MIN_PMUS_TO_FOLD ? 1 : nr;
}

static void print_pmu_table(FILE *file, const json_t *pmus)
{
	struct table table = { .prefix = "  " };

	table__column(&table, ALIGN_LEFT, "PMU");
	table__column(&table, ALIGN_LEFT, "kind");
	table__column(&table, ALIGN_LEFT, "CPUs");
	table__column(&table, ALIGN_LEFT, "identifier");
	for (size_t i = 0, nr; i < json_array_size(pmus); i += nr) {
		const json_t *pmu = json_array_get(pmus, i);
		const char *name = json__text(pmu, "name");

		nr = count_alike(pmus, i);
		if (nr > 1)
			table__cell(&table, "%.*s* (%zu)",
				    (int)stem_length(name), name, nr);
		else
			table__cell(&table, "%s", name);
		table__cell(&table, "%s",
			    json__flag(pmu, "core") ? "core" : "other");
		table__cell(&table, "%s", text_or(pmu, "cpus", "-"));
		table__cell(&table, "%s", text_or(pmu, "identifier", "-"));
	}
	fputc('\n', file);
	table__print(&table, file);
	table__exit(&table);
}

static void print_pmus(FILE *file, const json_t *pmus)
{
	bool has_core = false;
	const json_t *pmu;
	size_t i;

	json_array_foreach(pmus, i, pmu)
		has_core |= json__flag(pmu, "core");
	if (!json_is_array(pmus))
		print_prose(
			file, "PMUs",
			"unknown: no /sys/bus/event_source/devices to read");
	else if (!has_core)
		print_prose(file, "PMUs",
			    "no core PMU, so perf has no hardware events here");
	if (json_array_size(pmus))
		print_pmu_table(file, pmus);
}

void cpuid_text__print(const json_t *record, FILE *file)
{
	const json_t *core;
	size_t i;

	json_array_foreach(json_object_get(record, "cores"), i, core) {
		if (i)
			fputc('\n', file);
		print_core(file, core);
	}
	if (!json__text(record, "online"))
		return;
	term__print(file, STYLE_BOLD, "\nMachine");
	fputc('\n', file);
	print_fact(file, "architecture", text_or(record, "arch", "unknown"));
	print_fact(file, "online CPUs", json__text(record, "online"));
	print_fact(file, "hypervisor",
		   text_or(record, "hypervisor", "none found"));
	print_pmus(file, json_object_get(record, "pmus"));
}

static void number_cell(struct table *table, const json_t *cache,
			const char *key, const char *unit)
{
	const int64_t number = json__integer(cache, key);

	if (number)
		table__cell(table, "%" PRId64 "%s", number, unit);
	else
		table__cell(table, "-");
}

static void print_cache_table(FILE *file, const json_t *caches)
{
	struct table table = { .prefix = "  " };
	const json_t *cache;
	size_t i;

	table__column(&table, ALIGN_LEFT, "cache");
	table__column(&table, ALIGN_RIGHT, "size");
	table__column(&table, ALIGN_RIGHT, "line");
	table__column(&table, ALIGN_RIGHT, "ways");
	table__column(&table, ALIGN_RIGHT, "instances");
	table__column(&table, ALIGN_LEFT, "CPUs");
	json_array_foreach(caches, i, cache) {
		const int64_t size = json__integer(cache, "size");

		table__cell(&table, "%s", json__text(cache, "name"));
		table__cell(&table, "%s",
			    size ? units__bytes((double)size).text : "-");
		number_cell(&table, cache, "line_size", " B");
		number_cell(&table, cache, "ways", "");
		number_cell(&table, cache, "instances", "");
		table__cell(&table, "%s", json__text(cache, "cpus"));
	}
	fputc('\n', file);
	table__print(&table, file);
	table__exit(&table);
}

static void print_line_sources(FILE *file, const json_t *record)
{
	const char *name;
	char *text = NULL;
	json_t *bytes;

	json_object_foreach(json_object_get(record, "sources"), name, bytes)
		text__append(&text, "%s%s %d", text ? ", " : "", name,
			     (int)json_integer_value(bytes));
	print_fact(file, "sources", text);
	free(text);
	if (json__text(record, "note"))
		print_prose(file, "note", json__text(record, "note"));
}

static void print_measured(FILE *file, const json_t *measured)
{
	const json_t *curve = json_object_get(measured, "curve");
	const int64_t distance = json__integer(measured, "false_sharing");
	const size_t nr = json_array_size(curve);
	struct bar *bars = xcalloc(nr, sizeof(*bars));

	for (size_t i = 0; i < nr; i++) {
		const json_t *point = json_array_get(curve, i);
		const int64_t apart =
			json_integer_value(json_array_get(point, 0));
		const json_t *time = json_array_get(point, 1);

		bars[i].label = phrase("%" PRId64 " B", apart);
		bars[i].length = json_number_value(time);
		bars[i].figure = json_is_number(time) ?
					 units__figure(bars[i].length, "ns") :
					 phrase("-");
	}
	if (nr) {
		fprintf(file,
			"\nTime of an update on CPUs %s, by the distance between their counters:\n",
			json__text(measured, "cpus"));
		chart__bars(file, "  ", bars, nr);
	}
	if (distance)
		term__print(file, STYLE_BOLD,
			    "False sharing ends at %" PRId64 " bytes\n",
			    distance);
	free(bars);
}

void cacheline_text__print(const json_t *record, FILE *file)
{
	const json_t *caches = json_object_get(record, "caches");
	const int64_t line_size = json__integer(record, "line_size");
	const int64_t padding = json__integer(record, "padding");

	if (line_size)
		term__print(file, STYLE_BOLD,
			    "L1 data line size: %" PRId64 " bytes, from %s",
			    line_size, json__text(record, "source"));
	else
		term__print(file, STYLE_BOLD, "L1 data line size: unknown");
	fputc('\n', file);
	print_line_sources(file, record);
	if (padding) {
		char *text = xasprintf("%" PRId64 " bytes: %s", padding,
				       json__text(record, "padding_reason"));

		print_prose(file, "padding", text);
		free(text);
	}
	if (json_array_size(caches))
		print_cache_table(file, caches);
	print_measured(file, json_object_get(record, "measured"));
}
