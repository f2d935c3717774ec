/* Both directions carry on after a short transfer or a signal. */
#include "bench/sched/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

static int await_room(const struct channel *channel)
{
	struct pollfd room = { .fd = channel->out, .events = POLLOUT };

	return poll(&room, 1, -1) < 0 ? pk_retry(channel->trial, "poll") : 0;
}

int channel__send(const struct channel *channel, const void *message,
		  size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t sent;

		if (done && pk_progress(channel->trial))
			return -1;
		sent = write(channel->out, (const char *)message + done,
			     size - done);
		if (sent >= 0)
			done += sent;
		else if (errno == EAGAIN && channel->epoll >= 0 ?
				 await_room(channel) :
				 pk_retry(channel->trial, "write"))
			return -1;
	}
	return 0;
}

int channel__receive(const struct channel *channel, void *message, size_t size)
{
	for (size_t done = 0; done < size;) {
		struct epoll_event event;
		ssize_t got;

		if (done && pk_progress(channel->trial))
			return -1;
		if (channel->epoll >= 0 &&
		    epoll_wait(channel->epoll, &event, 1, -1) < 0) {
			if (pk_retry(channel->trial, "epoll_wait"))
				return -1;
			continue;
		}
		got = read(channel->in, (char *)message + done, size - done);
		if (!got)
			errno = EPIPE;
		if (got > 0)
			done += got;
		else if (pk_retry(channel->trial, "read"))
			return -1;
	}
	return 0;
}
