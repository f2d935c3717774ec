/* perfkit diff: compares records that were saved earlier. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/drift.h"
#include "analysis/query.h"
#include "builtin/builtin.h"
#include "cli/filter.h"
#include "cli/judge.h"
#include "record/import/extract.h"

#define LABELS_SHOWN 20

struct diff {
	struct judge judge;
	const char *labels;
	bool adjust;
	struct string_list files, names, extracts;
	struct filter filter;

	struct extractors extractors;
	struct dataset set;
};

static const struct pk_option options[] = {
	{ PK_STRING(0, "labels", struct diff, labels), .value_name = "OLD,NEW",
	  .help = "take the sides from the records with these labels" },
	OPT_FILTER(struct diff),
	{ OPT_STRINGS(0, "name", struct diff, names), .value_name = "NAME",
	  .help = "what to call a side; once for each" },
	{ PK_FLAG(0, "adjust", struct diff, adjust),
	  .help = "take the machine's own speed out of the metrics that follow it" },
	{ OPT_STRINGS(0, "extract", struct diff, extracts),
	  .value_name = "NAME=REGEX", .help = EXTRACT_HELP },
	OPT_JUDGE(struct diff),
	{ 0 },
};

static int take_record(void *arg, struct record *record)
{
	struct diff *diff = arg;
	struct sides *sides = &diff->set.sides;

	if (record->kind == RECORD_BENCH &&
	    filter__apply(&diff->filter, record)) {
		/* The first value to appear is the baseline. */
		if (diff->filter.sides && !diff->labels)
			sides__add(sides, record->label);
		dataset__add(&diff->set, record);
	}
	record__delete(record);
	if (diff->filter.sides && sides->nr > SIDES_MAX)
		return fail("'%s' has more values than the limit of %d sides",
			    diff->filter.sides, SIDES_MAX);
	return 0;
}

static int add_labelled_sides(struct diff *diff)
{
	char *copy = xstrdup(diff->labels), *rest = copy, *label;
	bool valid = true;

	while (valid && (label = strsep(&rest, ",")))
		valid = sides__add(&diff->set.sides, label);
	free(copy);
	if (!valid || diff->set.sides.nr < 2)
		return fail(
			"--labels needs two or more different labels, as in OLD,NEW, not '%s'",
			diff->labels);
	return 0;
}

static int ask_for_sides(void)
{
	return fail(
		"diff needs two files of records, or one and --labels OLD,NEW or --sides NAME, or one of several commands");
}

static enum side_rule choose_rule(const struct diff *diff)
{
	if (diff->labels || diff->filter.sides)
		return SIDES_BY_LABEL;
	return diff->files.nr > 1 ? SIDES_BY_FILE : SIDES_BY_ORIGIN;
}

/* Labels do not say which side is the baseline; commands have an order. */
static int check_commands(const struct sides *sides)
{
	for (size_t i = 0; i < sides->nr; i++)
		if (!sides->items[i]->nr_of_commands)
			return ask_for_sides();
	return sides->nr < 2 ? ask_for_sides() : 0;
}

static int check_usage(struct diff *diff)
{
	if (!diff->files.nr || (choose_rule(diff) == SIDES_BY_ORIGIN &&
				strcmp(*diff->files.items, "-") != 0 &&
				access(*diff->files.items, F_OK)))
		return ask_for_sides();
	if (diff->adjust && judge__is_gate(&diff->judge))
		return fail(
			"--adjust cannot decide a gate, since it would hide a kernel that slows everything; leave it out");
	if ((diff->labels && add_labelled_sides(diff)) ||
	    filter__prepare(&diff->filter))
		return -1;
	array_for_each(text, diff->extracts.items, diff->extracts.nr)
		if (extractors__add(&diff->extractors, *text))
			return -1;
	return judge__check_files(&diff->files);
}

static int check_side(const struct diff *diff, const struct side *side)
{
	const struct names *labels = &diff->set.sides.labels;
	const struct side *baseline = diff->set.sides.items[0];
	char *seen = NULL;

	if (side->labels.nr > 1)
		warning("'%s' has %zu labels, which count as one side; --labels tells them apart",
			side->name, side->labels.nr);
	else if (side->comparisons.nr > 1)
		warning("'%s' is from %zu runs of compare, which count as one side; perfkit report judges each",
			side->name, side->comparisons.nr);
	if (side->nr_records && baseline->nr_records &&
	    side->took_turns != baseline->took_turns)
		warning("only the records of '%s' took turns, which can change a figure; measure both sides the same way",
			side->took_turns ? side->name : baseline->name);
	if (side->nr_records)
		return side__check_alike(side);
	if (diff->filter.only)
		return fail("'%s' has no row that matches --only", side->name);
	if (!diff->labels)
		return fail("'%s' holds no records of perfkit bench",
			    side->name);
	for (size_t i = 0; i < MIN(labels->nr, LABELS_SHOWN); i++)
		text__append(&seen, "%s%s", i ? ", " : "", labels->items[i]);
	complain(0, "no record has the label '%s'; %s%s", side->name,
		 seen ? "they have " : "none has any", seen ?: "");
	free(seen);
	return -1;
}

static int load_sides(struct diff *diff, struct loader *loader)
{
	struct sides *sides = &diff->set.sides;

	array_for_each(path, diff->files.items, diff->files.nr) {
		sides__start_file(sides, *path);
		filter__start_file(&diff->filter);
		if (diff->extractors.nr ?
			    extractors__read_file(&diff->extractors, *path,
						  loader->take, loader->arg) :
			    loader__read_file(loader, *path))
			return -1;
	}
	if (filter__finish(&diff->filter))
		return -1;
	if (diff->filter.sides && sides->nr < 2)
		return fail("--sides found only one value of '%s', which is %s",
			    diff->filter.sides, sides->items[0]->name);
	for (size_t i = 0; i < sides->nr; i++)
		if (check_side(diff, sides->items[i]))
			return -1;
	return metrics__check(&diff->set, diff->judge.question.metrics);
}

static int name_sides(const struct sides *sides,
		      const struct string_list *names)
{
	if (names->nr && names->nr != sides->nr)
		return fail("%zu --name for %zu sides; give one for each",
			    names->nr, sides->nr);
	for (size_t i = 0; i < names->nr; i++) {
		const char *name =
			intern_take(without_secrets(xstrdup(names->items[i])));
		bool taken = !*name;

		for (size_t j = 0; j < i; j++)
			taken |= sides->items[j]->name == name;
		if (taken)
			return fail(
				"each side needs a --name of its own, not '%s'",
				name);
		sides->items[i]->name = sides->items[i]->plain_name = name;
	}
	return 0;
}

static int diff_files(struct diff *diff)
{
	struct loader loader = judge__loader(take_record, diff);
	struct result result = { 0 };
	struct names metrics;
	int status;

	diff->set.sides.rule = choose_rule(diff);
	diff->set.keep_buckets =
		metrics__fewest_rounds(diff->judge.question.metrics);
	if (check_usage(diff))
		return STATUS_USAGE;
	status = judge__check_page(&diff->judge, &diff->files);
	if (status != STATUS_PROCEED)
		return status;
	diff->set.keep_shapes = diff->judge.html;
	if (load_sides(diff, &loader))
		return STATUS_FAILED;
	if (diff->set.sides.rule == SIDES_BY_ORIGIN &&
	    check_commands(&diff->set.sides))
		return STATUS_USAGE;
	if (name_sides(&diff->set.sides, &diff->names))
		return STATUS_USAGE;
	if (diff->adjust && drift__adjust(&diff->set))
		return STATUS_FAILED;
	result.comparison = dataset__compare(&diff->set, &diff->judge.question);
	if (!result.comparison->nr_rows)
		result.advice = comparison__advise_ignoring(result.comparison);
	metrics = metrics__split(diff->judge.question.metrics);
	result.report = (struct report){ .figures = &diff->set,
					 .metrics = metrics.items,
					 .nr_metrics = metrics.nr };
	result.nr_damaged = loader.nr_damaged;
	status = result__print(&result, &diff->judge) ?
			 STATUS_FAILED :
			 result__status(&result, &diff->judge);
	comparison__delete(result.comparison);
	free(metrics.items);
	return status;
}

static int run_diff(int argc, char **argv)
{
	struct diff diff = { 0 };
	int status = command__parse(&cmd_diff, argc, argv, &diff, &diff.files);

	diff.judge.command_line = command_line__of(argc, argv, NULL);
	if (status == STATUS_PROCEED)
		status = diff_files(&diff);
	judge__exit(&diff.judge);
	dataset__exit(&diff.set);
	extractors__exit(&diff.extractors);
	free(diff.extracts.items);
	filter__exit(&diff.filter);
	free(diff.files.items);
	free(diff.names.items);
	return status;
}

const struct command cmd_diff = {
	.name = "diff",
	.summary = "Compare saved records, such as those of two kernels",
	.arguments = "[options] OLD NEW...",
	.example =
		"perfkit diff old.jsonl new.jsonl\n"
		"perfkit diff --labels old,new results.jsonl\n"
		"perfkit diff --only wake --name before --name after old.jsonl new.jsonl",
	.options = options,
	.run = run_diff,
};
