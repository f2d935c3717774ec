/* A trial's options, and what its hooks read from it and report to it. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "harness/trial.h"

#define DEFAULT_REPEAT 10
#define DEFAULT_ROUNDS_TIME (200 * NSEC_PER_MSEC)
#define DEFAULT_TIME NSEC_PER_SEC
#define SHORTEST_WORK_RUN NSEC_PER_MSEC
#define MIN_WORK_RUNS 100
/* With more, the benchmark would wait for its CPU for seconds at a time. */
#define MAX_LOAD_PER_CPU 64

_Static_assert(!offsetof(struct bench_config, threads), "see PK_THREADS()");
_Static_assert(!offsetof(struct pk_trial, state), "see pk_state()");

const char *const pin_names[] = {
	[PIN_ROTATE] = "rotate", [PIN_NONE] = "none", NULL
};

/* The state shares no cache line, and is aligned for any member. */
static void *new_state(const struct benchmark *bench)
{
	const size_t alignment = _Alignof(struct shared);
	const size_t size = roundup(bench->pk.state_size + 1, alignment);
	void *state = aligned_alloc(alignment, size);

	if (!state)
		out_of_memory();
	return memset(state, 0, size);
}

void *trial__option_target(struct pk_trial *trial, const struct pk_option *opt)
{
	return opt->in_trial ? &trial->config : trial->state;
}

struct pk_trial *trial__new(const struct benchmark *bench,
			    const struct cpuset *cpus)
{
	struct pk_trial *trial = xcalloc(1, sizeof(*trial));

	trial->state = new_state(bench);
	trial->bench = bench;
	trial->cpus = *cpus;
	trial->nr_cpus = cpuset__count(cpus);
	trial->default_threads = trial->nr_cpus;
	opt__for_each(opt, bench->pk.options)
		opt__reset(opt, trial__option_target(trial, opt));
	return trial;
}

struct pk_trial *trial__copy(const struct pk_trial *trial)
{
	struct pk_trial *copy = xmalloc(sizeof(*copy));

	*copy = *trial;
	copy->state = memcpy(new_state(trial->bench), trial->state,
			     trial->bench->pk.state_size);
	return copy;
}

void trial__delete(struct pk_trial *trial)
{
	/* If a thread would not stop, it may still use the trial: leave it. */
	if (trial->pools)
		return;
	free(trial->state);
	free(trial);
}

int64_t benchmark__default_time(const struct benchmark *bench)
{
	if (bench->pk.default_time)
		return bench->pk.default_time;
	return bench->pk.round ? DEFAULT_ROUNDS_TIME : DEFAULT_TIME;
}

static void resolve_length(struct bench_config *config,
			   const struct benchmark *bench)
{
	if (config->runtime)
		config->time = config->runtime * NSEC_PER_SEC;
	if (!bench->pk.round || bench->whole_runs)
		config->rounds = 0;
	if (config->time || config->rounds || config->loops ||
	    bench->whole_runs)
		return;

	if (bench->default_loops &&
	    (config->classic || !bench->pk.default_time))
		config->loops = bench->default_loops;
	else if (config->classic && bench->classic_time)
		config->time = bench->classic_time;
	else if (config->classic && bench->pk.round && bench->in_perf)
		config->rounds = 1;
	else
		config->time = benchmark__default_time(bench);
}

void trial__limit_runs(struct pk_trial *trial, int64_t shortest)
{
	struct bench_config *config = &trial->config;

	if (config->time && shortest > 0)
		config->repeat = MIN(config->repeat,
				     MAX(config->time / shortest, 1));
}

int trial__resolve(struct pk_trial *trial)
{
	const struct benchmark *bench = trial->bench;
	struct bench_config *config = &trial->config;

	if (config->load > (int64_t)MAX_LOAD_PER_CPU * trial->nr_cpus)
		return fail(
			"--load is past the limit of %d tasks for each CPU in use, which is %d here",
			MAX_LOAD_PER_CPU, MAX_LOAD_PER_CPU * trial->nr_cpus);
	resolve_length(config, bench);
	/* With whole runs and a time, the time decides how many there are. */
	if (!config->repeat && !(bench->whole_runs && config->time))
		config->repeat = bench->whole_runs ? 1 : DEFAULT_REPEAT;
	/* Each run wakes the workers anew, so many short ones would overrun. */
	if (bench->pk.work)
		config->repeat = MIN(config->repeat,
				     MAX(config->time / SHORTEST_WORK_RUN,
					 MIN_WORK_RUNS));
	if (bench->pk.continuous)
		trial__limit_runs(trial, SHORTEST_CONTINUOUS_RUN);
	trial->complaints = complain__count();
	if (bench->pk.resolve &&
	    trial__hook(trial, "resolve", bench->pk.resolve(trial)))
		return -1;
	config->threads = pk_threads(trial);
	return 0;
}

const struct benchmark *trial__benchmark(const struct pk_trial *trial)
{
	return trial->bench;
}

struct bench_config *trial__config(struct pk_trial *trial)
{
	return &trial->config;
}

const struct cpuset *trial__cpus(const struct pk_trial *trial)
{
	return &trial->cpus;
}

const char *trial__typed(const struct pk_trial *trial, const char *option)
{
	return opt_line__value(trial->line, option);
}

struct record *trial__record(const struct pk_trial *trial)
{
	return trial->record;
}

enum counted_per trial__counted_per(const struct pk_trial *trial)
{
	const struct benchmark *bench = trial->bench;

	if (bench->whole_runs)
		return PER_RUN;
	return bench->pk.round && !bench->pk.continuous ? PER_ROUND :
							  PER_OPERATION;
}

int pk_threads(const struct pk_trial *trial)
{
	return (int)trial->config.threads ?: trial->default_threads;
}

void pk_default_threads(struct pk_trial *trial, int count)
{
	trial->default_threads = MAX(count, 1);
}

int pk_nr_cpus(const struct pk_trial *trial)
{
	return trial->nr_cpus;
}

int pk_cpu(const struct pk_trial *trial, int position)
{
	const int nr = trial->nr_cpus;
	int cpu = -1;

	for (int i = (position % nr + nr) % nr; i >= 0; i--)
		cpu = cpuset__next(&trial->cpus, cpu);
	return cpu;
}

int trial__require_main(struct pk_trial *trial, const char *function)
{
	if (trial->record && !this_worker)
		return 0;
	if (!this_worker)
		trial->misused = true;
	return pk_fail(trial, 0, "%s calls %s() %s", trial->bench->pk.name,
		       function, this_worker ? "in a worker" : "before setup");
}

int pk_pin(struct pk_trial *trial, int position)
{
	const int cpu = pk_cpu(trial, position);

	if (trial__require_main(trial, __func__))
		return -1;
	if (trial->config.pin == PIN_NONE)
		return 0;
	if (cpuset__pin(cpu))
		return pk_fail(trial, errno, "cannot run on CPU %d", cpu);
	trial->affinity = (struct cpuset){ 0 };
	cpuset__add(&trial->affinity, cpu);
	return 0;
}

static void add_sample(struct pk_trial *trial, struct sample sample)
{
	if (trial__require_main(trial, "pk_sample"))
		return;
	if (trial->bench->pk.round)
		array_push(trial->samples, trial->nr_samples, sample);
	else
		pk_fail(trial, 0, "%s calls pk_sample(), but has no round hook",
			trial->bench->pk.name);
}

void pk_sample(struct pk_trial *trial, int metric, double value)
{
	add_sample(trial, (struct sample){ metric, value, 0 });
}

void pk_sample_ratio(struct pk_trial *trial, int metric, double amount,
		     double per)
{
	add_sample(trial, (struct sample){ metric, amount / per, per });
}

static int64_t not_negative(struct pk_trial *trial, const char *function,
			    int64_t value)
{
	if (value < 0)
		pk_fail(trial, 0, "%s gives %s() a negative number",
			trial->bench->pk.name, function);
	return value;
}

void pk_set_bytes(struct pk_trial *trial, int64_t bytes)
{
	trial->bytes = not_negative(trial, __func__, bytes);
}

void pk_set_time(struct pk_trial *trial, int64_t time)
{
	trial->own_time = not_negative(trial, __func__, time);
}

void trial__set_cycles(struct pk_trial *trial, int64_t cycles)
{
	trial->cycles = cycles;
	trial->counts_cycles = true;
}

void pk_detail_int(struct pk_trial *trial, const char *name, int64_t value)
{
	if (!trial__require_main(trial, __func__))
		fields__set(&trial->record->detail.others, name,
			    value__of_integer(value));
}

void pk_detail_text(struct pk_trial *trial, const char *name, const char *text)
{
	if (!trial__require_main(trial, __func__))
		fields__set(&trial->record->detail.others, name,
			    value__of_text(text));
}

void pk_warn(struct pk_trial *trial, const char *code, const char *format, ...)
{
	char text[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!trial__require_main(trial, __func__))
		warnings__add(&trial->record->warnings, code, text);
}

int pk_unsupported(struct pk_trial *trial, const char *format, ...)
{
	char text[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!trial__require_main(trial, __func__)) {
		trial->record->status = TRIAL_SKIPPED;
		trial->record->reason = intern(text);
	}
	return -1;
}
