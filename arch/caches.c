/* Counts each cache once, however many CPUs share it, and opens few files. */
#include "arch/caches.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arch/id.h"

#define SYS_CACHE SYS_CPU "/cpu%d/cache/index%d"
#define MAX_INDEXES 32
/* The kernel hides an entry that firmware left blank, so look past gaps. */
#define MIN_INDEXES 4
#define MAX_WAYS (1 << 20)

struct cache_reader {
	struct caches *caches;
	struct system *system;
	const struct cpuset *cpus;
	struct cpuset in_sysfs; /* the CPUs for which it lists a cache */
	void *seen; /* a tree of strings, one for each instance met */
	struct cache last_read[MAX_INDEXES];
	int error;
};

/* The CPUs that share a cache, still as the file's text. */
struct sharing {
	const char *text;
	bool is_mask;
};

const char *line_source__name(enum line_source source)
{
	static const char *const names[NR_LINE_SOURCES + 1] = {
		[LINE_SYSFS] = "sysfs",	    [LINE_CPUID] = "cpuid",
		[LINE_CTR] = "ctr_el0",	    [LINE_SYSCONF] = "sysconf",
		[LINE_CPUINFO] = "cpuinfo",
	};

	return names[source];
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* Takes over @key. */
static bool is_first_sight(struct cache_reader *reader, char *key)
{
	char **node = tsearch(key, &reader->seen, compare_keys);

	if (!node)
		out_of_memory();
	if (*node == key)
		return true;
	free(key);
	return false;
}

static void offer_line_size(struct caches *caches, enum line_source source,
			    int64_t bytes)
{
	caches->line_sizes[source] = MAX(caches->line_sizes[source],
					 plausible_line_size(bytes));
}

static bool same_cache(const struct cache *a, const struct cache *b)
{
	return a->level == b->level && a->type == b->type &&
	       a->size == b->size && a->line_size == b->line_size &&
	       a->ways == b->ways;
}

/* NULL once there are too many. */
static struct cache_kind *kind_for(struct cache_reader *reader,
				   const struct cache *cache)
{
	struct caches *caches = reader->caches;

	for (size_t i = 0; i < caches->nr_kinds; i++)
		if (same_cache(&caches->kinds[i].cache, cache))
			return &caches->kinds[i];
	if (caches->nr_kinds == MAX_CACHE_KINDS) {
		if (!reader->error)
			reader->error =
				fail("more than the limit of %d kinds of cache",
				     MAX_CACHE_KINDS);
		return NULL;
	}
	array_push(caches->kinds, caches->nr_kinds,
		   (struct cache_kind){ .cache = *cache });
	return &caches->kinds[caches->nr_kinds - 1];
}

static size_t read_cpuid(struct cache_reader *reader, int cpu,
			 struct x86_cache found[X86_MAX_CACHES])
{
	struct x86_cpu x86;
	int line_size = 0;
	size_t nr;

	if (!system__x86_cpu(reader->system, cpu, &x86))
		return 0;
	nr = x86_cpu__caches(&x86, found);
	for (size_t i = 0; i < nr; i++)
		if (cache__is_l1_data(&found[i].cache))
			line_size = found[i].cache.line_size;
	offer_line_size(reader->caches, LINE_CPUID,
			line_size ? line_size : x86_cpu__flush_size(&x86));
	return nr;
}

static void fill_gaps(struct cache_reader *reader, int cpu, struct cache *cache)
{
	struct x86_cache found[X86_MAX_CACHES];
	const size_t nr = read_cpuid(reader, cpu, found);

	for (size_t i = 0; i < nr; i++) {
		const struct cache *other = &found[i].cache;

		if (other->level != cache->level || other->type != cache->type)
			continue;
		if (!cache->size)
			cache->size = other->size;
		if (!cache->line_size)
			cache->line_size = other->line_size;
		if (!cache->ways)
			cache->ways = other->ways;
	}
}

static struct sharing read_sharing(struct sysroot *root, int cpu, int index)
{
	const char *list = sysroot__text(root, SYS_CACHE "/shared_cpu_list",
					 cpu, index);

	if (list)
		return (struct sharing){ list, false };
	return (struct sharing){
		sysroot__text(root, SYS_CACHE "/shared_cpu_map", cpu, index),
		true
	};
}

static bool parse_sharing(struct sysroot *root, struct sharing sharing,
			  struct cpuset *sharers)
{
	return sharing.is_mask ?
		       sysroot__parse_mask(root, sharing.text, sharers) :
		       sysroot__parse_list(root, sharing.text, sharers);
}

static bool read_level_and_type(struct sysroot *root, int cpu, int index,
				struct cache *cache)
{
	static const char *const types[] = { [CACHE_DATA] = "Data",
					     [CACHE_INSTRUCTION] =
						     "Instruction",
					     [CACHE_UNIFIED] = "Unified" };
	const int64_t level = sysroot__number(root, SYS_CACHE "/level", cpu,
					      index);
	const char *type;

	if (level < 1 || level > CACHE_MAX_LEVEL)
		return false;
	cache->level = (int)level;
	cache->type = CACHE_NONE;
	type = sysroot__text(root, SYS_CACHE "/type", cpu, index);
	for (int i = CACHE_DATA; type && i <= CACHE_UNIFIED; i++)
		if (!strcasecmp(type, types[i]))
			cache->type = i;
	return cache->type != CACHE_NONE;
}

static struct cache read_geometry(struct sysroot *root, int cpu, int index)
{
	const int64_t size = sysroot__number(root, SYS_CACHE "/size", cpu,
					     index);
	const int64_t ways = sysroot__number(root,
					     SYS_CACHE "/ways_of_associativity",
					     cpu, index);
	const int64_t line_size = sysroot__number(
		root, SYS_CACHE "/coherency_line_size", cpu, index);

	return (struct cache){
		.size = MAX(size, 0),
		.ways = ways > 0 && ways <= MAX_WAYS ? (int)ways : 0,
		.line_size = plausible_line_size(line_size),
	};
}

/*
 * Opening files is nearly all the cost. A cache with the index, size, ways and
 * line of the one read before is that cache again: its name need not be read.
 */
static bool read_cache(struct cache_reader *reader, int cpu, int index,
		       struct cache *cache)
{
	struct sysroot *root = &reader->system->root;
	struct cache *last = &reader->last_read[index];

	*cache = read_geometry(root, cpu, index);
	cache->level = last->level;
	cache->type = last->type;
	if (cache->size && cache->ways && cache->line_size &&
	    same_cache(cache, last))
		return true;
	if (!read_level_and_type(root, cpu, index, cache))
		return false;
	*last = *cache;
	return true;
}

/*
 * Identifies a cache by its index and its list of CPUs, so that for each other
 * CPU that shares it, only that list has to be read.
 */
static char *sharing_key(int index, const char *sharing)
{
	return xasprintf("%d:%s", index, sharing);
}

/* An instance is a level, a type and its online sharers: ids are not unique. */
static bool is_new_instance(struct cache_reader *reader,
			    const struct cache *cache,
			    const struct cpuset *sharers)
{
	char *key = cpuset__format(sharers);

	text__append(&key, " %s", cache__name(cache).text);
	return is_first_sight(reader, key);
}

static void read_instance(struct cache_reader *reader, int cpu, int index,
			  struct sharing sharing)
{
	struct sysroot *root = &reader->system->root;
	struct cache_kind *kind;
	struct cpuset sharers;
	struct cache cache;
	bool is_shared = false;
	const bool known = parse_sharing(root, sharing, &sharers) &&
			   cpuset__has(&sharers, cpu);

	if (!known) {
		sharers = (struct cpuset){ 0 };
		cpuset__add(&sharers, cpu);
	} else if (cpuset__first(&sharers) != cpu ||
		   cpuset__next(&sharers, cpu) >= 0) {
		is_first_sight(reader, sharing_key(index, sharing.text));
		cpuset__and(&sharers, &reader->system->online);
		is_shared = true;
	}
	if (!read_cache(reader, cpu, index, &cache))
		return;
	cpuset__add(&reader->in_sysfs, cpu);
	if (!is_new_instance(reader, &cache, &sharers))
		return;

	if (cache__is_l1_data(&cache))
		offer_line_size(reader->caches, LINE_SYSFS, cache.line_size);
	if (!cache.size || !cache.line_size)
		fill_gaps(reader, cpu, &cache);
	kind = kind_for(reader, &cache);
	if (!kind)
		return;
	cpuset__add(&kind->cpus, cpu);
	if (is_shared) {
		cpuset__and(&sharers, reader->cpus);
		cpuset__or(&kind->cpus, &sharers);
		cpuset__or(&reader->in_sysfs, &sharers);
	}
	kind->instances++;
	kind->sharing_unknown |= !known;
}

static bool read_by_a_sharer(const struct cache_reader *reader, int index,
			     const char *sharing)
{
	char *key = sharing_key(index, sharing);
	const bool found = tfind(key, &reader->seen, compare_keys);

	free(key);
	return found;
}

static void read_sysfs(struct cache_reader *reader, int cpu)
{
	struct sysroot *root = &reader->system->root;

	for (int index = 0; index < MAX_INDEXES; index++) {
		struct sharing sharing;

		if (index >= MIN_INDEXES &&
		    !sysroot__has_dir(root, SYS_CACHE, cpu, index))
			break;
		sharing = read_sharing(root, cpu, index);
		if (!sharing.text &&
		    !sysroot__has_dir(root, SYS_CACHE, cpu, index))
			continue;
		if (!sharing.text ||
		    !read_by_a_sharer(reader, index, sharing.text))
			read_instance(reader, cpu, index, sharing);
	}
}

static void add_from_cpuid(struct cache_reader *reader, int cpu)
{
	struct x86_cache found[X86_MAX_CACHES];
	const size_t nr = read_cpuid(reader, cpu, found);

	for (size_t i = 0; i < nr; i++) {
		struct cache_kind *kind = kind_for(reader, &found[i].cache);

		if (!kind)
			return;
		cpuset__add(&kind->cpus, cpu);
		kind->instances += is_first_sight(
			reader, xasprintf("kind %td at %" PRIu64,
					  kind - reader->caches->kinds,
					  found[i].instance));
	}
}

static void read_registers(struct cache_reader *reader)
{
	struct caches *caches = reader->caches;
	struct x86_cache unused[X86_MAX_CACHES];
	uint64_t ctr;

	read_cpuid(reader, system__nearest_cpu(reader->system, reader->cpus),
		   unused);
	cpuset__for_each(cpu, reader->cpus) {
		if (!cpuset__has(&reader->in_sysfs, cpu))
			add_from_cpuid(reader, cpu);
		else if (!caches->line_sizes[LINE_CPUID])
			read_cpuid(reader, cpu, unused);
	}
	/*
	 * One CPU will do: where cores differ, the kernel gives all the same
	 * CTR.
	 */
	if (reader->system->kind == SYSTEM_LIVE && native__ctr(&ctr)) {
		offer_line_size(caches, LINE_CTR, ctr__line_size(ctr));
		caches->writeback_granule =
			plausible_line_size(ctr__writeback_granule(ctr));
	}
}

/*
 * Gives L1 caches without a line size the machine's. Not if that comes from
 * sysfs: it may then be another type of core's.
 */
static void complete_l1_lines(struct caches *caches)
{
	if (caches__source(caches) == LINE_SYSFS)
		return;
	for (size_t i = 0; i < caches->nr_kinds; i++) {
		struct cache *cache = &caches->kinds[i].cache;

		if (cache__is_l1_data(cache) && !cache->line_size)
			cache->line_size = caches__line_size(caches);
	}
}

static int compare_kinds(const void *left, const void *right)
{
	const struct cache_kind *a = left, *b = right;

	if (a->cache.level != b->cache.level)
		return a->cache.level - b->cache.level;
	if (a->cache.type != b->cache.type)
		return (int)a->cache.type - (int)b->cache.type;
	return cpuset__first(&a->cpus) - cpuset__first(&b->cpus);
}

int caches__read(struct caches *caches, struct system *system,
		 const struct cpuset *cpus)
{
	struct cache_reader reader = { .caches = caches,
				       .system = system,
				       .cpus = cpus };

	if (system->kind != SYSTEM_DUMP)
		cpuset__for_each(cpu, cpus)
			read_sysfs(&reader, cpu);
	read_registers(&reader);
	system__unpin(system);
	tdestroy(reader.seen, free);

	complete_l1_lines(caches);
	if (caches->nr_kinds)
		qsort(caches->kinds, caches->nr_kinds, sizeof(*caches->kinds),
		      compare_kinds);
	return reader.error || system__failed(system) ? -1 : 0;
}

void caches__ask_other_sources(struct caches *caches, struct system *system,
			       const struct cpuset *cpus)
{
	const struct cpuinfo *info = system__cpuinfo(system);

#ifdef _SC_LEVEL1_DCACHE_LINESIZE /* musl has none */
	if (system->kind == SYSTEM_LIVE)
		offer_line_size(caches, LINE_SYSCONF,
				sysconf(_SC_LEVEL1_DCACHE_LINESIZE));
#endif
	for (size_t i = 0; i < info->nr_blocks; i++) {
		const struct cpuinfo_block *block = &info->blocks[i];

		if (block->cpu == CPUINFO_NO_CPU ||
		    cpuset__has(cpus, block->cpu))
			offer_line_size(caches, LINE_CPUINFO,
					cpuinfo_block__number(block,
							      CPUINFO_LINE_SIZE,
							      INT_MAX));
	}
	complete_l1_lines(caches);
}

void caches__exit(struct caches *caches)
{
	free(caches->kinds);
}

enum line_source caches__source(const struct caches *caches)
{
	enum line_source source = 0;

	while (source < NR_LINE_SOURCES && !caches->line_sizes[source])
		source++;
	return source;
}

int caches__line_size(const struct caches *caches)
{
	const enum line_source source = caches__source(caches);

	return source < NR_LINE_SOURCES ? caches->line_sizes[source] : 0;
}

int caches__max_line_size(const struct caches *caches)
{
	int longest = caches__line_size(caches);

	for (size_t i = 0; i < caches->nr_kinds; i++)
		longest = MAX(longest, caches->kinds[i].cache.line_size);
	return longest;
}

bool caches__last_level_cpus(struct sysroot *root, int cpu,
			     struct cpuset *sharers)
{
	int outermost = -1, level = 0;
	struct cache cache;

	for (int index = 0; index < MAX_INDEXES; index++) {
		if (!read_level_and_type(root, cpu, index, &cache)) {
			if (index >= MIN_INDEXES)
				break;
		} else if (cache__holds_data(&cache) && cache.level > level) {
			level = cache.level;
			outermost = index;
		}
	}
	return outermost >= 0 &&
	       parse_sharing(root, read_sharing(root, cpu, outermost), sharers);
}
