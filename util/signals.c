#include "util/signals.h"

#include <errno.h>
#include <sys/time.h>

#include "util/base.h"

static const int interrupts[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static atomic_int interrupt;
static atomic_uint own_continues, ticks;
static atomic_uint *continues = &own_continues;

void signals__note(int signal)
{
	int none = 0;

	if (signal == SIGCONT)
		++*continues;
	else if (signal == SIGALRM)
		ticks++;
	else if (signal != SIGNALS_NUDGE && signal != SIGPIPE &&
		 signal != SIGXFSZ)
		atomic_compare_exchange_strong(&interrupt, &none, signal);
}

/* A mask is inherited, and a blocked signal would never be noticed. */
static int handle(int signal, int flags)
{
	const struct sigaction action = { .sa_handler = signals__note,
					  .sa_flags = flags };
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signal);
	if (sigaction(signal, &action, NULL) ||
	    sigprocmask(SIG_UNBLOCK, &set, NULL))
		return fail_errno(errno, "cannot catch signal %d", signal);
	return 0;
}

static bool hangups_ignored(void)
{
	struct sigaction action;

	return !sigaction(SIGHUP, NULL, &action) &&
	       action.sa_handler == SIG_IGN;
}

void signals__add_interrupts(sigset_t *set)
{
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		sigaddset(set, interrupts[i]);
	/* Started under nohup. */
	if (hangups_ignored())
		sigdelset(set, SIGHUP);
}

void signals__fill_main_thread(sigset_t *set)
{
	sigemptyset(set);
	sigaddset(set, SIGCONT);
	sigaddset(set, SIGALRM);
	signals__add_interrupts(set);
}

/* Handlers, since SIG_IGN would be passed on to the commands that we run. */
int signals__survive_writes(void)
{
	return handle(SIGPIPE, SA_RESTART) ? -1 : handle(SIGXFSZ, SA_RESTART);
}

int signals__catch(void)
{
	sigset_t wanted;

	sigemptyset(&wanted);
	signals__add_interrupts(&wanted);
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		if (sigismember(&wanted, interrupts[i]) &&
		    handle(interrupts[i], 0))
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

int signals__poll(void)
{
	sigset_t pending;

	if (!interrupt && !sigpending(&pending))
		for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
			if (sigismember(&pending, interrupts[i]))
				signals__note(interrupts[i]);
	return interrupt;
}

unsigned int signals__continues(void)
{
	return *continues;
}

int signals__count_continues_in(atomic_uint *counter)
{
	sigset_t set;

	continues = counter;
	sigemptyset(&set);
	sigaddset(&set, SIGCONT);
	return sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static int set_timer(int64_t period)
{
	const struct timeval interval = { .tv_usec = period / NSEC_PER_USEC };
	const struct itimerval timer = { interval, interval };

	if (setitimer(ITIMER_REAL, &timer, NULL))
		return fail_errno(errno, "cannot set the watchdog timer");
	return 0;
}

int signals__start_ticks(void)
{
	if (handle(SIGNALS_NUDGE, 0) || handle(SIGALRM, 0))
		return -1;
	return set_timer(SIGNALS_TICK);
}

int signals__stop_ticks(void)
{
	return set_timer(0);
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
