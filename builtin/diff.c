/* perfkit diff: compares records that were saved earlier. */
#include <stdlib.h>
#include <string.h>

#include "cli/judge.h"

struct diff {
	struct judge judge;
	const char *labels;
	struct string_list files;

	struct dataset set;
	struct series *current; /* the file being read, without --labels */
	json_t *labels_seen; /* as keys; without --labels, in this file */
};

static const struct opt options[] = {
	{ OPT_STRING(0, "labels", struct diff, labels), .value_name = "OLD,NEW",
	  .help = "take the sides from the records with these labels" },
	OPT_JUDGE(struct diff),
	{ 0 },
};

static struct series *side_labelled(const struct diff *diff, const char *label)
{
	for (size_t i = 0; i < diff->set.nr_series; i++)
		if (!strcmp(diff->set.series[i]->name, label))
			return diff->set.series[i];
	return NULL;
}

static int take_record(void *arg, json_t *record)
{
	struct diff *diff = arg;
	const char *label = json__text(record, "label");
	struct series *side = diff->current;

	if (!record__is(record, "bench"))
		return 0;
	if (label)
		json__set(diff->labels_seen, label, NULL);
	if (label && diff->labels)
		side = side_labelled(diff, label);
	if (side)
		dataset__add(&diff->set, side, record);
	return 0;
}

static int add_labelled_sides(struct diff *diff)
{
	char *copy = xstrdup(diff->labels), *rest = copy, *label;
	bool valid = true;

	while (valid && (label = strsep(&rest, ","))) {
		valid = *label && !side_labelled(diff, label);
		dataset__series(&diff->set, label, label);
	}
	free(copy);
	if (!valid || diff->set.nr_series < 2)
		return fail(
			"--labels needs two or more different labels, as in OLD,NEW, not '%s'",
			diff->labels);
	return 0;
}

static int check_usage(struct diff *diff)
{
	if (diff->files.nr < (diff->labels ? 1 : 2))
		return fail(
			"diff needs two files of records, or one and --labels OLD,NEW");
	if (diff->labels && add_labelled_sides(diff))
		return -1;
	return judge__check_files(&diff->files);
}

static int check_side(const struct diff *diff, const struct series *side)
{
	char *seen = NULL;
	const char *label;
	json_t *unused;
	int shown = 0;

	if (side->nr_records)
		return 0;
	if (!diff->labels)
		return fail("'%s' holds no records of perfkit bench",
			    side->name);
	json_object_foreach(diff->labels_seen, label, unused)
		if (shown++ < 20)
			text__append(&seen, "%s%s", seen ? ", " : "", label);
	complain(0, "no record has the label '%s'; %s%s", side->name,
		 seen ? "they have " : "none has any", seen ?: "");
	free(seen);
	return -1;
}

static int load_as_side(struct diff *diff, struct loader *loader, size_t side)
{
	const char *path = diff->files.items[side];

	diff->current = dataset__series(&diff->set, phrase("%zu", side).text,
					strcmp(path, "-") ? path :
							    "standard input");
	json_object_clear(diff->labels_seen);
	if (loader__read_file(loader, path))
		return -1;
	if (json_object_size(diff->labels_seen) > 1)
		warning("'%s' has %zu labels, which count as one side; --labels tells them apart",
			diff->current->name,
			json_object_size(diff->labels_seen));
	return 0;
}

static int load_sides(struct diff *diff, struct loader *loader)
{
	for (size_t i = 0; i < diff->files.nr; i++)
		if (diff->labels ?
			    loader__read_file(loader, diff->files.items[i]) :
			    load_as_side(diff, loader, i))
			return -1;
	for (size_t i = 0; i < diff->set.nr_series; i++)
		if (check_side(diff, diff->set.series[i]))
			return -1;
	return metrics__check(&diff->set, diff->judge.metrics);
}

static int diff_files(struct diff *diff)
{
	struct loader loader = judge__loader(take_record, diff);
	json_t *comparison;
	int status;

	if (check_usage(diff))
		return STATUS_USAGE;
	if (load_sides(diff, &loader))
		return STATUS_FAILED;
	comparison = judge__compare(&diff->judge, &diff->set, false);
	judge__print(&diff->judge, comparison);
	status = judge__status(&diff->judge, comparison, loader.nr_damaged);
	json_decref(comparison);
	return status;
}

static int run_diff(int argc, char **argv)
{
	struct diff diff = { .labels_seen = json_object() };
	int status = command__parse(&cmd_diff, argc, argv, &diff, &diff.files);

	if (status == STATUS_PROCEED)
		status = diff_files(&diff);
	dataset__exit(&diff.set);
	json_decref(diff.labels_seen);
	free(diff.files.items);
	return status;
}

const struct command cmd_diff = {
	.name = "diff",
	.summary = "Compare saved records, such as those of two kernels",
	.arguments = "[options] OLD NEW...",
	.example = "perfkit diff old.jsonl new.jsonl\n"
		   "perfkit diff --labels old,new results.jsonl",
	.options = options,
	.run = run_diff,
};
