/*
 * Starting workers, as threads or processes. Each is on its CPU before it runs
 * any of the benchmark, and takes none of the main thread's signals.
 */
#include "harness/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/child.h"
#include "util/signals.h"

/* By itself: glibc's way waits on a futex, and aborts if that fails. */
static int place(const struct pk_worker *worker)
{
	if (worker->cpu >= 0)
		return cpuset__pin(worker->cpu);
	return worker->pool->moves ? cpuset__set_affinity(&worker->pool->cpus) :
				     0;
}

static void run_worker(struct pk_worker *worker)
{
	const struct pk_pool_options *options = &worker->pool->options;
	struct barrier *barrier = worker->pool->barrier;
	struct pk_trial *trial = worker->head.trial;
	const struct pk_benchmark *bench = &trial->bench->pk;

	if (place(worker)) {
		pk_retry(trial, "sched_setaffinity (has a CPU gone offline?)");
		return;
	}
	worker->tid = gettid();
	if (worker->pool == trial->work_pool && bench->start &&
	    trial__hook(trial, "start", bench->start(worker)))
		return;
	if (++barrier->started == (unsigned int)options->count) {
		barrier->all_started = true;
		trial__wake(trial, &barrier->all_started, 1,
			    options->processes);
	}
	if (options->run)
		trial__hook(trial, "run", options->run(worker));
	else
		trial__hook(trial, "work", worker__work(worker));
	worker__note_end(worker);
}

static void *run_thread(void *worker)
{
	this_worker = worker;
	worker__guard(worker, run_worker);
	return NULL;
}

/* These two return an errno value. */
static int start_thread(struct pk_worker *worker)
{
	pthread_attr_t attr;
	int error = pthread_attr_init(&attr);

	if (error)
		return error;
	error = worker__size_stack(worker, &attr);
	if (!error)
		error = pthread_create(&worker->thread, &attr, run_thread,
				       worker);
	pthread_attr_destroy(&attr);
	return error;
}

static int start_process(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	const pid_t pid = child__fork();

	if (pid < 0)
		return errno;
	if (pid) {
		worker->process = pid;
		return 0;
	}
	this_worker = worker;
	if (signals__count_continues_in(&trial->shared->disturbances))
		pk_retry(trial, "sigprocmask");
	/* A lock does not cross fork(). */
	else if (trial->config.mlockall && mlockall(MCL_CURRENT | MCL_FUTURE))
		pk_retry(trial, "mlockall (see ulimit -l)");
	else
		run_worker(worker);
	/* Errors go through shared memory, so any other status is a death. */
	_exit(EXIT_SUCCESS);
}

static int start_worker(struct pk_pool *pool, int index, int cpu)
{
	const struct pk_pool_options *options = &pool->options;
	struct pk_worker *worker = pool__worker(pool, index);
	struct pk_trial *trial = pool->trial;
	int error;

	spans__delete(worker->spans);
	memset(worker, 0, pool->worker_size);
	worker->head = (struct pk_worker_head){
		.changes = (const unsigned int *)&trial->shared->changes,
		.index = index,
		.trial = trial,
		.state = worker + 1,
	};
	worker->pool = pool;
	worker->cpu = cpu;
	if (signals__poll() ||
	    (options->prepare &&
	     trial__hook(trial, "prepare", options->prepare(worker))))
		return -1;
	error = options->processes ? start_process(worker) :
				     start_thread(worker);
	if (error)
		return pk_fail(
			trial, error,
			"started only %d of %d %s; raise %sulimit -u, ulimit -v, kernel.pid_max or the cgroup's pids.max",
			index, options->count,
			options->processes ? "processes" : "threads",
			trial->config.mlockall ? "ulimit -l, " : "");
	worker->running = true;
	pool->nr_running++;
	return 0;
}

static int start_all(struct pk_pool *pool)
{
	const struct pk_trial *trial = pool->trial;
	int cpu = pool->options.floating ?
			  -1 :
			  pk_cpu(trial, pool->options.first_cpu);

	for (int i = 0; i < pool->options.count; i++) {
		if (start_worker(pool, i, cpu))
			return -1;
		if (cpu >= 0)
			cpu = cpuset__next_wrap(&pool->cpus, cpu);
	}
	return 0;
}

int pool__launch(struct pk_pool *pool)
{
	struct pk_trial *trial = pool->trial;
	sigset_t ours, old;
	int error, result;

	if (pool->nr_running)
		return pk_fail(trial, 0, "%s starts a pool that is running",
			       trial->bench->pk.name);
	memset(pool->barrier, 0, sizeof(*pool->barrier));
	pool->gatherings = 0;
	pool->moves = !cpuset__equal(&pool->cpus, &trial->affinity);
	trial->progress++;

	/* Workers inherit the mask, which leaves these to the main thread. */
	signals__fill_main_thread(&ours);
	error = pthread_sigmask(SIG_BLOCK, &ours, &old);
	if (error)
		return pk_fail(trial, error, "cannot block signals");
	result = start_all(pool);
	error = pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (error)
		return pk_fail(trial, error, "cannot unblock signals");
	return result;
}

/* Under SCHED_FIFO they would get our CPU only once we wait. */
int pk_pool_start(struct pk_pool *pool)
{
	if (pool__launch(pool))
		return -1;
	return pool__wait_while(pool, &pool->barrier->all_started, false);
}

static const char *find_mistake(const struct pk_trial *trial,
				const struct pk_pool_options *options)
{
	if (options->count < 1 || options->count > PK_MAX_THREADS)
		return "a count from 1 to PK_MAX_THREADS";
	if (!options->run == !options->work)
		return "either a run or a work hook";
	if (options->work && !trial->bench->pk.work)
		return "a run hook, unless the benchmark has a work hook too";
	return options->nr_cpus < 0 ? "nr_cpus of 0 or more" : NULL;
}

struct pk_pool *pk_pool_new(struct pk_trial *trial,
			    const struct pk_pool_options *options)
{
	const char *mistake = find_mistake(trial, options);
	const size_t worker_size =
		roundup(sizeof(struct pk_worker) + trial->bench->pk.worker_size,
			_Alignof(struct barrier));
	struct barrier *barrier;
	struct pk_pool *pool;

	if (mistake) {
		pk_fail(trial, 0, "a pool of %s needs %s",
			trial->bench->pk.name, mistake);
		return NULL;
	}
	barrier = trial__map_as(trial,
				sizeof(*barrier) + options->count * worker_size,
				options->processes ? MAP_SHARED : MAP_PRIVATE);
	if (!barrier)
		return NULL;
	pool = xmalloc(sizeof(*pool));
	*pool = (struct pk_pool){ .options = *options,
				  .trial = trial,
				  .barrier = barrier,
				  .worker_size = worker_size };
	pool->options.floating |= trial->config.pin == PIN_NONE;
	for (int i = 0; i < (options->nr_cpus ?: trial->nr_cpus); i++)
		cpuset__add(&pool->cpus, pk_cpu(trial, options->first_cpu + i));
	array_push(trial->pools, trial->nr_pools, pool);
	return pool__prepare_stacks(pool) ? NULL : pool;
}

struct pk_worker *pk_pool_worker(const struct pk_pool *pool, int index)
{
	return pool__worker(pool, index);
}

struct pk_pool *pk_work_pool(const struct pk_trial *trial)
{
	return trial->work_pool;
}

int worker__tid(const struct pk_worker *worker)
{
	return worker->tid;
}

int worker__cpu(const struct pk_worker *worker)
{
	return worker->cpu;
}
