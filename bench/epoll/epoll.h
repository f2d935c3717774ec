/* What the epoll benchmarks share: options, eventfds and epoll instances. */
#ifndef PERFKIT_BENCH_EPOLL_EPOLL_H
#define PERFKIT_BENCH_EPOLL_EPOLL_H

#include <errno.h>
#include <sys/epoll.h>

#include "bench/printer.h"
#include "util/random.h"

#define EPOLL_CLASSIC_TIME (8 * NSEC_PER_SEC)

/* The state of both benchmarks begins with this. */
struct epoll_common {
	int64_t nr_fds, nested;
	bool floating, randomize, verbose;
	/* Each worker's eventfds, one worker after another. */
	int *fds;
};

/* clang-format off */
#define OPT_EPOLL_COMMON \
	{ PK_INT('f', "nfds", struct epoll_common, nr_fds, 1, 1 << 20), \
	  .initial = 64, .abbreviable = true, .param = true, \
	  .help = "eventfds for each worker" }, \
	{ PK_FLAG('n', "noaffinity", struct epoll_common, floating), \
	  .abbreviable = true, .param = true, .help = "do not pin the workers" }, \
	{ PK_INT('N', "nested", struct epoll_common, nested, 0, INT_MAX), \
	  .abbreviable = true, .param = true, \
	  .help = "attach a chain of empty epoll instances, at most 4" }, \
	{ PK_FLAG('v', "verbose", struct epoll_common, verbose), \
	  .abbreviable = true, \
	  .help = "say what is being set up, on standard error" }

#define OPT_EPOLL_RANDOMIZE(help_) \
	{ PK_FLAG('R', "randomize", struct epoll_common, randomize), \
	  .abbreviable = true, .param = true, .help = (help_) }
/* clang-format on */

int epoll__resolve(struct pk_trial *trial);
/* Opens the eventfds, and leaves room for @nr_instances epoll instances. */
int epoll__setup(struct pk_trial *trial, int64_t nr_instances);
/* A new epoll instance with its nested chain, or -1. */
int epoll__new_instance(struct pk_trial *trial);
/* As epoll_ctl(), with @fd as the event's data. */
int epoll__control(int instance, int op, int fd, uint32_t events);
/* Sleeps for @ns, as perf's workers do between passes. */
int epoll__pause(struct pk_trial *trial, int64_t ns);

static inline int *epoll__fds_of(const struct epoll_common *epoll, int worker)
{
	return epoll->fds + worker * epoll->nr_fds;
}

#endif
