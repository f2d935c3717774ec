/*
 * Workers that wait for one another may spin where they cannot ask
 * pk_stopping(), in a lock whose code is not ours. If they outnumber the CPUs,
 * each would spin for a whole time slice of the scheduler, or under SCHED_FIFO
 * for ever. So outside the timed window a timer takes each off its CPU:
 *
 * - Before the window they yield, until all have joined. It then opens on
 *   threads that were preempted at any point, as in a long run. Otherwise a
 *   queue lock would start each slice with only running threads in its queue.
 * - After it they nap, until each has had the lock and left its hook.
 */
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "harness/pool.h"
#include "util/signals.h"

/* Between preemptions: enough to return from the handler and take a lock. */
#define RUN_TIME (20 * NSEC_PER_USEC)
/* A thread that sleeps by itself is in nobody's way, and is left alone. */
#define SLEEPER_TIME (10 * NSEC_PER_MSEC)

/* glibc has no name for it before 2.41. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

static _Thread_local struct {
	timer_t timer;
	long sleeps; /* voluntary switches, when the timer was last set */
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
	if (slices__phase(slices) == PHASE_TIMING && due != INT64_MAX)
		return MAX(due, now + RUN_TIME);
	/* Real-time threads are not preempted in a long run either. */
	if (slices__phase(slices) == PHASE_WAKING && trial->realtime)
		return MAX(now + RUN_TIME, latest_end);
	return now + RUN_TIME;
}

static void set_timer(const struct pk_trial *trial, bool sleeper)
{
	struct itimerspec when = { 0 };

	preemption.sleeps = count_sleeps();
	when.it_value = clock__timespec(next_preemption(trial, sleeper));
	if (timer_settime(preemption.timer, TIMER_ABSTIME, &when, NULL))
		preemption.error = errno;
}

/* A yield might never reach a thread that has had more than its share. */
static void nap(const struct pk_worker *worker)
{
	const struct timespec time = clock__timespec(
		RUN_TIME * howmany(worker->pool->options.count,
				   worker->head.trial->nr_cpus));

	if (nanosleep(&time, NULL) && errno != EINTR)
		preemption.error = errno;
}

static void preempt(struct pk_worker *worker)
{
	struct pk_trial *trial = worker->head.trial;
	const bool sleeper = count_sleeps() != preemption.sleeps;
	enum phase phase;

	trial__advance_slice(trial, clock__now());
	phase = slices__phase(&trial->shared->slices);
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

int worker__contend(struct pk_worker *worker, int (*work)(struct pk_worker *))
{
	struct pk_trial *trial = worker->head.trial;
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGNALS_PREEMPT,
				  .sigev_notify_thread_id = worker->tid };
	int result;

	if (!trial->preempts)
		return work(worker);
	if (timer_create(CLOCK_MONOTONIC, &event, &preemption.timer))
		return pk_fail(
			trial, errno,
			"cannot make a timer for each thread; raise ulimit -i");
	preemption.active = true;
	set_timer(trial, false);
	result = preemption.error ? -1 : work(worker);
	preemption.active = false;
	if (timer_delete(preemption.timer) || preemption.error)
		return pk_fail(trial, preemption.error ?: errno,
			       "cannot preempt a worker");
	return result;
}

bool worker__is_overdue(const struct pk_worker *worker)
{
	const struct pk_trial *trial = worker->head.trial;

	return trial->preempts &&
	       slices__phase(&trial->shared->slices) == PHASE_RESTING;
}
