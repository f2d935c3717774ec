/*
 * The help and listings of `perfkit bench`, from the benchmarks' descriptors.
 */
#include "cli/bench-line.h"

#include "ui/term/term.h"

/* In perf's layout, which scripts read. */
static void list_item(const char *name, const char *summary)
{
	printf("%14s: %s\n", name, summary);
}

static void print_example(const struct benchmark *bench)
{
	const char *name = benchmark__short_name(bench);
	char line[128];

	snprintf(line, sizeof(line), "perfkit bench %.*s %s %s",
		 (int)(name - 1 - bench->pk.name), bench->pk.name, name,
		 bench->pk.example ? bench->pk.example : "");
	print_examples(text__trim(line));
}

void bench_help__list_collections(const struct command *command)
{
	printf("usage: perfkit bench %s\n", command->arguments);
	term__print(stdout, STYLE_BOLD, "\nCollections:\n");
	for (const struct collection *collection = collections;
	     collection->name; collection++)
		list_item(collection->name, collection->summary);
	list_item("all", "Run every benchmark");
	print_options("Common options", command->options, NULL);
	print_examples(command->example);
}

void bench_help__list_benchmarks(const struct collection *collection,
				 const struct pk_option *options)
{
	printf("usage: perfkit bench [common options] %s BENCHMARK [options]\n",
	       collection->name);
	term__print(stdout, STYLE_BOLD, "\nBenchmarks:\n");
	collection__for_each(bench, collection)
		list_item(benchmark__short_name(bench), bench->pk.summary);
	list_item("all",
		  phrase("Run every %s benchmark", collection->name).text);
	if (options)
		print_options("Options, each for the benchmarks that have it",
			      options, NULL);
	print_examples(
		phrase("perfkit bench --time 100ms %s all", collection->name)
			.text);
}

void bench_help__describe(const struct benchmark *bench,
			  const struct pk_option *own,
			  const struct pk_option *common)
{
	const char *name = benchmark__short_name(bench);

	printf("usage: perfkit bench [common options] %.*s %s [options]\n\n",
	       (int)(name - 1 - bench->pk.name), bench->pk.name, name);
	term__wrap(stdout, 0, bench->pk.summary);
	print_options("Options", own, NULL);
	print_options("Common options", common, own);
	putchar('\n');
	term__wrap(
		stdout, 0,
		"A number that changes the work may be a list or range, to sweep it: 1,8,64 or 1..256 (doubling) or 4..32:4 (in steps).");
	print_example(bench);
}

void bench_help__list_each(const struct benchmark *bench)
{
	const char *const *choices =
		opt__find(bench->pk.options, bench->each)->choices;

	printf("Available %ss:\n", bench->each);
	for (size_t i = 0; choices[i]; i++)
		printf("\t%s ... %s\n", choices[i], bench->each_help[i]);
}
