/* Lists and ranges of option values: 1,8,64 and 1..256 and 4..32:4. */
#ifndef PERFKIT_HARNESS_SWEEP_H
#define PERFKIT_HARNESS_SWEEP_H

#include "util/options.h"

#define MAX_POINTS 4096

struct sweep {
	const struct pk_option *opt;
	const char **values; /* interned, each as opt__apply() takes it */
	size_t nr;
};

bool sweep__applies_to(const struct pk_option *opt);
/* The caller frees @sweep->values either way. */
int sweep__parse(struct sweep *sweep, const struct pk_option *opt,
		 const char *text);

#endif
