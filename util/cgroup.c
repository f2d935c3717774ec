#include "util/cgroup.h"

#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/text.h"

#define V1_MOUNT "/sys/fs/cgroup/cpu"
#define V2_MOUNT "/sys/fs/cgroup"

/* The number after @key in a file; 0 if there is none, as for "max". */
static double read_number(const char *dir, const char *file, const char *key)
{
	char *text = file__read_kernel("%s/%s", dir, file);
	const char *found = text ? strstr(text, key) : NULL;
	const double number = found ? strtod(found + strlen(key), NULL) : 0;

	free(text);
	return number;
}

static void read_level(struct cpu_quota *quota, const char *dir, bool v1)
{
	double cpus = read_number(dir, v1 ? "cpu.cfs_quota_us" : "cpu.max", "");
	double period;

	if (cpus <= 0)
		return;
	period = v1 ? read_number(dir, "cpu.cfs_period_us", "") :
		      read_number(dir, "cpu.max", " ");
	if (period <= 0)
		return;
	cpus /= period;
	if (quota->cpus == 0 || cpus < quota->cpus)
		quota->cpus = cpus;
	quota->nr_throttled += (uint64_t)read_number(dir, "cpu.stat",
						     "nr_throttled ");
}

/* Up to the mount itself, which in a container is the process's own group. */
static void read_hierarchy(struct cpu_quota *quota, const char *path, bool v1)
{
	const char *mount = v1 ? V1_MOUNT : V2_MOUNT;
	char *dir = xasprintf("%s%s", mount, strcmp(path, "/") ? path : "");
	char *slash;

	read_level(quota, dir, v1);
	while ((slash = strrchr(dir + strlen(mount), '/'))) {
		*slash = '\0';
		read_level(quota, dir, v1);
	}
	free(dir);
}

static bool lists_cpu(char *controllers)
{
	while (controllers)
		if (!strcmp(strsep(&controllers, ","), "cpu"))
			return true;
	return false;
}

struct cpu_quota cgroup__cpu_quota(void)
{
	char *groups = file__read_kernel("/proc/self/cgroup");
	struct cpu_quota quota = { 0 };

	/* Each line is ID:CONTROLLERS:PATH, with no controllers for v2. */
	for (char *rest = groups; rest;) {
		char *path = strsep(&rest, "\n");
		char *controllers;

		strsep(&path, ":");
		controllers = strsep(&path, ":");
		if (path && !*controllers)
			read_hierarchy(&quota, path, false);
		else if (path && lists_cpu(controllers))
			read_hierarchy(&quota, path, true);
	}
	free(groups);
	return quota;
}
