/* perfkit test: runs the unit suites, each case in a process of its own. */
#include <stdlib.h>
#include <string.h>

#include "builtin/builtin.h"
#include "record/write.h"
#include "tests/unit/runner.h"
#include "ui/term/term.h"
#include "util/number.h"
#include "util/signals.h"

enum {
	FORMAT_TAP = NR_BASIC_FORMATS
};

struct test_command {
	int format, verbose;
	bool dont_fork, sequential, list;
	int64_t timeout;
	struct string_list skips, selectors;

	bool *skipped; /* by suite number */
	int title_width;
	unsigned int totals[NR_TEST_STATUSES], nr_reported;
};

static const char *const formats[] = { BASIC_FORMAT_NAMES, "tap", NULL };

static const struct pk_option options[] = {
	{ OPT_STRINGS('s', "skip", struct test_command, skips),
	  .abbreviable = true, .value_name = "LIST",
	  .help = "suite numbers to skip, with commas between" },
	{ OPT_COUNTER('v', "verbose", struct test_command, verbose),
	  .abbreviable = true, .help = "show the output of passing tests too" },
	{ PK_FLAG('F', "dont-fork", struct test_command, dont_fork),
	  .abbreviable = true,
	  .help = "run in this process, with no deadline, for a debugger" },
	{ PK_FLAG('S', "sequential", struct test_command, sequential),
	  .abbreviable = true,
	  .help = "run one test at a time, as always; for perf's scripts" },
	{ PK_DURATION(0, "timeout", struct test_command, timeout, NSEC_PER_MSEC,
		      NSEC_PER_HOUR),
	  .initial = NSEC_PER_MIN, .help = "the deadline of each case" },
	OPT_FORMAT(struct test_command, format, formats),
	{ OPT_PRESET(0, "tap", struct test_command, format),
	  .initial = FORMAT_TAP, .help = "short for --format tap" },
	{ 0 },
};

static int parse_skips(struct test_command *test)
{
	const struct pk_option number = { .name = "skip",
					  .letter = 's',
					  .type = PK_TYPE_INT,
					  .min = 1,
					  .max = (double)nr_test_suites };
	int error = 0;

	for (size_t i = 0; i < test->skips.nr && !error; i++) {
		char *list = xstrdup(test->skips.items[i]);

		for (char *rest = list; rest && !error;) {
			int64_t suite;

			error = opt__parse_number(&number, strsep(&rest, ","),
						  &suite);
			if (!error)
				test->skipped[suite] = true;
		}
		free(list);
	}
	return error;
}

static bool selected(const struct test_command *test, size_t number,
		     const struct test_case *test_case)
{
	for (size_t i = test->list; i < test->selectors.nr; i++)
		if (test__matches(test->selectors.items[i], number, test_case))
			return true;
	return test->selectors.nr == test->list;
}

static void print_verdict(const struct test_outcome *outcome)
{
	if (outcome->status == TEST_OK)
		term__print(stdout, STYLE_GOOD, "Ok");
	else if (outcome->status == TEST_SKIP)
		term__print(stdout, STYLE_NOTICE, "Skip (%s)", outcome->reason);
	else
		term__print(stdout, STYLE_BAD, "FAILED!");
	putchar('\n');
}

/* With no @outcome it is listed, not run. */
static void print_json(const struct test_suite *suite,
		       const struct test_case *test_case,
		       const struct test_outcome *outcome)
{
	static const char *const names[] = { [TEST_OK] = "ok",
					     [TEST_FAIL] = "failed",
					     [TEST_SKIP] = "skipped" };

	test_record__print(suite->name, test_case->name,
			   outcome ? names[outcome->status] : NULL,
			   outcome ? outcome->reason : NULL, stdout);
}

static void report(struct test_command *test, size_t number,
		   const struct test_case *test_case,
		   const struct test_outcome *outcome)
{
	const struct test_suite *suite = test_suites[number - 1];
	const struct phrase index = phrase("%3zu.%td", number,
					   test_case - suite->cases + 1);

	test->nr_reported++;
	if (test->format == FORMAT_JSON) {
		print_json(suite, test_case, outcome);
		return;
	}
	if (!outcome) {
		printf("%s: %s\n", index.text, test_case->name);
		return;
	}
	if (test->format == FORMAT_TAP) {
		printf("%sok %u - %s: %s%s%s\n",
		       outcome->status == TEST_FAIL ? "not " : "",
		       test->nr_reported, suite->name, test_case->name,
		       outcome->status == TEST_SKIP ? " # SKIP " : "",
		       outcome->status == TEST_SKIP ? outcome->reason : "");
	} else if (test->format == FORMAT_DEFAULT ||
		   outcome->status == TEST_FAIL) {
		printf("%s: %-*s: ", index.text,
		       test->title_width - (int)strlen(index.text),
		       test_case->name);
		print_verdict(outcome);
	}
	if (outcome->status == TEST_FAIL || test->verbose)
		term__quote(stdout,
			    test->format == FORMAT_TAP ? "# " : "       ",
			    outcome->output);
}

static void print_title(const struct test_command *test, size_t number)
{
	const char *name = test_suites[number - 1]->name;

	if (test->list && test->format != FORMAT_JSON)
		printf("%3zu: %s\n", number, name);
	else if (test->format == FORMAT_DEFAULT)
		printf("%3zu: %-*s:\n", number, test->title_width - 3, name);
}

static int run_case(struct test_command *test, size_t number,
		    const struct test_case *test_case)
{
	struct test_outcome outcome;
	int error = 0;

	if (test->skipped[number])
		outcome = (struct test_outcome){ TEST_SKIP,
						 xstrdup("user override"),
						 xstrdup("") };
	else if (test->dont_fork)
		test__run_here(test_case, &outcome);
	else
		error = test__run_in_child(test_case, test->timeout, &outcome);

	if (signals__interrupt())
		error = -1;
	if (!error) {
		test->totals[outcome.status]++;
		report(test, number, test_case, &outcome);
	}
	test_outcome__exit(&outcome);
	return error;
}

static int run_suite(struct test_command *test, size_t number)
{
	bool titled = false;

	for (const struct test_case *test_case = test_suites[number - 1]->cases;
	     test_case->name; test_case++) {
		if (!selected(test, number, test_case))
			continue;
		if (!titled)
			print_title(test, number);
		titled = true;
		if (test->list)
			report(test, number, test_case, NULL);
		else if (run_case(test, number, test_case))
			return -1;
	}
	return 0;
}

/* Sizes the columns, and returns how many cases are selected. */
static unsigned int survey(struct test_command *test)
{
	unsigned int nr_selected = 0;

	for (size_t i = 0; i < nr_test_suites; i++) {
		for (const struct test_case *test_case = test_suites[i]->cases;
		     test_case->name; test_case++) {
			const int width = (int)strlen(test_case->name) + 7;

			test->title_width = MAX(test->title_width, width);
			nr_selected += selected(test, i + 1, test_case);
		}
	}
	return nr_selected;
}

static void print_totals(const struct test_command *test)
{
	fprintf(test->format == FORMAT_JSON ? stderr : stdout,
		"%s%u passed, %u failed, %u skipped\n",
		test->format == FORMAT_TAP ? "# " : "", test->totals[TEST_OK],
		test->totals[TEST_FAIL], test->totals[TEST_SKIP]);
}

static int run_selected(struct test_command *test)
{
	unsigned int nr_selected;
	int error = 0;

	test->list = test->selectors.nr &&
		     !strcmp(test->selectors.items[0], "list");
	if (parse_skips(test))
		return STATUS_USAGE;
	nr_selected = survey(test);
	if (!nr_selected) {
		complain(0, "no test matches '%s'; see 'perfkit test list'",
			 test->selectors.items[test->list]);
		return STATUS_USAGE;
	}
	if (signals__catch())
		return STATUS_FAILED;

	if (test->format == FORMAT_TAP && !test->list)
		printf("TAP version 13\n1..%u\n", nr_selected);
	for (size_t number = 1; number <= nr_test_suites && !error; number++)
		error = run_suite(test, number);
	if (!test->list && (!error || signals__interrupt()))
		print_totals(test);
	return error || test->totals[TEST_FAIL] ? STATUS_FAILED : STATUS_OK;
}

static int run_test(int argc, char **argv)
{
	struct test_command test = { .skipped = xcalloc(nr_test_suites + 1,
							sizeof(bool)) };
	int status = command__parse(&cmd_test, argc, argv, &test,
				    &test.selectors);

	if (status == STATUS_PROCEED)
		status = run_selected(&test);
	free(test.selectors.items);
	free(test.skips.items);
	free(test.skipped);
	return status;
}

static const char *selector(size_t index, const char **description)
{
	if (index < nr_test_suites)
		return test_suites[index]->name;
	*description = "List the tests without running them";
	return index == nr_test_suites ? "list" : NULL;
}

const struct command cmd_test = {
	.name = "test",
	.summary = "Run the built-in tests, chosen by suite number or by text",
	.arguments = "[options] [list] [SELECTOR...]",
	.example = "perfkit test fdarray\nperfkit test list",
	.options = options,
	.words = WORDS_LISTED,
	.listed_word = selector,
	.run = run_test,
};
