/*
 * Reports to compare, and sleeps until it grants a turn. The wait ends too on
 * an interrupt, when a worker fails, and when compare has gone.
 */
#include "harness/turn.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/counting.h"
#include "harness/pool.h"
#include "util/file.h"
#include "util/number.h"
#include "util/stats.h"

/* Beyond these, a turn with its warm-up would outlast a whole trial. */
#define LONGEST_STEP (4 * NSEC_PER_MSEC)
#define LONGEST_WARM_UP (2 * NSEC_PER_MSEC)
/* One step may be slow by chance, so only the quickest of these counts. */
#define STEP_TRIES 5
/* Bytes brought into the cache by loads that each miss, and by a copy. */
#define MISSED_PER_NSEC 1
#define STREAMED_PER_NSEC 4
/* A worker's stack, which its next step warms by itself. */
#define BYTES_PER_WORKER (32 * KIB)
/* Threads that share a CPU must have time to be preempted, as in a trial. */
#define CROWDED_TURN (5 * NSEC_PER_MSEC)
#define STEPS_FOR_MEDIAN 5
/* A turn's first step finds the caches cold, so its median needs a few more. */
#define STEPS_PER_TURN 5
/* Workers take a while to wake, which would weigh on a shorter slice. */
#define WORK_TURN (1250 * NSEC_PER_USEC)
/* Memory that is warmed in less time than this is not worth a dropped step. */
#define NOTABLE_WARM_UP (50 * NSEC_PER_USEC)

/* 0 if unknown. */
static int64_t resident_bytes(void)
{
	char *statm = file__read_kernel("/proc/self/statm");
	const char *second = statm ? strchr(statm, ' ') : NULL;
	const int64_t pages = second ? strtoll(second, NULL, 10) : 0;

	free(statm);
	return pages * getpagesize();
}

/* The socket that compare offers, or -1. A wrapper may have closed it. */
static int find_channel(void)
{
	const char *offer = getenv(TURNS_VARIABLE);
	const char *second = offer ? strchr(offer, ':') : NULL;
	const int fd = second ? (int)strtol(second + 1, NULL, 10) : -1;
	struct stat status;

	if (fd < 0 || fstat(fd, &status) || !S_ISSOCK(status.st_mode) ||
	    strcmp(offer, turn_offer(fd, status.st_ino).text) != 0)
		return -1;
	return fd;
}

/*
 * The CPUs of a shared machine drift apart, so sides must be on the same one.
 * The thread is free to move on from there, as it was before.
 */
static int move_to(struct pk_trial *trial, int cpu)
{
	struct cpuset allowed;

	if (cpu < 0 || cpu >= CPUSET_MAX || cpu == sched_getcpu())
		return 0;
	if (cpuset__get_affinity(&allowed) ||
	    (cpuset__has(&allowed, cpu) &&
	     (cpuset__pin(cpu) || cpuset__set_affinity(&allowed))))
		return pk_fail(trial, errno, "cannot move to CPU %d", cpu);
	return 0;
}

static int report_and_wait(struct pk_trial *trial, enum turn_state state)
{
	struct turn *turn = trial->turn;
	ssize_t got;

	load__rest(trial);
	turn->report.state = state;
	turn->report.cpu = sched_getcpu();
	turn->taking = false;
	while (send(turn->channel, &turn->report, sizeof(turn->report),
		    MSG_NOSIGNAL) < 0)
		if (pk_retry(trial, "passing the turn"))
			return -1;
	while ((got = recv(turn->channel, &turn->grant, sizeof(turn->grant),
			   0)) < 0) {
		/* No stall of ours: compare watches the side that holds it. */
		trial->progress++;
		if (pk_retry(trial, "waiting for a turn"))
			return -1;
	}
	if (got != sizeof(turn->grant))
		return pk_fail(trial, 0,
			       "compare has gone, so no turn will come");
	if (turn->grant.order == GRANT_LEAVE)
		return pk_unsupported(trial, REASON_PROBED);
	turn->taking = turn->grant.order != GRANT_WHOLE;
	return turn->taking ? move_to(trial, turn->grant.cpu) : 0;
}

int turn__arrive(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	struct stat program = { 0 };

	turn->channel = trial->options.may_take_turns ? find_channel() : -1;
	if (turn->channel < 0)
		return 0;
	/* Left as 0, it tells compare that it cannot be sure what we are. */
	if (stat("/proc/self/exe", &program) && errno != ENOENT)
		return pk_fail(trial, errno, "cannot find perfkit's own file");
	turn->report = (struct turn_report){
		.obstacle = trial->config.classic	? OBSTACLE_CLASSIC :
			    trial->bench->whole_runs	? OBSTACLE_LONG_STEP :
			    trial->bench->pk.continuous ? OBSTACLE_CONTINUOUS :
							  OBSTACLE_NONE,
		.pid = trial->pid,
		.device = program.st_dev,
		.inode = program.st_ino,
		.resident = resident_bytes(),
	};
	return report_and_wait(trial, TURN_ARRIVED);
}

void turn__note_set_up(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	int64_t touched;

	trial->pauses = false;
	if (!turn->taking)
		return;
	touched = resident_bytes() - turn->report.resident;
	trial__for_each_pool(pool, trial)
		touched -= pool->options.count * BYTES_PER_WORKER;
	turn->warm_up = MAX(touched, 0) /
			(trial->bytes ? STREAMED_PER_NSEC : MISSED_PER_NSEC);
}

/* Returns the time of one step, or -1. */
static int64_t time_step(struct turn *turn)
{
	const int tries = turn->grant.is_probe ? STEP_TRIES : 1;
	int64_t quickest = INT64_MAX;

	for (int i = 0; i < tries && quickest > LONGEST_STEP / 2; i++) {
		const int64_t start = clock__now();

		if (turn->warm(turn->arg))
			return -1;
		quickest = MIN(quickest, clock__now() - start);
	}
	return quickest;
}

static int find_needs(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	struct turn_report *report = &turn->report;
	/* A slice of free-running work is as long as it is asked to be. */
	const int64_t step = trial->work_pool ? 0 : time_step(turn);
	int64_t shortest = MAX(MIN(STEPS_PER_TURN * step, LONGEST_STEP),
			       turn->warm_up);

	if (step < 0)
		return -1;
	if (step > LONGEST_STEP || turn->warm_up > LONGEST_WARM_UP)
		report->obstacle = OBSTACLE_LONG_STEP;
	if (trial->work_pool)
		shortest = MAX(shortest, WORK_TURN);
	if (trial->load.nr ||
	    (trial->work_pool && pk_threads(trial) > trial->nr_cpus))
		shortest = MAX(shortest, CROWDED_TURN);
	report->shortest_turn = shortest;
	report->resident = resident_bytes();
	return 0;
}

/*
 * Sleeps through the others' turns, and brings its memory back into the caches.
 */
static int await_turn(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	const int64_t left = clock__now();
	int64_t warm_until;

	counting__pause(trial);
	if (report_and_wait(trial, TURN_READY) || load__run(trial))
		return -1;
	warm_until = clock__now() + turn->warm_up;
	while (turn->warm_up > NOTABLE_WARM_UP && clock__now() < warm_until)
		if (turn->warm(turn->arg))
			return -1;
	if (counting__resume(trial))
		return -1;
	turn->spent = 0;
	turn->nr_steps = 0;
	turn->operations = turn->time = 0;
	turn->disturbances = trial__disturbances(trial);
	trial->away += clock__now() - left;
	return 0;
}

int turn__begin(struct pk_trial *trial, int (*warm)(void *arg),
		void (*end)(void *arg), void *arg)
{
	trial->turn->warm = warm;
	trial->turn->end = end;
	trial->turn->arg = arg;
	if (trial->turn->taking && (find_needs(trial) || await_turn(trial)))
		return -1;
	trial->away = 0;
	return 0;
}

static void end_turn(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	/*
	 * An interrupt hits few steps. The trial's own figure keeps its cost.
	 */
	double typical = turn->nr_steps >= STEPS_FOR_MEDIAN ?
				 median(turn->steps, turn->nr_steps) :
				 turn->time / turn->operations;

	if (trial__disturbances(trial) != turn->disturbances)
		typical = NAN;
	array_push(turn->typical.items, turn->typical.nr, typical);
	if (turn->end)
		turn->end(turn->arg);
}

int turn__hold(struct pk_trial *trial)
{
	/* What is left must be worth a step. */
	if (turn__limit(trial, INT64_MAX) > NAP)
		return 0;
	end_turn(trial);
	return await_turn(trial);
}

int64_t turn__limit(const struct pk_trial *trial, int64_t length)
{
	const struct turn *turn = trial->turn;

	return turn->taking && turn->grant.order == GRANT_TURN ?
		       MIN(length, turn->grant.length - turn->spent) :
		       length;
}

void turn__spend(struct pk_trial *trial, int64_t wall, double operations,
		 int64_t time)
{
	struct turn *turn = trial->turn;

	turn->spent += wall;
	turn->operations += operations;
	turn->time += (double)time;
	if (turn->nr_steps < STEPS_KEPT)
		turn->steps[turn->nr_steps++] = (double)time / operations;
}

int turn__finish(struct pk_trial *trial, int error)
{
	struct turn *turn = trial->turn;
	const int64_t left = clock__now();

	if (error || !turn->taking)
		return error;
	/* Drop a short last turn, which would weigh as much as a whole one. */
	if (!turn->typical.nr || turn->spent >= turn->grant.length / 2)
		end_turn(trial);
	error = report_and_wait(trial, TURN_DONE);
	trial->away += clock__now() - left;
	return error;
}

void turn__report(const struct pk_trial *trial, struct metric *metric,
		  double scale)
{
	const struct numbers *times = &trial->turn->typical;

	array_for_each(time, times->items, times->nr)
		numbers__add(&metric->turns, scale > 0 ? scale / *time : *time);
}
