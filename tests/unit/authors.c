/*
 * Benchmarks as an author might write them, mistakes included. Each either
 * works or gives one error line and status 1.
 */
#include <errno.h>
#include <math.h>
#include <perfkit.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/run.h"
#include "tests/unit/suites.h"
#include "util/child.h"
#include "util/number.h"
#include "util/signals.h"

#define BENCHMARK(...)           \
	(&(struct pk_benchmark){ \
		.name = "mine/it", .summary = "", __VA_ARGS__ })

/* How hooks are to misbehave. Each benchmark runs in a process of its own. */
static int result, metric;
static double sample;
static size_t frame_size;

struct attempt {
	struct benchmark bench;
	struct opt_line line;
	int64_t stall_limit;
};

/* Prints each record's parameters and headline, as `bench` would run it. */
static int run_points(void *arg)
{
	const struct attempt *attempt = arg;
	const struct run_options options = { .stall_limit =
						     attempt->stall_limit };
	struct cpuset cpus;
	struct plan plan;
	int status = 0;

	CHECK(!cpuset__get_affinity(&cpus));
	if (plan__init(&plan, &attempt->bench, &attempt->line, &cpus))
		status = plan.usage_is_good ? 1 : 2;
	for (size_t i = 0; i < plan.nr_points && !status; i++) {
		struct record *record;

		trial__config(plan.points[i])->time = 10 * NSEC_PER_MSEC;
		trial__config(plan.points[i])->threads = 2;
		record = trial__run(plan.points[i], &options);
		status = !record;
		if (!record)
			break;
		fields__for_each(param, &record->params)
			printf("%s=%g/%d/%d ", param->name,
			       value__number(param->value), param->unit,
			       param->is_default);
		printf("%s%s\n", record->headline,
		       record__figure(record) > 0 ? "" : " is 0");
		record__delete(record);
	}
	/* Not back to the caller: a worker that did not stop is still there. */
	_exit(fflush(stdout) ? 1 : status);
}

/* @text is in the one error line, or with status 0 in the output. */
static void check_attempt(struct attempt *attempt, int status, const char *text)
{
	const struct child_job job = { .run = run_points,
				       .arg = attempt,
				       .errors = CHILD_STDERR_CAPTURE };
	struct child_result child;
	const char *errors, *end;

	CHECK(!signals__catch() && !child__run(&job, &child));
	errors = child.err.text;
	end = strchr(errors, '\n');
	if (child.status != W_EXITCODE(status, 0) ||
	    !strstr(status ? errors : child.out.text, text) ||
	    (status ? !end || end[1] : *errors))
		test__fail(__FILE__, __LINE__, "expected '%s', but it %s: %s%s",
			   text, child__describe(child.status).text, errors,
			   child.out.text);
	child_result__exit(&child);
}

static void works(const struct pk_benchmark *bench, const char *output)
{
	check_attempt(&(struct attempt){ .bench.pk = *bench }, 0, output);
}

static void fails(const struct pk_benchmark *bench, const char *error)
{
	check_attempt(&(struct attempt){ .bench.pk = *bench }, 1, error);
}

/* As fails(), where the error is that perfkit has waited long enough. */
static void times_out(const struct pk_benchmark *bench, const char *error)
{
	check_attempt(&(struct attempt){ .bench.pk = *bench,
					 .stall_limit = SIGNALS_TICK },
		      1, error);
}

static int give_result(struct pk_trial *trial UNUSED)
{
	return result;
}

static int empty_loop(struct pk_trial *trial UNUSED, int64_t count UNUSED)
{
	return result;
}

static int sampling_round(struct pk_trial *trial)
{
	pk_sample(trial, metric, sample);
	return 0;
}

static int counting_work(struct pk_worker *worker)
{
	pk_count(worker, 1);
	return pk_counted(worker) > 3 ? result : 0;
}

static int failing_work(struct pk_worker *worker)
{
	pk_fail(pk_worker_trial(worker), EIO, "no %s", "luck");
	return result;
}

static int sampling_work(struct pk_worker *worker)
{
	return sampling_round(pk_worker_trial(worker));
}

static void test_errors(void)
{
	sample = 1;
	for (result = -1; result <= 1; result += 2) {
		fails(BENCHMARK(.resolve = give_result,
				.round = sampling_round),
		      "the resolve hook");
		fails(BENCHMARK(.setup = give_result, .round = sampling_round),
		      "the setup hook");
		fails(BENCHMARK(.finish = give_result, .round = sampling_round),
		      "the finish hook");
		fails(BENCHMARK(.round = give_result), "the round hook");
		fails(BENCHMARK(.loop = empty_loop), "the loop hook");
		fails(BENCHMARK(.work = counting_work), "the work hook");
	}
	for (result = -1; result <= 0; result++)
		fails(BENCHMARK(.work = failing_work), "no luck: ");
	fails(BENCHMARK(.work = sampling_work), "pk_sample() in a worker");
	fails(BENCHMARK(.resolve = sampling_round, .round = sampling_round),
	      "pk_sample() before setup");
}

static int count_no_cycles(struct pk_trial *trial, int64_t count UNUSED)
{
	trial__set_cycles(trial, 0);
	return 0;
}

static void test_samples(void)
{
	static const double bad[] = { NAN, INFINITY, -1 };

	sample = 7;
	works(BENCHMARK(.round = sampling_round), " time\n");
	works(BENCHMARK(.loop = empty_loop), " time\n");
	fails(BENCHMARK(.round = give_result), "no round of mine/it called");
	fails(BENCHMARK(.loop = count_no_cycles), "counted nothing");
	for (metric = -1; metric <= 1; metric += 2)
		fails(BENCHMARK(.round = sampling_round), "sample for metric");
	metric = 0;
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		sample = bad[i];
		fails(BENCHMARK(.round = sampling_round), "gave the sample");
	}
}

struct state {
	double ratio;
	int64_t size;
	int kind;
};

static const struct pk_option options[] = {
	{ PK_DECIMAL(0, "ratio", struct state, ratio, 0, 0.75), .initial = 0.5,
	  .param = true },
	{ PK_SIZE(0, "size", struct state, size, 1, INT64_MAX), .initial = 64,
	  .param = true },
	{ 0 },
};

static void test_parameters(void)
{
	struct opt_use use = { .opt = options, .value = "0.25,0.5" };
	struct attempt attempt = {
		.bench.pk = *BENCHMARK(.state_size = sizeof(struct state),
				       .options = options, .loop = empty_loop),
		.line = { .uses = &use, .nr_uses = 1 },
	};

	check_attempt(&attempt, 0, "ratio=0.25/0/0 size=64/1/1 ");
	check_attempt(&attempt, 0, "\nratio=0.5/0/1 size=64/1/1 ");
	use.value = "0.8";
	check_attempt(&attempt, 2, "a number from 0 to 0.75");
}

static void test_descriptors(void)
{
	static const char *const names[] = {
		NULL,	  "",	    "hash",	"mine/",    "/hash", "a/b/c",
		"my h/x", "Mine/x", "mine/all", "all/hash", "-a/b",
	};
	static const struct pk_option no_choices[] = {
		{ PK_CHOICE(0, "kind", struct state, kind) }, { 0 }
	};
	static const struct pk_metric twins[] = { PK_TIME("a"),
						  PK_TIME("a"),
						  { 0 } };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		fails(&(struct pk_benchmark){ .name = names[i],
					      .summary = "",
					      .loop = empty_loop },
		      "needs a name");
	fails(&(struct pk_benchmark){ .name = "a/b", .loop = empty_loop },
	      "needs a summary");
	fails(BENCHMARK(.setup = give_result), "exactly one");
	fails(BENCHMARK(.loop = empty_loop, .round = give_result),
	      "exactly one");
	fails(BENCHMARK(.options = options, .loop = empty_loop), "state_size");
	fails(BENCHMARK(.state_size = sizeof(struct state),
			.options = no_choices, .loop = empty_loop),
	      "needs choices");
	fails(BENCHMARK(.metrics = twins, .round = give_result), "of its own");
	fails(BENCHMARK(.metrics = twins, .loop = empty_loop), "a round hook");
}

static int deep_work(struct pk_worker *worker)
{
	volatile char *frame = alloca(frame_size);

	for (size_t at = frame_size; at >= KIB; at -= KIB)
		frame[at - 1] = 1;
	pk_count(worker, 1);
	return 0;
}

static void test_stacks(void)
{
	frame_size = 40 * KIB;
	works(BENCHMARK(.work = deep_work), " rate\n");
	frame_size = 2 * MIB;
	fails(BENCHMARK(.work = deep_work), "overflowed its stack");
	works(BENCHMARK(.stack_size = 4 * MIB, .work = deep_work), " rate\n");
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static bool released;

static int wait_for_release(struct pk_worker *worker UNUSED)
{
	CHECK(!pthread_mutex_lock(&mutex));
	while (!released)
		CHECK(!pthread_cond_wait(&condition, &mutex));
	CHECK(!pthread_mutex_unlock(&mutex));
	return 0;
}

static void release(struct pk_trial *trial UNUSED)
{
	CHECK(!pthread_mutex_lock(&mutex));
	released = true;
	CHECK(!pthread_cond_broadcast(&condition));
	CHECK(!pthread_mutex_unlock(&mutex));
}

static int half_wait(struct pk_worker *worker)
{
	return pk_worker_index(worker) ? wait_for_release(worker) :
					 counting_work(worker);
}

static int spin(struct pk_worker *worker)
{
	while (!__atomic_load_n(&released, __ATOMIC_RELAXED))
		pk_count(worker, 1);
	return 0;
}

static int count_until_stopped(struct pk_worker *worker)
{
	while (!pk_stopping(worker))
		pk_count(worker, 1);
	return 0;
}

static int (*helper)(struct pk_worker *worker);

static int start_helper(struct pk_trial *trial)
{
	struct pk_pool *pool = pk_pool_new(
		trial, &(struct pk_pool_options){ .count = 1, .run = helper });

	return pool ? pk_pool_start(pool) : -1;
}

static void test_endings(void)
{
	works(BENCHMARK(.work = count_until_stopped), " rate\n");
	works(BENCHMARK(.work = half_wait, .unblock = release), " rate\n");
	fails(BENCHMARK(.setup = start_helper, .loop = empty_loop),
	      "either a run or a work hook");
	helper = spin;
	times_out(BENCHMARK(.setup = start_helper, .loop = empty_loop),
		  "must ask pk_stopping()");
	helper = wait_for_release;
	times_out(BENCHMARK(.setup = start_helper, .loop = empty_loop),
		  "a worker of mine/it ");
}

static int idle_work(struct pk_worker *worker UNUSED)
{
	return 0;
}

static void test_watchdog(void)
{
	times_out(BENCHMARK(.work = wait_for_release, .unblock = release),
		  "no progress");
	times_out(BENCHMARK(.work = idle_work), "no progress");
	times_out(BENCHMARK(.work = spin), "no progress");
}

static int wander(struct pk_worker *worker)
{
	const struct pk_trial *trial = pk_worker_trial(worker);

	if (!pk_counted(worker))
		CHECK(!cpuset__pin(pk_cpu(trial, 1)));
	return counting_work(worker);
}

static int spanning_work(struct pk_worker *worker)
{
	pk_sample_span(worker, 0, 0, 1);
	return 0;
}

static int collecting_round(struct pk_trial *trial)
{
	struct pk_spans spans;

	return pk_collect(trial, &spans);
}

static int starting_work(struct pk_worker *worker)
{
	pk_count(worker, *(int *)pk_worker_state(worker));
	return 0;
}

static int start_counting(struct pk_worker *worker)
{
	*(int *)pk_worker_state(worker) = 1;
	return result;
}

static void test_start(void)
{
	const struct pk_benchmark *bench = BENCHMARK(.worker_size = sizeof(int),
						     .start = start_counting,
						     .work = starting_work);

	result = 0;
	works(bench, "rate\n");
	result = -1;
	fails(bench, "the start hook");
	fails(BENCHMARK(.start = start_counting, .loop = empty_loop),
	      "a work hook");
}

static void test_continuous(void)
{
	fails(BENCHMARK(.work = spanning_work), "calls pk_sample_span()");
	fails(BENCHMARK(.round = collecting_round), "is not continuous");
	fails(BENCHMARK(.continuous = true, .loop = empty_loop),
	      "a round hook");
	times_out(BENCHMARK(.continuous = true, .round = collecting_round),
		  "no progress");
}

static int move_main_thread(struct pk_trial *trial)
{
	return cpuset__pin(pk_cpu(trial, 1));
}

static void test_affinity(void)
{
	struct cpuset cpus;

	CHECK(!cpuset__get_affinity(&cpus));
	if (cpuset__count(&cpus) < 2)
		test__skip("it takes two CPUs");
	fails(BENCHMARK(.work = wander), "the affinity of worker 1 of 2");
	fails(BENCHMARK(.setup = move_main_thread, .loop = empty_loop),
	      "the affinity of the main thread");
}

const struct test_suite suite_authors = {
	.name = "authors",
	.cases =
		(const struct test_case[]){
			{ "A hook's error is one line, with or without a message",
			  test_errors },
			{ "A sample that is missing or no figure is an error",
			  test_samples },
			{ "Parameters carry units and defaults, and may be decimal",
			  test_parameters },
			{ "A descriptor is checked before it runs",
			  test_descriptors },
			{ "A stack is large enough, or its overflow is an error",
			  test_stacks },
			{ "A worker that is blocked or spins does not hang the end",
			  test_endings },
			{ "A trial in which nothing is counted fails",
			  test_watchdog },
			{ "Each thread starts before it works", test_start },
			{ "Spans need a continuous benchmark, and it needs spans",
			  test_continuous },
			{ "A change of affinity fails the trial",
			  test_affinity },
			{ 0 },
		},
};
