/* Choosing and running test cases. */
#ifndef PERFKIT_TESTS_RUNNER_H
#define PERFKIT_TESTS_RUNNER_H

#include "tests/unit/tests.h"

extern const struct test_suite *const test_suites[];
extern const size_t nr_test_suites;

enum test_status {
	TEST_OK,
	TEST_FAIL,
	TEST_SKIP,
	NR_TEST_STATUSES,
};

struct test_outcome {
	enum test_status status;
	char *reason; /* NULL when it passed */
	char *output;
};

/*
 * @selector is a suite's number, from 1, or part of a suite's or case's name.
 */
bool test__matches(const char *selector, size_t number,
		   const struct test_case *test_case);

void test__run_here(const struct test_case *test_case,
		    struct test_outcome *outcome);
/* A crash or a hang is an outcome; -1 means that no child could be run. */
int test__run_in_child(const struct test_case *test_case, int64_t timeout,
		       struct test_outcome *outcome);
void test_outcome__exit(struct test_outcome *outcome);

#endif
