/* Drives the harness with small benchmarks whose figures are known. */
#include "harness/harness.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bench/futex/waiters.h"
#include "harness/measure.h"
#include "harness/noise.h"
#include "tests/unit/suites.h"
#include "util/signals.h"

struct script {
	struct trial trial;
	int64_t calls;
};

static const struct metric one_metric[] = { METRIC_TIME("wake"),
					    METRIC_WAKER_PREEMPTIONS,
					    { 0 } };

static struct trial *new_trial(const struct benchmark *bench, int64_t repeat,
			       int64_t rounds)
{
	struct trial *trial;
	struct cpuset cpus;

	CHECK(!cpuset__get_affinity(&cpus));
	trial = trial__new(bench, &cpus);
	trial->config.repeat = repeat;
	trial->config.rounds = rounds;
	return trial;
}

/* Frees the trial. */
static json_t *run(struct trial *trial)
{
	json_t *record;

	CHECK(!signals__catch() && !trial__resolve(trial));
	record = harness__run(trial, NULL);
	free(trial);
	return record;
}

static json_t *run_rounds(int (*round)(struct trial *), int64_t repeat,
			  int64_t rounds)
{
	const struct benchmark bench = { .name = "test/script",
					 .size = sizeof(struct script),
					 .metrics = one_metric,
					 .round = round };

	return run(new_trial(&bench, repeat, rounds));
}

static double headline(const json_t *record, const char *key)
{
	return json__number(record__metric(record, NULL), key);
}

static int scripted_round(struct trial *trial)
{
	/*
	 * Warm-up, then a run whose median is 20 and one whose median is 3e9.
	 */
	static const double times[] = { 1e12, 10, 900, 20, 3e9, 4e9, 1 };
	struct script *script = (struct script *)trial;

	CHECK(script->calls < (int64_t)ARRAY_SIZE(times));
	trial__sample(trial, 0, times[script->calls++]);
	return 0;
}

static void test_figures(void)
{
	const struct benchmark *wake =
		collection__benchmark(collection__find("futex"), "wake");
	json_t *record = run_rounds(scripted_round, 2, 3);
	char text[1024] = "";
	FILE *file = fmemopen(text, sizeof(text), "w");

	CHECK(record && file);
	CHECK_INT(json__integer(record, "rounds"), 6);
	CHECK_NEAR(headline(record, "value"), 1500000010, 0);
	CHECK_NEAR(headline(record, "max"), 4e9, 0);

	json__set(json_object_get(record, "params"), "threads",
		  json_integer(8));
	json__set(json_object_get(record, "detail"), "futex",
		  json_string("0x10"));
	print_record(file, wake, record, false, false);
	CHECK(!fclose(file));
	CHECK(strstr(text,
		     "\n[Run 2]: Wokeup 8 of 8 threads in 3000.0000 ms\n"));
	CHECK(strstr(text,
		     "\nWokeup 8 of 8 threads in 1500.0000 ms (+-100.00%)\n"));
	json_decref(record);
}

/* Of each four rounds, one owns up to being spoiled and one is stopped. */
static int troubled_round(struct trial *trial)
{
	const int64_t phase = ((struct script *)trial)->calls++ % 4;

	trial__sample(trial, 0, phase % 2 ? 1e6 : 5);
	if (phase == 3)
		CHECK(!raise(SIGCONT));
	return phase == 1 ? ROUND_SPOILED : 0;
}

static void test_spoiled(void)
{
	json_t *record = run_rounds(troubled_round, 2, 100);

	CHECK(record);
	CHECK_INT(json__integer(record, "rounds"), 200);
	CHECK_INT(json__integer(record, "dropped"), 200);
	CHECK_NEAR(headline(record, "max"), 5, 0);
	json_decref(record);
}

static int hopeless_round(struct trial *trial)
{
	CHECK(++((struct script *)trial)->calls <= 100);
	return ROUND_SPOILED;
}

static void test_hopeless(void)
{
	CHECK(!run_rounds(hopeless_round, 1, 1));
}

static int dawdle(struct worker *worker, atomic_uint *word, uint32_t round)
{
	if (worker->index == 2 && usleep(20000))
		return -1;
	return futex__wait(word, round, false);
}

static int refuse(struct worker *worker, atomic_uint *word, uint32_t round)
{
	if (worker->index != 2)
		return futex__wait(word, round, false);
	errno = EFAULT;
	return -1;
}

static json_t *run_wake(int (*sleep)(struct worker *, atomic_uint *, uint32_t))
{
	struct trial *trial = new_trial(
		collection__benchmark(collection__find("futex"), "wake"), 2, 2);

	trial->config.threads = 5;
	((struct waiters *)trial)->sleep = sleep;
	return run(trial);
}

static void test_slow_waiter(void)
{
	json_t *record = run_wake(dawdle);

	/*
	 * A round begun without it would have come up short and been dropped.
	 */
	CHECK(record);
	CHECK_INT(json__integer(record, "rounds"), 4);
	CHECK_INT(json__integer(record, "dropped"), 0);
	json_decref(record);
}

static void test_failed_waiter(void)
{
	CHECK(!run_wake(refuse));
}

static void test_run_time(void)
{
	const struct trial trial = { .config = { .time = 1000, .repeat = 10 } };

	CHECK_INT(measure__run_time(&trial, 1, 0), 100);
	CHECK_INT(measure__run_time(&trial, 3, 230), 70);
	CHECK_INT(measure__run_time(&trial, 3, 5000), 50);
}

static int counting_loop(struct trial *trial, int64_t count)
{
	((struct script *)trial)->calls += count;
	return 0;
}

static int note_calls(struct trial *trial)
{
	json__set(trial->detail, "calls",
		  json_integer(((struct script *)trial)->calls));
	return 0;
}

static void test_loops(void)
{
	const struct benchmark bench = { .name = "test/loop",
					 .size = sizeof(struct script),
					 .default_loops = 100003,
					 .loop = counting_loop,
					 .finish = note_calls };
	json_t *record = run(new_trial(&bench, 7, 0));
	const json_t *detail = json_object_get(record, "detail");

	CHECK(record);
	CHECK_INT(json_array_size(json_object_get(record__metric(record, NULL),
						  "runs")),
		  7);
	CHECK_INT(json__integer(detail, "operations"),
		  json__integer(detail, "calls"));
	/* A run too short for a coarse clock is lengthened, never cut. */
	CHECK(json__integer(detail, "operations") >= 100003);
	CHECK(headline(record, "value") > 0);
	json_decref(record);
}

static const char *only_warning(struct trial *trial)
{
	CHECK(json_array_size(trial->warnings) <= 1);
	return json__text(json_array_get(trial->warnings, 0), "code");
}

static void check_noise(const struct noise *before, const struct noise *after,
			const char *clocksource, double cost, const char *code)
{
	struct trial trial = { .warnings = json_array(),
			       .detail = json_object() };

	noise__judge(&trial, before, after);
	noise__judge_clock(&trial, clocksource, cost);
	CHECK_STR(only_warning(&trial), code);
	json_decref(trial.warnings);
	json_decref(trial.detail);
}

static void test_warnings(void)
{
	static const char stat[] =
		"cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 1 1 1 1 1 1 1 500 0 0\n"
		"cpu12 10 0 20 60 0 0 3 7 99 0\nintr 5\n";
	struct noise start = { .quota = 0.5 };
	struct cpuset cpus;

	CHECK(cpuset__parse(&cpus, "1,12"));
	noise__parse_stat(&start, stat, &cpus);
	CHECK_INT(start.total, 100);
	CHECK_INT(start.stolen, 7);

	check_noise(&start, &(struct noise){ .total = 300, .stolen = 11 },
		    "tsc", 20, NULL);
	check_noise(&start, &(struct noise){ .total = 300, .stolen = 12 },
		    "tsc", 20, "steal");
	check_noise(&start, &(struct noise){ .total = 110, .stolen = 8 }, NULL,
		    20, NULL);
	check_noise(&start, &(struct noise){ .nr_throttled = 1, .quota = 0.5 },
		    "tsc", 20, "throttled");
	check_noise(&start, &start, "hpet", 20, "slow_clock");
	check_noise(&start, &start, "xen", 900, "slow_clock");
}

const struct test_suite suite_harness = {
	.name = "harness",
	.cases =
		(const struct test_case[]){
			{ "Warm-up goes, runs are medians, seconds are kept",
			  test_figures },
			{ "Spoiled rounds are dropped, counted and redone",
			  test_spoiled },
			{ "A hundred spoiled rounds in a row are a failure",
			  test_hopeless },
			{ "A waiter that is slow to block is waited for",
			  test_slow_waiter },
			{ "A failed call in a waiter gives no figure",
			  test_failed_waiter },
			{ "An overrun is made up, but leaves no stumps",
			  test_run_time },
			{ "Loops are cut into runs, and all are counted",
			  test_loops },
			{ "Steal time, throttling and slow clocks warn",
			  test_warnings },
			{ 0 },
		},
};
