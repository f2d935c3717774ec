#include "tests/unit/runner.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "util/child.h"

/* A child's exit statuses, clear of those that sanitizers and libc use. */
#define EXIT_CHECK_FAILED 76
#define EXIT_SKIPPED 77

/* The case under way, so that a check anywhere below it can end it. */
static struct {
	jmp_buf end;
	char reason[512];
} current;

_Noreturn void test__skip(const char *reason)
{
	snprintf(current.reason, sizeof(current.reason), "%s", reason);
	longjmp(current.end, TEST_SKIP);
}

_Noreturn void test__fail(const char *file, int line, const char *format, ...)
{
	const int used = snprintf(current.reason, sizeof(current.reason),
				  "%s:%d: ", file, line);
	va_list args;

	va_start(args, format);
	vsnprintf(current.reason + used, sizeof(current.reason) - used, format,
		  args);
	va_end(args);
	longjmp(current.end, TEST_FAIL);
}

void test__check_int(const char *file, int line, const char *what,
		     int64_t actual, int64_t expected)
{
	if (actual != expected)
		test__fail(file, line, "%s is %" PRId64 ", expected %" PRId64,
			   what, actual, expected);
}

void test__check_str(const char *file, int line, const char *what,
		     const char *actual, const char *expected)
{
	if (actual && expected ? strcmp(actual, expected) != 0 :
				 actual != expected)
		test__fail(file, line, "%s is '%s', expected '%s'", what,
			   actual ? actual : "(none)",
			   expected ? expected : "(none)");
}

void test__check_near(const char *file, int line, const char *what,
		      double actual, double expected, double tolerance)
{
	if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
		test__fail(file, line, "%s is %.12g, expected %.12g", what,
			   actual, expected);
}

static enum test_status run(const struct test_case *test_case)
{
	switch (setjmp(current.end)) {
	case 0:
		test_case->run();
		return TEST_OK;
	case TEST_SKIP:
		return TEST_SKIP;
	default:
		return TEST_FAIL;
	}
}

void test__run_here(const struct test_case *test_case,
		    struct test_outcome *outcome)
{
	const enum test_status status = run(test_case);

	*outcome = (struct test_outcome){
		.status = status,
		.reason = status == TEST_OK ? NULL :
					      text__ascii(current.reason),
		.output = xstrdup(status == TEST_FAIL ? current.reason : ""),
	};
}

/* The reason follows the case's own output, after a NUL. */
static int run_as_child(void *test_case)
{
	const enum test_status status = run(test_case);

	if (status == TEST_OK)
		return EXIT_SUCCESS;
	printf("%c%s", '\0', current.reason);
	fflush(stdout);
	/*
	 * A case that ended early still holds memory; that is no leak to
	 * report.
	 */
	_Exit(status == TEST_SKIP ? EXIT_SKIPPED : EXIT_CHECK_FAILED);
}

static char *reason_for(const struct child_result *result, int64_t timeout)
{
	const int code = WIFEXITED(result->status) ?
				 WEXITSTATUS(result->status) :
				 0;
	const char *nul = memrchr(result->out.text, '\0', result->out.length);

	if (result->timed_out)
		return xasprintf("the test did not finish within %s",
				 format_duration(timeout).text);
	if (nul && (code == EXIT_SKIPPED || code == EXIT_CHECK_FAILED))
		return text__ascii(nul + 1);
	return xasprintf("the test %s", child__describe(result->status).text);
}

int test__run_in_child(const struct test_case *test_case, int64_t timeout,
		       struct test_outcome *outcome)
{
	const struct child_job job = { .run = run_as_child,
				       .arg = (void *)test_case,
				       .errors = CHILD_STDERR_MERGE,
				       .kept = true,
				       .timeout = timeout };
	struct child_result result;
	const int error = child__run(&job, &result);

	*outcome = (struct test_outcome){ .output = xstrdup(result.out.text) };
	if (result.timed_out || result.status) {
		const bool skipped = WIFEXITED(result.status) &&
				     WEXITSTATUS(result.status) == EXIT_SKIPPED;

		outcome->status = skipped ? TEST_SKIP : TEST_FAIL;
		outcome->reason = reason_for(&result, timeout);
		if (!skipped)
			text__append(&outcome->output, "%s\n", outcome->reason);
	}
	child_result__exit(&result);
	return error;
}

void test_outcome__exit(struct test_outcome *outcome)
{
	free(outcome->reason);
	free(outcome->output);
}
