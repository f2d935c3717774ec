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
#include "util/proc.h"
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
/* Each turn costs a step of warm-up, so it should have a few that count. */
#define STEPS_PER_TURN 3
/* Workers take a while to wake, which would weigh on a shorter slice. */
#define WORK_TURN (1250 * NSEC_PER_USEC)
#define LONGEST_SETTLING (100 * NSEC_PER_MSEC)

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
		trial->steps++;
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
			    trial->bench->whole_runs	? OBSTACLE_LONG_ROUND :
			    trial->bench->pk.continuous ? OBSTACLE_BUSY :
			    trial->bench->no_turns	? OBSTACLE_BENCHMARK :
							  OBSTACLE_NONE,
		.pid = trial->pid,
		.device = program.st_dev,
		.inode = program.st_ino,
		.planned_time = trial->config.time,
		.resident = resident_bytes(),
		.busy_cpus = trial->bench->pk.work ?
				     MIN(pk_threads(trial), trial->nr_cpus) :
				     0,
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

/* Returns 1 if it is still running at @deadline. */
static int keeps_running(struct pk_trial *trial, pid_t tid, int64_t deadline)
{
	const struct phrase task = phrase("/proc/%d", tid);

	for (int tries = 0; proc__state(task.text) == 'R';) {
		if (clock__now() > deadline)
			return 1;
		if (trial__back_off(trial, &tries))
			return -1;
	}
	return 0;
}

/* Returns 1 for one that never sleeps, even if the harness did not start it. */
static int has_busy_task(struct pk_trial *trial)
{
	const int64_t deadline = clock__now() + LONGEST_SETTLING;
	const struct pids tids = proc__list("/proc/self/task");
	int busy = 0;

	array_for_each(tid, tids.items, tids.nr)
		if (!busy && *tid != trial->pid)
			busy = keeps_running(trial, *tid, deadline);
	free(tids.items);
	trial__for_each_pool(pool, trial)
		pool__for_each(worker, pool)
			if (!busy && worker->running && pool->options.processes)
				busy = keeps_running(trial, worker->process,
						     deadline);
	return busy;
}

static int time_step(struct turn *turn)
{
	const int tries = turn->grant.is_probe ? STEP_TRIES : 1;
	int64_t quickest = INT64_MAX;

	for (int i = 0; i < tries && quickest > LONGEST_STEP / 2; i++) {
		const int64_t start = clock__now();

		if (turn->warm(turn->arg))
			return -1;
		quickest = MIN(quickest, clock__now() - start);
	}
	turn->report.step_time = MIN(quickest, LONGEST_STEP);
	if (quickest > LONGEST_STEP)
		turn->report.obstacle = OBSTACLE_LONG_ROUND;
	return 0;
}

static int find_needs(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	struct turn_report *report = &turn->report;
	int busy = 0;

	/* A slice is as long as it is asked to be. */
	if (!trial->work_pool && time_step(turn))
		return -1;
	/* How deeply a CPU sleeps depends on what it did just before. */
	if (trial->pauses)
		report->obstacle = OBSTACLE_IDLE;
	/* A worker that waits behind load tasks would seem never to sleep. */
	load__rest(trial);
	if (turn->warm_up > LONGEST_WARM_UP)
		report->obstacle = OBSTACLE_LONG_WARM_UP;
	if (!report->obstacle && turn->grant.is_probe)
		busy = has_busy_task(trial);
	if (busy)
		report->obstacle = OBSTACLE_BUSY;
	report->shortest_turn =
		MAX(MIN(STEPS_PER_TURN * report->step_time, LONGEST_STEP),
		    turn->warm_up);
	if (trial->work_pool)
		report->shortest_turn = MAX(report->shortest_turn,
					    pk_threads(trial) > trial->nr_cpus ?
						    CROWDED_TURN :
						    WORK_TURN);
	if (trial->load.nr)
		report->shortest_turn = MAX(report->shortest_turn,
					    CROWDED_TURN);
	report->resident = resident_bytes();
	return MIN(busy, 0);
}

/* Sleeps through the others' turns, and warms up again. */
static int await_turn(struct pk_trial *trial)
{
	struct turn *turn = trial->turn;
	const int64_t left = clock__now();
	int64_t warm_until;

	counting__pause(trial);
	if (report_and_wait(trial, TURN_READY) || load__run(trial))
		return -1;
	warm_until = clock__now() + MAX(turn->grant.warm_up, turn->warm_up);
	do {
		if (turn->warm(turn->arg))
			return -1;
	} while (clock__now() < warm_until);
	if (counting__resume(trial))
		return -1;
	turn->spent = 0;
	turn->nr_steps = 0;
	turn->current = (struct turn_count){ 0 };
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

	/* An interrupt hits few steps. The blocks keep what that costs. */
	turn->current.typical = turn->nr_steps >= STEPS_FOR_MEDIAN ?
					median(turn->steps, turn->nr_steps) :
					turn->current.time /
						turn->current.operations;
	if (trial__disturbances(trial) != turn->disturbances)
		turn->current.time = turn->current.typical = NAN;
	turn->current.ends_block = turn->grant.ends_block;
	array_push(turn->counts, turn->nr_counts, turn->current);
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
	turn->current.operations += operations;
	turn->current.time += (double)time;
	if (turn->nr_steps < STEPS_KEPT)
		turn->steps[turn->nr_steps++] = (double)time / operations;
}

int turn__finish(struct pk_trial *trial, int error)
{
	struct turn *turn = trial->turn;
	const int64_t left = clock__now();

	if (error || !turn->taking)
		return error;
	/* A stump of a turn would count as much as a whole one. */
	if (!turn->nr_counts || turn->spent >= turn->grant.length / 2)
		end_turn(trial);
	error = report_and_wait(trial, TURN_DONE);
	trial->away += clock__now() - left;
	return error;
}

static double figure_of(double operations, double time, double scale)
{
	return scale > 0 ? scale * operations / time : time / operations;
}

void turn__report(const struct pk_trial *trial, struct metric *metric,
		  double scale)
{
	const struct turn *turn = trial->turn;
	struct turn_count block = { 0 };

	array_for_each(count, turn->counts, turn->nr_counts) {
		numbers__add(&metric->turns,
			     figure_of(1, count->typical, scale));
		block.operations += count->operations;
		block.time += count->time;
		if (!count->ends_block)
			continue;
		numbers__add(&metric->blocks,
			     figure_of(block.operations, block.time, scale));
		block = (struct turn_count){ 0 };
	}
	if (turn->nr_counts && !metric->blocks.nr)
		numbers__add(&metric->blocks,
			     figure_of(block.operations, block.time, scale));
}
