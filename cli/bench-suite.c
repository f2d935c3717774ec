/* Merges the members' options by name, and deals them out again. */
#include "cli/bench-suite.h"

#include <stdlib.h>
#include <string.h>

static void add_member(struct suite *suite, const struct benchmark *bench)
{
	array_for_each(member, suite->members, suite->nr_members)
		if (*member == bench)
			return;
	array_push(suite->members, suite->nr_members, bench);
}

/* "futex/wake", "futex/all" and "futex" need no collection before them. */
static bool add_named(struct suite *suite, const struct collection *collection,
		      const char *name)
{
	const struct benchmark *named;

	if (!collection && strcmp(name, "all") != 0) {
		collection = collection__find(name__collection(name));
		if (!collection)
			return false;
		name = name__benchmark(name);
	}
	if (!strcmp(name, "all")) {
		collection__for_each(bench, collection)
			add_member(suite, bench);
		suite->has_collection = true;
		return true;
	}
	named = collection__benchmark(collection, name);
	if (named)
		add_member(suite, named);
	return named;
}

const char *name__collection(const char *name)
{
	return intern_format("%.*s", (int)strcspn(name, "/"), name);
}

const char *name__benchmark(const char *name)
{
	const char *slash = strchr(name, '/');

	return slash ? slash + 1 : "all";
}

const char *suite__add(struct suite *suite, const struct collection *collection,
		       const char *names)
{
	char *copy = xstrdup(names), *rest = copy;
	const char *name, *unknown = NULL;

	while (!unknown && (name = strsep(&rest, ",")))
		if (!add_named(suite, collection, name))
			unknown = intern(name);
	free(copy);
	return unknown;
}

static const struct pk_option *find_letter(const struct pk_option *table,
					   char letter)
{
	opt__for_each(opt, table)
		if (opt->letter == letter)
			return opt;
	return NULL;
}

/* The name that the members give to @letter; NULL if none, or several. */
static const char *agree_on_letter(struct suite *suite, char letter)
{
	const char *name = NULL, *owner = NULL;

	array_for_each(member, suite->members, suite->nr_members) {
		const struct pk_option *opt = find_letter((*member)->pk.options,
							  letter);

		if (opt && name && strcmp(opt->name, name) != 0) {
			suite->refusals[(int)letter] = intern_format(
				"-%c is --%s in %s but --%s in %s; give the long name",
				letter, name, owner, opt->name,
				(*member)->pk.name);
			return NULL;
		}
		if (opt && !name) {
			name = opt->name;
			owner = (*member)->pk.name;
		}
	}
	return name;
}

void suite__merge_options(struct suite *suite, const struct pk_option *common)
{
	size_t nr = 0;

	array_push(suite->options, nr, (struct pk_option){ 0 });
	array_for_each(member, suite->members, suite->nr_members) {
		opt__for_each(opt, (*member)->pk.options) {
			if (opt__find(suite->options, opt->name))
				continue;
			suite->options[nr - 1] = *opt;
			suite->options[nr - 1].letter = 0;
			suite->options[nr - 1].abbreviable = false;
			array_push(suite->options, nr, (struct pk_option){ 0 });
		}
	}
	for (int letter = 1; letter < NR_LETTERS; letter++) {
		const char *name = find_letter(common, (char)letter) ?
					   NULL :
					   agree_on_letter(suite, (char)letter);

		array_for_each(opt, suite->options, nr - 1)
			if (name && !strcmp(opt->name, name))
				opt->letter = (char)letter;
	}
}

int suite__select_options(const struct suite *suite,
			  const struct benchmark *member,
			  const struct opt_line *line, struct opt_line *own)
{
	array_for_each(use, line->uses, line->nr_uses) {
		struct opt_use selected = *use;

		if (opt__find(suite->options, use->opt->name) == use->opt)
			selected.opt = opt__find(member->pk.options,
						 use->opt->name);
		if (!selected.opt)
			continue;
		if (opt__takes_value(selected.opt) !=
		    opt__takes_value(use->opt))
			return fail(
				"--%s takes a value in only some of these benchmarks; run them apart",
				use->opt->name);
		array_push(own->uses, own->nr_uses, selected);
	}
	return 0;
}

void suite__exit(struct suite *suite)
{
	free(suite->members);
	free(suite->options);
}
