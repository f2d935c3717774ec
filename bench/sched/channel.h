/*
 * Whole messages over pipes and sockets, for the main thread and for workers.
 */
#ifndef PERFKIT_BENCH_SCHED_CHANNEL_H
#define PERFKIT_BENCH_SCHED_CHANNEL_H

#include "harness/trial.h"

/* One party's end. */
struct channel {
	struct trial *trial;
	struct worker *worker; /* NULL in the main thread */
	int in, out;
	/*
	 * If the descriptors do not block: an epoll instance that watches @in.
	 */
	int epoll;
};

int channel__send(const struct channel *channel, const void *message,
		  size_t size);
int channel__receive(const struct channel *channel, void *message, size_t size);

#endif
