/*
 * The waiters' lives and rounds. They last for the whole trial, except that
 * --classic starts fresh ones for each round, as perf does.
 */
#include "bench/futex/waiters.h"

#include <execinfo.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define CLASSIC_PAUSE (100 * NSEC_PER_MSEC)

static atomic_uint *words_of(const struct waiters *waiters, uint32_t round)
{
	return waiters->shared->sets[round % 2].words;
}

/* Sets the words for @round, which releases any waiter of two rounds before. */
static void prepare_words(struct waiters *waiters, uint32_t round)
{
	for (int i = 0; i < waiters->nr_words; i++)
		words_of(waiters, round)[i] = round;
}

static int sleep_on_first(struct pk_worker *worker, atomic_uint *words,
			  uint32_t round)
{
	return futex_options__wait(pk_state(pk_worker_trial(worker)), words,
				   round);
}

static int sleep_through(struct pk_worker *worker, uint32_t round)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	struct waiters *waiters = pk_state(trial);
	atomic_uint *words = words_of(waiters, round);

	while (words[waiters->nr_words - 1] == round && !pk_stopping(worker)) {
		if (waiters->sleep(worker, words, round) >= 0)
			continue;
		if (errno != EAGAIN && pk_retry(trial, "futex_wait"))
			return -1;
		waiters->shared->disturbed = true;
	}
	return 0;
}

static int run_waiter(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct waiters *waiters = pk_state(trial);
	const bool once = trial__config(trial)->classic;
	uint32_t round = 0;

	do {
		pk_arrive(worker);
		if (sleep_through(worker, ++round))
			return -1;
		if (waiters->timed)
			*waiter__result(worker) = pk_now();
	} while (!once && !pk_stopping(worker));
	if (!waiters->unwinding)
		return 0;
	worker__note_end(worker);
	pthread_exit(NULL);
}

/*
 * perf's woken threads end with pthread_exit(), whose stack unwinding is a good
 * part of its figure. pthread_exit() aborts if glibc cannot load its unwinder,
 * so load it first with backtrace(), which reports a failure.
 */
static int load_unwinder(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);
	const struct bench_config *config = trial__config(trial);
	void *frame;

	waiters->unwinding &= config->classic && !config->processes;
	if (waiters->unwinding && backtrace(&frame, 1) < 1)
		return pk_fail(
			trial, 0,
			"--classic needs libgcc_s, which cannot be loaded");
	return 0;
}

static int start_waiters(struct waiters *waiters)
{
	waiters->round = 0;
	waiters->gathered = false;
	waiters->shared->target = 0;
	prepare_words(waiters, 1);
	prepare_words(waiters, 2);
	return pk_pool_start(waiters->pool);
}

static int wake_everyone(struct waiters *waiters, uint32_t round)
{
	return futex_options__wake(&waiters->futex, words_of(waiters, round),
				   INT_MAX);
}

void waiters__unblock(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);

	/* A signal restarts FUTEX_WAIT_REQUEUE_PI, unless the word changed. */
	prepare_words(waiters, waiters->round + 2);
	prepare_words(waiters, waiters->round + 3);
	/*
	 * This only saves time: a waiter that it misses is woken by a signal.
	 */
	if (!waiters->pi)
		wake_everyone(waiters, waiters->round + 1);
}

int waiters__resolve(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);
	const int cpu = (int)waiters->waker_cpu;

	waiters->waker_position = trial__config(trial)->classic ? -1 : 0;
	if (cpu < 0)
		return futex__resolve(trial);

	if (trial__config(trial)->pin == PIN_NONE)
		return pk_fail(
			trial, 0,
			"--waker-cpu pins the waker, so it cannot go with --pin none");
	if (!cpuset__has(trial__cpus(trial), cpu))
		return pk_fail(
			trial, 0,
			"--waker-cpu %d is not among the CPUs in use; the first of those is %d",
			cpu, pk_cpu(trial, 0));
	if (pk_nr_cpus(trial) < 2)
		return pk_fail(
			trial, 0,
			"--waker-cpu %d leaves no CPU for the waiters; allow at least two",
			cpu);
	waiters->waker_position = 0;
	while (pk_cpu(trial, waiters->waker_position) != cpu)
		waiters->waker_position++;
	return futex__resolve(trial);
}

int waiters__setup(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);
	const struct pk_pool_options pool = {
		.count = pk_threads(trial),
		.run = run_waiter,
		.first_cpu = waiters->waker_position + 1,
		.nr_cpus = pk_nr_cpus(trial) - (waiters->waker_cpu >= 0),
		.processes = trial__config(trial)->processes,
	};

	waiters->nr = pool.count;
	waiters->nr_words = MAX(waiters->nr_words, 1);
	if (!waiters->sleep)
		waiters->sleep = sleep_on_first;
	if (!waiters->classic_pause)
		waiters->classic_pause = CLASSIC_PAUSE;
	if (futex__setup(trial) || load_unwinder(trial))
		return -1;
	waiters->shared = pk_map(trial, sizeof(*waiters->shared));
	waiters->pool = waiters->shared ? pk_pool_new(trial, &pool) : NULL;
	if (!waiters->pool)
		return -1;
	detail_address(trial, "futex", words_of(waiters, 1));

	if (!trial__config(trial)->classic && start_waiters(waiters))
		return -1;
	/* The default slack would add 50 us to every --idle. */
	if (waiters->idle && prctl(PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L))
		return pk_fail(trial, errno, "cannot set the timer slack");
	return waiters->waker_position < 0 ?
		       0 :
		       pk_pin(trial, waiters->waker_position);
}

int waiters__collect(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);

	if (waiters->gathered)
		return 0;
	waiters->gathered = true;
	return pk_pool_gather(waiters->pool);
}

static int read_preemptions(struct pk_trial *trial, long *count)
{
	struct rusage usage = { 0 };
	const int error = getrusage(RUSAGE_THREAD, &usage);

	*count = usage.ru_nivcsw;
	return error ? pk_fail(trial, errno, "getrusage failed") : 0;
}

int waiters__count_preemptions(struct pk_trial *trial)
{
	const struct waiters *waiters = pk_state(trial);
	long count;

	if (read_preemptions(trial, &count))
		return -1;
	pk_sample(trial, METRIC_PREEMPTIONS,
		  (double)(count - waiters->preemptions));
	return 0;
}

void waiters__note_preemptions(const struct printer *printer)
{
	const struct metric *metric = record__metric(printer->record,
						     "preemptions");

	if (metric)
		fprintf(printer->out, "; waker preempted %.1f times a round",
			metric->value);
}

atomic_uint *waiters__begin_round(struct pk_trial *trial)
{
	struct waiters *waiters = pk_state(trial);
	const bool classic = trial__config(trial)->classic;
	const int64_t pause = waiters->idle +
			      (classic ? waiters->classic_pause : 0);
	atomic_uint *words;

	if ((classic && start_waiters(waiters)) || waiters__collect(trial))
		return NULL;
	waiters->gathered = false;
	waiters->shared->disturbed = false;
	words = words_of(waiters, ++waiters->round);

	/* futex_waitv queues on its words in order, so the last one tells. */
	if (waiters__confirm_asleep(trial, &words[waiters->nr_words - 1]))
		return NULL;
	/* Pause after that check, which would warm the caches up again. */
	if (pause && pk_sleep_until(trial, pk_now() + pause))
		return NULL;
	prepare_words(waiters, waiters->round + 2);
	return read_preemptions(trial, &waiters->preemptions) ? NULL : words;
}

int waiters__wake(struct pk_trial *trial, atomic_uint *word)
{
	const struct waiters *waiters = pk_state(trial);
	int left = waiters->nr;

	for (int woken = 1; left > 0 && woken; left -= woken) {
		woken = futex_options__wake(&waiters->futex, word,
					    (int)waiters->batch);
		if (woken < 0)
			return pk_fail(trial, errno, "futex_wake failed");
	}
	return left;
}

int waiters__end_round(struct pk_trial *trial, bool whole)
{
	struct waiters *waiters = pk_state(trial);

	if (!whole || waiters->shared->disturbed) {
		waiters->shared->disturbed = true;
		pk_spoil(trial);
		if (!waiters->pi && wake_everyone(waiters, waiters->round) < 0)
			return pk_fail(trial, errno, "futex_wake failed");
	}
	if (!trial__config(trial)->classic)
		return 0;
	waiters->gathered = true;
	return pk_pool_join(waiters->pool);
}

int waiters__time_wake(struct pk_trial *trial, int index)
{
	atomic_uint *words = waiters__begin_round(trial);
	int64_t start;
	int missing;

	if (!words)
		return -1;
	start = pk_now();
	missing = waiters__wake(trial, &words[index]);
	pk_sample(trial, METRIC_HEADLINE, (double)(pk_now() - start));
	if (missing < 0 || waiters__count_preemptions(trial))
		return -1;
	return waiters__end_round(trial, !missing);
}
