/* Chooses the padding from the caches and the vendor. Nothing is timed. */
#include "arch/caches.h"

#include <stdio.h>
#include <string.h>

#include "arch/id.h"

/* Intel's L2 spatial prefetcher completes each aligned pair of lines. */
static bool fetches_pairs(const struct cpu_id *id)
{
	return id->kind == ID_X86 && !strcmp(id->x86.vendor, X86_INTEL);
}

struct padding padding__choose(const struct caches *caches,
			       const struct cpu_id *id)
{
	const int line = caches__max_line_size(caches);
	const int unit = MAX(line, caches->writeback_granule);
	const bool paired = fetches_pairs(id);
	struct padding padding = { .bytes = paired ? 2 * unit : unit };

	if (unit)
		snprintf(padding.reason, sizeof(padding.reason),
			 "%s is %d bytes%s",
			 unit > line ? "the writeback granule" :
				       "the longest cache line",
			 unit,
			 paired ? ", and Intel CPUs fetch lines in pairs" : "");
	return padding;
}
