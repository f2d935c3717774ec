/* Titles, captions and key columns, so that every view words them alike. */
#include <inttypes.h>
#include <string.h>

#include "ui/views/internal.h"

/*
 * With a column for each, records that each have a param of their own would
 * make a table that grows with the square of their number.
 */
#define PARAM_COLUMNS_MAX 24

static bool is_inside_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

const char *shortened_text(const char *text, size_t most)
{
	const size_t length = strlen(text), kept = most - strlen("...");
	size_t head = kept / 2, tail = length - (kept - head);

	if (length <= most)
		return intern(text);
	while (head && is_inside_character(text[head]))
		head--;
	while (is_inside_character(text[tail]))
		tail++;
	return intern_format("%.*s...%s", (int)head, text, text + tail);
}

const char *direction_text(enum better better)
{
	return better == BETTER_LOWER  ? ", lower is better" :
	       better == BETTER_HIGHER ? ", higher is better" :
					 "";
}

const char *cpu_text(const struct fields *machine)
{
	const char *name = machine__fact(machine, MACHINE_CPU_NAME) ?:
				   machine__fact(machine, MACHINE_CPUID);
	const char *cpus = machine__fact(machine, MACHINE_CPUS);

	return intern_format("%s%s%s", name ?: "unknown", cpus ? ", CPUs " : "",
			     cpus ?: "");
}

static const char *tool_of(const struct fields *machine)
{
	return machine ? value__text(fields__get(machine, MACHINE_TOOL)) : NULL;
}

const char *system_text(const struct fields *machine)
{
	const char *kernel = machine__fact(machine, MACHINE_KERNEL);

	if (!kernel && tool_of(machine))
		return intern_format("from %s", tool_of(machine));
	return intern_format("Linux %s", kernel ?: "of unknown version");
}

const char *guest_text(const struct guest *guest)
{
	if (!guest->accel)
		return intern("");
	return intern_format(
		", kernel image %s%s%s", guest->kernel ?: "unknown",
		guest->append && *guest->append ? ", booted with " : "",
		guest->append ?: "");
}

const char *guests_note(const struct side_summary *sides, size_t nr)
{
	const char *accel = NULL;

	array_for_each(side, sides, nr)
		accel = accel ?: side->guest.accel;
	if (!accel)
		return NULL;
	if (strcmp(accel, ACCEL_ICOUNT) != 0)
		return "The kernels ran as QEMU guests under KVM, booted afresh for each pair. On hardware a change may be larger or smaller.";
	return "The kernels ran as emulated QEMU guests with one CPU, booted afresh for each pair. The figures count instructions and are not times: they cannot see cache misses, contention between CPUs, or the cost of slow instructions such as those of mitigations.";
}

bool cpu_is_worth_naming(const struct fields *machine)
{
	return !tool_of(machine) || machine__fact(machine, MACHINE_CPU_NAME);
}

void key_columns__add(const struct key_columns *keys, struct table *table)
{
	if (keys->varying.nr > PARAM_COLUMNS_MAX)
		table__columns(table, { "parameters", .key = true });
	else
		fields__for_each(param, &keys->varying)
			table__columns(table,
				       { param->name, .align = ALIGN_RIGHT,
					 .key = true });
	table__columns(table,
		       { "workload", .align = ALIGN_RIGHT, .key = true,
			 .omitted = !keys->workloads },
		       { "series", .key = true, .omitted = !keys->sides });
}

static const char *unshared_text(const struct key_columns *keys,
				 const struct fields *all)
{
	struct fields own = fields__without(all, &keys->shared);
	const char *text = params__text(&own, &own);

	fields__exit(&own);
	return *text ? text : intern("-");
}

static void add_cell(struct table *table, const char *old, const char *new)
{
	if (old == new)
		table__cell(table, "%s", old);
	else
		table__cell(table, "%s->%s", old, new);
}

void key_columns__add_cells(const struct key_columns *keys, struct table *table,
			    const struct fields *old, const struct fields *new,
			    int64_t workload, const char *side)
{
	if (keys->varying.nr > PARAM_COLUMNS_MAX)
		add_cell(table, unshared_text(keys, old),
			 unshared_text(keys, new));
	else
		fields__for_each(param, &keys->varying)
			add_cell(table,
				 param__text(fields__find(old, param->name)),
				 param__text(fields__find(new, param->name)));
	table__cells(table, phrase("%" PRId64, workload).text, side);
}

void key_columns__add_group(const struct key_columns *keys, struct table *table,
			    const struct group *group)
{
	const struct point *point = group->point;

	key_columns__add_cells(keys, table, &point->params, &point->params,
			       point->workload, group->side->name);
}

void key_columns__exit(struct key_columns *keys)
{
	fields__exit(&keys->varying);
	fields__exit(&keys->shared);
}

struct layout layout__of(const struct results *results)
{
	struct layout layout = {
		.results = results,
		.keys = { .varying = results__varying(results),
			  .workloads = results__has_workloads(results),
			  .sides = results__has_sides(results) }
	};

	layout.keys.shared = fields__without(&results->points[0]->params,
					     &layout.keys.varying);
	return layout;
}

static const char *join(const char *first, const char *separator,
			const char *second)
{
	return intern_format("%s%s%s", first, *first ? separator : "", second);
}

static struct phrase workload_text(const struct point *point)
{
	return phrase("workload %" PRId64, point->workload);
}

const char *layout__group_title(const struct layout *layout,
				const struct group *group)
{
	const struct point *point = group->point;
	const char *title = params__text(&point->params, &layout->keys.varying);

	if (point->sibling != point)
		title = join(title, ", ", workload_text(point).text);
	return layout->keys.sides ? join(title, ", ", group->side->name) :
				    title;
}

const char *layout__curve_title(const struct layout *layout,
				const struct curves *curves,
				const struct curve *curve)
{
	const struct point *point = curve->last->point;
	const char *side = curve->last->side->name;
	const char *title = params__text(&point->params, &curves->others);

	if (layout->keys.workloads)
		title = join(title, " ", workload_text(point).text);
	if (!layout->keys.sides)
		return title;
	return *title ? intern_format("%s, %s", side, title) : side;
}

void add_params_caption(struct document *document, const struct fields *params)
{
	const char *text = params__text(params, NULL);

	if (*text)
		document__add_text(document, ELEMENT_CAPTION, "%s", text);
}

void add_cut_caption(struct document *document, size_t shown, size_t nr,
		     const char *what)
{
	if (nr > shown)
		document__add_text(document, ELEMENT_CAPTION,
				   "The first %zu of %zu %s are drawn.", shown,
				   nr, what);
}
