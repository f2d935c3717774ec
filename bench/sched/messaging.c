/* Groups in which every sender writes to every receiver: hackbench's load. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/printer.h"
#include "bench/sched/channel.h"
#include "util/file.h"
#include "util/number.h"

#define DEFAULT_FDS 20
/* Keeps the members' messages on cache lines of their own. */
#define MESSAGE_ALIGNMENT 256

enum {
	MAX_FDS = PK_MAX_THREADS / 2,
	MAX_GROUPS = MAX_FDS / DEFAULT_FDS
};

/* The descriptor that a receiver reads, and the one that its senders write. */
struct connection {
	int in, out;
};

struct messaging {
	int64_t nr_groups, nr_loops, per_side, message_size;
	bool pipes, threads;
	struct pk_pool *pool;
	struct connection *connections; /* group by group */
	char *messages;
};

static int64_t per_group(const struct messaging *state)
{
	return 2 * state->per_side;
}

static size_t message_room(const struct messaging *state)
{
	return roundup(state->message_size, MESSAGE_ALIGNMENT);
}

static struct connection *connections_of(const struct messaging *state,
					 int64_t group)
{
	return &state->connections[group * state->per_side];
}

/* The first half of each group receives. */
static int run_member(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct messaging *state = pk_state(trial);
	const int index = pk_worker_index(worker);
	const struct connection *group =
		connections_of(state, index / per_group(state));
	const bool receiver = index % per_group(state) < state->per_side;
	struct channel channel = { .trial = trial,
				   .in = group[index % state->per_side].in,
				   .epoll = -1 };
	const size_t size = state->message_size;
	char *message = memset(state->messages + index * message_room(state), 0,
			       size);

	if (!pk_await(worker))
		return 0;
	for (int64_t i = 0;
	     i < state->nr_loops * state->per_side && !pk_stopping(worker);
	     i++) {
		channel.out = group[i % state->per_side].out;
		if (receiver ? channel__receive(&channel, message, size) :
			       channel__send(&channel, message, size))
			return -1;
		pk_count(worker, 1);
	}
	pk_arrive(worker);
	return 0;
}

static void close_group(const struct messaging *state, int64_t group)
{
	array_for_each(connection, connections_of(state, group),
		       state->per_side) {
		file__close(&connection->in);
		file__close(&connection->out);
	}
}

static int open_group(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct messaging *state = pk_state(trial);
	const int64_t group = pk_worker_index(worker) / per_group(state);

	if (pk_worker_index(worker) % per_group(state))
		return 0;
	/*
	 * Otherwise each process would inherit the descriptors of every group.
	 */
	if (group && !state->threads)
		close_group(state, group - 1);
	array_for_each(connection, connections_of(state, group),
		       state->per_side) {
		int ends[2];

		if (state->pipes ? pipe(ends) :
				   socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
			return pk_fail(trial, errno,
				       "cannot connect group %" PRId64
				       " of %" PRId64 " (see ulimit -n)",
				       group + 1, state->nr_groups);
		*connection = (struct connection){ ends[0], ends[1] };
	}
	return 0;
}

static int messaging_round(struct pk_trial *trial)
{
	struct messaging *state = pk_state(trial);
	int64_t start;

	if (pk_pool_start(state->pool) || pk_pool_gather(state->pool))
		return -1;
	start = pk_now();
	if (pk_pool_release(state->pool) || pk_pool_gather(state->pool) ||
	    pk_pool_join(state->pool))
		return -1;
	pk_sample(trial, 0, (double)(pk_now() - start));

	for (int i = 0; i < state->nr_groups; i++)
		close_group(state, i);
	return 0;
}

static int messaging_setup(struct pk_trial *trial)
{
	struct messaging *state = pk_state(trial);
	const struct pk_pool_options members = {
		.count = (int)(state->nr_groups * per_group(state)),
		.run = run_member,
		.prepare = open_group,
		.floating = true,
		.processes = !state->threads
	};

	state->connections =
		pk_map(trial, members.count / 2 * sizeof(struct connection));
	if (!state->connections)
		return -1;
	state->messages = trial__map_as(trial,
					members.count * message_room(state),
					MAP_PRIVATE);
	state->pool = state->messages ? pk_pool_new(trial, &members) : NULL;
	if (!state->pool)
		return -1;
	return reserve_fds(per_group(state) *
			   (state->threads ? state->nr_groups : 1));
}

static int messaging_resolve(struct pk_trial *trial)
{
	const struct messaging *state = pk_state(trial);

	if (state->nr_groups * per_group(state) <= PK_MAX_THREADS)
		return 0;
	return pk_fail(trial, 0,
		       "--group and --fds make %" PRId64
		       " tasks; the limit is %d",
		       state->nr_groups * per_group(state), PK_MAX_THREADS);
}

static void messaging_print(const struct printer *printer)
{
	const char *kind = printer__flag(printer, "thread") ? "threads" :
							      "processes";
	const int64_t groups = printer__param(printer, "group");
	const int64_t per_side = printer__param(printer, "fds") ?: DEFAULT_FDS;

	if (!printer->simple)
		fprintf(printer->out,
			"# %" PRId64
			" sender and receiver %s per group\n# %" PRId64
			" groups == %" PRId64 " %s run\n",
			per_side, kind, groups, groups * 2 * per_side, kind);
	print_total_time(printer, printer->headline->value, true);
}

static const struct pk_option options[] = {
	{ PK_FLAG('p', "pipe", struct messaging, pipes), .abbreviable = true,
	  .param = true, .help = "use pipes, not socket pairs" },
	{ PK_FLAG('t', "thread", struct messaging, threads),
	  .abbreviable = true, .param = true,
	  .help = "use threads, not processes" },
	{ PK_INT('g', "group", struct messaging, nr_groups, 1, MAX_GROUPS),
	  .initial = 10, .abbreviable = true, .param = true,
	  .help = "groups, each of 20 senders and 20 receivers" },
	{ PK_INT('l', "nr_loops", struct messaging, nr_loops, 1, INT_MAX),
	  .initial = 100, .abbreviable = true, .param = true,
	  .help = "messages from each sender to each receiver" },
	{ PK_SIZE(0, "datasize", struct messaging, message_size, 1, GIB),
	  .initial = 100, .param = true, .added_later = true,
	  .help = "bytes in each message" },
	{ PK_INT(0, "fds", struct messaging, per_side, 1, MAX_FDS),
	  .initial = DEFAULT_FDS, .param = true, .added_later = true,
	  .help = "senders, and receivers, in each group" },
	{ 0 },
};

const struct benchmark bench_sched_messaging = {
	.pk.name = "sched/messaging",
	.pk.summary = "Time for groups of tasks to exchange messages",
	.pk.example = "-g 2 -l 50",
	.pk.state_size = sizeof(struct messaging),
	.pk.options = options,
	.pk.resolve = messaging_resolve,
	.pk.setup = messaging_setup,
	.pk.round = messaging_round,
	.in_perf = true,
	.whole_runs = true,
	.print = messaging_print,
};
