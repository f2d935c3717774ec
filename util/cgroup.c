/* Finds our cgroups through /proc, and reads their limits. */
#include "util/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/number.h"
#include "util/sysroot.h"
#include "util/text.h"

#define MOUNT "/sys/fs/cgroup"

/* Visits each of our groups for one controller, from the innermost out. */
struct walk {
	const char *controller;
	void (*visit)(const struct walk *walk, const char *dir, bool v1);
	void *result;
	struct sysroot *root; /* NULL for this machine */
};

/* Allocated, or NULL. */
static char *read_file(const struct walk *walk, const char *dir,
		       const char *file)
{
	const char *text;

	if (!walk->root)
		return file__read_kernel("%s/%s", dir, file);
	text = sysroot__text(walk->root, "%s/%s", dir, file);
	return text ? xstrdup(text) : NULL;
}

/* The number after @key in a file; 0 if there is none, as for "max". */
static double read_number(const struct walk *walk, const char *dir,
			  const char *file, const char *key)
{
	char *text = read_file(walk, dir, file);
	const double number = number_after_key(text, key);

	free(text);
	return isnan(number) ? 0 : number;
}

static void tighten(double *limit, double other)
{
	if (other > 0 && (*limit == 0 || other < *limit))
		*limit = other;
}

/* Up to the mount itself, which in a container is the process's own group. */
static void climb(const struct walk *walk, const char *path, bool v1)
{
	const struct phrase mount = v1 ? phrase(MOUNT "/%s", walk->controller) :
					 phrase(MOUNT);
	char *dir = xasprintf("%s%s", mount.text,
			      strcmp(path, "/") ? path : "");
	char *slash;

	walk->visit(walk, dir, v1);
	while ((slash = strrchr(dir + strlen(mount.text), '/'))) {
		*slash = '\0';
		walk->visit(walk, dir, v1);
	}
	free(dir);
}

static bool lists(char *controllers, const char *wanted)
{
	while (controllers)
		if (!strcmp(strsep(&controllers, ","), wanted))
			return true;
	return false;
}

static void walk_groups(const struct walk *walk)
{
	char *groups = read_file(walk, "/proc/self", "cgroup");

	/* Each line is ID:CONTROLLERS:PATH, with no controllers for v2. */
	for (char *rest = groups; rest;) {
		char *path = strsep(&rest, "\n");
		char *controllers;

		strsep(&path, ":");
		controllers = strsep(&path, ":");
		if (path && !*controllers)
			climb(walk, path, false);
		else if (path && lists(controllers, walk->controller))
			climb(walk, path, true);
	}
	free(groups);
}

static void visit_cpu(const struct walk *walk, const char *dir, bool v1)
{
	const double time =
		read_number(walk, dir, v1 ? "cpu.cfs_quota_us" : "cpu.max", "");
	struct cpu_quota *quota = walk->result;
	double period;

	if (time <= 0)
		return;
	period = v1 ? read_number(walk, dir, "cpu.cfs_period_us", "") :
		      read_number(walk, dir, "cpu.max", " ");
	if (period <= 0)
		return;
	tighten(&quota->cpus, time / period);
	quota->nr_throttled += (uint64_t)read_number(walk, dir, "cpu.stat",
						     "nr_throttled ");
}

struct cpu_quota cgroup__cpu_quota(void)
{
	struct cpu_quota quota = { 0 };

	walk_groups(&(struct walk){ "cpu", visit_cpu, &quota, NULL });
	return quota;
}

static void visit_memory(const struct walk *walk, const char *dir, bool v1)
{
	tighten(walk->result,
		read_number(walk, dir,
			    v1 ? "memory.limit_in_bytes" : "memory.max", ""));
}

double cgroup__memory_limit(void)
{
	double limit = 0;

	walk_groups(&(struct walk){ "memory", visit_memory, &limit, NULL });
	return limit;
}

static void visit_pids(const struct walk *walk, const char *dir, bool v1 UNUSED)
{
	tighten(walk->result, read_number(walk, dir, "pids.max", ""));
}

struct cgroup_limits cgroup__limits(struct sysroot *root)
{
	struct cgroup_limits limits = { 0 };
	struct cpu_quota quota = { 0 };

	walk_groups(&(struct walk){ "cpu", visit_cpu, &quota, root });
	walk_groups(
		&(struct walk){ "memory", visit_memory, &limits.memory, root });
	walk_groups(&(struct walk){ "pids", visit_pids, &limits.pids, root });
	limits.cpus = quota.cpus;
	return limits;
}

/* Where perf looks: v1's perf_event hierarchy, else v2. Allocated, or NULL. */
static char *find_hierarchy(bool *v1)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;
	char *dir = NULL;

	*v1 = false;
	while (mounts && !*v1 && (mount = getmntent(mounts))) {
		*v1 = !strcmp(mount->mnt_type, "cgroup") &&
		      hasmntopt(mount, "perf_event");
		if (*v1 || (!dir && !strcmp(mount->mnt_type, "cgroup2"))) {
			free(dir);
			dir = xstrdup(mount->mnt_dir);
		}
	}
	if (mounts)
		endmntent(mounts);
	return dir;
}

int cgroup__enter(const char *name, pid_t id, bool thread)
{
	const struct phrase line = phrase("%d\n", id);
	bool v1;
	char *hierarchy = find_hierarchy(&v1), *path;
	int fd, error = 0;

	if (!hierarchy)
		return fail(
			"cannot enter the cgroup '%s': no cgroup file system is mounted",
			name);
	path = xasprintf("%s/%s/%s", hierarchy, name,
			 !thread ? "cgroup.procs" :
			 v1	 ? "tasks" :
				   "cgroup.threads");
	fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0 || file__write_all(fd, line.text, strlen(line.text)))
		error = fail_errno(errno,
				   "cannot enter the cgroup '%s' through %s",
				   name, path);
	file__close(&fd);
	free(path);
	free(hierarchy);
	return error;
}
