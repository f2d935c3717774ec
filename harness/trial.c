/* A trial's options, reports and waits. What it owns is in resources.c. */
#include "harness/trial.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "util/signals.h"

#define DEFAULT_REPEAT 10
#define DEFAULT_ROUNDS_TIME (200 * NSEC_PER_MSEC)
#define DEFAULT_WORK_TIME NSEC_PER_SEC
#define SHORTEST_WORK_RUN NSEC_PER_MSEC
#define MIN_WORK_RUNS 100
#define STALL_LIMIT (30 * NSEC_PER_SEC)

const char *const pin_names[] = {
	[PIN_ROTATE] = "rotate", [PIN_NONE] = "none", NULL
};

struct trial *trial__new(const struct benchmark *bench,
			 const struct cpuset *cpus)
{
	struct trial *trial = xcalloc(1, MAX(bench->size, sizeof(*trial)));

	trial->bench = bench;
	trial->cpus = *cpus;
	trial->cycles_fd = -1;
	opt__set_defaults(bench->options, trial);
	return trial;
}

static void resolve_length(struct bench_config *config,
			   const struct benchmark *bench)
{
	if (config->runtime)
		config->time = config->runtime * NSEC_PER_SEC;
	if (!bench->round || bench->whole_runs)
		config->rounds = 0;
	if (config->time || config->rounds || config->loops ||
	    bench->whole_runs)
		return;

	if (bench->default_loops)
		config->loops = bench->default_loops;
	else if (config->classic && bench->classic_time)
		config->time = bench->classic_time;
	else if (config->classic && bench->round && bench->in_perf)
		config->rounds = 1;
	else if (bench->default_time)
		config->time = bench->default_time;
	else
		config->time = bench->round ? DEFAULT_ROUNDS_TIME :
					      DEFAULT_WORK_TIME;
}

int trial__resolve(struct trial *trial)
{
	const struct benchmark *bench = trial->bench;
	struct bench_config *config = &trial->config;

	resolve_length(config, bench);
	/* With whole runs and a time, the time decides how many there are. */
	if (!config->repeat && !(bench->whole_runs && config->time))
		config->repeat = bench->whole_runs ? 1 : DEFAULT_REPEAT;
	/*
	 * Workers run on while a run is read, so many short ones would overrun.
	 */
	if (bench->work)
		config->repeat = MIN(config->repeat,
				     MAX(config->time / SHORTEST_WORK_RUN,
					 MIN_WORK_RUNS));
	if (bench->resolve && bench->resolve(trial))
		return -1;
	if (!config->threads)
		config->threads = cpuset__count(&trial->cpus);
	return 0;
}

void trial__sample(struct trial *trial, int metric, double value)
{
	array_push(trial->samples, trial->nr_samples,
		   (struct sample){ metric, value });
}

void trial__warn(struct trial *trial, const char *code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	json_array_append_new(trial->warnings,
			      json_pack("{s:s, s:o}", "code", code, "text",
					json_vsprintf(format, args)));
	va_end(args);
}

int trial__unsupported(struct trial *trial, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vasprintf(&trial->unsupported, format, args) < 0)
		out_of_memory();
	va_end(args);
	return -1;
}

json_t *json__address(const volatile void *address)
{
	return json_sprintf("0x%" PRIxPTR, (uintptr_t)address);
}

void detail__set_arrays(struct trial *trial, const void *items, int64_t nr,
			size_t size)
{
	json_t *arrays = json_array();

	for (int64_t i = 0; i < trial->config.threads; i++) {
		const uintptr_t first = (uintptr_t)items + i * nr * size;

		json_array_append_new(
			arrays,
			nr == 1 ? json_sprintf("0x%" PRIxPTR, first) :
				  json_sprintf("0x%" PRIxPTR " ... 0x%" PRIxPTR,
					       first,
					       (uintptr_t)(first +
							   (nr - 1) * size)));
	}
	json__set(trial->detail, "addresses", arrays);
}

/* Where the main thread only waits, a tick is its one chance to draw. */
static void show_progress(struct trial *trial)
{
	const int64_t time = trial->config.time;

	if (trial->started && (trial->bench->work || trial->bench->whole_runs))
		progress__update(&trial->progress, trial->bench->name,
				 time ? (double)(clock__now() -
						 trial->started) /
						 (double)time :
					PROGRESS_UNKNOWN);
}

/* Runs once a tick, so its cost does not matter. */
static int check_health(struct trial *trial)
{
	uint64_t activity = trial->steps;

	for (size_t i = 0; i < trial->nr_pools; i++) {
		if (pool__check_alive(trial->pools[i]))
			return -1;
		activity += pool__activity(trial->pools[i]);
	}
	show_progress(trial);
	trial->idle_ticks = activity == trial->last_activity ?
				    trial->idle_ticks + 1 :
				    0;
	trial->last_activity = activity;
	if (trial->idle_ticks * SIGNALS_TICK > STALL_LIMIT)
		return fail("%s made no progress for %" PRId64
			    " s; a worker is stuck or stopped",
			    trial->bench->name, STALL_LIMIT / NSEC_PER_SEC);
	return 0;
}

int trial__check(struct trial *trial)
{
	const unsigned int tick = signals__ticks();

	if (trial->failed || signals__interrupt())
		return -1;
	if (worker_news__report(trial->news) ||
	    (tick != trial->last_tick && check_health(trial)))
		trial->failed = true;
	trial->last_tick = tick;
	return trial->failed ? -1 : 0;
}

int trial__advance(struct trial *trial)
{
	trial->steps++;
	return trial__check(trial);
}

int trial__retry(struct trial *trial, const char *call)
{
	const int error = errno;

	/* If a worker failed first, that is the cause to name. */
	if (trial__check(trial))
		return -1;
	if (error == EINTR)
		return 0;
	trial->failed = true;
	return fail_errno(error, "%s failed", call);
}

int trial__sleep_until(struct trial *trial, int64_t deadline)
{
	const struct timespec until = clock__timespec(deadline);

	while ((errno = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until,
					NULL))) {
		/* A long pause that we chose is no stall. */
		trial->steps++;
		if (trial__retry(trial, "clock_nanosleep"))
			return -1;
	}
	return 0;
}

int trial__pin(struct trial *trial, int cpu)
{
	trial->pinned = trial->config.pin != PIN_NONE;
	if (trial->pinned && cpuset__pin(cpu))
		return fail_errno(errno, "cannot run on CPU %d", cpu);
	return 0;
}
