/* Whole messages over pipes and sockets, for the main thread and workers. */
#ifndef PERFKIT_BENCH_SCHED_CHANNEL_H
#define PERFKIT_BENCH_SCHED_CHANNEL_H

#include <perfkit.h>

/* What one task reads from and writes to. */
struct channel {
	struct pk_trial *trial;
	int in, out;
	/* If the descriptors do not block, it watches @in; otherwise -1. */
	int epoll;
};

int channel__send(const struct channel *channel, const void *message,
		  size_t size);
int channel__receive(const struct channel *channel, void *message, size_t size);

#endif
