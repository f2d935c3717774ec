#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/curve.h"
#include "record/export.h"
#include "record/load.h"
#include "record/params.h"
#include "analysis/shapes.h"
#include "record/store.h"
#include "tests/unit/suites.h"
#include "util/child.h"
#include "util/file.h"

#define RECORD                                                                 \
	"{\"format\": 1, \"kind\": \"bench\", \"benchmark\": \"futex/wake\", " \
	"\"workload\": 1, \"status\": \"ok\", \"label\": \"=1,\\\"x\", "       \
	"\"params\": {\"threads\": 2, \"cpus\": \"0-1\"}, \"rounds\": 9, "     \
	"\"headline\": \"wake\", \"metrics\": {\"wake\": {\"unit\": \"ns\", "  \
	"\"better\": \"lower\", \"value\": 1.5}}}"

static json_t *parse(const char *text)
{
	json_t *value = json_loads(text, 0, NULL);

	CHECK(value);
	return value;
}

static int ignore(void *arg UNUSED, json_t *record UNUSED)
{
	return 0;
}

/* Returns the counts of good and of damaged lines, as "2+1", or "refused". */
static struct phrase load_with(struct loader *loader, const char *text)
{
	FILE *file = fmemopen((char *)text, strlen(text), "r");
	struct lines lines;
	int error;

	CHECK(file);
	lines__attach(&lines, file, "test", RECORD_LINE_MAX, RECORD_FILE_MAX);
	error = loader__read(loader, &lines);
	lines__close(&lines);
	return error ? phrase("refused") :
		       phrase("%zu+%zu", loader->nr_records,
			      loader->nr_damaged);
}

static struct phrase load(const char *text)
{
	return load_with(&(struct loader){ .take = ignore }, text);
}

static void test_loading(void)
{
	CHECK_STR(load("\xef\xbb\xbf" RECORD "\r\n \r\n" RECORD).text, "2+0");
	CHECK_STR(load(RECORD "\n{\"format\": 1, \"ki\n" RECORD).text, "2+1");
	CHECK_STR(load(RECORD "\n{\"format\": 1, \"kind\": \"bench\"}").text,
		  "1+1");
	CHECK_STR(load("{\"format\": 1, \"kind\": \"future\"}").text, "1+0");
	CHECK_STR(load(RECORD "\n{\"format\": 2}").text, "refused");
	CHECK_STR(load("text\n").text, "refused");
}

static int64_t time_of(const char *text)
{
	int64_t seconds;

	return parse_time(text, &seconds) ? seconds : -1;
}

static void test_times(void)
{
	CHECK_INT(time_of("2026-01-01"), 1767225600);
	CHECK_INT(time_of("2026-01-01T00:01:02Z"), 1767225662);
	CHECK_INT(time_of("2026-01-01 05:30:00.25+05:30"), 1767225600);
	CHECK_INT(time_of("2026-02-30"), -1);
	CHECK_INT(time_of("01/02/2026"), -1);
}

static void append_records(const char *path, int nr)
{
	json_t *record = parse(RECORD);
	struct store store = { 0 };

	json__set(record, "padding", json_sprintf("%9000s", ""));
	CHECK_INT(store__open(&store, path), 0);
	while (nr--)
		CHECK_INT(store__append(&store, record), 0);
	CHECK_INT(store__close(&store), 0);
	CHECK_INT(store__close(&store), 0);
	json_decref(record);
}

static void test_concurrent_writers(void)
{
	int fd = memfd_create("records", MFD_CLOEXEC), status;
	const struct phrase path = phrase("/proc/self/fd/%d", fd);
	pid_t writers[4];
	char *text;

	if (fd < 0 || access(path.text, W_OK))
		test__skip("no /proc to name a file in memory");
	CHECK_INT(file__write_all(fd, "{\"torn", 6), 0);
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++) {
		writers[i] = child__fork();
		CHECK(writers[i] >= 0);
		if (!writers[i]) {
			append_records(path.text, 50);
			_exit(0);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(writers); i++)
		CHECK(!child__reap(writers[i], &status) && !status);
	CHECK_INT(lseek(fd, 0, SEEK_SET), 0);
	text = file__read_fd(fd, RECORD_LINE_MAX, NULL);
	CHECK(text);
	CHECK_STR(load(text).text, "200+1");
	free(text);
	file__close(&fd);
}

static bool same_params(const char *a, const char *b)
{
	json_t *left = parse(a), *right = parse(b);
	char *one = params__identity(left), *other = params__identity(right);
	const bool same = !strcmp(one, other);

	free(one);
	free(other);
	json_decref(left);
	json_decref(right);
	return same;
}

static void test_params(void)
{
	CHECK(same_params("{\"a\": 1, \"b\": 2}", "{\"b\": 2.0, \"a\": 1}"));
	CHECK(same_params("{\"a\": 1, \"b\": null}", "{\"a\": 1}"));
	CHECK(!same_params("{\"a\": 1}", "{\"a\": \"1\"}"));
	CHECK(!same_params("{\"a\": 0}", "{}"));
}

static void check_export(void (*export)(struct exporter *exporter,
					const json_t *record, FILE *file),
			 const char *header, const char *line)
{
	char *expected = xasprintf("%s%s%s", header, line, line), *text;
	struct exporter exporter = { 0 };
	json_t *record = parse(RECORD);
	size_t length;
	FILE *file = open_memstream(&text, &length);

	CHECK(file);
	export(&exporter, record, file);
	export(&exporter, record, file);
	CHECK_INT(fclose(file), 0);
	CHECK_STR(text, expected);
	exporter__exit(&exporter);
	json_decref(record);
	free(expected);
	free(text);
}

static void test_exports(void)
{
	check_export(
		export__csv,
		"benchmark,workload,label,time,invocation,status,kernel,cpu_name,params,metric,unit,better,value,min,p50,p90,p99,p999,max,from_cpu,to_cpu,pair,side,threads,cpus\n",
		"futex/wake,1,\"'=1,\"\"x\",,,ok,,,threads=2 cpus=0-1,wake,ns,lower,1.5,,,,,,,,,,,2,0-1\n");
	check_export(
		export__go,
		"goos: linux\npkg: perfkit\nlabel: =1,\"x\nUnit ns/op better=lower\n",
		"BenchmarkFutex/wake/threads=2/cpus=0_1 9 1.5 ns/op\n");
}

/* Sizes double from 4 KB. Returns where the steps start, in KB. */
static struct phrase steps_of(const double *latencies, size_t nr)
{
	struct curve_point points[20];
	struct phrase found = { "" };
	struct step steps[20];

	for (size_t i = 0; i < nr; i++)
		points[i] = (struct curve_point){ .x = ldexp(4096, (int)i),
						  .y.median = latencies[i] };
	nr = steps__find(points, nr, steps);
	for (size_t i = 0; i < nr; i++)
		found = phrase("%s %g", found.text, steps[i].from / 1024);
	return found;
}

#define STEPS(...)                          \
	steps_of((double[]){ __VA_ARGS__ }, \
		 ARRAY_SIZE(((double[]){ __VA_ARGS__ })))

static void test_steps(void)
{
	CHECK_STR(STEPS(1.2, 1.2, 1.2, 1.2, 2.7, 3.4, 3.8, 4.1, 9.5, 12, 13, 14,
			15, 15, 60, 79, 88)
			  .text,
		  " 32 512 32768");
	/* A spike, a slow rise, and two steps with no plateau between them. */
	CHECK_STR(STEPS(1, 1, 9, 1, 1).text, "");
	CHECK_STR(STEPS(1, 1.1, 1.25, 1.4, 1.6, 1.8).text, "");
	CHECK_STR(STEPS(1, 1, 3, 4, 16, 16).text, " 8 32");
	CHECK_STR(STEPS(1).text, "");
	CHECK_STR(STEPS(0, 0, 5).text, "");
}

static void test_bins(void)
{
	json_t *metric = parse(
		"{\"histogram\": [[1024, 5], [1040, 90], [4096, 4], [1e6, 1]]}");
	struct histogram *histogram = xcalloc(1, sizeof(*histogram));
	const struct bins bins = bins__covering(1020, 4090, 3);

	histogram__add_metric(histogram, metric);
	CHECK_INT(bins.nr, 3);
	CHECK_NEAR(bins__edge(&bins, 1), 1024, 0);
	CHECK_INT(bins__count(&bins, 0, histogram), 5);
	CHECK_INT(bins__count(&bins, 1, histogram), 90);
	CHECK_INT(bins__count(&bins, 2, histogram), 5);
	json_decref(metric);
	free(histogram);
}

static void test_grid(void)
{
	json_t *metric = parse(
		"{\"matrix\": {\"cpus\": [4, 5, 9], \"values\": [[null, 10, 80], [20, null, 100], [70, 70, null]]}}");
	struct grid grid;

	CHECK(grid__read(&grid, metric, 2));
	CHECK_INT(grid.cpus[1], 9);
	CHECK_NEAR(grid.cells[0], 15, 0);
	CHECK_NEAR(grid.cells[1], 90, 0);
	CHECK(isnan(grid.cells[3]));
	CHECK_INT(grid__level(&grid, 15, 5), 0);
	CHECK_INT(grid__level(&grid, 90, 5), 4);
	grid__exit(&grid);
	CHECK(!grid__read(&grid, NULL, 2));
	json_decref(metric);
}

/* SciPy's binom.ppf(0.025, 20, 0.5) is 6: the 6th value from each end. */
static void test_median_interval(void)
{
	json_t *record = parse(RECORD);
	struct dataset set = { 0 };
	struct series *series = dataset__series(&set, "", "");
	struct summary summary;

	for (int i = 1; i <= 20; i++) {
		json__set(record__metric(record, NULL), "value",
			  json_integer(i));
		dataset__add(&set, series, record);
	}
	summary = sample__summary(series->samples[0], set.measures[0]);
	CHECK_NEAR(summary.median, 10.5, 0);
	CHECK_NEAR(summary.low, 6, 0);
	CHECK_NEAR(summary.high, 15, 0);
	dataset__exit(&set);
	json_decref(record);
}

const struct test_suite suite_records = {
	.name = "Records",
	.cases =
		(const struct test_case[]){
			{ "Damaged lines are passed over", test_loading },
			{ "Concurrent writers after a torn line",
			  test_concurrent_writers },
			{ "Times with zones", test_times },
			{ "Params match by value", test_params },
			{ "CSV and Go's format", test_exports },
			{ "Steps in a latency curve", test_steps },
			{ "Histogram bins lose nothing", test_bins },
			{ "A matrix shrinks by blocks", test_grid },
			{ "The median's interval", test_median_interval },
			{ 0 },
		},
};
