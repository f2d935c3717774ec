/* What the epoll benchmarks share: options, eventfds and epoll instances. */
#ifndef PERFKIT_BENCH_EPOLL_EPOLL_H
#define PERFKIT_BENCH_EPOLL_EPOLL_H

#include <sys/epoll.h>

#include "bench/printer.h"
#include "harness/trial.h"
#include "util/random.h"

#define EPOLL_CLASSIC_TIME (8 * NSEC_PER_SEC)

struct epoll_trial {
	struct trial trial;
	int64_t nr_fds, nested;
	bool floating, randomize, verbose;
	/* Each worker's eventfds, one worker after another. */
	int *fds;
};

#define OPT_EPOLL_COMMON                                                          \
	{ OPT_INT('f', "nfds", struct epoll_trial, nr_fds, 1, 1 << 20),           \
	  .initial = 64, .perf = true, .param = true,                             \
	  .help = "eventfds for each worker" },                                   \
		{ OPT_FLAG('n', "noaffinity", struct epoll_trial, floating),      \
		  .perf = true, .param = true,                                    \
		  .help = "do not pin the workers" },                             \
		{ OPT_INT('N', "nested", struct epoll_trial, nested, 0,           \
			  INT_MAX),                                               \
		  .perf = true, .param = true,                                    \
		  .help = "attach a chain of empty epoll instances, at most 4" }, \
	{                                                                         \
		OPT_FLAG('v', "verbose", struct epoll_trial, verbose),            \
			.perf = true,                                             \
			.help = "say what is being set up, on standard error"     \
	}

#define OPT_EPOLL_RANDOMIZE(help_)                                         \
	{                                                                  \
		OPT_FLAG('R', "randomize", struct epoll_trial, randomize), \
			.perf = true, .param = true, .help = (help_)       \
	}

int epoll__resolve(struct trial *trial);
/* Opens the eventfds, with room for @nr_instances calls of the next. */
int epoll__setup(struct epoll_trial *epoll, int64_t nr_instances);
/* A new epoll instance with its nested chain, or -1. */
int epoll__new_instance(struct epoll_trial *epoll);
/* As epoll_ctl(), with @fd as the event's data. */
int epoll__control(int instance, int op, int fd, uint32_t events);
/* Sleeps for @ns, as perf's workers do between passes. */
int epoll__pause(struct worker *worker, int64_t ns);

static inline int *epoll__fds_of(const struct epoll_trial *epoll, int worker)
{
	return epoll->fds + worker * epoll->nr_fds;
}

#endif
