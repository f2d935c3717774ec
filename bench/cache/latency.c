/* Dependent loads in random order, which no prefetcher can run ahead of. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "arch/topology.h"
#include "bench/printer.h"
#include "harness/trial.h"
#include "ui/units.h"
#include "util/file.h"
#include "util/number.h"

#define LOADS 4096
#define WARMING_LOADS (256 * KIB)
#define SMALLEST (4 * KIB)
#define HUGE_PAGE (2 * MIB)
#define MAX_CACHES 8
/*
 * Where the caches are unknown: past all but the largest, and no guess at a
 * line.
 */
#define BLIND_LARGEST (256 * MIB)
#define BLIND_SPACING 256

struct latency {
	struct trial trial;
	int64_t size;
	void **at;
};

static void **chase(void **at, int64_t loads)
{
	while (loads--)
		at = *at;
	return at;
}

static int latency_round(struct trial *trial)
{
	struct latency *state = (struct latency *)trial;
	const int64_t start = clock__now();

	state->at = chase(state->at, LOADS);
	/* Keeps the loads on this side of the clock. */
	asm volatile("" : : "r"(state->at) : "memory");
	trial__sample(trial, 0, (double)(clock__now() - start) / LOADS);
	return 0;
}

/* Sattolo's shuffle, which gives one cycle through all the lines. */
static int link_lines(struct trial *trial, char *buffer, int64_t nr,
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
		if (i % LOADS == 0 && trial__advance(trial))
			return -1;
	}
	return 0;
}

/* True or false, or NULL where /proc does not say. */
static json_t *has_huge_pages(const char *buffer, int64_t size)
{
	static const char key[] = "AnonHugePages:";
	char *maps = file__read_kernel("/proc/self/smaps");
	const char *entry = maps ? strstr(maps, phrase("\n%08" PRIxPTR "-",
						       (uintptr_t)buffer)
							.text) :
				   NULL;
	const char *line = entry ? strstr(entry, key) : NULL;
	json_t *answer =
		line ? json_boolean(strtod(line + strlen(key), NULL) * KIB >
				    (double)size / 2) :
		       NULL;

	free(maps);
	return answer;
}

/* Notes them in the record, and returns the lines' spacing, or -1. */
static int64_t describe_caches(struct trial *trial, int cpu)
{
	struct data_cache caches[MAX_CACHES];
	const int nr = topology__data_caches(cpu, caches, MAX_CACHES);
	json_t *list = json_array();

	for (int i = 0; i < nr; i++)
		json_array_append_new(
			list, json_pack("{s:s, s:I}", "name", caches[i].name,
					"size", (json_int_t)caches[i].size));
	json__set(trial->detail, "caches", list);
	if (nr < 0)
		return -1;
	return nr && caches[0].line_size >= (int)sizeof(void *) ?
		       MIN(caches[0].line_size, BLIND_SPACING) :
		       BLIND_SPACING;
}

static int latency_setup(struct trial *trial)
{
	struct latency *state = (struct latency *)trial;
	const int cpu = cpuset__first(&trial->cpus);
	const int64_t spacing = describe_caches(trial, cpu),
		      nr = state->size / spacing;
	const int64_t rounded = roundup(state->size, HUGE_PAGE);
	char *buffer = spacing < 0 ? NULL :
				     trial__map(trial, rounded + HUGE_PAGE);

	if (!buffer || trial__pin(trial, cpu))
		return -1;
	buffer += -(uintptr_t)buffer % HUGE_PAGE;
	/*
	 * With small pages the curve also shows the TLB. EINVAL: there are no
	 * others.
	 */
	if (madvise(buffer, rounded, MADV_HUGEPAGE) && errno != EINVAL)
		return fail_errno(errno, "madvise failed");
	if (link_lines(trial, buffer, nr, spacing))
		return -1;
	state->at = chase((void **)buffer, MIN(2 * nr, WARMING_LOADS));
	json__set(trial->detail, "huge_pages",
		  has_huge_pages(buffer, state->size));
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
	const json_t *huge = json_object_get(printer->detail, "huge_pages");

	print_summary(printer, "dependent loads in random order over %s, %s.",
		      units__bytes(json__number(printer->params, "size")).text,
		      json_is_true(huge)  ? "in huge pages" :
		      json_is_false(huge) ? "without huge pages" :
					    "page size unknown");
	print_headline(printer, "Load latency");
}

static const struct opt options[] = {
	{ OPT_SIZE('s', "size", struct latency, size, KIB, TIB), .param = true,
	  .help = "memory to range over (default: a sweep from 4KB to past the last cache)" },
	{ 0 },
};

const struct benchmark bench_cache_latency = {
	.name = "cache/latency",
	.summary = "Time of a load from each level of cache and from memory",
	.example = "-s 16KB..4MB",
	.workload = 1,
	.size = sizeof(struct latency),
	.options = options,
	.swept = "size",
	.default_sweep = latency_sizes,
	.default_time = 50 * NSEC_PER_MSEC,
	.metrics = (const struct metric[]){ METRIC_TIME("latency"), { 0 } },
	.setup = latency_setup,
	.round = latency_round,
	.print = latency_print,
};
