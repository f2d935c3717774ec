/* Reads what /proc says of tasks. */
#include "util/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/number.h"

bool pids__has(const struct pids *pids, pid_t pid)
{
	for (size_t i = 0; i < pids->nr; i++)
		if (pids->items[i] == pid)
			return true;
	return false;
}

static void add_if_pid(struct pids *pids, const char *text)
{
	int64_t pid;

	if (parse_integer(text, &pid) && pid > 0)
		array_push(pids->items, pids->nr, (pid_t)pid);
}

struct pids proc__list(const char *directory)
{
	struct name_list list = file__list_kernel(directory);
	struct pids pids = { 0 };

	array_for_each(name, list.names, list.nr)
		add_if_pid(&pids, *name);
	name_list__exit(&list);
	return pids;
}

bool proc__add_children(struct pids *children, const char *task)
{
	char *text = file__read_kernel("%s/children", task);
	const bool listed = text;

	for (char *rest = text; rest;)
		add_if_pid(children, strsep(&rest, " "));
	free(text);
	return listed;
}

void proc__add_family(struct pids *family, pid_t pid)
{
	size_t next = family->nr;

	array_push(family->items, family->nr, pid);
	for (; next < family->nr; next++) {
		const struct phrase tasks = phrase("/proc/%d/task",
						   family->items[next]);
		const struct pids tids = proc__list(tasks.text);

		array_for_each(tid, tids.items, tids.nr)
			proc__add_children(
				family, phrase("%s/%d", tasks.text, *tid).text);
		free(tids.items);
	}
}

int64_t proc__cpu_time(const struct pids *processes)
{
	struct timespec used;
	int64_t sum = 0;
	clockid_t clock;

	array_for_each(pid, processes->items, processes->nr)
		if (!clock_getcpuclockid(*pid, &clock) &&
		    !clock_gettime(clock, &used))
			sum += clock__of_timespec(used);
	return sum;
}

char proc__state(const char *task)
{
	char *stat = file__read_kernel("%s/stat", task);
	const char *name_end = stat ? strrchr(stat, ')') : NULL;
	char state = 0;

	if (name_end && name_end[1])
		state = name_end[2];
	free(stat);
	return state;
}

void proc__rename_self(const char *name)
{
	int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
	size_t length = 0, same = 0;
	char *shown = fd < 0 ? NULL : file__read_fd(fd, SIZE_MAX, &length);
	char *words = program_invocation_name;

	file__close(&fd);
	prctl(PR_SET_NAME, name);
	/* The kernel shows the memory that holds main()'s words, end to end. */
	while (same < length && !strcmp(words + same, shown + same))
		same += strlen(words + same) + 1;
	if (same) {
		memset(words, 0, same);
		snprintf(words, same, "%s", name);
	}
	free(shown);
}
