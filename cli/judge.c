/* How the commands that judge results read them. */
#include "cli/judge.h"

#include <string.h>

#include "bench/bench.h"

static struct known_benchmark look_up_benchmark(const char *name,
						const struct fields *params)
{
	collection__for_each(bench, NULL) {
		const struct pk_benchmark *pk = &bench->pk;

		/* The headline of a loop is named after its unit. */
		if (!strcmp(pk->name, name))
			return (struct known_benchmark){
				.workload = bench->workload_of ?
						    bench->workload_of(params) :
						    MAX(pk->workload, 1),
				.headline = pk->metrics ? pk->metrics->name :
							  NULL,
			};
	}
	return (struct known_benchmark){ 0 };
}

struct loader judge__loader(int (*take)(void *arg, struct record *record),
			    void *arg)
{
	return (struct loader){ .take = take,
				.arg = arg,
				.complete = bench__complete_params,
				.describe = bench__describe_params,
				.look_up = look_up_benchmark };
}

int judge__check_files(const struct string_list *files)
{
	size_t nr = 0;

	for (size_t i = 0; i < files->nr; i++)
		nr += !strcmp(files->items[i], "-");
	return nr > 1 ? fail("standard input ('-') can be read only once") : 0;
}
