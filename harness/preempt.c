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

/*
 * Between preemptions a thread must return from the handler and take the lock.
 * Under an emulator or a tracer that is slow, and so is setting the timer.
 */
#define SHORTEST_RUN (2 * NSEC_PER_USEC)
#define RUN_PER_SETTING 3
#define LONGEST_RUN (5 * NSEC_PER_MSEC)
/* For each thread of a CPU: with less, naps would not leave the CPU free. */
#define NAP_PER_THREAD (15 * NSEC_PER_USEC)
/* A thread that sleeps by itself is in nobody's way, and is left alone. */
#define SLEEPER_TIME (10 * NSEC_PER_MSEC)

/* glibc has no name for it before 2.41. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

static _Thread_local struct {
	timer_t timer;
	int64_t run_time;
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
	if (trial__phase(trial) == PHASE_TIMING && due != INT64_MAX)
		return MAX(due, now + preemption.run_time);
	/* Real-time threads are not preempted in a long run either. */
	if (trial__phase(trial) == PHASE_WAKING && trial->realtime)
		return MAX(now + preemption.run_time, latest_end);
	return now + preemption.run_time;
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

/* A yield might never reach a thread that has had more than its share. */
static void nap(const struct pk_trial *trial)
{
	const int others = trial->shared->slices.contending;
	const struct timespec time = clock__timespec(
		NAP_PER_THREAD * howmany(others, trial->nr_cpus));

	if (nanosleep(&time, NULL) && errno != EINTR)
		preemption.error = errno;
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
		nap(trial);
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
	preemption.active = true;
	set_timer(trial, false);
	result = preemption.error ? -1 : work(worker);
	preemption.active = false;
	trial->shared->slices.contending--;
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

bool worker__is_overdue(const struct pk_worker *worker)
{
	const struct pk_trial *trial = worker->head.trial;

	return trial->preempts && trial__phase(trial) == PHASE_RESTING;
}
