/* Common options may stand before or after the names, or in the environment. */
#include "cli/bench-line.h"

#include <stdlib.h>
#include <string.h>

#include "record/fields.h"

#define ENVIRONMENT "PERFKIT_BENCH_OPTS"
#define MAX_TRIALS 100000

static const char *const formats[] = { BASIC_FORMAT_NAMES, "csv", "go", NULL };

const struct pk_option bench_common_options[] = {
	{ OPT_CONFIG(PK_CHOICE, 'f', "format", format), .choices = formats,
	  .abbreviable = true, .help = "how to print the result" },
	{ OPT_CONFIG(OPT_PRESET, 0, "json", format), .initial = FORMAT_JSON,
	  .help = "short for --format json" },
	{ OPT_CONFIG(PK_INT, 'r', "repeat", repeat, 1, MAX_REPEAT),
	  .abbreviable = true, .help = "runs (default 10)" },
	{ OPT_CONFIG(PK_DURATION, 0, "time", time, NSEC_PER_USEC, MAX_TIME),
	  .help = "wall time for each record, split over the runs" },
	{ OPT_CONFIG(PK_INT, 0, "rounds", rounds, 1, MAX_LOOPS),
	  .help = "rounds in each run" },
	{ OPT_CONFIG(PK_INT, 0, "trials", trials, 1, MAX_TRIALS), .initial = 1,
	  .help = "repeat the whole measurement, in fresh processes" },
	{ OPT_CONFIG(OPT_CPUS, 0, "cpus", cpus),
	  .help = "CPUs to use (default: the inherited ones)" },
	OPT_LOAD,
	{ OPT_CONFIG(PK_FLAG, 0, "classic", classic),
	  .help = "use perf's workload, placement, pauses and durations" },
	{ OPT_CONFIG(PK_FLAG, 0, "why", why),
	  .help = "also list the costliest functions, and count switches, faults and the like" },
	{ OPT_CONFIG(PK_STRING, 'o', "output", output), .value_name = "FILE",
	  .help = "append the records to FILE" },
	{ OPT_CONFIG(PK_STRING, 0, "label", label),
	  .help = "a name to store in the records" },
	{ OPT_CONFIG(PK_STRING, 0, "tag", tag), .value_name = "KEY=VALUE",
	  .help = TAG_HELP },
	{ 0 },
};

static bool is_length(const struct opt_use *use)
{
	const size_t offset = use->opt->offset;

	return use->opt->in_trial &&
	       (offset == offsetof(struct bench_config, time) ||
		offset == offsetof(struct bench_config, rounds) ||
		offset == offsetof(struct bench_config, runtime) ||
		offset == offsetof(struct bench_config, loops));
}

/* Finds the one option that says how long to measure, if there is one. */
static int find_length(const struct opt_line *line,
		       const struct pk_option **length)
{
	*length = NULL;
	for (size_t i = 0; i < line->nr_uses; i++) {
		const struct opt_use *use = &line->uses[i];

		if (!is_length(use) || use->negated)
			continue;
		if (*length && *length != use->opt)
			return fail(
				"--%s and --%s both say how long to measure; give one",
				(*length)->name, use->opt->name);
		*length = use->opt;
	}
	return 0;
}

static int scan_environment(struct bench_line *line, struct opt_line *found)
{
	const struct opt_syntax syntax = { .command = "bench",
					   .own = bench_common_options };
	const char *value = getenv(ENVIRONMENT);
	struct bench_config scratch = { 0 };
	char **words = NULL, *rest;
	const struct pk_option *length;
	size_t nr = 0;
	int error;

	line->environment = xasprintf("bench %s", value ? value : "");
	for (char *word = strtok_r(line->environment, " \t\r\n", &rest); word;
	     word = strtok_r(NULL, " \t\r\n", &rest))
		array_push(words, nr, word);

	complain__set_source(ENVIRONMENT);
	error = opt_line__scan(found, &syntax, (int)nr, words) < 0 ?
			-1 :
			find_length(found, &length);
	if (!error && found->words.nr)
		error = fail(
			"'%s' is not an option; it holds only common options, with no quoting",
			found->words.items[0]);
	for (size_t i = 0; i < found->nr_uses && !error; i++)
		if (!found->uses[i].opt->param)
			error = opt__apply(&found->uses[i], &scratch);
	complain__set_source(NULL);
	free(words);
	return error;
}

/* Puts the environment's options first, so that typed ones override them. */
static int merge(struct bench_line *line, const struct opt_line *typed)
{
	struct opt_line *all = &line->options;
	struct opt_line inherited = { 0 };
	const struct pk_option *length;
	int error = find_length(typed, &length);

	if (!error)
		error = scan_environment(line, &inherited);

	if (line->as_perf)
		array_push(all->uses, all->nr_uses,
			   (struct opt_use){
				   .opt = opt__find(bench_common_options,
						    "classic") });
	for (size_t i = 0; i < inherited.nr_uses; i++)
		if (!length || !is_length(&inherited.uses[i]))
			array_push(all->uses, all->nr_uses, inherited.uses[i]);
	for (size_t i = 0; i < typed->nr_uses; i++)
		array_push(all->uses, all->nr_uses, typed->uses[i]);
	opt_line__exit(&inherited);
	return error;
}

static int read_tags(struct bench_line *line)
{
	const struct pk_option *tag = opt__find(bench_common_options, "tag");

	array_for_each(use, line->options.uses, line->options.nr_uses) {
		if (use->opt != tag)
			continue;
		if (use->negated)
			fields__exit(&line->tags);
		else if (tags__parse(&line->tags, use->value))
			return -1;
	}
	return 0;
}

/* A parameter may be a list, so it is left to the plan. */
static int read_common(struct bench_line *line)
{
	opt__set_defaults(bench_common_options, &line->config);
	for (size_t i = 0; i < line->options.nr_uses; i++) {
		const struct opt_use *use = &line->options.uses[i];

		if (opt__find(bench_common_options, use->opt->name) ==
			    use->opt &&
		    !use->opt->param && opt__apply(use, &line->config))
			return -1;
	}
	/* A guest's output is for the host, which wants records. */
	if (getenv(GUEST_VARIABLE))
		line->config.format = FORMAT_JSON;
	return 0;
}

/*
 * Refuses a typed --rounds if no named benchmark has rounds. With `all`, or
 * from the environment, it is ignored instead.
 */
static int check_rounds(const struct bench_line *line,
			const struct opt_line *typed)
{
	const struct suite *suite = &line->suite;

	if (!line->by_name || !opt_line__value(typed, "rounds"))
		return 0;
	array_for_each(member, suite->members, suite->nr_members)
		if ((*member)->pk.round && !(*member)->whole_runs)
			return 0;
	return fail(
		"%s has %srounds; use --time or --repeat instead of --rounds",
		line->bench ? line->bench->pk.name : "none of these",
		line->bench ? "no " : "");
}

/* "Unknown collection" is perf's wording, which test farms take for a skip. */
static int unknown_collection(const char *name)
{
	struct suggestion guess = { .typed = name };

	for (const struct collection *collection = collections;
	     collection->name; collection++) {
		if (collection__benchmark(collection, name)) {
			complain(
				0,
				"Unknown collection: '%s'; did you mean '%s %s'?",
				name, collection->name, name);
			return STATUS_USAGE;
		}
		suggestion__offer(&guess, collection->name);
	}
	suggestion__offer(&guess, "all");
	if (guess.best)
		complain(0, "Unknown collection: '%s'; did you mean '%s'?",
			 name, guess.best);
	else
		complain(0, "Unknown collection: '%s'; see 'perfkit bench'",
			 name);
	return STATUS_USAGE;
}

static int unknown_benchmark(const struct collection *collection,
			     const char *name)
{
	struct suggestion guess = { .typed = name };

	collection__for_each(bench, collection)
		suggestion__offer(&guess, benchmark__short_name(bench));
	suggestion__offer(&guess, "all");
	if (guess.best)
		complain(0, "unknown benchmark '%s' in %s; did you mean '%s'?",
			 name, collection->name, guess.best);
	else
		complain(0, "unknown benchmark '%s'; see 'perfkit bench %s'",
			 name, collection->name);
	return STATUS_USAGE;
}

/* Scans up to the next word, and moves on to it. At the end *@argc is 0. */
static int scan_to_word(struct opt_line *typed, int *argc, char ***argv)
{
	const struct opt_syntax syntax = { .command = "bench",
					   .own = bench_common_options,
					   .stop_at_word = true };
	const int next = opt_line__scan(typed, &syntax, *argc, *argv);

	if (next < 0)
		return -1;
	*argc -= next;
	*argv += next;
	return 0;
}

/* Narrows `all` to the benchmarks that perf has, unless it has none of them. */
static void keep_members_for_perf(struct bench_line *line)
{
	struct suite *suite = &line->suite;
	size_t nr = 0;

	array_for_each(member, suite->members, suite->nr_members)
		if ((*member)->in_perf)
			suite->members[nr++] = *member;
	if (nr)
		suite->nr_members = nr;
}

static int unknown_member(const struct collection *collection, const char *name)
{
	if (collection)
		return unknown_benchmark(collection, name);
	collection = collection__find(name__collection(name));
	return collection ?
		       unknown_benchmark(collection, name__benchmark(name)) :
		       unknown_collection(name__collection(name));
}

static int choose_members(struct bench_line *line, const char *names)
{
	const char *unknown = suite__add(&line->suite, line->collection, names);

	if (line->as_perf && (unknown || strpbrk(names, ",/")))
		return STATUS_HAND_OVER;
	if (unknown)
		return unknown_member(line->collection, unknown);
	line->by_name = !line->suite.has_collection;
	if (line->by_name && !strchr(names, ',')) {
		line->bench = line->suite.members[0];
		line->collection = collection__find(
			name__collection(line->bench->pk.name));
	} else if (line->as_perf) {
		keep_members_for_perf(line);
	} else {
		suite__merge_options(&line->suite, bench_common_options);
	}
	return STATUS_PROCEED;
}

/* Reads the collection and the benchmark. argv[0] is then the last of them. */
static int scan_names(struct bench_line *line, struct opt_line *typed,
		      int *argc, char ***argv)
{
	if (scan_to_word(typed, argc, argv))
		return STATUS_USAGE;
	if (!*argc) {
		if (!line->prints_no_help)
			bench_help__list_collections(line->command);
		return STATUS_OK;
	}
	if (word__names_suite(**argv))
		return choose_members(line, **argv);
	line->collection = collection__find(**argv);
	if (!line->collection)
		return line->as_perf ? STATUS_HAND_OVER :
				       unknown_collection(**argv);

	if (scan_to_word(typed, argc, argv))
		return STATUS_USAGE;
	if (!*argc) {
		if (!line->prints_no_help)
			bench_help__list_benchmarks(line->collection, NULL);
		return STATUS_OK;
	}
	return choose_members(line, **argv);
}

static const struct pk_option *own_options(const struct bench_line *line)
{
	const struct benchmark *bench = line->bench;

	if (!bench)
		return line->suite.options;
	return line->as_perf && bench->perf_options ? bench->perf_options :
						      bench->pk.options;
}

static bool serve_help(const struct bench_line *line,
		       const struct opt_line *typed)
{
	const struct benchmark *bench = line->bench;
	const char *each = bench && bench->each ?
				   opt_line__value(typed, bench->each) :
				   NULL;

	if (each && (!strcmp(each, "help") || !strcmp(each, "h")))
		bench_help__list_each(bench);
	else if (!typed->help)
		return false;
	else if (bench)
		bench_help__describe(bench, own_options(line),
				     bench_common_options);
	else if (line->collection)
		bench_help__list_benchmarks(line->collection,
					    line->suite.options);
	else
		bench_help__list_collections(line->command);
	return true;
}

static int scan_rest(struct bench_line *line, struct opt_line *typed, int argc,
		     char **argv)
{
	const struct benchmark *bench = line->bench;
	const struct phrase command =
		bench || (line->collection && !line->as_perf) ?
			phrase("bench %s %s", line->collection->name,
			       bench ? benchmark__short_name(bench) : "all") :
			phrase("bench");
	const struct opt_syntax syntax = { .command = command.text,
					   .own = own_options(line),
					   .inherited = bench_common_options,
					   .refusals = line->suite.refusals };

	if (opt_line__scan(typed, &syntax, argc, argv) < 0)
		return STATUS_USAGE;
	if (line->prints_no_help ? typed->help : serve_help(line, typed))
		return STATUS_OK;
	if (typed->words.nr && !(bench && line->collection->ignores_words)) {
		complain(0, "unexpected argument '%s'; see 'perfkit %s --help'",
			 typed->words.items[0], command.text);
		return STATUS_USAGE;
	}
	if (merge(line, typed) || read_common(line) || read_tags(line) ||
	    check_rounds(line, typed))
		return STATUS_USAGE;
	if (typed->words.nr)
		warning("warning: ignoring the argument '%s', as perf does",
			typed->words.items[0]);
	return STATUS_PROCEED;
}

int bench_line__parse(struct bench_line *line, int argc, char **argv)
{
	struct opt_line typed = { 0 };
	int status;

	line->command_line = command_line__of(argc, argv, NULL);
	status = scan_names(line, &typed, &argc, &argv);
	if (status == STATUS_PROCEED)
		status = scan_rest(line, &typed, argc, argv);
	opt_line__exit(&typed);
	return status;
}

void bench_line__exit(struct bench_line *line)
{
	opt_line__exit(&line->options);
	fields__exit(&line->tags);
	suite__exit(&line->suite);
	free(line->environment);
}
