/* The machines of a web page: a few facts to open it, and all of them later. */
#include <stdlib.h>
#include <string.h>

#include "record/survey.h"
#include "ui/views/internal.h"

#define MACHINES_MAX 8
#define VALUES_MAX 4

enum brief_fact {
	BRIEF_CPU,
	BRIEF_CORE,
	BRIEF_ONLINE,
	BRIEF_CACHES,
	BRIEF_LINE,
	BRIEF_MEMORY,
	BRIEF_KERNEL,
	BRIEF_HYPERVISOR,
	BRIEF_TOOL,
	BRIEF_TAGS,
	BRIEF_ADVICE,
	NR_BRIEF_FACTS,
};

static const char *const brief_labels[NR_BRIEF_FACTS] = {
	[BRIEF_CPU] = "CPU",
	[BRIEF_CORE] = "Core",
	[BRIEF_ONLINE] = "CPUs online",
	[BRIEF_CACHES] = "Caches",
	[BRIEF_LINE] = "Cache line",
	[BRIEF_MEMORY] = "Memory",
	[BRIEF_KERNEL] = "Kernel",
	[BRIEF_HYPERVISOR] = "Hypervisor",
	[BRIEF_TOOL] = "Read from",
	[BRIEF_TAGS] = "Tags",
	[BRIEF_ADVICE] = "Advice",
};

/* The different values that records give for one fact. Zero is empty. */
struct values {
	const char *items[VALUES_MAX];
	size_t nr;
	bool more;
};

/* @text is interned, or NULL. */
static void values__add(struct values *values, const char *text)
{
	if (!text || !*text)
		return;
	array_for_each(item, values->items, values->nr)
		if (*item == text)
			return;
	if (values->nr < VALUES_MAX)
		values->items[values->nr++] = text;
	else
		values->more = true;
}

static const char *size_text(int64_t size)
{
	return size ? intern(units__bytes((double)size).text) : NULL;
}

/* A list of one CPU, such as "0", would read as a count. */
static const char *online_text(const char *list)
{
	return list && *list && !strpbrk(list, ",-") ?
		       intern_format("only CPU %s", list) :
		       list;
}

static void note_machine(struct values *facts, const struct fields *machine)
{
	values__add(&facts[BRIEF_CPU],
		    machine__fact(machine, MACHINE_CPU_NAME));
	values__add(&facts[BRIEF_ONLINE],
		    online_text(machine__fact(machine, MACHINE_ONLINE)));
	values__add(&facts[BRIEF_KERNEL],
		    machine__fact(machine, MACHINE_KERNEL));
	values__add(&facts[BRIEF_HYPERVISOR],
		    machine__fact(machine, MACHINE_HYPERVISOR));
	values__add(&facts[BRIEF_TOOL],
		    value__text(fields__get(machine, MACHINE_TOOL)));
}

static void note_survey(struct values *facts, const struct survey *survey)
{
	char *caches = xstrdup("");

	array_for_each(core, survey->cores, survey->nr_cores) {
		values__add(&facts[BRIEF_CPU], core->name);
		values__add(&facts[BRIEF_CORE],
			    core->design && core->id ?
				    intern_format("%s, %s", core->design,
						  core->id) :
				    core->id);
	}
	array_for_each(cache, survey->caches, survey->nr_caches)
		if (cache->name && cache->size)
			text__append(&caches, "%s%s %s", *caches ? ", " : "",
				     cache->name, size_text(cache->size));
	values__add(&facts[BRIEF_CACHES], intern_take(caches));
	values__add(&facts[BRIEF_LINE], size_text(survey->line_size));
	values__add(&facts[BRIEF_MEMORY], size_text(survey->memory.total));
	values__add(&facts[BRIEF_ONLINE], online_text(survey->online));
	values__add(&facts[BRIEF_HYPERVISOR], survey->hypervisor);
	array_for_each(advice, survey->advice, survey->nr_advice)
		values__add(&facts[BRIEF_ADVICE], advice->code);
	note_machine(facts, &survey->settings);
}

static void note_report(struct values *facts, const struct report *report)
{
	const struct dataset *set = report->figures;

	array_for_each(machine, set->sides.machines, set->sides.nr_machines)
		note_machine(facts, *machine);
	/* A comparison has only merged facts, so use it if there is no record.
	 */
	for (size_t i = 0; !set->nr_records && i < report->nr_comparisons; i++)
		array_for_each(side, report->comparisons[i]->sides,
			       report->comparisons[i]->nr_sides)
			note_machine(facts, &side->machine);
	array_for_each(record, report->surveys.items, report->surveys.nr)
		note_survey(facts, (*record)->survey);
	array_for_each(record, report->hardware.items, report->hardware.nr)
		note_survey(facts, (*record)->survey);
	/* A history names the tags at its steps. */
	for (size_t i = 0; !report->histories && i < set->nr_tags; i++)
		values__add(&facts[BRIEF_TAGS],
			    params__text(set->tags[i], NULL));
}

void add_machine_brief(struct document *document, const struct report *report)
{
	const size_t first = document->nr_elements;
	struct values facts[NR_BRIEF_FACTS] = { 0 };

	note_report(facts, report);
	document__add(document, ELEMENT_SECTION);
	for (int i = 0; i < NR_BRIEF_FACTS; i++) {
		char *text = NULL;

		array_for_each(item, facts[i].items, facts[i].nr)
			text__append(&text, "%s%s", text ? " / " : "", *item);
		if (text)
			document__add_text(document, ELEMENT_PROPERTY, "%s%s",
					   text,
					   facts[i].more ? " and more" : "")
				->label = brief_labels[i];
		free(text);
	}
	document__restrict(document, first, MEDIUM_HTML);
}

/* A fact that all share is given once. */
static void add_fact(struct table *table, const struct side_summary *sides,
		     const char *name)
{
	const size_t nr = table->nr_columns - 1;
	const char *values[MACHINES_MAX] = { 0 };
	bool differs = false;

	for (size_t i = 0; i < nr; i++) {
		values[i] = value__text(fields__get(&sides[i].machine, name));
		differs |= values[i] != values[0];
	}
	if (!values[0] && !differs)
		return;
	table__cell(table, "%s", name);
	for (size_t i = 0; i < nr; i++) {
		table__cell(table, "%s",
			    i && !differs ? "same" :
			    values[i]	  ?:
					    "unknown");
		table__style(table, differs ? STYLE_NOTICE :
				    i	    ? STYLE_DIM :
					      STYLE_PLAIN);
	}
}

void add_machine_table(struct document *document,
		       const struct side_summary *sides, size_t nr_sides)
{
	const size_t first = document->nr_elements;
	const size_t nr = MIN(nr_sides, MACHINES_MAX);
	struct fields names = { 0 };
	struct table *table;

	array_for_each(side, sides, nr)
		fields__for_each(fact, &side->machine)
			fields__set(&names, fact->name, fact->value);
	if (!names.nr)
		return;
	document__add_text(document, ELEMENT_CHAPTER, "Machine%s", plural(nr));
	document__add(document, ELEMENT_SECTION)->folds = true;
	table = document__add_table(document, false);
	table__columns(table, { "", .style = STYLE_DIM });
	array_for_each(side, sides, nr)
		table__columns(table, { side->name, .align = ALIGN_LEFT });
	fields__for_each(fact, &names)
		add_fact(table, sides, fact->name);
	if (nr_sides > nr)
		document__add_text(document, ELEMENT_CAPTION,
				   "The first %zu of %zu series.", nr,
				   nr_sides);
	document__restrict(document, first, MEDIUM_HTML);
	fields__exit(&names);
}
