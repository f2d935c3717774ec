/* Workers take events one at a time, while a writer keeps making them. */
#include <sys/eventfd.h>

#include "bench/epoll/epoll.h"

#define WRITER_PAUSE 500

struct epoll_wait {
	struct epoll_trial epoll;
	bool multiq, nonblocking, oneshot, edge;
	struct pool writer;
	int *instances; /* for each worker */
};

static uint32_t events_of(const struct epoll_wait *state)
{
	return EPOLLIN | (state->oneshot ? EPOLLONESHOT : 0) |
	       (state->edge ? EPOLLET : 0);
}

static int run_writer(struct worker *worker)
{
	const struct epoll_trial *epoll = (struct epoll_trial *)worker->trial;
	const int64_t total = epoll->trial.config.threads * epoll->nr_fds;
	struct random random = { 0 };

	while (!worker__stopping(worker)) {
		if (epoll->randomize)
			random__shuffle(&random, epoll->fds, total);
		for (int64_t i = 0; i < total; i++)
			if (eventfd_write(epoll->fds[i], 1))
				return worker__fail(worker, errno, "write");
		if (epoll__pause(worker, WRITER_PAUSE))
			return -1;
	}
	return 0;
}

static int wait_work(struct worker *worker)
{
	const struct epoll_wait *state = (struct epoll_wait *)worker->trial;
	const bool classic = worker->trial->config.classic;
	const int instance = state->instances[worker->index];
	struct epoll_event event;
	eventfd_t value;
	const int nr = epoll_wait(instance, &event, 1,
				  state->nonblocking ? 0 : -1);

	if (nr <= 0)
		return nr ? worker__retry(worker, "epoll_wait") : 0;
	/*
	 * Another worker may have emptied it. perf then spins for the next
	 * write.
	 */
	while (eventfd_read(event.data.fd, &value)) {
		if (errno != EAGAIN)
			return worker__fail(worker, errno, "read");
		if (worker__stopping(worker) || (!classic && !state->oneshot))
			return 0;
	}
	/* With -E, perf pays for adding a descriptor that is there already. */
	if (classic && state->edge &&
	    epoll__control(instance, EPOLL_CTL_ADD, event.data.fd,
			   events_of(state)) &&
	    errno != EEXIST)
		return worker__fail(worker, errno, "epoll_ctl");
	if (state->oneshot && epoll__control(instance, EPOLL_CTL_MOD,
					     event.data.fd, events_of(state)))
		return worker__fail(worker, errno, "epoll_ctl");
	worker__count(worker, 1);
	return 0;
}

static int wait_setup(struct trial *trial)
{
	struct epoll_wait *state = (struct epoll_wait *)trial;
	const int64_t threads = trial->config.threads;
	int instance = -1;

	state->instances = trial__map(trial, threads * sizeof(int));
	if (!state->instances ||
	    epoll__setup(&state->epoll, state->multiq ? threads : 1))
		return -1;
	for (int worker = 0; worker < threads; worker++) {
		if ((!worker || state->multiq) &&
		    (instance = epoll__new_instance(&state->epoll)) < 0)
			return -1;
		state->instances[worker] = instance;
		for (int i = 0; i < state->epoll.nr_fds; i++)
			if (epoll__control(instance, EPOLL_CTL_ADD,
					   epoll__fds_of(&state->epoll,
							 worker)[i],
					   events_of(state)))
				return fail_errno(
					errno,
					"epoll_ctl failed (see fs.epoll.max_user_watches)");
	}
	state->writer =
		(struct pool){ .nr = 1, .run = run_writer, .floating = true };
	return pool__start(&state->writer, trial);
}

static int wait_resolve(struct trial *trial)
{
	if (!trial->config.threads)
		trial->config.threads = MAX(cpuset__count(&trial->cpus) - 1, 1);
	return epoll__resolve(trial);
}

static void wait_print(const struct printer *printer)
{
	const int64_t threads = printer__param(printer, "threads");

	print_summary(printer,
		      "%" PRId64 " threads monitoring%s on %" PRId64
		      " file-descriptors for %" PRId64 " secs.",
		      threads,
		      json__flag(printer->params, "oneshot") ?
			      " (EPOLLONESHOT semantics)" :
			      "",
		      printer__param(printer, "nfds"),
		      printer__planned_seconds(printer));
	for (int i = 0; i < threads; i++)
		fprintf(printer->out,
			"[thread %2d] fdmap: %s [ %04.0f ops/sec ]\n", i,
			printer__thread_array(printer, i),
			printer__thread_rate(printer, i));
	print_average_rate(printer);
}

#define OPT_WAIT_FLAG(letter, name, field, help_)                    \
	{                                                            \
		OPT_FLAG(letter, name, struct epoll_wait, field),    \
			.perf = true, .param = true, .help = (help_) \
	}

static const struct opt options[] = {
	OPT_THREADS(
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
	.name = "epoll/wait",
	.summary = "Rate of taking events from epoll_wait()",
	.example = "-t 2 --time 200ms",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct epoll_wait),
	.options = options,
	.classic_time = EPOLL_CLASSIC_TIME,
	.resolve = wait_resolve,
	.setup = wait_setup,
	.work = wait_work,
	.print = wait_print,
};
