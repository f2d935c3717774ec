/* perf's mapfile.csv: which folder of event files applies to which CPU id. */
#ifndef PERFKIT_ARCH_MAPFILE_H
#define PERFKIT_ARCH_MAPFILE_H

#include "arch/id.h"
#include "util/lines.h"
#include "util/number.h"

#define MAPFILE_MAX_LINE (4 * KIB)
#define MAPFILE_MAX_SIZE (256 * KIB)

struct mapfile_query {
	const struct cpu_id *id;
	char *filename; /* of the first row that matches; the caller frees it */
};

/* Answers every query in one pass, and checks every row. */
int mapfile__look_up(struct lines *lines, struct mapfile_query *queries,
		     size_t nr_queries);

#endif
