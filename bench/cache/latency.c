/* Dependent loads in random order, which no prefetcher can run ahead of. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "arch/topology.h"
#include "bench/printer.h"
#include "ui/units.h"
#include "util/file.h"
#include "util/number.h"
#include "util/random.h"

#define LOADS 4096
#define WARMING_LOADS (256 * KIB)
#define SMALLEST (4 * KIB)
#define HUGE_PAGE (2 * MIB)
#define MAX_CACHES 8
/*
 * For machines with unknown caches: larger than most caches, and than any line.
 */
#define BLIND_LARGEST (256 * MIB)
#define BLIND_SPACING 256

struct latency {
	int64_t size;
	void **at;
};

static void **chase(void **at, int64_t loads)
{
	while (loads--)
		at = *at;
	return at;
}

static int latency_round(struct pk_trial *trial)
{
	struct latency *state = pk_state(trial);
	const int64_t start = pk_now();

	state->at = chase(state->at, LOADS);
	/*
	 * Stops the compiler from moving the loads past the reading of the
	 * clock.
	 */
	pk_keep(state->at);
	pk_sample(trial, 0, (double)(pk_now() - start) / LOADS);
	return 0;
}

/* Sattolo's shuffle, which gives one cycle through all the lines. */
static int link_lines(struct pk_trial *trial, char *buffer, int64_t nr,
		      int64_t spacing)
{
	struct random random = { 0 };

	for (int64_t i = 0; i < nr; i++) {
		void **line = (void **)(buffer + i * spacing);
		void **other =
			(void **)(buffer + (i ? random__below(&random, i) : 0) *
						   spacing);

		*line = i ? *other : line;
		*other = line;
		if (i % LOADS == 0 && pk_progress(trial))
			return -1;
	}
	return 0;
}

/* True or false, or null where /proc does not say. */
static struct value has_huge_pages(const char *buffer, int64_t size)
{
	char *maps = file__read_kernel("/proc/self/smaps");
	const char *entry = maps ? strstr(maps, phrase("\n%08" PRIxPTR "-",
						       (uintptr_t)buffer)
							.text) :
				   NULL;
	const double huge = number_after_key(entry, "AnonHugePages:") * KIB;

	free(maps);
	return isnan(huge) ? (struct value){ 0 } :
			     value__of_flag(huge > (double)size / 2);
}

/* Notes them in the record, and returns the lines' spacing, or -1. */
static int64_t describe_caches(struct pk_trial *trial)
{
	struct data_cache caches[MAX_CACHES];
	const int nr = topology__data_caches(pk_cpu(trial, 0), caches,
					     MAX_CACHES);
	struct detail *detail = &trial__record(trial)->detail;

	detail->lists_caches = true;
	for (int i = 0; i < nr; i++)
		array_push(detail->caches, detail->nr_caches,
			   (struct cache_size){ intern(caches[i].name),
						caches[i].size });
	if (nr < 0)
		return -1;
	return nr && caches[0].line_size >= (int)sizeof(void *) ?
		       MIN(caches[0].line_size, BLIND_SPACING) :
		       BLIND_SPACING;
}

static int latency_setup(struct pk_trial *trial)
{
	struct latency *state = pk_state(trial);
	const int64_t spacing = describe_caches(trial),
		      nr = state->size / spacing;
	const int64_t rounded = roundup(state->size, HUGE_PAGE);
	char *buffer = spacing < 0 ? NULL : pk_map(trial, rounded + HUGE_PAGE);

	if (!buffer || pk_pin(trial, 0))
		return -1;
	buffer += -(uintptr_t)buffer % HUGE_PAGE;
	/*
	 * With small pages the curve would show TLB misses too. EINVAL means
	 * that the kernel has no huge pages.
	 */
	if (madvise(buffer, rounded, MADV_HUGEPAGE) && errno != EINVAL)
		return pk_fail(trial, errno, "madvise failed");
	if (link_lines(trial, buffer, nr, spacing))
		return -1;
	state->at = chase((void **)buffer, MIN(2 * nr, WARMING_LOADS));
	trial__record(trial)->detail.huge_pages = has_huge_pages(buffer,
								 state->size);
	return 0;
}

/* Powers of two and the sizes halfway between, to twice the last cache. */
static char *latency_sizes(const struct cpuset *cpus)
{
	struct data_cache caches[MAX_CACHES];
	const int nr = topology__data_caches(cpuset__first(cpus), caches,
					     MAX_CACHES);
	const int64_t largest = nr > 0 ? 2 * caches[nr - 1].size :
					 BLIND_LARGEST;
	int64_t size = SMALLEST;
	char *list = nr < 0 ? NULL : xasprintf("%" PRId64, size);

	while (list && size < largest) {
		size = powerof2(size) ? size / 2 * 3 : size / 3 * 4;
		text__append(&list, ",%" PRId64, size);
	}
	return list;
}

static void latency_print(const struct printer *printer)
{
	const struct value huge = printer->record->detail.huge_pages;

	print_summary(
		printer, "dependent loads in random order over %s, %s.",
		units__bytes((double)printer__param(printer, "size")).text,
		value__is_true(huge)	? "in huge pages" :
		huge.type == VALUE_FLAG ? "without huge pages" :
					  "page size unknown");
	print_headline(printer, "Load latency");
}

static const struct pk_option options[] = {
	{ PK_SIZE('s', "size", struct latency, size, KIB, TIB), .param = true,
	  .help = "memory to range over (default: a sweep from 4KB to past the last cache)" },
	{ 0 },
};

const struct benchmark bench_cache_latency = {
	.pk.name = "cache/latency",
	.pk.summary = "Time of a load from each level of cache and from memory",
	.pk.example = "-s 16KB..4MB",
	.pk.state_size = sizeof(struct latency),
	.pk.options = options,
	.pk.default_time = 50 * NSEC_PER_MSEC,
	.pk.metrics = (const struct pk_metric[]){ PK_TIME("latency"), { 0 } },
	.pk.setup = latency_setup,
	.pk.round = latency_round,
	.swept = "size",
	.default_sweep = latency_sizes,
	.print = latency_print,
	.uncountable = "it measures caches and memory",
};
