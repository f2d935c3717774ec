/*
 * Reads /proc and /sys, of the running kernel or of an unpacked capture.
 *
 * A missing file is no fault, nor on the live machine is one that is forbidden
 * or malformed. The first fault prints its line and sets @failed, after which
 * every file seems missing, so callers check once, at the end.
 */
#ifndef PERFKIT_UTIL_SYSROOT_H
#define PERFKIT_UTIL_SYSROOT_H

#include <stdio.h>

#include "util/cpuset.h"
#include "util/file.h"

#define SYS_CPU "/sys/devices/system/cpu"
#define SYSROOT_MAX_DEPTH 32

struct sysroot_dir {
	char name[NAME_MAX + 1];
	int fd;
};

/* Zero is the live machine. */
struct sysroot {
	const char *capture;
	bool is_empty; /* every file is missing */
	bool failed;

	char path[PATH_MAX]; /* the file asked for last */
	char *text;
	/* The directories of the last path stay open, the capture's first. */
	struct sysroot_dir dirs[SYSROOT_MAX_DEPTH];
	int nr_dirs;
};

int sysroot__open_capture(struct sysroot *root, const char *directory);
void sysroot__exit(struct sysroot *root);

/* Trimmed, and valid until the next read. NULL if missing or empty. */
const char *sysroot__text(struct sysroot *root, const char *format, ...)
	PRINTF_LIKE(2);
/* A count, or a size such as 32K; -1 if there is none. */
int64_t sysroot__number(struct sysroot *root, const char *format, ...)
	PRINTF_LIKE(2);
bool sysroot__has_dir(struct sysroot *root, const char *format, ...)
	PRINTF_LIKE(2);
/* For a file too long to be an attribute. The caller closes it. */
FILE *sysroot__stream(struct sysroot *root, const char *path);
/* In natural order, without dot files. False if there is no such directory. */
bool sysroot__list(struct sysroot *root, const char *path,
		   struct name_list *list);

/* Parse @text, the file just read, as "0-3,8" or "0000010f". NULL is false. */
bool sysroot__parse_list(struct sysroot *root, const char *text,
			 struct cpuset *set);
bool sysroot__parse_mask(struct sysroot *root, const char *text,
			 struct cpuset *set);

/* Reports a fault in the file asked for last. */
void sysroot__reject(struct sysroot *root, const char *problem);

#endif
