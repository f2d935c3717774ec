/*
 * A trial from the inside. Only harness/ and its tests include this; benchmarks
 * see <perfkit.h> and harness/benchmark.h.
 */
#ifndef PERFKIT_HARNESS_TRIAL_H
#define PERFKIT_HARNESS_TRIAL_H

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/types.h>

#include "harness/benchmark.h"
#include "harness/speed.h"

#define MESSAGE_SIZE 512
#define SHORTEST_CONTINUOUS_RUN (5 * NSEC_PER_MSEC)

/* The state of free-running workers: see slices.c. */
struct slices {
	atomic_uint stage;
	/*
	 * When the stage is to change. The worker that resets this changes it.
	 */
	_Atomic int64_t due;
	int64_t length, latest_start, start, end;
	/* Timing starts once this many workers are awake. */
	int quorum;
	atomic_int awake APART;
	/* The last slice that all were woken for, and the last that ended. */
	atomic_uint woken, ended;
	atomic_bool kept; /* the slice is no warm-up */
	int64_t longest; /* of the lengths so far */

	/* For preempt.c: workers that a timer may preempt, and that nap. */
	atomic_int contending, napping;
	struct pk_worker *_Atomic last_prompted;
	bool needs_count; /* the run is over, and has counted nothing */
};

/* What workers read of themselves as they end, while they are asked to. */
struct ended_workers {
	atomic_bool asked, unreadable;
	_Atomic uint64_t nr, migrations, runqueue_wait;
};

/* What the main thread shares with all workers, even if they are processes. */
struct shared {
	/* Rises to make each pk_stopping() look at the next two members. */
	atomic_uint changes;
	atomic_bool stopping;
	struct slices slices;
	_Atomic int64_t resumed;

	/* Calls of pk_spoil(), and continues of stopped worker processes. */
	atomic_uint disturbances APART;
	/* The first failure of a worker, for the main thread to report. */
	atomic_flag claimed;
	atomic_bool failed;
	int error;
	char message[MESSAGE_SIZE];

	struct ended_workers ended;
};

struct sample {
	int metric;
	double value;
	double weight; /* of a ratio; else 0 */
};

/* The main thread's part in a continuous benchmark: see spans.c. */
struct collector {
	struct numbers lengths;
	int64_t last_end;
	unsigned int disturbances;
};

/* The tasks of --load. Zero is none. */
struct load {
	atomic_uint *running; /* shared with the tasks */
	pid_t *pids;
	size_t nr;
};

struct mapping {
	void *start;
	size_t size;
};

struct pk_trial {
	void *state; /* first, where pk_state() expects it */
	const struct benchmark *bench;
	struct bench_config config;
	const struct opt_line *line; /* may be NULL */
	struct cpuset cpus;
	int nr_cpus, default_threads;

	/* The rest is zero until it runs. */
	struct run_options options;
	struct record *record;
	struct shared *shared;
	pid_t pid;
	bool realtime, failed;
	bool misused; /* the failure is a mistake in how hooks were written */
	int64_t started; /* after set-up and warm-up */
	int64_t away; /* time since then that is not the benchmark's own */
	int64_t cpu_before; /* set-up, if the clock counts instructions */
	bool pauses; /* the main thread has slept on purpose */
	double done; /* the share of it, if it is not timed; else negative */
	int spoiled_in_a_row;
	bool contends, preempts; /* see preempt.c */
	struct load load;
	struct speed speed;
	/* These belong to trial__run(), and last until it returns. */
	struct turn *turn;
	struct counting *counting;
	struct profiling *profiling; /* NULL unless it is profiled */

	/* What the hooks have reported. */
	struct sample *samples;
	size_t nr_samples;
	struct collector collector;
	int64_t bytes, own_time, cycles;
	bool counts_cycles;

	struct pk_pool **pools, *work_pool;
	struct mapping *mappings;
	int *fds;
	size_t nr_pools, nr_mappings, nr_fds;
	bool proc_unreadable;

	/* For watch.c. */
	struct cpuset affinity; /* that the main thread should have */
	uint64_t progress, last_activity;
	unsigned int last_tick, idle_ticks, complaints;
};

/* Where the option of a trial keeps its value: the state or the config. */
int64_t benchmark__default_time(const struct benchmark *bench);
void *trial__option_target(struct pk_trial *trial, const struct pk_option *opt);
/* Fills the empty @params from the trial's options. */
void trial__describe_params(struct pk_trial *trial, struct fields *params);
/* Of a trial that has not run. */
struct pk_trial *trial__copy(const struct pk_trial *trial);

/* The worker that the calling thread is, or NULL. */
extern _Thread_local struct pk_worker *this_worker;

/* Fails unless it is called in the main thread of a running trial. */
int trial__require_main(struct pk_trial *trial, const char *function);
/* -1 if the trial has failed. Prints a worker's failure, the first time. */
int trial__report_failure(struct pk_trial *trial);
/* Takes what @hook returned: 0 or -1. An error never goes without its line. */
int trial__hook(struct pk_trial *trial, const char *hook, int result);
/* Rises with each pk_spoil(), and when we or a worker go on after a stop. */
unsigned int trial__disturbances(const struct pk_trial *trial);
/* Fails unless the main thread and all workers are where they were put. */
int trial__check_affinity(struct pk_trial *trial);
/* Unmaps and closes what the trial owns, unless a worker may still use it. */
void trial__release(struct pk_trial *trial);

/* What the trial's counters and functions are divided by. */
enum counted_per trial__counted_per(const struct pk_trial *trial);

/* These do nothing unless the trial is profiled. */

/* Before set-up, so that workers are sampled too. */
int profiling__prepare(struct pk_trial *trial);
/* After the warm-up. */
void profiling__begin(struct pk_trial *trial);
/* Right after each kept step, which took @wall. */
void profiling__add_step(struct pk_trial *trial, int64_t wall,
			 double operations);
/* Gives the record, which has its metrics, a profile. Workers must be alive. */
void profiling__finish(struct pk_trial *trial);
void profiling__exit(struct pk_trial *trial);

/* As in an emulated guest. The next two do nothing unless it does. */
bool clock_counts_instructions(void);

/* Skips the trial, and returns -1, if a count of it would mean nothing. */
int instructions__admit(struct pk_trial *trial);
/* Once its workers are reaped: turns the record's times into counts. */
void instructions__convert(struct pk_trial *trial);

/*
 * The busy tasks of --load. They are processes, so that they share no memory or
 * futex hash with the benchmark. Without --load, nothing here does anything.
 */

/* Before set-up, whose memory fork() would mark copy-on-write. They rest. */
int load__start(struct pk_trial *trial);
int load__run(struct pk_trial *trial);
/* Each goes to sleep as soon as it is on a CPU. */
void load__rest(struct pk_trial *trial);
/* Ends and reaps them. Fails the trial if one had ended or stopped before. */
void load__stop(struct pk_trial *trial);

/* Fails the trial if a load task is in one of waitid()'s @states. */
int trial__check_load(struct pk_trial *trial, int states);

#endif
