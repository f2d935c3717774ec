#include "bench/mem/mem.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/plan.h"

#define FILL_STEP ((size_t)(16 * MIB))

const char *const mem_page_names[] = { "4KB", "2MB", "1GB", NULL };
/* As powers of two. "4KB" stands for the base page, whatever its size. */
static const int page_shifts[] = { 0, 21, 30 };

int mem__page_flags(const struct mem_trial *mem)
{
	return mem->page ?
		       MAP_HUGETLB | page_shifts[mem->page] << MAP_HUGE_SHIFT :
		       0;
}

size_t mem__page_size(const struct mem_trial *mem)
{
	return mem->page ? (size_t)1 << page_shifts[mem->page] :
			   (size_t)getpagesize();
}

char *mem__buffer(struct mem_trial *mem)
{
	const size_t size = roundup((size_t)mem->size, mem__page_size(mem));
	char *buffer = trial__map_as(&mem->trial, size,
				     MAP_PRIVATE | mem__page_flags(mem));

	/* Written, not just read: untouched pages are all the one zero page. */
	for (size_t at = 0; buffer && at < size; at += FILL_STEP) {
		memset(buffer + at, 0, MIN(size - at, FILL_STEP));
		if (trial__advance(&mem->trial))
			return NULL;
	}
	return buffer;
}

int mem__resolve(struct trial *trial)
{
	struct mem_trial *mem = (struct mem_trial *)trial;

	if (mem->chunk >= mem->size)
		mem->chunk = 0;
	return 0;
}

static int open_cycles(struct trial *trial)
{
	/*
	 * Pinned, so that it never takes turns with others and counts only a
	 * part.
	 */
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_HARDWARE,
					.config = PERF_COUNT_HW_CPU_CYCLES,
					.pinned = 1,
					.exclude_kernel = 1,
					.exclude_hv = 1 };
	int fd;

	/* A mixed CPU has a counter for each core type, so stay on one. */
	if (trial__pin(trial, cpuset__first(&trial->cpus)))
		return -1;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1,
			  PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return trial__unsupported(
			trial,
			"--cycles needs a hardware cycle counter (see perfkit cpuid and kernel.perf_event_paranoid): %s",
			strerror(errno));
	trial->cycles_fd = trial__own_fd(trial, fd, "perf_event_open");
	return 0;
}

int mem__setup(struct trial *trial)
{
	const struct mem_trial *mem = (struct mem_trial *)trial;
	const char *typed = last_value(trial->line, "size");
	int64_t size;

	trial->bytes = mem->size;
	/* perf echoes the size as it was typed. */
	if (typed && parse_size(typed, &size))
		json__set(trial->detail, "size", json_string(typed));
	else
		json__set(trial->detail, "size",
			  json_string(format_size(mem->size).text));
	json__set(trial->detail, "function",
		  json_string(trial->bench->each_help[mem->function]));
	return mem->cycles ? open_cycles(trial) : 0;
}

void mem__print(const struct printer *printer)
{
	static const char *const units[] = { "bytes/sec", "KB/sec", "MB/sec",
					     "GB/sec" };
	const double bytes = json__number(printer->detail, "operations") *
			     json__number(printer->params, "size");
	const bool cycles = json_object_get(printer->detail, "cycles");
	double figure =
		cycles ? json__number(printer->detail, "cycles") / bytes :
			 bytes * NSEC_PER_SEC /
				 json__number(printer->detail, "measured");
	size_t unit = 0;

	fprintf(printer->out, "# function '%s' (%s)\n",
		json__text(printer->params, "function"),
		json__text(printer->detail, "function"));
	if (!printer->simple)
		fprintf(printer->out, "# Copying %s bytes ...\n",
			json__text(printer->detail, "size"));
	print_notes(printer);
	if (printer->simple) {
		fprintf(printer->out, "%.6f\n", figure);
		return;
	}
	for (; !cycles && figure >= KIB && unit + 1 < ARRAY_SIZE(units); unit++)
		figure /= KIB;
	fprintf(printer->out, "\n %14.6f %s\n", figure,
		cycles ? "cycles/byte" : units[unit]);
}
