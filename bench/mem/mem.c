/* Page sizes, and perf's lines for a bandwidth. */
#include "bench/mem/mem.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* Workloads 1 and 2 have no warm-up, and may read a third as much. */
#define WARM_WORKLOAD 3

const char *const mem_page_names[] = { "4KB", "2MB", "1GB", NULL };
/* As powers of two. "4KB" stands for the base page, whatever its size. */
static const int page_shifts[] = { 0, 21, 30 };

int mem__page_flags(const struct mem_options *mem)
{
	return mem->page ?
		       MAP_HUGETLB | page_shifts[mem->page] << MAP_HUGE_SHIFT :
		       0;
}

size_t mem__page_size(const struct mem_options *mem)
{
	return mem->page ? (size_t)1 << page_shifts[mem->page] :
			   (size_t)getpagesize();
}

void mem__describe(struct pk_trial *trial)
{
	const struct mem_options *mem = pk_state(trial);
	const char *typed = trial__typed(trial, "size");
	const struct bench_config *config = trial__config(trial);
	int64_t size;

	if (config->time && !config->classic)
		trial__record(trial)->workload = WARM_WORKLOAD;
	pk_set_bytes(trial, mem->size);
	/* perf echoes the size as it was typed. */
	pk_detail_text(trial, "size",
		       typed && parse_size(typed, &size) ?
			       typed :
			       format_size(mem->size).text);
	pk_detail_text(trial, "function",
		       trial__benchmark(trial)->each_help[mem->function]);
}

void mem__print(const struct printer *printer)
{
	static const char *const units[] = { "bytes/sec", "KB/sec", "MB/sec",
					     "GB/sec" };
	const struct metric *cycles = record__metric(printer->record, "cycles");
	const double error =
		value__number(printer__detail(printer, "thread_error"));
	double figure = cycles ? cycles->value : printer->headline->value;
	size_t unit = 0;

	fprintf(printer->out, "# function '%s' (%s)\n",
		printer__choice(printer, "function"),
		value__text(printer__detail(printer, "function")));
	if (!printer->simple)
		fprintf(printer->out, "# Copying %s bytes ...\n",
			value__text(printer__detail(printer, "size")));
	print_notes(printer);
	if (printer->simple) {
		fprintf(printer->out, "%.6f\n", figure);
		return;
	}
	for (; !cycles && figure >= KIB && unit + 1 < ARRAY_SIZE(units); unit++)
		figure /= KIB;
	fprintf(printer->out, "\n %14.6f %s", figure,
		cycles ? "cycles/byte" : units[unit]);
	if (!isnan(error))
		fprintf(printer->out, "/thread\t( +- %6.2f%% )", error);
	fputc('\n', printer->out);
}
