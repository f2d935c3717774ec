/* A trial from set-up to record. */
#include "harness/harness.h"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/measure.h"
#include "harness/noise.h"
#include "record/machine.h"
#include "util/signals.h"

static int prepare(struct trial *trial)
{
	if (clock__check())
		return -1;
	if (trial->config.mlockall && mlockall(MCL_CURRENT | MCL_FUTURE))
		return fail_errno(errno,
				  "cannot lock memory (raise ulimit -l)");
	trial->news = trial__map_as(trial, sizeof(*trial->news), MAP_SHARED);
	if (!trial->news || signals__start_ticks())
		return -1;
	return trial->bench->setup ? trial->bench->setup(trial) : 0;
}

static int measure(struct trial *trial)
{
	const struct benchmark *bench = trial->bench;
	const struct noise before = noise__read(&trial->cpus);
	struct noise after;
	int error;

	if (bench->round)
		error = measure__rounds(trial);
	else
		error = bench->loop ? measure__loops(trial) :
				      measure__work(trial);
	progress__clear(&trial->progress);
	after = noise__read(&trial->cpus);
	noise__judge(trial, &before, &after);

	if (trial->failed || (error && !signals__interrupt()))
		return -1;
	if (bench->finish && json_object_size(trial->metrics) &&
	    bench->finish(trial))
		trial->failed = true;
	return error;
}

static void clean_up(struct trial *trial)
{
	for (size_t i = 0; i < trial->nr_pools; i++)
		pool__stop(trial->pools[i]);
	if (!trial->failed && trial->news && worker_news__report(trial->news))
		trial->failed = true;
	if (signals__stop_ticks())
		trial->failed = true;
	if (!trial->failed && cpuset__set_affinity(&trial->cpus)) {
		complain(
			errno,
			"cannot restore the affinity; a CPU may have gone offline");
		trial->failed = true;
	}
}

static void complete_record(json_t *record, const struct trial *trial,
			    const char *status)
{
	const bool ran = trial->started;

	json__set(record, "status", json_string(status));
	if (trial->unsupported)
		json__set(record, "reason", json_string(trial->unsupported));
	json__set(record, "rounds",
		  ran && trial->bench->round ? json_integer(trial->rounds) :
					       NULL);
	json__set(record, "dropped", ran ? json_integer(trial->dropped) : NULL);
	json__set(record, "elapsed",
		  ran ? json_integer(trial->ended - trial->started) : NULL);
	json__set(record, "warnings", trial->warnings);
	json__set(record, "headline",
		  json_string(json_object_iter_key(
			  json_object_iter(trial->metrics))));
	json__set(record, "metrics", trial->metrics);
	json__set(record, "detail", trial->detail);
}

static json_t *begin_record(const struct trial *trial, const char *invocation)
{
	json_t *machine = machine__describe(&trial->cpus), *record;

	if (!machine)
		return NULL;
	record = record__new("bench");
	json__set(record, "benchmark", json_string(trial->bench->name));
	json__set(record, "workload", json_integer(trial->bench->workload));
	json__set(record, "label", json_string(trial->config.label));
	json__set(record, "invocation", json_string(invocation));
	json__set(record, "status", NULL);
	json__set(record, "params", bench__params(trial));
	json__set(record, "machine", machine);
	return record;
}

json_t *harness__run(struct trial *trial, const char *invocation)
{
	json_t *record = begin_record(trial, invocation);
	const char *status = "ok";

	if (!record)
		return NULL;
	trial->warnings = json_array();
	trial->metrics = json_object();
	trial->detail = json_pack("{s:i}", "pid", getpid());
	noise__judge_clock(trial,
			   json__text(json_object_get(record, "machine"),
				      "clocksource"),
			   noise__clock_cost());

	if (prepare(trial) || measure(trial)) {
		status = trial->unsupported ? "skipped" : "interrupted";
		trial->failed |= !trial->unsupported && !signals__interrupt();
	}
	clean_up(trial);
	complete_record(record, trial, status);
	trial__release(trial);
	if (!trial->failed)
		return record;
	json_decref(record);
	return NULL;
}
