/* Workers take events one at a time, while a writer keeps making them. */
#include <sys/eventfd.h>

#include "bench/epoll/epoll.h"

#define WRITER_PAUSE 500

struct epoll_wait {
	struct epoll_common epoll;
	bool multiq, nonblocking, oneshot, edge;
	bool classic;
	int64_t nr_all_fds;
	int *instances; /* for each worker */
};

static uint32_t events_of(const struct epoll_wait *state)
{
	return EPOLLIN | (state->oneshot ? EPOLLONESHOT : 0) |
	       (state->edge ? EPOLLET : 0);
}

static int write_all(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct epoll_wait *state = pk_state(trial);

	if (state->epoll.randomize)
		random__shuffle(pk_worker_state(worker), state->epoll.fds,
				state->nr_all_fds);
	for (int64_t i = 0; i < state->nr_all_fds; i++)
		if (eventfd_write(state->epoll.fds[i], 1))
			return pk_fail(trial, errno,
				       "write failed in a worker");
	return epoll__pause(trial, WRITER_PAUSE);
}

/* Returns 1 if it has read the event, and 0 if another worker was quicker. */
static int read_event(struct pk_worker *worker, int fd)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct epoll_wait *state = pk_state(trial);
	eventfd_t value;

	while (eventfd_read(fd, &value)) {
		if (errno != EAGAIN)
			return pk_fail(trial, errno, "read failed in a worker");
		/* perf spins until the next write. */
		if (!state->classic || pk_stopping(worker))
			return 0;
	}
	return 1;
}

static int wait_work(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	const struct epoll_wait *state = pk_state(trial);
	const int instance = state->instances[pk_worker_index(worker)];
	struct epoll_event event;
	int nr = epoll_wait(instance, &event, 1, state->nonblocking ? 0 : -1);

	if (nr <= 0)
		return nr ? pk_retry(trial, "epoll_wait") : 0;
	nr = read_event(worker, event.data.fd);
	if (nr < 0)
		return -1;
	/* With -E, perf pays for adding a descriptor that is there already. */
	if (state->classic && state->edge &&
	    epoll__control(instance, EPOLL_CTL_ADD, event.data.fd,
			   events_of(state)) &&
	    errno != EEXIST)
		return pk_fail(trial, errno, "epoll_ctl failed in a worker");
	if (state->oneshot && epoll__control(instance, EPOLL_CTL_MOD,
					     event.data.fd, events_of(state)))
		return pk_fail(trial, errno, "epoll_ctl failed in a worker");
	pk_count(worker, nr);
	return 0;
}

static int wait_setup(struct pk_trial *trial)
{
	struct epoll_wait *state = pk_state(trial);
	const int64_t threads = pk_threads(trial);
	const struct pk_pool_options options = { .count = 1,
						 .work = write_all,
						 .floating = true };
	struct pk_pool *writer;
	int instance = -1;

	state->classic = trial__config(trial)->classic;
	state->nr_all_fds = threads * state->epoll.nr_fds;
	state->instances = pk_map(trial, threads * sizeof(int));
	if (!state->instances ||
	    epoll__setup(trial, state->multiq ? threads : 1))
		return -1;
	for (int worker = 0; worker < threads; worker++) {
		if ((!worker || state->multiq) &&
		    (instance = epoll__new_instance(trial)) < 0)
			return -1;
		state->instances[worker] = instance;
		for (int i = 0; i < state->epoll.nr_fds; i++)
			if (epoll__control(instance, EPOLL_CTL_ADD,
					   epoll__fds_of(&state->epoll,
							 worker)[i],
					   events_of(state)))
				return pk_fail(
					trial, errno,
					"epoll_ctl failed (see fs.epoll.max_user_watches)");
	}
	writer = pk_pool_new(trial, &options);
	return writer ? pk_pool_start(writer) : -1;
}

static int wait_resolve(struct pk_trial *trial)
{
	pk_default_threads(trial, MAX(pk_nr_cpus(trial) - 1, 1));
	return epoll__resolve(trial);
}

static void wait_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");

	print_summary(printer,
		      "%" PRId64 " threads monitoring%s on %" PRId64
		      " file-descriptors for %" PRId64 " secs.",
		      threads,
		      printer__flag(printer, "oneshot") ?
			      " (EPOLLONESHOT semantics)" :
			      "",
		      printer__param(printer, "nfds"),
		      printer__planned_seconds(printer));
	for (int i = 0; i < threads; i++)
		fprintf(printer->out,
			"[thread %2d] fdmap: %s [ %04.0f ops/sec ]\n", i,
			printer__thread_array(printer, i),
			printer->headline->threads.items[i]);
	print_average_rate(printer);
}

#define OPT_WAIT_FLAG(letter, name, field, help_)                           \
	{                                                                   \
		PK_FLAG(letter, name, struct epoll_wait, field),            \
			.abbreviable = true, .param = true, .help = (help_) \
	}

static const struct pk_option options[] = {
	PK_THREADS(
		"workers; 0 for the default, one for each CPU but the writer's"),
	OPT_RUNTIME("how long to run (default 1; 8 with --classic)"),
	OPT_EPOLL_COMMON,
	OPT_EPOLL_RANDOMIZE("shuffle the order of the writes"),
	OPT_WAIT_FLAG('m', "multiq", multiq,
		      "give each worker an epoll instance of its own"),
	OPT_WAIT_FLAG('B', "nonblocking", nonblocking,
		      "wait with a timeout of zero"),
	OPT_WAIT_FLAG('S', "oneshot", oneshot,
		      "use one-shot events, armed again after each"),
	OPT_WAIT_FLAG('E', "edge", edge, "use edge-triggered events"),
	{ 0 },
};

const struct benchmark bench_epoll_wait = {
	.pk.name = "epoll/wait",
	.pk.summary = "Rate of taking events from epoll_wait()",
	.pk.example = "-t 2 --time 200ms",
	.pk.state_size = sizeof(struct epoll_wait),
	.pk.worker_size = sizeof(struct random),
	.pk.options = options,
	.pk.resolve = wait_resolve,
	.pk.setup = wait_setup,
	.pk.work = wait_work,
	.in_perf = true,
	.rate_per_thread = true,
	.classic_time = EPOLL_CLASSIC_TIME,
	.print = wait_print,
};
