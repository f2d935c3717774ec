/* The options that the harness itself acts on. */
#ifndef PERFKIT_BENCH_CONFIG_H
#define PERFKIT_BENCH_CONFIG_H

#include "util/clock.h"
#include "util/cpuset.h"
#include "util/options.h"

#define MAX_THREADS (1 << 20)
#define MAX_TIME (24 * NSEC_PER_HOUR)
#define MAX_LOOPS INT64_C(1000000000000)

enum pin {
	PIN_ROTATE,
	PIN_NONE,
};

extern const char *const pin_names[];

/* A number that is 0 was not given. */
struct bench_config {
	/* The common options. */
	int64_t repeat, time, rounds, trials;
	struct cpuset cpus;
	const char *label, *output;
	int format;
	bool classic;

	/* Options that a benchmark takes by listing their row. */
	int64_t threads, runtime, loops;
	int pin;
	bool silent, mlockall, processes;
};

#define OPT_THREADS(help_)                                               \
	{                                                                \
		OPT_INT('t', "threads", struct trial, config.threads, 0, \
			MAX_THREADS),                                    \
			.perf = true, .param = true, .help = (help_)     \
	}

#define OPT_RUNTIME(help_)                                                     \
	{                                                                      \
		OPT_INT('r', "runtime", struct trial, config.runtime, 1,       \
			MAX_TIME / NSEC_PER_SEC),                              \
			.perf = true, .value_name = "SECONDS", .help = (help_) \
	}

#define OPT_LOOPS(name, help_)                                                \
	{                                                                     \
		OPT_INT('l', name, struct trial, config.loops, 1, MAX_LOOPS), \
			.perf = true, .help = (help_)                         \
	}

#define OPT_PIN                                                                                 \
	{                                                                                       \
		OPT_CHOICE(0, "pin", struct trial, config.pin),                                 \
			.choices = pin_names, .param = true,                                    \
			.help = "pin threads to the CPUs in turn, or leave it to the scheduler" \
	}

#endif
