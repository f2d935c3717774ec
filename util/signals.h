/* Signals become flags that loops look at; no work happens in a handler. */
#ifndef PERFKIT_UTIL_SIGNALS_H
#define PERFKIT_UTIL_SIGNALS_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "util/clock.h"

#define SIGNALS_TICK (250 * NSEC_PER_MSEC)
/* Does nothing but make a thread's blocking call fail with EINTR. */
#define SIGNALS_NUDGE SIGURG
/* Takes a spinning worker off its CPU: see harness/preempt.c. */
#define SIGNALS_PREEMPT SIGVTALRM

/* Makes a closed pipe or a full quota a failed write, not a silent death. */
int signals__survive_writes(void);
/*
 * Starts noticing SIGCONT, and those of SIGINT, SIGTERM, SIGHUP and SIGQUIT
 * that are not ignored. After one of these it ticks until we exit.
 */
int signals__catch(void);
/* The signals that only the main thread may take. */
void signals__fill_main_thread(sigset_t *set);

/* The first signal that asked us to end, or 0. */
int signals__interrupt(void);
/* Whether @signal is one of those that ask us to end. */
bool signals__is_interrupt(int signal);
/*
 * Makes @signal, or 0, the interrupt that we have had, and returns the one
 * before. Work that must follow an interrupt can then be interrupted itself.
 */
int signals__swap_interrupt(int signal);
/* As signals__interrupt(), for code that runs with those signals blocked. */
int signals__poll(void);
/*
 * Whether to repeat a call that has failed: after EINTR, but for only about a
 * second once we were asked to end. @nr_stalls starts at 0.
 */
bool signals__should_retry(int *nr_stalls);
/* Rises each time the process is continued after a stop. */
unsigned int signals__continues(void);
/* In a child: counts them in @counter, which the parent can see. Silent. */
int signals__count_continues_in(atomic_uint *counter);

/*
 * While it ticks, every blocking call fails with EINTR once a SIGNALS_TICK,
 * which is its way out. A stop of any length counts as a single tick.
 */
int signals__start_ticks(void);
int signals__stop_ticks(void);
unsigned int signals__ticks(void);

/* Dies by the signal that interrupted us, if one did. */
void signals__reraise(void);

#endif
