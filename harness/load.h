/*
 * The busy tasks of --load. They are processes, so that they share no memory or
 * futex hash with the benchmark. Without --load, nothing here does anything.
 */
#ifndef PERFKIT_HARNESS_LOAD_H
#define PERFKIT_HARNESS_LOAD_H

#include <stdatomic.h>
#include <stddef.h>
#include <sys/types.h>

struct pk_trial;

/* Zero is none. */
struct load {
	atomic_uint *running; /* shared with the tasks */
	pid_t *pids;
	size_t nr;
};

/* Before set-up, whose memory fork() would mark copy-on-write. They rest. */
int load__start(struct pk_trial *trial);
int load__run(struct pk_trial *trial);
/* Each goes to sleep as soon as it is on a CPU. */
void load__rest(struct pk_trial *trial);
/* Ends and reaps them. Fails the trial if one had ended or stopped before. */
void load__stop(struct pk_trial *trial);

#endif
