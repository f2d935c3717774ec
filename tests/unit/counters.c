/* The counters of --why: their sources, and trials whose counts are known. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/run.h"
#include "harness/usage.h"
#include "tests/unit/fixtures.h"
#include "tests/unit/suites.h"
#include "util/signals.h"

#define PAGES 200
#define PAGES_IN_SET_UP 4000
#define WORKERS 3
#define WORK_RUNS 40

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true
#elif defined(__has_feature)
#define SANITIZED \
	(__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED false
#endif

static void test_ipis(void)
{
	static const char x86[] =
		"       CPU0  CPU1\n"
		" 28:      9     9  PCI-MSIX-0000:00:01.0  0-edge  virtio0\n"
		"LOC:   5000  5000  Local timer interrupts\n"
		"RES:     10    20  Rescheduling interrupts\n"
		"CAL:    300   400  Function call interrupts\n"
		"TLB:    100   100  TLB shootdowns\n";
	static const char arm64[] =
		"       CPU0  CPU1  CPU2\n"
		"IPI0:     1     2     3    Rescheduling interrupts\n"
		"IPI1:    10    20    30    Function call interrupts\n"
		"IPI2:     7     7     7    CPU stop interrupts\n";

	CHECK_NEAR(usage__parse_ipis(x86), 730, 0);
	CHECK_NEAR(usage__parse_ipis(arm64), 66, 0);
	CHECK(isnan(usage__parse_ipis("LOC: 5 Local timer interrupts\n")));
	CHECK(isnan(usage__parse_ipis(NULL)));
}

static double rise(enum counter counter, double from, double to)
{
	struct usage before = { 0 }, after = { 0 }, used = { 0 };

	before.of[counter] = from;
	after.of[counter] = to;
	usage__add_between(&used, &before, &after);
	return used.of[counter];
}

static void test_rises(void)
{
	CHECK_NEAR(rise(COUNTER_IPIS, 0x1p32 - 5 + 1000, 7 + 1000), 12, 0);
	CHECK(isnan(rise(COUNTER_IPIS, 5000, 3000)));
	CHECK(isnan(rise(COUNTER_MIGRATIONS, 5, 3)));
	CHECK(isnan(rise(COUNTER_FAULTS, NAN, 3)));
	CHECK(isnan(rise(COUNTER_CPU_USER, 3, NAN)));
}

static void test_idle_entries(void)
{
	static const char *const files[][2] = {
		{ "cpu0", NULL },
		{ "cpu0/cpuidle", NULL },
		{ "cpu0/cpuidle/state0", NULL },
		{ "cpu0/cpuidle/state0/usage", "5" },
		{ "cpu0/cpuidle/state0/time", "9000" },
		{ "cpu12", NULL },
		{ "cpu12/cpuidle", NULL },
		{ "cpu12/cpuidle/state3", NULL },
		{ "cpu12/cpuidle/state3/usage", "70" },
	};
	const struct phrase tree = fixture__tree(files, ARRAY_SIZE(files));

	CHECK_NEAR(usage__read_idle_entries(tree.text), 75, 0);
	fixture__remove_tree(&tree, files, ARRAY_SIZE(files));
	CHECK(isnan(usage__read_idle_entries(tree.text)));
}

static void test_task_files(void)
{
	static const char sched[] = "a: 9 (1, #threads: 1)\n---\n"
				    "se.sum_exec_runtime   :    0.61\n"
				    "se.nr_migrations      :    4\n";
	struct usage usage = { 0 }, off = { 0 }, absent = { 0 };

	usage__parse_task(&usage, sched, "10000000 250 3\n");
	CHECK_NEAR(usage.of[COUNTER_MIGRATIONS], 4, 0);
	CHECK_NEAR(usage.of[COUNTER_RUNQUEUE_WAIT], 250, 0);
	CHECK(usage__covers(&usage, 10.1e6) && !usage__covers(&usage, 11e6));
	usage__parse_task(&off, sched, "0 0 0\n");
	CHECK(isnan(off.of[COUNTER_RUNQUEUE_WAIT]));
	usage__parse_task(&absent, NULL, "");
	CHECK(isnan(absent.of[COUNTER_MIGRATIONS]));
	CHECK(isnan(absent.of[COUNTER_RUNQUEUE_WAIT]));
}

static void test_cpu_time(void)
{
	const struct usage life = { .of = { 10, 90 } };
	struct usage ticked = { .of = { 12, 4 }, .cpu_time = 20 };
	struct usage brief = { .cpu_time = 20 };

	usage__divide_cpu_time(&ticked, &life);
	CHECK_NEAR(ticked.of[COUNTER_CPU_USER], 15, 1e-9);
	CHECK_NEAR(ticked.of[COUNTER_CPU_SYSTEM], 5, 1e-9);
	usage__divide_cpu_time(&brief, &life);
	CHECK_NEAR(brief.of[COUNTER_CPU_USER], 2, 1e-9);
	CHECK_NEAR(brief.of[COUNTER_CPU_SYSTEM], 18, 1e-9);
}

/* Each benchmark runs in a process of its own. */
static struct pk_pool_options toucher;
static struct pk_pool *touchers;

static int touch(struct pk_trial *trial, size_t nr_pages)
{
	const size_t page = getpagesize(), size = nr_pages * page;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return pk_fail(trial, 0, "mmap failed");
	/* It fails only in a kernel that has no huge pages. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page)
		*(volatile char *)(pages + at) = 1;
	return munmap(pages, size);
}

static int touch_loop(struct pk_trial *trial, int64_t count)
{
	while (count--)
		if (touch(trial, PAGES))
			return -1;
	return 0;
}

static int touch_work(struct pk_worker *worker)
{
	pk_count(worker, 1);
	return touch(pk_worker_trial(worker), PAGES);
}

static int touch_once(struct pk_worker *worker)
{
	return touch(pk_worker_trial(worker), PAGES_IN_SET_UP);
}

static int touch_each_round(struct pk_worker *worker)
{
	int error = touch_once(worker);

	while (!error && pk_await(worker))
		error = touch(pk_worker_trial(worker), PAGES);
	return error;
}

static int set_up(struct pk_trial *trial)
{
	if (touch(trial, PAGES_IN_SET_UP))
		return -1;
	if (!toucher.count)
		return 0;
	touchers = pk_pool_new(trial, &toucher);
	if (!touchers || toucher.run == touch_once)
		return touchers ? 0 : -1;
	return pk_pool_start(touchers) ?: pk_pool_gather(touchers);
}

static int touch_round(struct pk_trial *trial)
{
	pk_sample(trial, 0, 1);
	if (toucher.run == touch_once)
		return pk_pool_start(touchers) ?: pk_pool_join(touchers);
	return pk_pool_release(touchers) ?: pk_pool_gather(touchers);
}

static void check_faults(struct pk_benchmark pk, bool processes, double faults,
			 double tolerance)
{
	struct benchmark bench = { .pk = pk };
	struct bench_config *config;
	struct pk_trial *trial;
	struct record *record;
	const double *values;
	struct cpuset cpus;

	bench.pk.name = "mine/touch";
	bench.pk.setup = set_up;
	toucher.processes = processes;
	if (processes && toucher.run != touch_once &&
	    access("/proc/self/stat", R_OK))
		test__skip("no /proc to count a live process's faults");
	CHECK(!signals__catch() && !cpuset__get_affinity(&cpus));
	trial = trial__new(&bench, &cpus);
	config = trial__config(trial);
	config->why = true;
	config->processes = processes;
	config->threads = WORKERS;
	config->repeat = pk.work ? WORK_RUNS : 1;
	config->rounds = toucher.run == touch_once ? 2 : 20;
	config->loops = pk.loop ? 20 : 0;
	config->time = pk.work ? WORK_RUNS * NSEC_PER_MSEC : 0;
	CHECK(!trial__resolve(trial));
	record = trial__run(trial, &(struct run_options){ 0 });
	CHECK(record && record->counters);
	values = record->counters->values;
	CHECK(values[COUNTER_FAULTS] >= 0.95 * faults);
	/* A sanitizer adds faults in memory of its own. */
	if (!SANITIZED)
		CHECK_NEAR(values[COUNTER_FAULTS], faults, tolerance);
	CHECK(access("/proc/self/sched", R_OK) ||
	      access("/proc/self/schedstat", R_OK) ||
	      values[COUNTER_MIGRATIONS] >= 0);
	CHECK(values[COUNTER_CPU_USER] + values[COUNTER_CPU_SYSTEM] > 0);
	record__delete(record);
	trial__delete(trial);
}

static void test_loop(void)
{
	check_faults((struct pk_benchmark){ .loop = touch_loop }, false, PAGES,
		     0.05);
}

/*
 * Code faults when it first runs, most of all in a new process. A slow machine
 * would have few operations to share those faults. So each worker runs once
 * beforehand, and there are many runs, each of at least one operation.
 */
static void test_work(void)
{
	const struct pk_benchmark bench = { .start = touch_once,
					    .work = touch_work };

	check_faults(bench, false, PAGES, 0.05);
	check_faults(bench, true, PAGES, 0.05);
}

static void test_lasting_workers(void)
{
	const struct pk_benchmark bench = { .round = touch_round };

	toucher = (struct pk_pool_options){ WORKERS, .run = touch_each_round };
	check_faults(bench, false, WORKERS * PAGES, 0.05);
	check_faults(bench, true, WORKERS * PAGES, 0.05);
}

static void test_ending_workers(void)
{
	const struct pk_benchmark bench = { .round = touch_round };

	toucher = (struct pk_pool_options){ WORKERS, .run = touch_once };
	check_faults(bench, false, WORKERS * PAGES_IN_SET_UP, 0.05);
	/* Starting a process faults too, thousands of times in an emulator. */
	check_faults(bench, true, WORKERS * PAGES_IN_SET_UP, 0.6);
}

const struct test_suite suite_counters = {
	"counters",
	(const struct test_case[]){
		{ "interrupts between CPUs", test_ipis },
		{ "totals that wrap or fall", test_rises },
		{ "idle entries", test_idle_entries },
		{ "a task's migrations and waits", test_task_files },
		{ "user and system time", test_cpu_time },
		{ "faults of a loop", test_loop },
		{ "faults of free-running workers", test_work },
		{ "faults of workers that last", test_lasting_workers },
		{ "faults of workers that end", test_ending_workers },
		{ 0 },
	},
};
