/* The default sweep and the text of every benchmark in the collection. */
#include "bench/scale/scale.h"

/* Powers of two, and then all the CPUs. */
char *scale__task_counts(const struct cpuset *cpus)
{
	const int nr = cpuset__count(cpus);

	return xasprintf(powerof2(nr) ? "1..%d" : "1..%d,%d", nr, nr);
}

void scale__print(const struct printer *printer)
{
	const char *each = printer->bench->each;
	const int64_t tasks = printer__param(printer, "threads");
	const char *kind = printer__flag(printer, "processes") ?
				   (tasks == 1 ? "process" : "processes") :
				   (tasks == 1 ? "thread" : "threads");

	print_summary(printer, "%" PRId64 " %s%s.", tasks, kind,
		      each ? phrase(", %s %s", each,
				    printer__choice(printer, each))
				      .text :
			     "");
	print_headline(printer, "Total rate");
}
