#include "tests/suites.h"

#include "tests/runner.h"

/* New suites go last: scripts select and skip by number. */
const struct test_suite *const test_suites[] = {
	&suite_fdarray,
};

const size_t nr_test_suites = ARRAY_SIZE(test_suites);
