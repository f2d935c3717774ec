/* Groups in which every sender writes to every receiver: hackbench's load. */
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/printer.h"
#include "bench/sched/channel.h"
#include "util/file.h"

#define PER_SIDE 20
#define PER_GROUP 40
#define MESSAGE_SIZE 100

struct group {
	int ends[PER_SIDE][2];
};

struct messaging {
	int64_t nr_groups, nr_loops;
	bool pipes, threads;
	struct pk_pool *pool;
	struct group *groups;
};

/* The first half of each group receives. */
static int run_member(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct messaging *state = pk_state(trial);
	const struct group *group =
		&state->groups[pk_worker_index(worker) / PER_GROUP];
	const bool receiver = pk_worker_index(worker) % PER_GROUP < PER_SIDE;
	struct channel channel = {
		.trial = trial,
		.in = group->ends[pk_worker_index(worker) % PER_SIDE][0],
		.epoll = -1
	};
	char message[MESSAGE_SIZE] = "";

	if (!pk_await(worker))
		return 0;
	for (int64_t i = 0;
	     i < state->nr_loops * PER_SIDE && !pk_stopping(worker); i++) {
		channel.out = group->ends[i % PER_SIDE][1];
		if (receiver ?
			    channel__receive(&channel, message,
					     sizeof(message)) :
			    channel__send(&channel, message, sizeof(message)))
			return -1;
		pk_count(worker, 1);
	}
	pk_arrive(worker);
	return 0;
}

static void close_group(struct group *group)
{
	for (int i = 0; i < PER_SIDE; i++) {
		file__close(&group->ends[i][0]);
		file__close(&group->ends[i][1]);
	}
}

static int open_group(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct messaging *state = pk_state(trial);
	const int index = pk_worker_index(worker) / PER_GROUP;

	if (pk_worker_index(worker) % PER_GROUP)
		return 0;
	/* Or each process would inherit the descriptors of every group. */
	if (index && !state->threads)
		close_group(&state->groups[index - 1]);
	for (int i = 0; i < PER_SIDE; i++) {
		int *ends = state->groups[index].ends[i];

		if (state->pipes ? pipe(ends) :
				   socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
			return pk_fail(trial, errno,
				       "cannot connect group %d of %" PRId64
				       " (see ulimit -n)",
				       index + 1, state->nr_groups);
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
		close_group(&state->groups[i]);
	return 0;
}

static int messaging_setup(struct pk_trial *trial)
{
	struct messaging *state = pk_state(trial);
	const struct pk_pool_options members = {
		.count = (int)state->nr_groups * PER_GROUP,
		.run = run_member,
		.prepare = open_group,
		.floating = true,
		.processes = !state->threads
	};

	state->groups = pk_map(trial, state->nr_groups * sizeof(struct group));
	state->pool = state->groups ? pk_pool_new(trial, &members) : NULL;
	if (!state->pool)
		return -1;
	return reserve_fds(PER_GROUP * (state->threads ? state->nr_groups : 1));
}

static void messaging_print(const struct printer *printer)
{
	const char *kind = printer__flag(printer, "thread") ? "threads" :
							      "processes";
	const int64_t groups = printer__param(printer, "group");

	if (!printer->simple)
		fprintf(printer->out,
			"# %d sender and receiver %s per group\n# %" PRId64
			" groups == %" PRId64 " %s run\n",
			PER_SIDE, kind, groups, groups * PER_GROUP, kind);
	print_total_time(printer, printer->headline->value, true);
}

static const struct pk_option options[] = {
	{ PK_FLAG('p', "pipe", struct messaging, pipes), .abbreviable = true,
	  .param = true, .help = "use pipes, not socket pairs" },
	{ PK_FLAG('t', "thread", struct messaging, threads),
	  .abbreviable = true, .param = true,
	  .help = "use threads, not processes" },
	{ PK_INT('g', "group", struct messaging, nr_groups, 1,
		 PK_MAX_THREADS / PER_GROUP),
	  .initial = 10, .abbreviable = true, .param = true,
	  .help = "groups, each of 20 senders and 20 receivers" },
	{ PK_INT('l', "nr_loops", struct messaging, nr_loops, 1, INT_MAX),
	  .initial = 100, .abbreviable = true, .param = true,
	  .help = "messages from each sender to each receiver" },
	{ 0 },
};

const struct benchmark bench_sched_messaging = {
	.pk.name = "sched/messaging",
	.pk.summary = "Time for groups of tasks to exchange messages",
	.pk.example = "-g 2 -l 50",
	.pk.workload = 1,
	.pk.state_size = sizeof(struct messaging),
	.pk.options = options,
	.pk.setup = messaging_setup,
	.pk.round = messaging_round,
	.in_perf = true,
	.whole_runs = true,
	.print = messaging_print,
};
