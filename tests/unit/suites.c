#include "tests/unit/suites.h"

#include <string.h>

#include "tests/unit/runner.h"
#include "util/number.h"

/* New suites go last: scripts select and skip by number. */
const struct test_suite *const test_suites[] = {
	&suite_fdarray,	 &suite_stats,	   &suite_options,   &suite_cpu_lists,
	&suite_children, &suite_harness,   &suite_workloads, &suite_midr,
	&suite_x86_ids,	 &suite_mapfiles,  &suite_caches,    &suite_records,
	&suite_ranks,	 &suite_verdicts,  &suite_shapes,    &suite_pastes,
	&suite_gates,	 &suite_authors,   &suite_counters,  &suite_noise,
	&suite_locks,	 &suite_histories, &suite_evidence,  &suite_secrets,
	&suite_costs,	 &suite_reruns,
};

const size_t nr_test_suites = ARRAY_SIZE(test_suites);

bool test__matches(const char *selector, size_t number,
		   const struct test_case *test_case)
{
	int64_t wanted;

	if (parse_integer(selector, &wanted))
		return wanted == (int64_t)number;
	return strcasestr(test_suites[number - 1]->name, selector) ||
	       strcasestr(test_case->name, selector);
}
