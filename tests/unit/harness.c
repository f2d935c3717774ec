/* Drives the harness with small benchmarks whose figures are known. */
#include <math.h>
#include <signal.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/futex/waiters.h"
#include "harness/measure.h"
#include "harness/noise.h"
#include "harness/run.h"
#include "tests/unit/suites.h"
#include "util/signals.h"

static struct pk_trial *new_trial(const struct benchmark *bench, int64_t repeat,
				  int64_t rounds)
{
	struct pk_trial *trial;
	struct cpuset cpus;

	CHECK(!cpuset__get_affinity(&cpus));
	trial = trial__new(bench, &cpus);
	trial->config.repeat = repeat;
	trial->config.rounds = rounds;
	return trial;
}

/* Frees the trial. */
static struct record *run(struct pk_trial *trial)
{
	struct record *record;

	CHECK(!signals__catch() && !trial__resolve(trial));
	record = trial__run(trial, &(struct run_options){ 0 });
	trial__delete(trial);
	return record;
}

/* The state of most benchmarks here is a count of calls. */
static int64_t *calls(const struct pk_trial *trial)
{
	return pk_state(trial);
}

static struct record *run_rounds(int (*round)(struct pk_trial *),
				 int64_t repeat, int64_t rounds)
{
	const struct benchmark bench = { .pk = { .name = "test/rounds",
						 .state_size = sizeof(int64_t),
						 .round = round } };

	return run(new_trial(&bench, repeat, rounds));
}

static int scripted_round(struct pk_trial *trial)
{
	/* Warm-up, then runs whose medians are 20 and 3e9. */
	static const double times[] = { 1e12, 10, 900, 20, 3e9, 4e9, 1 };

	CHECK(*calls(trial) < (int64_t)ARRAY_SIZE(times));
	pk_sample(trial, 0, times[(*calls(trial))++]);
	return 0;
}

static void test_figures(void)
{
	struct record *record = run_rounds(scripted_round, 2, 3);

	CHECK(record);
	CHECK_INT(record->rounds, 6);
	CHECK_STR(record->headline, "time");
	CHECK_NEAR(record__figure(record), 1500000010, 0);
	CHECK_NEAR(record->metrics->runs.items[1], 3e9, 0);
	CHECK_NEAR(record->metrics->percentiles[PERCENTILE_MAX], 4e9, 0);
	record__delete(record);
}

/* Each round is a run. All hold 100 samples, but for one that was a stall. */
static int stalling_round(struct pk_trial *trial)
{
	const int64_t call = (*calls(trial))++;

	for (int i = 0; i < (call == 5 ? 1 : 100); i++)
		pk_sample(trial, 0, call == 5 ? 1e6 : 100 + (double)(call % 3));
	return 0;
}

static void test_stall(void)
{
	struct record *record = run_rounds(stalling_round, 10, 1);

	CHECK(record);
	CHECK_INT(record->metrics->runs.nr, 10);
	/* Four runs of 101, two of 102 and three of 100. */
	CHECK_NEAR(record__figure(record), 908.0 / 9, 1e-6);
	CHECK_NEAR(record->metrics->percentiles[PERCENTILE_MAX], 1e6, 0);
	record__delete(record);
}

/* Of each four rounds, one owns up to being spoiled and one is stopped. */
static int troubled_round(struct pk_trial *trial)
{
	const int64_t phase = (*calls(trial))++ % 4;

	pk_sample(trial, 0, phase % 2 ? 1e6 : 5);
	if (phase == 1)
		pk_spoil(trial);
	if (phase == 3)
		CHECK(!raise(SIGCONT));
	return 0;
}

static void test_spoiled(void)
{
	struct record *record = run_rounds(troubled_round, 2, 100);

	CHECK(record);
	CHECK_INT(record->rounds, 200);
	CHECK_INT(record->dropped, 200);
	CHECK_NEAR(record->metrics->percentiles[PERCENTILE_MAX], 5, 0);
	record__delete(record);
}

static int hopeless_round(struct pk_trial *trial)
{
	CHECK(++*calls(trial) <= 100);
	pk_spoil(trial);
	return 0;
}

static void test_hopeless(void)
{
	CHECK(!run_rounds(hopeless_round, 1, 1));
}

static int dawdle(struct pk_worker *worker, atomic_uint *word, uint32_t round)
{
	if (pk_worker_index(worker) == 2 && usleep(20000))
		return -1;
	return futex__wait(word, round, false);
}

static int refuse(struct pk_worker *worker, atomic_uint *word, uint32_t round)
{
	if (pk_worker_index(worker) != 2)
		return futex__wait(word, round, false);
	errno = EFAULT;
	return -1;
}

static struct record *run_wake(int (*sleep)(struct pk_worker *, atomic_uint *,
					    uint32_t))
{
	struct pk_trial *trial = new_trial(
		collection__benchmark(collection__find("futex"), "wake"), 2, 2);
	struct waiters *waiters = pk_state(trial);

	trial->config.threads = 5;
	waiters->sleep = sleep;
	return run(trial);
}

static void test_slow_waiter(void)
{
	struct record *record = run_wake(dawdle);

	/* A round begun without it would have come up short. */
	CHECK(record);
	CHECK_INT(record->rounds, 4);
	CHECK_INT(record->dropped, 0);
	record__delete(record);
}

static void test_failed_waiter(void)
{
	CHECK(!run_wake(refuse));
}

static void test_run_time(void)
{
	const struct pk_trial trial = { .config = { .time = 1000,
						    .repeat = 10 } };

	CHECK_INT(measure__run_time(&trial, 1, 0), 100);
	CHECK_INT(measure__run_time(&trial, 3, 230), 70);
	CHECK_INT(measure__run_time(&trial, 3, 5000), 50);
}

/* The first 1000 take 100 ns each, and the rest 10 ns. One call is spoiled. */
static int uneven_loop(struct pk_trial *trial, int64_t count)
{
	if (*calls(trial) == 1000 && !trial__record(trial)->dropped)
		pk_spoil(trial);
	pk_set_time(trial, count * (*calls(trial) < 1000 ? 100 : 10));
	*calls(trial) += count;
	return 0;
}

static void test_loops(void)
{
	const struct benchmark bench = { .pk = { .name = "test/loop",
						 .state_size = sizeof(int64_t),
						 .loop = uneven_loop },
					 .default_loops = 7003 };
	struct record *record = run(new_trial(&bench, 7, 0));

	CHECK(record);
	CHECK_INT(record->metrics->runs.nr, 7);
	CHECK_INT(record->dropped, 1);
	CHECK_INT(record->detail.operations, 7003);
	CHECK_INT(record->detail.measured, 160030);
	CHECK_NEAR(record__figure(record), 160030.0 / 7003, 1e-6);
	CHECK_NEAR(record__metric(record, "rate")->value, 7003e9 / 160030,
		   1e-6);
	record__delete(record);
}

static int count_by_index(struct pk_worker *worker)
{
	pk_count(worker, 1 + pk_worker_index(worker));
	return 0;
}

static int note_counted(struct pk_trial *trial)
{
	int64_t sum = 0;

	for (int i = 0; i < pk_threads(trial); i++)
		sum += (int64_t)pk_counted(
			pk_pool_worker(pk_work_pool(trial), i));
	pk_detail_int(trial, "counted", sum);
	return 0;
}

static void check_work(bool processes)
{
	const struct benchmark bench = { .pk = { .name = "test/work",
						 .work = count_by_index,
						 .finish = note_counted },
					 .rate_per_thread = true };
	struct pk_trial *trial = new_trial(&bench, 4, 0);
	const struct numbers *threads;
	struct record *record;
	double total, sum = 0;

	trial->config.time = 20 * NSEC_PER_MSEC;
	trial->config.threads = 5;
	trial->config.processes = processes;
	record = run(trial);
	CHECK(record);
	CHECK_INT(record->metrics->runs.nr, 4);
	CHECK(record->detail.measured >= 20 * NSEC_PER_MSEC);

	total = record__metric(record, "total")->value;
	threads = &record->metrics->threads;
	array_for_each(rate, threads->items, threads->nr)
		sum += *rate;
	CHECK_NEAR(sum, total, 1e-6);
	CHECK_NEAR(record__figure(record), total / 5, 1e-6);
	CHECK(total > 0);
	CHECK(total * (double)record->detail.measured / NSEC_PER_SEC <=
	      value__number(fields__get(&record->detail.others, "counted")) +
		      1);
	record__delete(record);
}

static void test_work(void)
{
	check_work(false);
	check_work(true);
}

/* Returns the steal time that the record gets. */
static double check_noise(const struct noise *before, const struct noise *after,
			  const char *clocksource, double cost,
			  const char *code)
{
	struct pk_trial trial = { .record = record__new(), .nr_cpus = 2 };
	const struct warnings *warnings = &trial.record->warnings;
	double steal;

	noise__judge(trial.record, trial.nr_cpus, before, after);
	noise__judge_clock(&trial, clocksource, cost);
	CHECK(warnings->nr <= 1);
	CHECK_STR(warnings->nr ? warnings->items->code : NULL, code);
	steal = trial.record->detail.steal;
	record__delete(trial.record);
	return steal;
}

static double steal_of(uint64_t stolen, uint64_t total, const char *code)
{
	return check_noise(&(struct noise){ .total = 100, .stolen = 7 },
			   &(struct noise){ .total = 100 + total,
					    .stolen = 7 + stolen },
			   "tsc", 20, code);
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

	CHECK_NEAR(steal_of(4, 200, NULL), 2, 0);
	CHECK_NEAR(steal_of(5, 200, "steal"), 2.5, 0);
	CHECK(steal_of(0, 10, NULL) == 0);
	CHECK(isnan(steal_of(2, 2, NULL)));
	CHECK(isnan(steal_of(2, 10, NULL)));
	CHECK(isnan(steal_of(4, 4, NULL)));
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
			{ "An overrun is made up, but no run is very short",
			  test_run_time },
			{ "A loop's time and rate come from the same totals",
			  test_loops },
			{ "Steal time, throttling and slow clocks warn",
			  test_warnings },
			{ "A run that was one stall does not set the figure",
			  test_stall },
			{ "The rates of threads add up to the total",
			  test_work },
			{ 0 },
		},
};
