/* Reads who shares a core, cache or package; what sysfs omits stays unknown. */
#include "arch/topology.h"

#include <bsd/string.h>
#include <stdlib.h>

#include "arch/caches.h"

enum domain {
	DOMAIN_CORE,
	DOMAIN_LLC,
	DOMAIN_PACKAGE,
	NR_DOMAINS,
};

struct topology {
	/* One more than the first CPU of each domain, so that 0 is unknown. */
	uint16_t leaders[CPUSET_MAX][NR_DOMAINS];
};

static bool read_domain(struct sysroot *root, int cpu, enum domain domain,
			struct cpuset *members)
{
	const char *file = domain == DOMAIN_CORE ? "thread_siblings" :
						   "core_siblings";

	if (domain == DOMAIN_LLC)
		return caches__last_level_cpus(root, cpu, members);
	return sysroot__parse_mask(
		root,
		sysroot__text(root, SYS_CPU "/cpu%d/topology/%s", cpu, file),
		members);
}

struct topology *topology__read(struct sysroot *root, const struct cpuset *cpus)
{
	struct topology *topology = xcalloc(1, sizeof(*topology));
	struct cpuset members;

	cpuset__for_each(cpu, cpus) {
		for (int domain = 0; domain < NR_DOMAINS; domain++) {
			if (topology->leaders[cpu][domain] ||
			    !read_domain(root, cpu, domain, &members))
				continue;
			cpuset__and(&members, cpus);
			cpuset__for_each(member, &members)
				topology->leaders[member][domain] =
					(uint16_t)(cpu + 1);
		}
	}
	return topology;
}

struct topology *topology__new(const struct cpuset *cpus)
{
	struct sysroot live = { 0 };
	struct topology *topology = topology__read(&live, cpus);

	if (live.failed) {
		topology__delete(topology);
		topology = NULL;
	}
	sysroot__exit(&live);
	return topology;
}

void topology__delete(struct topology *topology)
{
	free(topology);
}

enum cpu_relation topology__relation(const struct topology *topology, int a,
				     int b)
{
	const uint16_t *of_a, *of_b;

	if (MIN(a, b) < 0 || MAX(a, b) >= CPUSET_MAX)
		return CPU_RELATION_UNKNOWN;
	of_a = topology->leaders[a];
	of_b = topology->leaders[b];

	/* First, since some guests claim one cache for all their sockets. */
	if (of_a[DOMAIN_PACKAGE] && of_b[DOMAIN_PACKAGE] &&
	    of_a[DOMAIN_PACKAGE] != of_b[DOMAIN_PACKAGE])
		return CPU_RELATION_REMOTE;
	if (of_a[DOMAIN_CORE] && of_a[DOMAIN_CORE] == of_b[DOMAIN_CORE])
		return CPU_RELATION_SMT;
	if (of_a[DOMAIN_LLC] && of_a[DOMAIN_LLC] == of_b[DOMAIN_LLC])
		return CPU_RELATION_LLC;
	return of_a[DOMAIN_PACKAGE] && of_b[DOMAIN_PACKAGE] ?
		       CPU_RELATION_PACKAGE :
		       CPU_RELATION_UNKNOWN;
}

int topology__data_caches(int cpu, struct data_cache *caches, size_t max)
{
	struct system *system = system__new_live();
	struct caches found = { 0 };
	struct cpuset one = { 0 };
	size_t nr = 0;
	int error;

	if (cpuset__has(&system->online, cpu))
		cpuset__add(&one, cpu);
	error = caches__read(&found, system, &one);
	for (size_t i = 0; i < found.nr_kinds && nr < max; i++) {
		const struct cache *cache = &found.kinds[i].cache;

		if (!cache__holds_data(cache) || !cache->size)
			continue;
		caches[nr] = (struct data_cache){
			.size = cache->size, .line_size = cache->line_size
		};
		strlcpy(caches[nr].name, cache__name(cache).text,
			sizeof(caches[nr].name));
		nr++;
	}
	caches__exit(&found);
	system__delete(system);
	return error ? -1 : (int)nr;
}
