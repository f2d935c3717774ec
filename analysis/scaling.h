/* How a total rate grows with the tasks, where records say that it should. */
#ifndef PERFKIT_ANALYSIS_SCALING_H
#define PERFKIT_ANALYSIS_SCALING_H

#include "analysis/query.h"

/*
 * Its headline, in percent of what its tasks would give if each were as quick
 * as one alone. NAN if that is unknown.
 */
double group__efficiency(const struct group *group);
/* Whether @measure is the headline, and has one for more than one task. */
bool results__have_efficiency(const struct results *results,
			      const struct measure *measure);

#endif
