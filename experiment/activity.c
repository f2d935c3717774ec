/*
 * Counts the running tasks of a command, and warns of sleep or parallel work.
 */
#include "experiment/watchers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/proc.h"
#include "util/text.h"

#define GENERATIONS_MAX 32
/* Fewer could be chance: a child that ends just as its parent is woken. */
#define FEWEST_SAMPLES 3
/* A longer gap between samples means that we were stopped. */
#define SPAN_MAX (50 * NSEC_PER_MSEC)
#define MUCH_SLEEP_PERCENT 5
#define PARALLEL_PERCENT 20

struct task_counts {
	size_t alive, running;
};

int activity__check(void)
{
	/* This fails too if /proc belongs to another PID namespace. */
	if (!proc__state(phrase("/proc/self/task/%d", getpid()).text))
		return fail(
			"--together needs /proc, to see if a command sleeps");
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static struct task_counts count_tasks(pid_t pid, int generation)
{
	struct task_counts own = { 0 };
	size_t running_below = 0;
	struct pids tids;

	if (generation >= GENERATIONS_MAX)
		return own;
	tids = proc__list(phrase("/proc/%d/task", pid).text);
	array_for_each(tid, tids.items, tids.nr) {
		const struct phrase task = phrase("/proc/%d/task/%d", pid,
						  *tid);
		struct pids children = { 0 };
		char state;

		proc__add_children(&children, task.text);
		array_for_each(child, children.items, children.nr)
			running_below +=
				count_tasks(*child, generation + 1).running;
		free(children.items);
		/* After the children, since the end of one wakes it. */
		state = proc__state(task.text);
		own.alive += state && !strchr("ZX", state);
		own.running += state == 'R';
	}
	free(tids.items);
	/* A shell that has just started a program is not yet waiting. */
	own.running = MAX(own.running, running_below);
	return own;
}

/* What a command left in the background is the spawner's child too. */
static struct task_counts count_command(pid_t spawner)
{
	struct task_counts all = { 0 };
	struct pids children = { 0 };

	proc__add_children(&children,
			   phrase("/proc/%d/task/%d", spawner, spawner).text);
	array_for_each(child, children.items, children.nr) {
		const struct task_counts counts = count_tasks(*child, 0);

		all.alive += counts.alive;
		all.running += counts.running;
	}
	free(children.items);
	return all;
}

void activity__sample(struct activity *activity, pid_t spawner, int64_t span)
{
	struct task_counts counts = count_command(spawner);

	/* A child may have started just after its parent's list was read. */
	if (counts.alive && !counts.running)
		counts = count_command(spawner);
	if (!counts.alive)
		return;
	activity->nr_samples++;
	activity->nr_parallel += counts.running > 1;
	if (!counts.running) {
		activity->nr_asleep++;
		activity->time_asleep += MIN(span, SPAN_MAX);
	}
}

void activity__add_lone_run(struct activity *activity, int64_t elapsed,
			    int64_t cpu_time)
{
	activity->used_several_cpus |= 100 * (cpu_time - NSEC_PER_MSEC) >
				       (100 + PARALLEL_PERCENT) * elapsed;
	activity->only_computed |= 100 * elapsed <=
				   (100 + MUCH_SLEEP_PERCENT) * cpu_time;
}

void activity__warn(struct activity *activity, int64_t cpu_time,
		    struct warnings *warnings)
{
	activity->cpu_time += cpu_time;
	if (activity->nr_asleep >= FEWEST_SAMPLES &&
	    100 * activity->time_asleep >
		    MUCH_SLEEP_PERCENT * activity->cpu_time)
		warnings__add(
			warnings, WARNING_SLEEPS,
			"the command sleeps or waits for I/O, which CPU time does not show; leave out --together");
	if (activity->used_several_cpus ||
	    (activity->nr_parallel >= FEWEST_SAMPLES &&
	     100 * activity->nr_parallel >
		     PARALLEL_PERCENT * activity->nr_samples))
		warnings__add(
			warnings, WARNING_PARALLEL,
			"the command runs several threads or processes at once, so CPU time is not the time it takes; leave out --together");
}
