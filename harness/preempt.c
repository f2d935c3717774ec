/*
 * Workers that wait for one another may spin where they cannot ask
 * pk_stopping(), in a lock whose code is not ours. If they outnumber the CPUs,
 * each would spin for a whole time slice of the scheduler, or under SCHED_FIFO
 * for ever. So outside the timed window a timer takes each off its CPU:
 *
 * - Before the window they yield, until all have joined. It then opens on
 *   threads that were preempted at any point, as in a long run. Otherwise a
 *   queue lock would start each slice with only running threads in its queue.
 * - After it they nap, until each has had the lock and left its hook. Each that
 *   leaves prompts the one that has waited next longest. That is a queue lock's
 *   own order, which naps alone would have to find by chance each time.
 */
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "harness/pool.h"
#include "util/futex.h"
#include "util/signals.h"

/*
 * Between preemptions a thread must return from the handler and take the lock.
 * Under an emulator or a tracer that is slow, and so is setting the timer.
 */
#define SHORTEST_RUN (2 * NSEC_PER_USEC)
#define RUN_PER_SETTING 3
#define LONGEST_RUN (5 * NSEC_PER_MSEC)
/* For each thread of a CPU: with less, naps would not leave the CPU free. */
#define NAP_PER_THREAD (250 * NSEC_PER_USEC)
/* A prompted thread gets this much more, for cold caches and for its work. */
#define PROMPTED_RUN (40 * NSEC_PER_USEC)
/* A thread that sleeps by itself is in nobody's way, and is left alone. */
#define SLEEPER_TIME (10 * NSEC_PER_MSEC)

/* glibc has no name for it before 2.41. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Why a nap was cut short. */
enum prompt {
	PROMPT_NONE,
	PROMPT_FOLLOW, /* the waiter before it has left */
	PROMPT_SEARCH /* a prompted waiter did not get the lock */
};

static _Thread_local struct {
	timer_t timer;
	int64_t run_time;
	long sleeps; /* voluntary switches, when the timer was last set */
	enum prompt prompt; /* that ended its last nap */
	volatile sig_atomic_t active, error;
} preemption;

static long count_sleeps(void)
{
	struct rusage usage = { 0 };

	if (getrusage(RUSAGE_THREAD, &usage))
		preemption.error = errno;
	return usage.ru_nvcsw;
}

static int64_t next_preemption(const struct pk_trial *trial, bool sleeper)
{
	const struct slices *slices = &trial->shared->slices;
	const int64_t due = slices->due, now = clock__now();
	const int64_t latest_end = slices->latest_start + slices->length;

	if (sleeper)
		return MAX(now, latest_end) + SLEEPER_TIME;
	if (trial__phase(trial) == PHASE_TIMING && due != INT64_MAX)
		return MAX(due, now + preemption.run_time);
	/* Real-time threads are not preempted in a long run either. */
	if (trial__phase(trial) == PHASE_WAKING && trial->realtime)
		return MAX(now + preemption.run_time, latest_end);
	return now + preemption.run_time +
	       (preemption.prompt ? PROMPTED_RUN : 0);
}

static void set_timer(const struct pk_trial *trial, bool sleeper)
{
	const int64_t start = clock__now();
	struct itimerspec when = { 0 };
	int64_t needed;

	preemption.sleeps = count_sleeps();
	when.it_value = clock__timespec(next_preemption(trial, sleeper));
	if (timer_settime(preemption.timer, TIMER_ABSTIME, &when, NULL))
		preemption.error = errno;
	/* It at most doubles, since the thread may just have lost its CPU. */
	needed = MIN(SHORTEST_RUN + RUN_PER_SETTING * (clock__now() - start),
		     LONGEST_RUN);
	preemption.run_time = MIN(needed,
				  2 * MAX(preemption.run_time, SHORTEST_RUN));
}

/*
 * The worker that began to wait next after @since, or else the first of all. A
 * slow lock's workers poll each time, just before they ask for it.
 */
static struct pk_worker *next_waiter(const struct pk_pool *pool, int64_t since)
{
	uint64_t shortest = UINT64_MAX;
	struct pk_worker *next = NULL;

	pool__for_each(worker, pool) {
		/* Unsigned, so that earlier times wrap around to the end. */
		const uint64_t gap = (uint64_t)(worker->last_poll - since - 1);

		if (worker->in_hook && gap < shortest) {
			shortest = gap;
			next = worker;
		}
	}
	return next;
}

static void prompt_next(const struct pk_pool *pool, int64_t since,
			enum prompt prompt)
{
	struct slices *slices = &pool->trial->shared->slices;
	struct pk_worker *next = slices->napping ? next_waiter(pool, since) :
						   NULL;

	if (!next)
		return;
	slices->last_prompted = next;
	next->prompt = prompt;
	if (futex__wake(&next->prompt, 1, false) < 0)
		preemption.error = errno;
}

/* A yield might never reach a thread that has had more than its share. */
static void nap(struct pk_worker *worker)
{
	const struct pk_trial *trial = worker->head.trial;
	struct slices *slices = &trial->shared->slices;
	const int others = slices->contending;
	const bool is_last_awake = ++slices->napping == others;
	const struct timespec time = clock__timespec(
		NAP_PER_THREAD * howmany(others, trial->nr_cpus));

	/*
	 * A thread that lost its CPU just before it asked for the lock seems to
	 * have waited longer than it has. So a search starts from the first.
	 */
	if (slices->last_prompted ?
		    slices->last_prompted == worker && preemption.prompt :
		    is_last_awake)
		prompt_next(worker->pool,
			    preemption.prompt == PROMPT_SEARCH ?
				    worker->last_poll :
				    0,
			    PROMPT_SEARCH);
	if (futex__call(&worker->prompt, FUTEX_WAIT, false, PROMPT_NONE,
			(long)&time, NULL, 0) &&
	    errno != ETIMEDOUT && errno != EAGAIN && errno != EINTR)
		preemption.error = errno;
	slices->napping--;
	preemption.prompt = atomic_exchange(&worker->prompt, PROMPT_NONE);
}

static void preempt(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	const bool sleeper = count_sleeps() != preemption.sleeps;
	enum phase phase;

	trial__advance_slice(trial, clock__now());
	phase = trial__phase(trial);
	worker__note_cpu_time(worker);
	if (phase == PHASE_RESTING && !sleeper)
		nap(worker);
	else if (phase == PHASE_WAKING && !trial->realtime && sched_yield())
		preemption.error = errno;
	worker__note_cpu_time(worker);
	set_timer(trial, sleeper);
}

static void on_timer(int signal UNUSED)
{
	const int saved_errno = errno;

	if (preemption.active)
		preempt(this_worker);
	errno = saved_errno;
}

int trial__prepare_contention(struct pk_trial *trial)
{
	const struct sigaction action = { .sa_handler = on_timer,
					  .sa_flags = SA_RESTART };
	sigset_t set;

	trial->contends = true;
	trial->preempts = trial->realtime || pk_threads(trial) > trial->nr_cpus;
	sigemptyset(&set);
	sigaddset(&set, SIGNALS_PREEMPT);
	if (trial->preempts && (sigaction(SIGNALS_PREEMPT, &action, NULL) ||
				sigprocmask(SIG_UNBLOCK, &set, NULL)))
		return pk_fail(trial, errno, "cannot catch SIGVTALRM");
	return 0;
}

static int work_preempted(struct pk_worker *worker,
			  int (*work)(struct pk_worker *))
{
	struct pk_trial *trial = worker->head.trial;
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGNALS_PREEMPT,
				  .sigev_notify_thread_id = worker->tid };
	int result;

	if (timer_create(CLOCK_MONOTONIC, &event, &preemption.timer))
		return pk_fail(
			trial, errno,
			"cannot make a timer for each thread; raise ulimit -i");
	trial->shared->slices.contending++;
	trial->shared->slices.last_prompted = NULL;
	worker->prompt = PROMPT_NONE;
	/* The last to join opens the window here, with its work inside it. */
	if (trial->shared->slices.needs_count)
		pk_worker_poll(worker);
	/*
	 * Set the first timer as for a prompted thread, which runs longer, so
	 * that it reaches the lock before it is preempted.
	 */
	preemption.prompt = PROMPT_FOLLOW;
	preemption.active = true;
	set_timer(trial, false);
	preemption.prompt = PROMPT_NONE;
	worker->last_poll = clock__now();
	result = preemption.error ? -1 : work(worker);
	preemption.active = false;
	trial->shared->slices.contending--;
	prompt_next(worker->pool, worker->last_poll, PROMPT_FOLLOW);
	if (timer_delete(preemption.timer) || preemption.error)
		return pk_fail(trial, preemption.error ?: errno,
			       "cannot preempt a worker");
	return result;
}

int worker__contend(struct pk_worker *worker, int (*work)(struct pk_worker *))
{
	const int result = worker->head.trial->preempts ?
				   work_preempted(worker, work) :
				   work(worker);

	/* After an interrupt, nothing else closes its window. */
	worker__note_cpu_time(worker);
	return result;
}

/*
 * Under heavy contention one operation can take seconds. Rather than wait for
 * it, the next slice opens its window around an operation of the last worker.
 */
int64_t trial__await_count(struct pk_trial *trial, int64_t time, uint64_t count)
{
	trial->shared->slices.needs_count = trial->preempts;
	if (!trial->preempts)
		return MAX(time, NAP);
	if (!count)
		pk_warn(trial, "no_count",
			"%s in a whole run, which counts as once, so the rate is an upper bound; raise --time",
			trial->bench->no_count ?: "no operation ended");
	return NAP;
}

int64_t trial__longest_slice(const struct pk_trial *trial)
{
	return trial->shared->slices.longest;
}

bool worker__is_overdue(const struct pk_worker *worker)
{
	const struct pk_trial *trial = worker->head.trial;

	return trial->preempts && trial__phase(trial) == PHASE_RESTING;
}
