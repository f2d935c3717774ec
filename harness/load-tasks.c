/*
 * A load task only spins on a word, and sleeps on it while it is 0. The kernel
 * kills it when the trial's process dies, however that happens.
 */
#include "harness/trial.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "util/child.h"
#include "util/futex.h"

static _Noreturn void spin(atomic_uint *running)
{
	for (;;) {
		while (atomic_load_explicit(running, memory_order_relaxed))
			;
		if (futex__wait(running, 0, true) && errno != EAGAIN &&
		    errno != EINTR)
			_exit(EXIT_FAILURE);
	}
}

/*
 * Under an inherited real-time policy it would never give up its CPU. And two
 * sides that differ in policy must meet the same load.
 */
static int place(struct pk_trial *trial, pid_t pid, int cpu)
{
	struct cpuset one = { 0 };

	if (sched_setscheduler(pid, SCHED_OTHER, &(struct sched_param){ 0 }))
		return pk_fail(trial, errno,
			       "cannot give a load task the normal policy");
	cpuset__add(&one, cpu);
	if (trial->config.pin != PIN_NONE &&
	    sched_setaffinity(pid, sizeof(one), (cpu_set_t *)&one))
		return pk_fail(trial, errno, "cannot run a load task on CPU %d",
			       cpu);
	return 0;
}

int load__start(struct pk_trial *trial)
{
	struct load *load = &trial->load;
	const int count = (int)trial->config.load;

	if (!count)
		return 0;
	load->running = trial__map_as(trial, sizeof(*load->running),
				      MAP_SHARED);
	if (!load->running)
		return -1;
	for (int i = 0; i < count; i++) {
		const pid_t pid = child__fork();

		if (!pid)
			spin(load->running);
		if (pid < 0)
			return pk_fail(
				trial, errno,
				"started only %d of %d load tasks; raise ulimit -u or the cgroup's pids.max",
				i, count);
		array_push(load->pids, load->nr, pid);
		if (place(trial, pid, pk_cpu(trial, i)) || pk_progress(trial))
			return -1;
	}
	return 0;
}

int load__run(struct pk_trial *trial)
{
	if (!trial->load.nr)
		return 0;
	*trial->load.running = true;
	return trial__wake(trial, trial->load.running, INT_MAX, true);
}

void load__rest(struct pk_trial *trial)
{
	if (trial->load.nr)
		*trial->load.running = false;
}

void load__stop(struct pk_trial *trial)
{
	struct load *load = &trial->load;

	load__rest(trial);
	trial__check_load(trial, WEXITED | WSTOPPED);
	array_for_each(pid, load->pids, load->nr) {
		if (kill(*pid, SIGKILL)) {
			pk_fail(trial, errno, "cannot end a load task");
			*pid = 0;
		}
	}
	array_for_each(pid, load->pids, load->nr)
		if (*pid && child__reap(*pid, NULL))
			trial->failed = true;
	free(load->pids);
	*load = (struct load){ 0 };
}
