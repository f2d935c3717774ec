#ifndef PERFKIT_TESTS_SUITES_H
#define PERFKIT_TESTS_SUITES_H

#include "tests/tests.h"

extern const struct test_suite suite_fdarray;

#endif
