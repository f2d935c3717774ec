#include "bench/sched/channel.h"

#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

static int retry(const struct channel *channel, const char *call)
{
	return channel->worker ? worker__retry(channel->worker, call) :
				 trial__retry(channel->trial, call);
}

/* Between the pieces of a large message. */
static int go_on(const struct channel *channel)
{
	if (channel->worker)
		return worker__stopping(channel->worker) ? -1 : 0;
	return trial__advance(channel->trial);
}

static int await_room(const struct channel *channel)
{
	struct pollfd room = { .fd = channel->out, .events = POLLOUT };

	return poll(&room, 1, -1) < 0 ? retry(channel, "poll") : 0;
}

int channel__send(const struct channel *channel, const void *message,
		  size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t sent;

		if (done && go_on(channel))
			return -1;
		sent = write(channel->out, (const char *)message + done,
			     size - done);
		if (sent >= 0)
			done += sent;
		else if (errno == EAGAIN && channel->epoll >= 0 ?
				 await_room(channel) :
				 retry(channel, "write"))
			return -1;
	}
	return 0;
}

int channel__receive(const struct channel *channel, void *message, size_t size)
{
	for (size_t done = 0; done < size;) {
		struct epoll_event event;
		ssize_t got;

		if (done && go_on(channel))
			return -1;
		if (channel->epoll >= 0 &&
		    epoll_wait(channel->epoll, &event, 1, -1) < 0) {
			if (retry(channel, "epoll_wait"))
				return -1;
			continue;
		}
		got = read(channel->in, (char *)message + done, size - done);
		if (!got)
			errno = EPIPE;
		if (got > 0)
			done += got;
		else if (retry(channel, "read"))
			return -1;
	}
	return 0;
}
