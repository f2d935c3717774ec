/* Two tasks pass one message back and forth over two pipes. */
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
	struct trial trial;
	int64_t size;
	bool threaded, nonblocking;
	const char *cgroups;
	struct pool peer;
	struct channel ours, peers;
	char *message, *echo;
};

static int run_peer(struct worker *worker)
{
	const struct pipe_bench *state = (struct pipe_bench *)worker->trial;
	struct channel channel = state->peers;

	channel.worker = worker;
	worker__arrive(worker);
	while (!channel__receive(&channel, state->echo, state->size) &&
	       !channel__send(&channel, state->echo, state->size))
		;
	return -1;
}

static int pipe_loop(struct trial *trial, int64_t count)
{
	const struct pipe_bench *state = (struct pipe_bench *)trial;

	while (count--)
		if (channel__send(&state->ours, state->message, state->size) ||
		    channel__receive(&state->ours, state->message, state->size))
			return -1;
	return 0;
}

static int connect_to(struct pipe_bench *state, struct channel *from,
		      struct channel *to)
{
	struct epoll_event event = { .events = EPOLLIN };
	struct trial *trial = &state->trial;
	int ends[2];

	if (pipe2(ends, state->nonblocking ? O_NONBLOCK : 0))
		return trial__own_fd(trial, -1, "pipe");
	to->trial = trial;
	to->in = trial__own_fd(trial, ends[0], "pipe");
	from->out = trial__own_fd(trial, ends[1], "pipe");
	to->epoll = -1;
	if (!state->nonblocking)
		return 0;
	to->epoll = trial__own_fd(trial, epoll_create1(0), "epoll_create");
	if (to->epoll < 0)
		return -1;
	return epoll_ctl(to->epoll, EPOLL_CTL_ADD, to->in, &event) ?
		       fail_errno(errno, "epoll_ctl failed") :
		       0;
}

static int enter_cgroups(const struct pipe_bench *state)
{
	const char *comma = strchr(state->cgroups, ',');
	char *ours = xstrndup(state->cgroups, comma - state->cgroups);
	const bool failed = cgroup__enter(ours, gettid(), state->threaded) ||
			    cgroup__enter(comma + 1, state->peer.workers->tid,
					  state->threaded);

	free(ours);
	return failed ? -1 : 0;
}

static int pipe_setup(struct trial *trial)
{
	struct pipe_bench *state = (struct pipe_bench *)trial;
	/*
	 * Each on pages of its own, so that the threads share nothing by
	 * chance.
	 */
	const size_t half = roundup(state->size, 64 * KIB);

	state->message = trial__map(trial, 2 * half);
	if (!state->message)
		return -1;
	state->echo = state->message + half;
	state->peer = (struct pool){ .nr = 1,
				     .run = run_peer,
				     .floating = true,
				     .processes = !state->threaded };
	if (connect_to(state, &state->ours, &state->peers) ||
	    connect_to(state, &state->peers, &state->ours) ||
	    pool__start(&state->peer, trial) || pool__gather(&state->peer))
		return -1;
	return state->cgroups ? enter_cgroups(state) : 0;
}

static int pipe_resolve(struct trial *trial)
{
	const struct pipe_bench *state = (struct pipe_bench *)trial;
	const char *names = state->cgroups,
		   *comma = names ? strchr(names, ',') : NULL;

	if (names &&
	    (!comma || comma == names || !comma[1] || strchr(comma + 1, ',')))
		return fail(
			"invalid value '%s' for -G/--cgroups: expected two names, as in SEND,RECV",
			names);
	return 0;
}

static void pipe_print(const struct printer *printer)
{
	print_loops(printer,
		    json__flag(printer->params, "threaded") ?
			    "pipe operations between two threads" :
			    "pipe operations between two processes",
		    true);
}

static const struct opt options[] = {
	OPT_LOOPS("loop", "round trips (default 1000000)"),
	{ OPT_FLAG('T', "threaded", struct pipe_bench, threaded), .perf = true,
	  .param = true, .help = "use threads, not processes" },
	{ OPT_FLAG('n', "nonblocking", struct pipe_bench, nonblocking),
	  .perf = true, .param = true,
	  .help = "use non-blocking pipes, and wait in epoll" },
	{ OPT_SIZE('s', "write-size", struct pipe_bench, size, 1, GIB),
	  .initial = 4, .perf = true, .param = true,
	  .help = "size of the message" },
	{ OPT_STRING('G', "cgroups", struct pipe_bench, cgroups), .perf = true,
	  .param = true, .value_name = "SEND,RECV",
	  .help = "put the two tasks in these existing cgroups" },
	{ 0 },
};

const struct benchmark bench_sched_pipe = {
	.name = "sched/pipe",
	.summary = "Time for a round trip over two pipes",
	.example = "-l 10000",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct pipe_bench),
	.options = options,
	.default_loops = 1000000,
	.resolve = pipe_resolve,
	.setup = pipe_setup,
	.loop = pipe_loop,
	.print = pipe_print,
};
