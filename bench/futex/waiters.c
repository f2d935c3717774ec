#include "bench/futex/waiters.h"

#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define CLASSIC_PAUSE (100 * NSEC_PER_MSEC)

atomic_uint *waiters__words(const struct waiters *waiters, uint32_t round)
{
	return waiters->room->banks[round % 2].words;
}

static void fill_bank(struct waiters *waiters, uint32_t round)
{
	for (int i = 0; i < waiters->nr_words; i++)
		waiters__words(waiters, round)[i] = round;
}

static int sleep_plainly(struct worker *worker, atomic_uint *words,
			 uint32_t round)
{
	return futex_trial__wait((struct futex_trial *)worker->trial, words,
				 round);
}

static int sleep_out(struct worker *worker, uint32_t round)
{
	struct waiters *waiters = (struct waiters *)worker->trial;
	atomic_uint *words = waiters__words(waiters, round);

	while (words[waiters->nr_words - 1] == round &&
	       !worker__stopping(worker)) {
		if (waiters->sleep(worker, words, round) >= 0)
			continue;
		if (errno != EAGAIN && worker__retry(worker, "futex_wait"))
			return -1;
		/* Something other than the waker got it out of the queue. */
		waiters->room->disturbed = true;
	}
	return 0;
}

static int run_waiter(struct worker *worker)
{
	const struct waiters *waiters = (struct waiters *)worker->trial;

	do {
		worker__arrive(worker);
		if (sleep_out(worker, worker->arrivals))
			return -1;
		if (waiters->stamped)
			worker->result = clock__now();
	} while (!worker->trial->config.classic && !worker__stopping(worker));
	if (waiters->unwinding)
		pthread_exit(NULL);
	return 0;
}

/*
 * perf's woken threads leave through pthread_exit(), whose unwinding is a good
 * part of its figure. That aborts if glibc cannot load its unwinder, whereas
 * backtrace() loads the same one and can say no.
 */
static int load_unwinder(struct waiters *waiters)
{
	const struct bench_config *config = &waiters->futex.trial.config;
	void *frame;

	waiters->unwinding &= config->classic && !config->processes;
	if (waiters->unwinding && backtrace(&frame, 1) < 1)
		return fail("--classic needs libgcc_s, which cannot be loaded");
	return 0;
}

static int start_waiters(struct waiters *waiters)
{
	waiters->round = 0;
	waiters->gathered = false;
	waiters->room->target = 0;
	fill_bank(waiters, 1);
	fill_bank(waiters, 2);
	return pool__start(&waiters->pool, &waiters->futex.trial);
}

/*
 * The kernel restarts FUTEX_WAIT_REQUEUE_PI after a signal, unless the word
 * moved.
 */
static void void_both_banks(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;

	fill_bank(waiters, waiters->round + 2);
	fill_bank(waiters, waiters->round + 3);
}

int waiters__resolve(struct trial *trial)
{
	const struct waiters *waiters = (struct waiters *)trial;
	const int cpu = (int)waiters->waker_cpu;

	if (cpu >= 0 && trial->config.pin == PIN_NONE)
		return fail(
			"--waker-cpu pins the waker, so it cannot go with --pin none");
	if (cpu >= 0 && !cpuset__has(&trial->cpus, cpu))
		return fail(
			"--waker-cpu %d is not among the CPUs in use; the first of those is %d",
			cpu, cpuset__first(&trial->cpus));
	if (cpu >= 0 && cpuset__count(&trial->cpus) < 2)
		return fail(
			"--waker-cpu %d leaves no CPU for the waiters; allow at least two",
			cpu);
	if (!trial->config.threads)
		trial->config.threads = cpuset__count(&trial->cpus);
	return futex__resolve(trial);
}

/* Returns the waker's CPU, or -1 if it floats, as perf's does. */
static int choose_cpus(struct waiters *waiters)
{
	const struct trial *trial = &waiters->futex.trial;

	waiters->waiter_cpus = trial->cpus;
	if (waiters->waker_cpu < 0)
		return trial->config.classic ? -1 : cpuset__first(&trial->cpus);
	cpuset__remove(&waiters->waiter_cpus, (int)waiters->waker_cpu);
	return (int)waiters->waker_cpu;
}

int waiters__setup(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;
	const int waker_cpu = choose_cpus(waiters);

	if (futex__setup(trial) || load_unwinder(waiters))
		return -1;
	waiters->room = trial__map(trial, sizeof(*waiters->room));
	if (!waiters->room)
		return -1;
	waiters->nr_words = MAX(waiters->nr_words, 1);
	if (!waiters->sleep)
		waiters->sleep = sleep_plainly;
	if (!waiters->classic_pause)
		waiters->classic_pause = CLASSIC_PAUSE;
	waiters->pool = (struct pool){ .nr = (int)trial->config.threads,
				       .run = run_waiter,
				       .unblock = void_both_banks,
				       .cpus = &waiters->waiter_cpus,
				       .after_cpu = waker_cpu,
				       .processes = trial->config.processes };
	json__set(trial->detail, "futex",
		  json__address(waiters__words(waiters, 1)));

	if (!trial->config.classic && start_waiters(waiters))
		return -1;
	/* The default slack would add 50 us to every --idle. */
	if (waiters->idle && prctl(PR_SET_TIMERSLACK, 1L, 0L, 0L, 0L))
		return fail_errno(errno, "cannot set the timer slack");
	return waker_cpu < 0 ? 0 : trial__pin(trial, waker_cpu);
}

int waiters__collect(struct waiters *waiters)
{
	if (waiters->gathered || !waiters->pool.nr_running)
		return 0;
	waiters->gathered = true;
	return pool__gather(&waiters->pool);
}

static int read_preemptions(long *count)
{
	struct rusage usage;

	if (getrusage(RUSAGE_THREAD, &usage))
		return fail_errno(errno, "getrusage failed");
	*count = usage.ru_nivcsw;
	return 0;
}

int waiters__count_preemptions(struct waiters *waiters)
{
	long count;

	if (read_preemptions(&count))
		return -1;
	trial__sample(&waiters->futex.trial, METRIC_PREEMPTIONS,
		      (double)(count - waiters->preemptions));
	return 0;
}

atomic_uint *waiters__begin_round(struct waiters *waiters)
{
	struct trial *trial = &waiters->futex.trial;
	const int64_t pause = waiters->idle + (trial->config.classic ?
						       waiters->classic_pause :
						       0);

	if (trial->config.classic && start_waiters(waiters))
		return NULL;
	if (waiters__collect(waiters))
		return NULL;
	waiters->gathered = false;
	waiters->round++;
	waiters->room->disturbed = false;

	if (waiters__confirm_asleep(waiters))
		return NULL;
	/* After asking, which warms the very caches that a pause lets cool. */
	if (pause && trial__sleep_until(trial, clock__now() + pause))
		return NULL;
	fill_bank(waiters, waiters->round + 2);
	if (read_preemptions(&waiters->preemptions))
		return NULL;
	return waiters__words(waiters, waiters->round);
}

int waiters__wake(struct waiters *waiters, atomic_uint *word)
{
	for (int left = waiters->pool.nr; left > 0;) {
		const int woken = futex_trial__wake(&waiters->futex, word,
						    (int)waiters->batch);

		if (woken < 0)
			return fail_errno(errno, "futex_wake failed");
		if (!woken)
			return ROUND_SPOILED;
		left -= woken;
	}
	return 0;
}

static int wake_everyone(struct waiters *waiters, uint32_t round)
{
	if (futex_trial__wake(&waiters->futex, waiters__words(waiters, round),
			      INT_MAX) < 0)
		return fail_errno(errno, "futex_wake failed");
	return 0;
}

int waiters__end_round(struct waiters *waiters, int outcome)
{
	if (outcome < 0)
		return -1;
	if (waiters->room->disturbed)
		outcome = ROUND_SPOILED;
	if (outcome && !waiters->uncountable &&
	    wake_everyone(waiters, waiters->round))
		return -1;
	if (waiters->futex.trial.config.classic && pool__join(&waiters->pool))
		return -1;
	return outcome;
}

int waiters__time_wake(struct waiters *waiters, int index)
{
	atomic_uint *words = waiters__begin_round(waiters);
	int64_t start;
	int outcome;

	if (!words)
		return -1;
	start = clock__now();
	outcome = waiters__wake(waiters, &words[index]);
	trial__sample(&waiters->futex.trial, METRIC_HEADLINE,
		      (double)(clock__now() - start));
	if (outcome < 0 || waiters__count_preemptions(waiters))
		return -1;
	return waiters__end_round(waiters, outcome);
}

/* One wake is far cheaper than the signal each that pool__stop() would send. */
static int dismiss(struct waiters *waiters)
{
	if (waiters__collect(waiters))
		return -1;
	waiters->pool.meeting->stop = true;
	void_both_banks(&waiters->futex.trial);
	return wake_everyone(waiters, waiters->round + 1) ?
		       -1 :
		       pool__join(&waiters->pool);
}

int waiters__finish(struct trial *trial)
{
	struct waiters *waiters = (struct waiters *)trial;

	if (futex__finish(trial))
		return -1;
	if (!waiters->pool.nr_running || waiters->uncountable ||
	    trial__check(trial))
		return 0;
	return dismiss(waiters);
}
