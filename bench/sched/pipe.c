/* Two tasks pass one message back and forth over two pipes. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "bench/printer.h"
#include "bench/sched/channel.h"
#include "util/cgroup.h"
#include "util/number.h"

struct pipe_bench {
	int64_t size;
	bool threaded, nonblocking;
	const char *cgroups;
	struct channel ours, peers;
	char *message, *echo;
};

static int run_peer(struct pk_worker *worker)
{
	const struct pipe_bench *state = pk_state(pk_worker_trial(worker));
	const struct channel *channel = &state->peers;

	pk_arrive(worker);
	while (!channel__receive(channel, state->echo, state->size) &&
	       !channel__send(channel, state->echo, state->size))
		;
	return -1;
}

static int pipe_loop(struct pk_trial *trial, int64_t count)
{
	const struct pipe_bench *state = pk_state(trial);

	while (count--)
		if (channel__send(&state->ours, state->message, state->size) ||
		    channel__receive(&state->ours, state->message, state->size))
			return -1;
	return 0;
}

static int connect_to(struct pk_trial *trial, struct channel *from,
		      struct channel *to)
{
	struct epoll_event event = { .events = EPOLLIN };
	const struct pipe_bench *state = pk_state(trial);
	int ends[2];

	if (pipe2(ends, state->nonblocking ? O_NONBLOCK : 0))
		return pk_own_fd(trial, -1, "pipe");
	to->trial = trial;
	to->in = pk_own_fd(trial, ends[0], "pipe");
	from->out = pk_own_fd(trial, ends[1], "pipe");
	to->epoll = -1;
	if (!state->nonblocking)
		return 0;
	to->epoll = pk_own_fd(trial, epoll_create1(0), "epoll_create");
	if (to->epoll < 0)
		return -1;
	return epoll_ctl(to->epoll, EPOLL_CTL_ADD, to->in, &event) ?
		       pk_fail(trial, errno, "epoll_ctl failed") :
		       0;
}

/*
 * Grows the pipes until a message fits, as perf does. That changes the work:
 * in workload 1, a message that is larger than a pipe goes in pieces.
 */
static int fit_message(struct pk_trial *trial)
{
	const struct pipe_bench *state = pk_state(trial);
	const int first = state->ours.out, second = state->peers.out;
	const int capacity = fcntl(first, F_GETPIPE_SZ);

	if (capacity < 0)
		return pk_fail(trial, errno, "cannot read the size of a pipe");
	if (state->size <= capacity)
		return 0;
	if (fcntl(first, F_SETPIPE_SZ, (int)state->size) >= 0 &&
	    fcntl(second, F_SETPIPE_SZ, (int)state->size) >= 0) {
		trial__record(trial)->workload = 2;
		return 0;
	}
	pk_warn(trial, "small_pipe",
		"cannot grow the pipes (see fs.pipe-max-size), so each message goes in pieces of %s: %s",
		format_size(capacity).text, strerror(errno));
	if (fcntl(first, F_SETPIPE_SZ, capacity) < 0)
		return pk_fail(trial, errno,
			       "cannot restore the size of a pipe");
	return 0;
}

static int enter_cgroups(struct pk_trial *trial, const struct pk_worker *peer)
{
	const struct pipe_bench *state = pk_state(trial);
	const char *comma = strchr(state->cgroups, ',');
	char *ours = xstrndup(state->cgroups, comma - state->cgroups);
	const bool failed = cgroup__enter(ours, gettid(), state->threaded) ||
			    cgroup__enter(comma + 1, worker__tid(peer),
					  state->threaded);

	free(ours);
	return failed ? -1 : trial__accept_affinity(trial);
}

static int pipe_setup(struct pk_trial *trial)
{
	struct pipe_bench *state = pk_state(trial);
	const struct pk_pool_options options = { .count = 1,
						 .run = run_peer,
						 .floating = true,
						 .processes =
							 !state->threaded };
	/* Each buffer has pages of its own, so that the threads share none. */
	const size_t half = roundup(state->size, 64 * KIB);
	struct pk_pool *peer;

	state->message = pk_map(trial, 2 * half);
	peer = state->message ? pk_pool_new(trial, &options) : NULL;
	if (!peer)
		return -1;
	state->echo = state->message + half;
	if (connect_to(trial, &state->ours, &state->peers) ||
	    connect_to(trial, &state->peers, &state->ours) ||
	    fit_message(trial) || pk_pool_start(peer) || pk_pool_gather(peer))
		return -1;
	return state->cgroups ? enter_cgroups(trial, pk_pool_worker(peer, 0)) :
				0;
}

static int pipe_resolve(struct pk_trial *trial)
{
	const struct pipe_bench *state = pk_state(trial);
	const char *names = state->cgroups,
		   *comma = names ? strchr(names, ',') : NULL;

	if (names &&
	    (!comma || comma == names || !comma[1] || strchr(comma + 1, ',')))
		return pk_fail(
			trial, 0,
			"invalid value '%s' for -G/--cgroups: expected two names, as in SEND,RECV",
			names);
	return 0;
}

static void pipe_print(const struct printer *printer)
{
	print_loops(printer,
		    printer__flag(printer, "threaded") ?
			    "pipe operations between two threads" :
			    "pipe operations between two processes",
		    true);
}

static const struct pk_option options[] = {
	OPT_LOOPS("loop", "round trips (default 1000000)"),
	{ PK_FLAG('T', "threaded", struct pipe_bench, threaded),
	  .abbreviable = true, .param = true,
	  .help = "use threads, not processes" },
	{ PK_FLAG('n', "nonblocking", struct pipe_bench, nonblocking),
	  .abbreviable = true, .param = true,
	  .help = "use non-blocking pipes, and wait in epoll" },
	{ PK_SIZE('s', "write-size", struct pipe_bench, size, 1, GIB),
	  .initial = 4, .abbreviable = true, .param = true,
	  .help = "size of the message" },
	{ PK_STRING('G', "cgroups", struct pipe_bench, cgroups),
	  .abbreviable = true, .param = true, .value_name = "SEND,RECV",
	  .help = "put the two tasks in these existing cgroups" },
	{ 0 },
};

const struct benchmark bench_sched_pipe = {
	.pk.name = "sched/pipe",
	.pk.summary = "Time for a round trip over two pipes",
	.pk.example = "-l 10000",
	.pk.state_size = sizeof(struct pipe_bench),
	.pk.options = options,
	.pk.resolve = pipe_resolve,
	.pk.setup = pipe_setup,
	.pk.loop = pipe_loop,
	.in_perf = true,
	.default_loops = 1000000,
	.print = pipe_print,
};
