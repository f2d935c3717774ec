/* Lists and ranges of option values: 1,8,64 and 1..256 and 4..32:4. */
#ifndef PERFKIT_BENCH_SWEEP_H
#define PERFKIT_BENCH_SWEEP_H

#include "util/options.h"

#define MAX_POINTS 4096

struct sweep {
	const struct opt *opt;
	int64_t *values; /* for a choice, indexes */
	size_t nr;
};

bool sweep__applies_to(const struct opt *opt);
/* Each value is range-checked. The caller frees @sweep->values either way. */
int sweep__parse(struct sweep *sweep, const struct opt *opt, const char *text);
void sweep__store(const struct sweep *sweep, size_t index, void *target);

#endif
