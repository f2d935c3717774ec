/* Adopts orphans as a subreaper, and ends those that are left. */
#include "util/orphans.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/clock.h"

#define THIS_THREAD "/proc/thread-self"
#define PATIENCE NSEC_PER_SEC
#define PAUSE_US 2000
#define GENERATIONS_MAX 100

void orphans__adopt(struct orphans *orphans)
{
	orphans->adopting = proc__add_children(&orphans->inherited,
					       THIS_THREAD) &&
			    !prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void orphans__spare(struct orphans *orphans, pid_t pid)
{
	array_push(orphans->inherited.items, orphans->inherited.nr, pid);
}

/*
 * Returns those that still run. waitpid() vouches for each as our child, which
 * matters if /proc belongs to another PID namespace.
 */
static struct pids reap(const struct orphans *orphans)
{
	struct pids running = { 0 };
	bool again = orphans->adopting;

	/* One that has ended may have left us children of its own. */
	for (int depth = 0; again && depth < GENERATIONS_MAX; depth++) {
		struct pids children = { 0 };

		again = false;
		running.nr = 0;
		proc__add_children(&children, THIS_THREAD);
		for (size_t i = 0; i < children.nr; i++) {
			const pid_t pid = children.items[i];
			pid_t ended;

			if (pids__has(&orphans->inherited, pid))
				continue;
			ended = waitpid(pid, NULL, WNOHANG);
			again |= ended > 0;
			if (!ended)
				array_push(running.items, running.nr, pid);
		}
		free(children.items);
	}
	return running;
}

void orphans__reap(const struct orphans *orphans)
{
	free(reap(orphans).items);
}

/* Sends each orphan @signal once, until none is left or patience runs out. */
static void send_to_all(const struct orphans *orphans, int signal)
{
	const int64_t deadline = clock__now() + PATIENCE;
	struct pids told = { 0 };
	bool waiting = true;

	while (waiting) {
		const struct pids running = reap(orphans);

		for (size_t i = 0; i < running.nr; i++) {
			const pid_t pid = running.items[i];

			if (pids__has(&told, pid))
				continue;
			array_push(told.items, told.nr, pid);
			if (kill(pid, signal) && signal == SIGKILL)
				complain(errno, "cannot end process %d", pid);
		}
		waiting = running.nr && clock__now() < deadline;
		free(running.items);
		if (waiting)
			usleep(PAUSE_US);
	}
	free(told.items);
}

void orphans__end(struct orphans *orphans)
{
	send_to_all(orphans, SIGTERM);
	send_to_all(orphans, SIGKILL);
	free(orphans->inherited.items);
	*orphans = (struct orphans){ 0 };
}
