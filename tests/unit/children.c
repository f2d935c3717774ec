/*
 * A test runner that cannot report a failure would make every other test idle.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/unit/runner.h"
#include "tests/unit/suites.h"
#include "util/child.h"
#include "util/clock.h"

#define LONG_OUTPUT 300000

static void check_outcome(void (*body)(void), int64_t timeout,
			  enum test_status status, const char *reason,
			  const char *output)
{
	const struct test_case inner = { "inner", body };
	struct test_outcome outcome;

	CHECK(!test__run_in_child(&inner, timeout, &outcome));
	CHECK_INT(outcome.status, status);
	CHECK(outcome.reason && strstr(outcome.reason, reason));
	CHECK(strstr(outcome.output, output));
	test_outcome__exit(&outcome);
}

static void miscount(void)
{
	CHECK_INT(1 + 1, 3);
}

static void crash(void)
{
	fputs("last words\n", stderr);
	raise(SIGKILL);
}

static void hang(void)
{
	for (;;)
		pause();
}

static void decline(void)
{
	test__skip("not today");
}

static void test_outcomes(void)
{
	check_outcome(miscount, NSEC_PER_MIN, TEST_FAIL,
		      "1 + 1 is 2, expected 3", "expected 3");
	check_outcome(crash, NSEC_PER_MIN, TEST_FAIL, "signal 9", "last words");
	check_outcome(hang, NSEC_PER_MSEC, TEST_FAIL,
		      "did not finish within 1ms", "");
	check_outcome(decline, NSEC_PER_MIN, TEST_SKIP, "not today", "");
}

static int chatter(void *arg UNUSED)
{
	printf("%*s", LONG_OUTPUT, "end");
	fputs("aside", stderr);
	return 3;
}

static void test_last_output(void)
{
	const struct child_job job = { .run = chatter,
				       .errors = CHILD_STDERR_CAPTURE };
	struct child_result result;

	CHECK(!child__run(&job, &result));
	CHECK_STR(child__describe(result.status).text, "exited with status 3");
	CHECK_INT(result.out.length, LONG_OUTPUT);
	CHECK_STR(result.out.text + LONG_OUTPUT - 3, "end");
	CHECK(strstr(result.err.text, "aside"));
	child_result__exit(&result);
}

const struct test_suite suite_children = {
	.name = "child processes",
	.cases =
		(const struct test_case[]){
			{ "A failed check, a crash, a hang and a skip",
			  test_outcomes },
			{ "A child's last output is read", test_last_output },
			{ 0 },
		},
};
