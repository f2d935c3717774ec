#include "bench/cache/pairs.h"

#include <sys/mman.h>

#include "util/futex.h"

/* One for each worker, used when it is the lower of its pair. */
struct court {
	atomic_uint open;
	int next; /* whose court opens when this one is done; -1 for none */
} APART;

int pairs__steps(int nr)
{
	return nr % 2 ? nr : nr - 1;
}

/* A round-robin tournament: the two add up to the step, on an odd circle. */
int pairs__opponent(int nr, int step, int player)
{
	const int circle = pairs__steps(nr);
	const int opponent = (step - player + circle) % circle;

	/*
	 * With an even number, the one outside meets whoever would meet itself.
	 */
	if (player == circle)
		return (step + step % 2 * circle) / 2;
	if (opponent == player)
		return circle < nr ? circle : -1;
	return opponent;
}

static int play(struct worker *worker, struct pairs *pairs, int server,
		int other)
{
	struct court *court = &pairs->courts[server];
	atomic_uint *ball =
		(atomic_uint *)(pairs->pages + (size_t)server * getpagesize());

	while (!court->open)
		if (futex__wait(&court->open, 0, false) && errno != EAGAIN &&
		    worker__retry(worker, "futex_wait"))
			return -1;
	if (worker->index != server)
		return rally__return(worker, ball);

	if (rally__serve(worker, ball,
			 &pairs->rallies[pairs__index(server, other)]))
		return -1;
	if (court->next < 0)
		return 0;
	pairs->courts[court->next].open = 1;
	if (futex__wake(&pairs->courts[court->next].open, INT_MAX, false) < 0)
		return worker__fail(worker, errno, "futex_wake");
	return 0;
}

static int run_player(struct worker *worker)
{
	struct pairs *pairs = (struct pairs *)worker->trial;

	while (worker__await(worker)) {
		const int opponent = pairs__opponent(pairs->pool.nr,
						     pairs->step,
						     worker->index);

		if (opponent >= 0 &&
		    play(worker, pairs, MIN(worker->index, opponent),
			 MAX(worker->index, opponent)))
			return -1;
	}
	return 0;
}

/* Opens every court at once, or the first, which then opens the next. */
static void lay_out_step(struct pairs *pairs)
{
	int next = -1;

	for (int server = pairs->pool.nr - 1; server >= 0; server--) {
		if (pairs__opponent(pairs->pool.nr, pairs->step, server) <
		    server)
			continue;
		pairs->courts[server].open = pairs->parallel;
		pairs->courts[server].next = pairs->parallel ? -1 : next;
		next = server;
	}
	pairs->courts[next].open = 1;
}

int pairs__pass(struct pairs *pairs)
{
	const int nr = pairs->pool.nr;

	for (pairs->step = 0; pairs->step < pairs__steps(nr); pairs->step++) {
		/*
		 * Each pair faults in a fresh page, which so lies on its own
		 * node.
		 */
		if (madvise(pairs->pages, (size_t)nr * getpagesize(),
			    MADV_DONTNEED))
			return fail_errno(errno, "madvise failed");
		lay_out_step(pairs);
		if (pool__release(&pairs->pool) || pool__gather(&pairs->pool))
			return -1;
	}
	return 0;
}

int pairs__setup(struct pairs *pairs)
{
	struct trial *trial = &pairs->trial;
	const int nr = cpuset__count(&trial->cpus);
	const size_t size = (size_t)nr * getpagesize();

	if (nr < 2)
		return trial__unsupported(
			trial, "it needs two CPUs, and only CPU %d is allowed",
			cpuset__first(&trial->cpus));
	pairs->rallies = trial__map(trial, pairs__index(0, nr) *
						   sizeof(*pairs->rallies));
	pairs->courts = pairs->rallies ?
				trial__map(trial, nr * sizeof(*pairs->courts)) :
				NULL;
	pairs->pages = pairs->courts ? trial__map(trial, size) : NULL;
	if (!pairs->pages)
		return -1;
	if (madvise(pairs->pages, size, MADV_NOHUGEPAGE) && errno != EINVAL)
		return fail_errno(errno, "madvise failed");
	pairs->pool =
		(struct pool){ .nr = nr, .run = run_player, .after_cpu = -1 };
	return pool__start(&pairs->pool, trial) ? -1 :
						  pool__gather(&pairs->pool);
}
