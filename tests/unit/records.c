/* Records to and from their files. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/load.h"
#include "record/survey.h"
#include "record/write.h"
#include "tests/unit/suites.h"
#include "util/child.h"
#include "util/file.h"
#include "util/number.h"

#define RECORD                                                                 \
	"{\"format\": 1, \"kind\": \"bench\", \"benchmark\": \"futex/wake\", " \
	"\"workload\": 1, \"status\": \"ok\", \"label\": \"=1,\\\"x\", "       \
	"\"params\": {\"threads\": 2, \"cpus\": \"0-1\"}, \"rounds\": 9, "     \
	"\"headline\": \"wake\", \"metrics\": {\"wake\": {\"unit\": \"ns\", "  \
	"\"better\": \"lower\", \"value\": 1.5}}}"

static struct record *parse(const char *text)
{
	struct record *record = record__parse(text, strlen(text));

	CHECK(record);
	return record;
}

static int ignore(void *arg UNUSED, struct record *record)
{
	record__delete(record);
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
	CHECK_STR(load("{\"format\": 1, \"kind\": \"a\", \"b\": \"\\u0000\"}")
			  .text,
		  "1+0");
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
	struct record *record = parse(RECORD);
	struct store store = { 0 };

	record->label = intern_format("%9000s", "");
	CHECK_INT(store__open(&store, path), 0);
	while (nr--)
		CHECK_INT(store__append(&store, record), 0);
	CHECK_INT(store__close(&store), 0);
	CHECK_INT(store__close(&store), 0);
	record__delete(record);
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

static const char *identity_of(const char *params)
{
	struct record *record = parse(intern_format(
		"{\"format\": 1, \"kind\": \"bench\", \"benchmark\": \"a\", \"workload\": 1, \"status\": \"skipped\", \"params\": %s}",
		params));
	const char *identity = fields__identity(&record->params);

	record__delete(record);
	return identity;
}

static bool same_params(const char *a, const char *b)
{
	return identity_of(a) == identity_of(b);
}

static void test_params(void)
{
	CHECK(same_params("{\"a\": 1, \"b\": 2}", "{\"b\": 2.0, \"a\": 1}"));
	CHECK(same_params("{\"a\": 1, \"b\": null}", "{\"a\": 1}"));
	CHECK(!same_params("{\"a\": 1}", "{\"a\": \"1\"}"));
	CHECK(!same_params("{\"a\": 0}", "{}"));
	CHECK(!same_params("{\"a\": \"x\\u0000y\"}", "{\"a\": \"x\"}"));
}

static void check_export(void (*export)(struct exporter *exporter,
					const struct record *record,
					FILE *file),
			 const char *header, const char *line)
{
	char *expected = xasprintf("%s%s%s", header, line, line), *text;
	struct exporter exporter = { 0 };
	struct record *record = parse(RECORD);
	size_t length;
	FILE *file = open_memstream(&text, &length);

	CHECK(file);
	export(&exporter, record, file);
	export(&exporter, record, file);
	CHECK_INT(fclose(file), 0);
	CHECK_STR(text, expected);
	exporter__exit(&exporter);
	record__delete(record);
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

static char *requote(char *text)
{
	for (char *quote = text; (quote = strchr(quote, '\''));)
		*quote = '"';
	return text;
}

/*
 * Reads the record into its struct and writes it from there, so a key that is
 * misspelt either way does not come back. @keys has ' for ".
 */
static void check_round_trip(const char *kind, const char *keys)
{
	char *text = xasprintf(
		"{'format': 1, 'kind': '%s', 'time': '2026-01-01', %s\n", kind,
		keys);
	struct record *record;
	char *line;

	record = parse(requote(text));
	CHECK_INT(record->time, 1767225600);
	line = record__line(record);
	CHECK(strlen(line) > strlen(keys));
	CHECK_STR(strchr(line, '\n') - strlen(keys),
		  strchr(text, '\n') - strlen(keys));
	record__delete(record);
	free(line);
	free(text);
}

static void test_bench_keys(void)
{
	check_round_trip(
		"bench",
		"'benchmark': 'a/b', 'workload': 2, 'label': 'l', "
		"'invocation': 'i', 'command': 'c', "
		"'command_line': 'p bench a b', "
		"'setup': 's', 'prepare': 'p', "
		"'status': 'interrupted', 'params': "
		"{'size': 4096, 'idle': 5, 'on': true, 'mode': 'm', "
		"'share': 0.5, 'none': null}, 'params_units': {'size': 'B',"
		" 'idle': 'ns'}, 'params_at_default': ['on'], 'machine': "
		"{'kernel': 'k'}, 'guest': {'accel': 'kvm', 'kernel': 'i', "
		"'append': 'a'}, 'tags': {'t': 'v'}, "
		"'reason': 'r', 'rounds': 3, 'dropped': 4,"
		" 'elapsed': 5, 'turns': true, "
		"'warnings': [{'code': 'c', 'text': 't'}], "
		"'headline': 'y', 'judged': 'y,x', "
		"'metrics': {'x': {'unit': '%', 'better': "
		"null, 'value': null}, 'y': {'unit': 'ns', 'better': "
		"'higher', 'value': 1.5, 'resolution': 0.5, 'mean': 2.25, "
		"'runs': [1.25, 1.75], 'min': 0.5, "
		"'p50': 1.5, 'p90': 2.5, 'p99': 3.5, 'p999': 4.5, 'max': "
		"5.5, 'histogram': [[1.5, 2], [128, 3]], "
		"'turns': [8.5], 'threads': [6.5], "
		"'counts': [7], 'matrix': {'cpus': [8, 9], 'values': "
		"[[null, 1.5], [2.5, null]]}}}, "
		"'profiled': true, 'profile': {'metric': 'y', 'unit': 'ns', "
		"'per': 'run', 'total': 9.5, 'samples': 8, 'lost': 7, "
		"'throttled': 6, 'notes': [{'code': 'c', 'text': 't'}], "
		"'functions': [{'function': 'f', 'object': 'o', 'cost': 5.5, "
		"'size': 4, 'alignment': 3}], 'stacks': [['a;b', 2.5]]}, "
		"'detail': {'pid': 1, "
		"'operations': 2, 'measured': 3, 'runtime': 4, 'settling_time': 8, 'default_time': 9, "
		"'cycles': 5,"
		" 'exit_status': 6, 'steal': 0.5, 'own': 'o', 'list': [1, 2], 'caches': "
		"[{'name': 'L2', 'size': 6}], 'huge_pages': true}, 'pair': "
		"{'index': 7, 'side': 1, 'name': 'n', 'threshold': 2.5, "
		"'metrics': 'x', 'long': true, 'refutes': true}}");
}

static void test_comparison_keys(void)
{
	check_round_trip(
		"comparison",
		"'interleaved': true, 'turns': true, 'why_whole': 'w', "
		"'why_longer': 'l', 'longest_life': 7, 'runs': 6, "
		"'threshold': 2.5, 'reference_change': 1.5, 'sides': [{'name': "
		"'o', 'records': 1, 'machine': {'kernel': 'k'}, 'guest': "
		"{'accel': 'icount', 'kernel': 'i', 'append': null}, 'steal': "
		"0.5, 'warnings': [{'code': 'c', 'text': 't', 'count': 2}],"
		" 'reference_change': 1.5,"
		" 'command': 'c', 'command_lines': ['p a', 'p b']}], "
		"'rows': [{'benchmark': 'a/b', "
		"'workload': 2, 'params': {'a': 1}, 'new_params': {'a': 2},"
		" 'metric': 'm', 'unit': 'ns', 'better': 'lower', "
		"'new_benchmark': 'a/c', 'side': 2, 'old_name': 'o', "
		"'new_name': 'n', 'old': 1.5, 'new': 2.5, 'n_old': 3, "
		"'n_new': 4, 'basis': 'pairs', 'boots': 2, 'turns': true, "
		"'by_totals': true, 'in_doubt': true, 'other_change': 0.5, "
		"'change': 5.5, 'low': -6.5, "
		"'high': 7.5, 'p': 0.25, 'verdict': 'unsure', "
		"'provisional': false, 'too_few': true, 'needed': 8, "
		"'profile': {'unit': 'ns', 'per': 'run', 'scaled': true, 'n': 2, "
		"'cpus': 1.5, 'others': {'old': 1.5, 'new': 2.5, 'low': 0.5, "
		"'high': 3.5}, 'notes': [{'code': 'c', 'text': 't'}]}}], "
		"'unmatched': [{'benchmark': 'a/d', 'workload': 3, "
		"'params': {'b': 1}, 'name': 'n', 'lost': true, 'reason': "
		"'r'}], 'functions': [{'row': 0, 'function': 'f', 'object': 'o', "
		"'unit': 'ns', 'old': 1.5, 'new': 2.5, 'low': 0.5, 'high': 3.5, "
		"'verdict': 'worse', 'moved_only': true}], "
		"'invocation': 'i', 'seed': 9, 'interrupted': true}");
}

static struct record *parse_keys(const char *kind, const char *keys)
{
	char *text = xasprintf("{'format': 1, 'kind': '%s', %s}", kind, keys);
	struct record *record;

	record = record__parse(requote(text), strlen(text));
	free(text);
	return record;
}

#define TRIAL_KEYS \
	"'benchmark': 'a', 'workload': 1, 'status': 'skipped', 'params': {}, "

static void test_trial_fields(void)
{
	struct record *record = parse_keys(
		"bench", TRIAL_KEYS
		"'detail': {'steal': 0.5}, 'counters': {'cycles': "
		"{'unit': 'count', 'per': 'run', 'value': 7, 'user_only': true}}");

	CHECK(record && record->counters);
	CHECK(record->detail.steal == 0.5);
	CHECK(record->counters->values[COUNTER_CYCLES] == 7);
	CHECK(record->counters->per == PER_RUN && record->counters->user_only);
	record__delete(record);
	CHECK(!parse_keys("bench", TRIAL_KEYS "'time': 'noon'"));
	CHECK(!parse_keys("other", "'headline': 'x', 'metrics': {'x': {}}"));
}

static void test_comparison_fields(void)
{
	struct record *record = parse_keys(
		"comparison",
		"'level': 0.01, 'limit_reached': true, 'tail_rounds': 2, "
		"'sides': [{'counters': true}], 'rows': [{'benchmark': 'a', "
		"'metric': 'm', 'unit': 'ns', 'verdict': 'same', 'pooled': true, "
		"'provisional': true, 'difference': 3, 'rounds_needed': 4, "
		"'counters': 'shared'}], 'moved': [{'row': 0, 'counter': 'ipis', "
		"'old': 5, 'new': 6, 'p': 0.25, 'minor': true, 'user_only': true}]");
	const struct comparison *read;
	const struct moved *moved;
	const struct row *row;

	CHECK(record);
	read = record->comparison;
	CHECK(read->level == 0.01 && read->limit_reached);
	CHECK(read->tail_rounds == 2 && read->sides[0].has_counters);
	row = &read->rows[0];
	CHECK(row->pooled && row->basis == BASIS_TRIALS);
	CHECK(row->by_differences && row->difference == 3);
	CHECK(row->rounds_needed == 4 && row->counter_test == COUNTERS_SHARED);
	CHECK_INT(row->nr_moved, 1);
	moved = &row->moved[0];
	CHECK(moved->counter == COUNTER_IPIS && moved->p == 0.25);
	CHECK(moved->old == 5 && moved->new == 6);
	CHECK(moved->minor && moved->user_only);
	record__delete(record);
}

static void test_machine_fields(void)
{
	struct record *record = parse_keys(
		"machine",
		"'cpu': {'arch': 'a', 'online': 'b', 'hypervisor': 'c', 'cores': "
		"[{'name': 'd', 'id': 'e', 'cpus': 'f'}, {'codename': 'g'}]}, "
		"'caches': [{'name': 'h', 'size': 1, 'instances': 2}], 'memory': "
		"{'total': 3, 'available': 4, 'swap': 5, 'limit': 6, 'nodes': "
		"[{'node': 7, 'size': 8, 'cpus': 'i'}]}, 'settings': "
		"{'vulnerabilities': {'v': 'w'}}, 'noise': {'steal': 1, 'busy': 2, "
		"'clock_cost': 3, 'cpus': [{'cpu': 4, 'busy': 5, 'wander': 6, "
		"'reference': 7}]}, 'advice': [{'code': 'j', 'text': 'k', "
		"'command': 'l'}]");
	const struct survey_memory *memory;
	const struct survey_noise *noise;
	const struct survey *read;

	CHECK(record && record->survey);
	read = record->survey;
	memory = &read->memory;
	noise = &read->noise;
	CHECK(read->nr_cores == 2 && read->nr_caches && read->nr_advice);
	CHECK(memory->nr_nodes && noise->nr_cpus && read->vulnerabilities.nr);
	const char *const texts[] = {
		read->arch,
		read->online,
		read->hypervisor,
		read->cores[0].name,
		read->cores[0].id,
		read->cores[0].cpus,
		read->cores[1].name,
		read->caches[0].name,
		memory->nodes[0].cpus,
		read->advice[0].code,
		read->advice[0].text,
		read->advice[0].command,
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		CHECK(texts[i] == intern_format("%c", 'a' + (int)i));
	CHECK(read->caches[0].size == 1 && read->caches[0].instances == 2);
	CHECK(memory->total == 3 && memory->available == 4);
	CHECK(memory->swap == 5 && memory->limit == 6);
	CHECK(memory->nodes[0].number == 7 && memory->nodes[0].size == 8);
	CHECK(noise->steal == 1 && noise->busy == 2 && noise->clock_cost == 3);
	CHECK(noise->cpus[0].cpu == 4 && noise->cpus[0].busy == 5);
	CHECK(noise->cpus[0].wander == 6 && noise->cpus[0].reference == 7);
	record__delete(record);
}

static void test_map(void)
{
	struct map map = { 0 };
	static char things[1000];

	for (size_t i = 0; i < sizeof(things); i++)
		*map__place(&map, &i, sizeof(i)) = &things[i];
	for (size_t i = 0; i < sizeof(things); i++)
		CHECK(map__get(&map, &i, sizeof(i)) == &things[i]);
	CHECK(!map__get(&map, "", 0));
	CHECK_INT(map.nr, sizeof(things));
	map__exit(&map);
	CHECK(intern("a1") == intern_format("a%d", 1));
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
			{ "Every key of a trial comes back", test_bench_keys },
			{ "Every key of a comparison comes back",
			  test_comparison_keys },
			{ "A map keeps its keys as it grows", test_map },
			{ "A trial's keys reach their fields",
			  test_trial_fields },
			{ "So do a comparison's", test_comparison_fields },
			{ "So do a machine's", test_machine_fields },
			{ 0 },
		},
};
