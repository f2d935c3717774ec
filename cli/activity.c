/* Tasks come and go while /proc is read; one that has gone is passed over. */
#include "cli/activity.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"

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

/* As in proc(5), or 0. */
static char state_of(pid_t pid, const char *task)
{
	char *stat = file__read_kernel("/proc/%d/task/%s/stat", pid, task);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	char state = 0;

	if (name_end && name_end[1])
		state = name_end[2];
	free(stat);
	return state;
}

int activity__check(void)
{
	/* This fails too if /proc belongs to another PID namespace. */
	char *stat = file__read_kernel("/proc/self/task/%d/stat", getpid());
	const bool readable = stat;

	free(stat);
	return readable ?
		       0 :
		       fail("--together needs /proc, to see if a command sleeps");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static struct task_counts count_tasks(pid_t pid, int generation)
{
	DIR *tasks = generation < GENERATIONS_MAX ?
			     opendir(phrase("/proc/%d/task", pid).text) :
			     NULL;
	struct task_counts own = { 0 };
	size_t running_below = 0;
	const struct dirent *task;
	int64_t child;

	while (tasks && (task = readdir(tasks))) {
		char *children, *rest, state;

		if (*task->d_name == '.')
			continue;
		rest = children = file__read_kernel("/proc/%d/task/%s/children",
						    pid, task->d_name);
		while (rest)
			if (parse_integer(strsep(&rest, " "), &child))
				running_below += count_tasks((pid_t)child,
							     generation + 1)
							 .running;
		free(children);
		/* After the children, since the end of one wakes it. */
		state = state_of(pid, task->d_name);
		own.alive += state && !strchr("ZX", state);
		own.running += state == 'R';
	}
	if (tasks)
		closedir(tasks);
	/* A shell that has just started a program is not yet waiting. */
	own.running = MAX(own.running, running_below);
	return own;
}

void activity__sample(struct activity *activity, pid_t pid, int64_t span)
{
	struct task_counts counts = count_tasks(pid, 0);

	/* A child may have started just after its parent's list was read. */
	if (counts.alive && !counts.running)
		counts = count_tasks(pid, 0);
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
