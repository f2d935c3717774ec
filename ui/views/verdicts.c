#include "ui/views/verdicts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "record/params.h"
#include "ui/units.h"

/* A longer name would not fit above its column. */
#define TAG_MAX 8
#define RATE_UNIT "ops/s"

struct phrase format_change(double percent)
{
	if (fabs(percent) >= 1e6)
		return phrase("%+.0e", percent);
	return phrase("%+.*f", fabs(percent) < 99.95,
		      fabs(percent) < 0.05 ? 0 : percent);
}

const char *direction_text(int better)
{
	return better < 0 ? ", lower is better" :
	       better	  ? ", higher is better" :
			    "";
}

char *machine__cpu_text(const json_t *machine)
{
	const char *cpus = json__text(machine, "cpus");

	return xasprintf("%s%s%s",
			 json__text(machine, "cpu_name")      ?:
				 json__text(machine, "cpuid") ?:
								"unknown",
			 cpus ? ", CPUs " : "", cpus ?: "");
}

/* The sides' own names if all are short and distinct; else old and new. */
static json_t *make_tags(const json_t *sides)
{
	const size_t nr = MAX(json_array_size(sides), 2);
	json_t *tags = json_array(), *seen = json_object();

	for (size_t i = 0; i < nr; i++) {
		const char *name = json__text(json_array_get(sides, i), "name");

		if (name && *name && strlen(name) <= TAG_MAX)
			json__set(seen, name, NULL);
	}
	for (size_t i = 0; i < nr; i++) {
		const char *name = json__text(json_array_get(sides, i), "name");

		json_array_append_new(
			tags, json_string(json_object_size(seen) == nr ?
						  name :
						  side_name(i, nr).text));
	}
	json_decref(seen);
	return tags;
}

static const char *tag_at(const json_t *tags, size_t side)
{
	return json_string_value(json_array_get(tags, side)) ?: "new";
}

static void add_sides(struct sheet *sheet, const json_t *sides,
		      const json_t *tags)
{
	char *cpu = machine__cpu_text(
		json_object_get(json_array_get(sides, 0), "machine"));
	json_t *side;
	size_t i;

	sheet__add(sheet, PART_FACT, "CPU: %s", cpu);
	json_array_foreach(sides, i, side) {
		const char *kernel =
			json__text(json_object_get(side, "machine"), "kernel");
		const char *command = json__text(side, "command");
		const char *name = json__text(side, "name") ?: "";
		const bool named = strcmp(name, tag_at(tags, i)) != 0;

		sheet__add(sheet, PART_FACT, "%s: Linux %s%s%s%s%s",
			   tag_at(tags, i), kernel ?: "of unknown version",
			   named ? ", " : "", named ? name : "",
			   command ? ", " : "", command ?: "");
	}
	free(cpu);
}

struct block {
	json_t *rows;
	const json_t *tags;
	json_t *keys; /* the params that vary */
	bool workloads;
};

static void survey(struct block *block)
{
	const json_t *first = json_array_get(block->rows, 0);
	const json_t *params = json_object_get(first, "params");
	json_t *row;
	size_t i;

	json_array_foreach(block->rows, i, row) {
		params__add_differing(block->keys, params,
				      json_object_get(row, "params"));
		params__add_differing(block->keys, params,
				      json_object_get(row, "new_params") ?:
					      params);
		block->workloads |= json__integer(row, "workload") !=
				    json__integer(first, "workload");
	}
}

static void add_heading(struct sheet *sheet, const struct block *block)
{
	const json_t *row = json_array_get(block->rows, 0);
	const char *other = json__text(row, "new_benchmark");
	const char *better = json__text(row, "better") ?: "";
	const bool rate = !strcmp(json__text(row, "unit"), RATE_UNIT);
	json_t *shared = params__without(json_object_get(row, "params"),
					 block->keys);
	char *params = params__text(shared, NULL);

	sheet__add(sheet, PART_HEADING, "%s%s%s: %s%s%s",
		   json__text(row, "benchmark"), other ? " -> " : "",
		   other ?: "", json__text(row, "metric"),
		   rate ? " in " RATE_UNIT : "",
		   direction_text(!strcmp(better, "higher") -
				  !strcmp(better, "lower")));
	if (*params)
		sheet__add(sheet, PART_CAPTION, "%s", params);
	json_decref(shared);
	free(params);
}

static void add_columns(struct part *part, const struct block *block)
{
	const bool many_sides = json_array_size(block->tags) > 2;
	struct table *table = &part->table;
	const char *key;
	json_t *unused;

	json_object_foreach(block->keys, key, unused)
		table__column(table, ALIGN_RIGHT, key);
	if (block->workloads)
		table__column(table, ALIGN_RIGHT, "workload");
	if (many_sides)
		table__column(table, ALIGN_LEFT, "side");
	part->nr_keys = table->nr_columns;
	table__column(table, ALIGN_RIGHT, tag_at(block->tags, 0));
	table__column(table, ALIGN_RIGHT,
		      many_sides ? "new" : tag_at(block->tags, 1));
	table__column(table, ALIGN_RIGHT, "change");
	table__column(table, ALIGN_RIGHT, "95% interval");
	table__column(table, ALIGN_RIGHT, "n");
	table__column(table, ALIGN_LEFT, "verdict");
}

static void add_keys(struct table *table, const struct block *block,
		     const json_t *row)
{
	const json_t *params = json_object_get(row, "params");
	const json_t *new_params = json_object_get(row, "new_params") ?: params;
	const char *key;
	json_t *unused;

	json_object_foreach(block->keys, key, unused) {
		char *old = param__text(key, json_object_get(params, key));
		char *new = param__text(key, json_object_get(new_params, key));

		if (strcmp(old, new) != 0)
			text__append(&old, "->%s", new);
		table__cell(table, "%s", old);
		free(old);
		free(new);
	}
	if (block->workloads)
		table__cell(table, "%" PRId64, json__integer(row, "workload"));
	if (json_array_size(block->tags) > 2)
		table__cell(table, "%s",
			    tag_at(block->tags, json__integer(row, "side")));
}

static void add_figure(struct table *table, const json_t *row, const char *key)
{
	struct phrase figure = units__figure(json__number(row, key),
					     json__text(row, "unit"));
	char *unit = strstr(figure.text, " " RATE_UNIT);

	/* It is in the heading, which leaves room for a column of params. */
	if (unit && !strcmp(json__text(row, "unit"), RATE_UNIT))
		*unit = '\0';
	table__cell(table, "%s", figure.text);
}

static void add_verdict(struct table *table, const json_t *row)
{
	const char *verdict = json__text(row, "verdict");
	const int64_t needed = json__integer(row, "needed");

	table__cell(table, "%s%s%s", verdict,
		    json__flag(row, "provisional") ? "*" : "",
		    needed ? phrase(" ~%" PRId64, needed).text : "");
	table__style(table, !strcmp(verdict, "better") ? STYLE_GOOD :
			    !strcmp(verdict, "worse")  ? STYLE_BAD :
			    !strcmp(verdict, "same")   ? STYLE_PLAIN :
							 STYLE_NOTICE);
}

static void add_row(struct table *table, const struct block *block,
		    const json_t *row)
{
	const double change = json__number(row, "change");
	const double low = json__number(row, "low");
	const int64_t nr_old = json__integer(row, "n_old");
	const int64_t nr_new = json__integer(row, "n_new");

	add_keys(table, block, row);
	add_figure(table, row, "old");
	add_figure(table, row, "new");
	if (isnan(change))
		table__cell(table, "-");
	else
		table__cell(table, "%s%%", format_change(change).text);
	if (isnan(low))
		table__cell(table, "-");
	else
		table__cell(table, "[%s, %s]", format_change(low).text,
			    format_change(json__number(row, "high")).text);
	if (nr_old == nr_new)
		table__cell(table, "%" PRId64, nr_old);
	else
		table__cell(table, "%" PRId64 "/%" PRId64, nr_old, nr_new);
	add_verdict(table, row);
}

static void add_block(struct sheet *sheet, json_t *rows, const json_t *tags)
{
	struct block block = { rows, tags, json_object(), false };
	struct part *part;
	json_t *row;
	size_t i;

	survey(&block);
	add_heading(sheet, &block);
	part = sheet__add_table(sheet);
	part->rows = json_incref(rows);
	add_columns(part, &block);
	json_array_foreach(rows, i, row)
		add_row(&part->table, &block, row);
	json_decref(block.keys);
}

void sheet__add_comparison(struct sheet *sheet, const json_t *comparison)
{
	const json_t *sides = json_object_get(comparison, "sides");
	json_t *tags = make_tags(sides), *blocks = json_object(), *value;
	const char *key;
	size_t i;

	add_sides(sheet, sides, tags);
	json_array_foreach(json_object_get(comparison, "rows"), i, value) {
		char *name = xasprintf("%s\n%s\n%s\n%s",
				       json__text(value, "benchmark"),
				       json__text(value, "new_benchmark") ?: "",
				       json__text(value, "metric"),
				       json__text(value, "unit"));

		if (!json_object_get(blocks, name))
			json__set(blocks, name, json_array());
		json_array_append(json_object_get(blocks, name), value);
		free(name);
	}
	json_object_foreach(blocks, key, value)
		add_block(sheet, value, tags);
	sheet__add_notes(sheet, comparison, tags);
	json_decref(blocks);
	json_decref(tags);
}

void comparison__print_simple(const json_t *comparison, FILE *file)
{
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(comparison, "rows"), i, row) {
		const double change = json__number(row, "change");
		char *params = params__plain(json_object_get(row, "params"));
		char *raw = xasprintf(
			"%s %s %s %s %s", json__text(row, "verdict"),
			isnan(change) ? "-" : phrase("%+.2f", change).text,
			json__text(row, "benchmark"), json__text(row, "metric"),
			params);
		char *line = text__printable(text__trim(raw));

		fprintf(file, "%s\n", line);
		free(line);
		free(raw);
		free(params);
	}
}
