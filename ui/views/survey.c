/* Fits a survey on one screen, however many CPUs. Unknowns are left out. */
#include "ui/views/views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ui/units.h"

/* More NUMA nodes than this are only summarised. */
#define NODES_SHOWN 8
#define CPUS_SHOWN 4

/* Labelled lines: properties on a terminal, and a table elsewhere. */
struct facts {
	struct document *document;
	struct table *table;
	char *line; /* the one being built */
};

static struct facts facts__begin(struct document *document, const char *title)
{
	struct facts facts = { .document = document };

	document__add_text(document, ELEMENT_HEADING, "%s", title);
	facts.table = document__add_table(document, true);
	document__restrict(document, document->nr_elements - 1,
			   MEDIUM_MARKDOWN | MEDIUM_HTML);
	table__columns(facts.table, { "", .align = ALIGN_LEFT },
		       { "", .align = ALIGN_LEFT });
	return facts;
}

/* Adds @text, between two others, to the line; nothing if it is NULL. */
static void add_part(struct facts *facts, const char *before, const char *text,
		     const char *after)
{
	if (text)
		text__append(&facts->line, "%s%s%s%s", facts->line ? ", " : "",
			     before, text, after);
}

static void end_line(struct facts *facts, const char *label)
{
	struct element *element;

	if (!facts->line)
		return;
	element = document__add_text(facts->document, ELEMENT_PROPERTY, "%s",
				     facts->line);
	element->label = label;
	element->folds = true;
	element->media = MEDIUM_TERM;
	table__cells(facts->table, label, facts->line);
	free(facts->line);
	facts->line = NULL;
}

/* These give interned text, or NULL for what is unknown. */

static const char *size_text(int64_t size)
{
	return size ? intern(units__bytes((double)size).text) : NULL;
}

static const char *percent_text(double percent)
{
	return isnan(percent) ? NULL : intern_format("%.1f%%", percent);
}

static const char *time_text(double time)
{
	return isnan(time) ? NULL : intern(units__figure(time, "ns").text);
}

static const char *value_text(struct value value)
{
	if (value.type == VALUE_FLAG)
		return value.flag ? "on" : "off";
	return value.type ? intern_take(value__plain(value)) : NULL;
}

static const char *setting(const struct survey *survey, enum setting which)
{
	return value_text(survey__setting(survey, which));
}

static const char *fact(const struct survey *survey, enum machine_fact which)
{
	return value_text(
		fields__get(&survey->settings, machine_fact_names[which]));
}

static void add_hardware(struct facts *facts, const struct survey *survey)
{
	const char *used = fact(survey, MACHINE_CPUS);

	array_for_each(core, survey->cores, survey->nr_cores) {
		add_part(facts, "", core->name, "");
		add_part(facts, "", core->id, "");
		if (survey->nr_cores > 1)
			add_part(facts, "CPUs ", core->cpus, "");
		end_line(facts, "CPU");
	}
	add_part(facts, "", survey->online, " online");
	add_part(facts, "", used == survey->online ? NULL : used, " in use");
	add_part(facts, "", setting(survey, SETTING_ISOLATED),
		 " isolated (no load balancing)");
	add_part(facts, "", setting(survey, SETTING_NOHZ_FULL), " nohz_full");
	add_part(facts, "SMT ", setting(survey, SETTING_SMT_ACTIVE), "");
	end_line(facts, "CPUs");
	array_for_each(cache, survey->caches, survey->nr_caches)
		add_part(facts, intern_format("%s ", cache->name ?: "?"),
			 size_text(cache->size),
			 cache->instances > 1 ?
				 phrase(" x%" PRId64, cache->instances).text :
				 "");
	end_line(facts, "caches");
}

static void add_memory(struct facts *facts, const struct survey_memory *memory)
{
	const size_t nr = memory->nr_nodes;

	add_part(facts, "", size_text(memory->total), "");
	add_part(facts, "", size_text(memory->available), " available");
	add_part(facts, "", size_text(memory->swap), " of swap");
	if (nr)
		add_part(facts, "", phrase("%zu node", nr).text, plural(nr));
	end_line(facts, "memory");
	if (nr < 2 || nr > NODES_SHOWN)
		return;
	array_for_each(node, memory->nodes, nr)
		add_part(facts, phrase("%" PRId64 ": ", node->number).text,
			 size_text(node->size) ?: "no memory",
			 intern_format(" (CPUs %s)", node->cpus ?: "none"));
	end_line(facts, "nodes");
}

static void add_settings(struct facts *facts, const struct survey *survey)
{
	add_part(facts, "", fact(survey, MACHINE_KERNEL), "");
	add_part(facts, "", survey->arch, "");
	add_part(facts, "", fact(survey, MACHINE_KERNEL_BUILD), "");
	end_line(facts, "kernel");
	add_part(facts, "", survey->hypervisor ?: "none found", "");
	end_line(facts, "hypervisor");
	add_part(facts, "", fact(survey, MACHINE_CPU_QUOTA), " CPUs");
	add_part(facts, "", size_text(survey->memory.limit), " of memory");
	add_part(facts, "", setting(survey, SETTING_PIDS_LIMIT), " tasks");
	add_part(facts, "", facts->line ? NULL : "none found", "");
	end_line(facts, "cgroup limits");
	add_part(facts, "governor ", fact(survey, MACHINE_GOVERNOR), "");
	add_part(facts, "driver ", setting(survey, SETTING_FREQUENCY_DRIVER),
		 "");
	add_part(facts, "boost ", setting(survey, SETTING_BOOST), "");
	end_line(facts, "frequency");
	add_part(facts, "clocksource ", fact(survey, MACHINE_CLOCKSOURCE), "");
	add_part(facts, "cpuidle ", fact(survey, MACHINE_CPUIDLE), "");
	add_part(facts, "THP ", fact(survey, MACHINE_THP), "");
	add_part(facts, "policy ", fact(survey, MACHINE_POLICY), "");
	add_part(facts, "sched_ext ", fact(survey, MACHINE_SCHED_EXT), "");
	for (enum setting i = SETTING_NUMA_BALANCING; i < NR_SETTINGS; i++)
		add_part(facts, phrase("%s ", setting_names[i]).text,
			 setting(survey, i), "");
	end_line(facts, "settings");
}

/* The kernel words a partial cure as "Mitigation: ...; SMT vulnerable". */
static const char *kind_of_state(const char *state)
{
	const bool vulnerable = strcasestr(state, "vulnerable");

	if (!strcmp(state, "Not affected"))
		return "";
	if (strstr(state, "Mitigation"))
		return vulnerable ? "partly mitigated" : "mitigated";
	return vulnerable ? "vulnerable" : "unknown state";
}

static void add_vulnerabilities(struct facts *facts,
				const struct fields *states)
{
	static const char *const kinds[] = { "mitigated", "partly mitigated",
					     "vulnerable", "unknown state" };

	array_for_each(kind, kinds, ARRAY_SIZE(kinds)) {
		fields__for_each(state, states)
			if (!strcmp(*kind,
				    kind_of_state(value__text(state->value) ?:
							  "")))
				add_part(facts, "", state->name, "");
		end_line(facts, *kind);
	}
}

static int compare_wander(const void *left, const void *right)
{
	const double a = fmax(((const struct cpu_noise *)left)->wander, -1);
	const double b = fmax(((const struct cpu_noise *)right)->wander, -1);

	return (a < b) - (a > b);
}

static void add_cpu(struct facts *facts, const struct cpu_noise *cpu,
		    const char *rank)
{
	add_part(facts, "loop ", time_text(cpu->reference), "");
	add_part(facts, "wanders ", percent_text(cpu->wander), rank);
	add_part(facts, "other load ", percent_text(cpu->busy), "");
	end_line(facts, intern_format("CPU %" PRId64, cpu->cpu));
}

static void add_noise(struct document *document,
		      const struct survey_noise *noise)
{
	struct facts facts = facts__begin(document, "Measured");
	const size_t nr = noise->nr_cpus;
	struct cpu_noise *sorted;

	add_part(&facts, "steal ", percent_text(noise->steal), "");
	add_part(&facts, "other load ", percent_text(noise->busy), "");
	add_part(&facts, "clock read in ", time_text(noise->clock_cost), "");
	end_line(&facts, "all CPUs in use");
	if (nr <= CPUS_SHOWN) {
		array_for_each(cpu, noise->cpus, nr)
			add_cpu(&facts, cpu, "");
		return;
	}
	sorted = memcpy(document__alloc(document, nr, sizeof(*sorted)),
			noise->cpus, nr * sizeof(*sorted));
	qsort(sorted, nr, sizeof(*sorted), compare_wander);
	add_cpu(&facts, &sorted[0], " (the most)");
	add_cpu(&facts, &sorted[nr / 2], " (median)");
	add_cpu(&facts, &sorted[nr - 1], " (the least)");
}

static void add_advice(struct document *document, const struct survey *survey)
{
	document__add_text(document, ELEMENT_HEADING, "Advice");
	if (!survey->nr_advice)
		document__add_text(
			document, ELEMENT_ITEM, "%s",
			survey->noise.nr_cpus ?
				"Nothing needs fixing." :
				"Nothing needs fixing in the settings that were captured.");
	for (size_t i = 0; i < survey->nr_advice; i++) {
		const struct advice *advice = &survey->advice[i];

		document__add_text(document, ELEMENT_ITEM, "%zu. %s", i + 1,
				   advice->text);
		if (!advice->command)
			continue;
		/* A command that was folded could not be pasted. */
		document__add_text(document, ELEMENT_LINE, "      %s",
				   advice->command);
		document__add_text(document, ELEMENT_CAPTION, "%s",
				   advice->command)
			->media = MEDIUM_MARKDOWN | MEDIUM_HTML;
	}
}

void view__survey(struct document *document, const struct survey *survey,
		  const char *title)
{
	struct facts facts = facts__begin(document, title);

	add_hardware(&facts, survey);
	add_memory(&facts, &survey->memory);
	add_settings(&facts, survey);
	add_vulnerabilities(&facts, &survey->vulnerabilities);
	if (survey->noise.nr_cpus)
		add_noise(document, &survey->noise);
	add_advice(document, survey);
}

void view__surveys(struct document *document, const struct records *records)
{
	if (records->nr)
		document__add_text(document, ELEMENT_CHAPTER,
				   "Fitness for measuring");
	for (size_t i = 0; i < records->nr; i++) {
		const struct record *record = records->items[i];

		document__add(document, ELEMENT_SECTION)->folds = true;
		view__survey(document, record->survey,
			     intern_format("Machine%s%s%s%s",
					   record->label ? " " : "",
					   record->label ?: "",
					   record->time_text ? " at " : "",
					   record->time_text ?: ""));
	}
}
