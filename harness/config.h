/* The options that the harness itself acts on, and the rows that set them. */
#ifndef PERFKIT_HARNESS_CONFIG_H
#define PERFKIT_HARNESS_CONFIG_H

#include "util/clock.h"
#include "util/cpuset.h"
#include "util/options.h"

#define MAX_TIME (24 * NSEC_PER_HOUR)
#define MAX_LOOPS INT64_C(1000000000000)
#define MAX_REPEAT 100000
#define MAX_LOAD 4096

enum pin {
	PIN_ROTATE,
	PIN_NONE,
};

extern const char *const pin_names[];

/* A number that is 0 was not given. */
struct bench_config {
	/* Options that a benchmark takes by listing their row. */
	int64_t threads; /* first, where PK_THREADS() expects it */
	int64_t runtime, loops;
	int pin;
	bool silent, mlockall, processes;

	/* The common options. */
	int64_t repeat, time, rounds, trials, load;
	struct cpuset cpus;
	const char *label, *output;
	const char *tag; /* the last; the command line keeps them all */
	int format;
	bool classic, why;
};

/*
 * Set to one of the names below, it makes each trial a profiled one, or none.
 */
#define PROFILE_VARIABLE "PERFKIT_PROFILE"

enum profile_wish {
	PROFILE_OFF,
	PROFILE_FUNCTIONS,
	PROFILE_STACKS,
	NR_PROFILE_WISHES,
};

extern const char *const profile_wish_names[NR_PROFILE_WISHES];

/* What the caller of trial__run() chooses. Zero will do. */
struct run_options {
	const char *invocation;
	/* Called a few times a second. @done is 0 to 1, or -1 if unknown. */
	void (*progress)(void *arg, double done);
	void *arg;
	bool may_take_turns; /* if compare offers them */
	enum profile_wish profile;
	/* How long nothing may move before the trial fails; 0 for 30 s. */
	int64_t stall_limit;
};

/* Starts a row for one of these: { OPT_CONFIG(PK_INT, 'r', "repeat", repeat, 1,
 * 9), ... } */
#define OPT_CONFIG(row, letter, name, ...) \
	row(letter, name, struct bench_config, __VA_ARGS__), .in_trial = true

#define OPT_RUNTIME(help_)                                                    \
	{                                                                     \
		OPT_CONFIG(PK_INT, 'r', "runtime", runtime, 1, 24 * 60 * 60), \
			.abbreviable = true, .value_name = "SECONDS",         \
			.help = (help_)                                       \
	}

#define OPT_LOOPS(name, help_)                                      \
	{                                                           \
		OPT_CONFIG(PK_INT, 'l', name, loops, 1, MAX_LOOPS), \
			.abbreviable = true, .help = (help_)        \
	}

#define OPT_LOAD                                                                \
	{                                                                       \
		OPT_CONFIG(PK_INT, 0, "load", load, 0, MAX_LOAD),               \
			.param = true, .added_later = true,                     \
			.help = "run this many busy tasks beside the benchmark" \
	}

#define OPT_PIN                                                                                 \
	{                                                                                       \
		OPT_CONFIG(PK_CHOICE, 0, "pin", pin),                                           \
			.choices = pin_names, .param = true,                                    \
			.help = "pin threads to the CPUs in turn, or leave it to the scheduler" \
	}

#endif
