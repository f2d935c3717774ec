/* Writing a suite of `perfkit test`. */
#ifndef PERFKIT_TESTS_TESTS_H
#define PERFKIT_TESTS_TESTS_H

#include "util/base.h"

struct test_case {
	const char *name;
	void (*run)(void);
};

struct test_suite {
	const char *name;
	const struct test_case *cases; /* ends with one that has no name */
};

/* A failed check says what it saw and ends the case. */
#define CHECK(condition)                                                  \
	do {                                                              \
		if (!(condition))                                         \
			test__fail(__FILE__, __LINE__, "%s", #condition); \
	} while (0)
#define CHECK_INT(actual, expected)                                     \
	test__check_int(__FILE__, __LINE__, #actual, (int64_t)(actual), \
			(int64_t)(expected))
/* Either string may be NULL. */
#define CHECK_STR(actual, expected) \
	test__check_str(__FILE__, __LINE__, #actual, actual, expected)
/* @tolerance is a fraction of @expected. */
#define CHECK_NEAR(actual, expected, tolerance)                         \
	test__check_near(__FILE__, __LINE__, #actual, actual, expected, \
			 tolerance)

_Noreturn void test__skip(const char *reason);
_Noreturn void test__fail(const char *file, int line, const char *format, ...)
	PRINTF_LIKE(3);

void test__check_int(const char *file, int line, const char *what,
		     int64_t actual, int64_t expected);
void test__check_str(const char *file, int line, const char *what,
		     const char *actual, const char *expected);
void test__check_near(const char *file, int line, const char *what,
		      double actual, double expected, double tolerance);

#endif
