/* Descriptors for the epoll benchmarks. The trial closes them at its end. */
#include "bench/epoll/epoll.h"

#include <sys/eventfd.h>

/* The kernel's EP_MAX_NESTS. perf, too, quietly stops there. */
#define MAX_NESTED 4

int epoll__resolve(struct pk_trial *trial)
{
	struct epoll_common *epoll = pk_state(trial);

	epoll->nested = MIN(epoll->nested, MAX_NESTED);
	trial__config(trial)->pin = epoll->floating ? PIN_NONE : PIN_ROTATE;
	return 0;
}

int epoll__setup(struct pk_trial *trial, int64_t nr_instances)
{
	struct epoll_common *epoll = pk_state(trial);
	const int64_t total = pk_threads(trial) * epoll->nr_fds;

	if (epoll->verbose)
		warning("opening %" PRId64 " eventfds and %" PRId64
			" epoll instances",
			total, nr_instances * (1 + epoll->nested));
	if (reserve_fds(total + nr_instances * (1 + epoll->nested)))
		return -1;
	epoll->fds = pk_map(trial, total * sizeof(*epoll->fds));
	if (!epoll->fds)
		return -1;
	for (int64_t i = 0; i < total; i++) {
		epoll->fds[i] = pk_own_fd(trial, eventfd(0, EFD_NONBLOCK),
					  "eventfd");
		if (epoll->fds[i] < 0)
			return -1;
	}
	detail_thread_arrays(trial, epoll->fds, epoll->nr_fds,
			     sizeof(*epoll->fds));
	return 0;
}

int epoll__control(int instance, int op, int fd, uint32_t events)
{
	struct epoll_event event = { .events = events, .data.fd = fd };

	return epoll_ctl(instance, op, fd, &event);
}

int epoll__new_instance(struct pk_trial *trial)
{
	const struct epoll_common *epoll = pk_state(trial);
	int instance = -1;

	/* From the innermost out; the last one made is the one to use. */
	for (int i = 0; i <= epoll->nested; i++) {
		const int inner = instance;

		instance = pk_own_fd(trial, epoll_create1(0), "epoll_create");
		if (instance < 0)
			return -1;
		if (i &&
		    epoll__control(instance, EPOLL_CTL_ADD, inner, EPOLLHUP))
			return pk_fail(trial, errno,
				       "cannot nest epoll instances %d deep",
				       i);
	}
	return instance;
}

int epoll__pause(struct pk_trial *trial, int64_t ns)
{
	const struct timespec pause = clock__timespec(ns);

	return nanosleep(&pause, NULL) ? pk_retry(trial, "nanosleep") : 0;
}
