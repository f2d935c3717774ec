/* Signal handlers, and the timer that interrupts blocking calls. */
#include "util/signals.h"

#include <errno.h>
#include <sys/time.h>

#include "util/base.h"

static const int interrupts[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static atomic_int interrupt;
static atomic_uint own_continues, ticks;
static atomic_uint *continues = &own_continues;

static int set_timer(int64_t period)
{
	const struct timeval interval = { .tv_usec = period / NSEC_PER_USEC };
	const struct itimerval timer = { interval, interval };

	return setitimer(ITIMER_REAL, &timer, NULL);
}

static void count_tick(int signal UNUSED)
{
	ticks++;
}

/*
 * An interrupt ends only the call that it finds blocked. These ticks end the
 * later ones, such as a write to a reader that has stalled. Safe in a handler.
 */
static void tick_until_exit(void)
{
	const struct sigaction action = { .sa_handler = count_tick };
	const int saved_errno = errno;

	if (!sigaction(SIGALRM, &action, NULL))
		set_timer(SIGNALS_TICK);
	errno = saved_errno;
}

static void note(int signal)
{
	int none = 0;

	if (signal == SIGCONT)
		++*continues;
	else if (signal == SIGALRM)
		ticks++;
	else if (signal != SIGNALS_NUDGE && signal != SIGPIPE &&
		 signal != SIGXFSZ &&
		 atomic_compare_exchange_strong(&interrupt, &none, signal))
		tick_until_exit();
}

static int unblock(int signal)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signal);
	return sigprocmask(SIG_UNBLOCK, &set, NULL);
}

/* A mask is inherited, and a blocked signal would never be noticed. */
static int handle(int signal, int flags)
{
	const struct sigaction action = { .sa_handler = note,
					  .sa_flags = flags };

	if (sigaction(signal, &action, NULL) || unblock(signal))
		return fail_errno(errno, "cannot catch signal %d", signal);
	return 0;
}

/* As under nohup, or in a script's background job. It stays that way. */
static bool is_ignored(int signal)
{
	struct sigaction action;

	return !sigaction(signal, NULL, &action) &&
	       action.sa_handler == SIG_IGN;
}

static void add_interrupts(sigset_t *set)
{
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		if (!is_ignored(interrupts[i]))
			sigaddset(set, interrupts[i]);
}

void signals__fill_main_thread(sigset_t *set)
{
	sigemptyset(set);
	sigaddset(set, SIGCONT);
	sigaddset(set, SIGALRM);
	add_interrupts(set);
}

/* Handlers, since SIG_IGN would be passed on to the commands that we run. */
int signals__survive_writes(void)
{
	if (!is_ignored(SIGPIPE) && handle(SIGPIPE, SA_RESTART))
		return -1;
	return is_ignored(SIGXFSZ) ? 0 : handle(SIGXFSZ, SA_RESTART);
}

int signals__catch(void)
{
	if (unblock(SIGALRM))
		return fail_errno(errno, "cannot unblock SIGALRM");
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		if (!is_ignored(interrupts[i]) && handle(interrupts[i], 0))
			return -1;
	/* If this came to us ignored, children would leave no status. */
	if (signal(SIGCHLD, SIG_DFL) == SIG_ERR)
		return fail_errno(errno, "cannot reset SIGCHLD");
	return handle(SIGCONT, SA_RESTART);
}

int signals__interrupt(void)
{
	return interrupt;
}

bool signals__is_interrupt(int signal)
{
	array_for_each(each, interrupts, ARRAY_SIZE(interrupts))
		if (*each == signal)
			return true;
	return false;
}

int signals__swap_interrupt(int signal)
{
	return atomic_exchange(&interrupt, signal);
}

int signals__poll(void)
{
	sigset_t pending;

	if (!interrupt && !sigpending(&pending))
		for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
			if (sigismember(&pending, interrupts[i]) &&
			    !is_ignored(interrupts[i]))
				note(interrupts[i]);
	return interrupt;
}

bool signals__should_retry(int *nr_stalls)
{
	return errno == EINTR &&
	       (!interrupt || ++*nr_stalls <= NSEC_PER_SEC / SIGNALS_TICK);
}

unsigned int signals__continues(void)
{
	return *continues;
}

int signals__count_continues_in(atomic_uint *counter)
{
	continues = counter;
	return unblock(SIGCONT);
}

static int set_watchdog(int64_t period)
{
	if (set_timer(period))
		return fail_errno(errno, "cannot set the watchdog timer");
	return 0;
}

int signals__start_ticks(void)
{
	if (handle(SIGNALS_NUDGE, 0) || handle(SIGALRM, 0))
		return -1;
	return set_watchdog(SIGNALS_TICK);
}

int signals__stop_ticks(void)
{
	if (set_watchdog(0))
		return -1;
	if (interrupt)
		tick_until_exit();
	return 0;
}

unsigned int signals__ticks(void)
{
	return ticks;
}

void signals__reraise(void)
{
	if (interrupt && signal(interrupt, SIG_DFL) != SIG_ERR)
		raise(interrupt);
}
