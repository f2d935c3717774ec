/*
 * A command may run several trials, as in a sweep. The first trials of all the
 * sides form a step, then the second, and so on. The first pair finds out which
 * steps can take turns, and later pairs keep to that.
 */
#include "cli/turns.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "cli/side-effects.h"
#include "harness/benchmark.h"
#include "harness/turn-protocol.h"
#include "util/cgroup.h"
#include "util/file.h"

/* On average, unless a side needs longer. Eight make the shortest block. */
#define USUAL_TURN (SHORT_TRIAL / 8)
#define SHORTEST_WARM_UP (150 * NSEC_PER_USEC)
#define BLOCKS_PER_TRIAL 3

struct taker {
	struct command_run run;
	int channel; /* our end */
	struct turn_report report; /* its last */
	bool in_step; /* its trial of the current step is not over */
};

struct pair_run {
	struct turns *turns;
	struct supervisor supervisor;
	struct taker *takers;
	int nr;
	int order[SIDES_MAX];
	bool is_first;
	int cpu; /* where main threads that are free to move are asked to be */
	bool setting_up_beside; /* a side is being set up, and another is */
};

static int note_obstacle(struct turns *turns, const char *obstacle)
{
	if (turns->vouched)
		return fail("--turns is impossible, as %s", obstacle);
	turns->obstacle = turns->obstacle ?: obstacle;
	return 0;
}

static int give_up(struct turns *turns, const char *obstacle)
{
	turns->possible = false;
	turns->obstacle = NULL;
	return note_obstacle(turns, obstacle) ?: TURNS_GIVEN_UP;
}

static const char *of_side(const struct turns *turns, size_t side,
			   const char *text)
{
	return intern_format("%s %s",
			     turns->experiment->set.sides.items[side]->name,
			     text);
}

/* NULL if nothing that compare was given rules out turns. */
static const char *check_commands(struct turns *turns)
{
	const struct experiment *experiment = turns->experiment;

	if (turns->runner->extractors->nr)
		return "--extract reads the figure of a whole run";
	/* Of several, both sides would feel the one that ran last. */
	if (experiment->prepares.nr > (turns->vouched ? 1 : 0))
		return "--prepare may change what the other side feels";
	for (size_t i = 0; i < experiment->commands.nr && !turns->vouched;
	     i++) {
		const char *effect = command__side_effect(
			experiment->commands.items[i], &turns->programs[i]);

		if (effect)
			return intern_format(
				"%s, which the other side might feel",
				of_side(turns, i, effect));
	}
	return NULL;
}

int turns__init(struct turns *turns, struct experiment *experiment,
		struct trial_runner *runner)
{
	const char *obstacle;

	turns->experiment = experiment;
	turns->runner = runner;
	turns->random.state = ~experiment->seed;
	turns->programs = xcalloc(experiment->commands.nr,
				  sizeof(*turns->programs));
	obstacle = check_commands(turns);
	turns->possible = !obstacle;
	return obstacle ? note_obstacle(turns, obstacle) : 0;
}

void turns__exit(struct turns *turns)
{
	free(turns->programs);
	free(turns->whole);
}

static bool has_ended(const struct taker *taker)
{
	return !taker->run.child.pid;
}

/* Sees to the sides that have ended. One that only waited has died. */
static int conclude_ended(struct pair_run *pair, const struct taker *holder)
{
	array_for_each(taker, pair->takers, pair->nr) {
		if (!has_ended(taker) || taker->channel < 0)
			continue;
		file__close(&taker->channel);
		taker->in_step = false;
		if (taker == holder && pair->is_first &&
		    pair->setting_up_beside && !pair->turns->vouched &&
		    taker->run.child.result.status &&
		    !taker->run.child.told_to_end)
			return give_up(
				pair->turns,
				"there is too little memory, or another limit, for all sides at once");
		if (taker != holder && !taker->run.child.result.status)
			return fail(
				"'%s' ended while its benchmark waited for a turn",
				taker->run.command);
		if (command_run__conclude(&taker->run))
			return -1;
	}
	return 0;
}

/* Returns 1 for a report, and 0 if the side has closed its end. */
static int receive(struct taker *taker)
{
	const struct turn_report before = taker->report;
	struct turn_report *report = &taker->report;
	const ssize_t got = recv(taker->channel, report, sizeof(*report),
				 MSG_DONTWAIT);

	if (!got || (got < 0 && errno == ECONNRESET))
		return 0;
	if (got < 0)
		return fail_errno(errno, "cannot hear from '%s'",
				  taker->run.command);
	if (got != sizeof(*report) ||
	    (report->state != TURN_ARRIVED && report->pid != before.pid) ||
	    (uint32_t)report->obstacle >= NR_OBSTACLES)
		return fail(
			"'%s' runs benchmarks side by side, so it cannot take turns",
			taker->run.command);
	return 1;
}

/* Waits until @holder gives up the turn, with a report or by ending. */
static int wait_for(struct pair_run *pair, struct taker *holder)
{
	int fd = holder->channel, got = 0;

	holder->run.child.waiting = false;
	while (!got && !has_ended(holder)) {
		const int readable = supervisor__wait(&pair->supervisor, fd);
		const int error = readable ? MIN(readable, 0) :
					     conclude_ended(pair, holder);

		if (error)
			return error;
		got = readable ? receive(holder) : 0;
		if (readable && !got)
			fd = -1;
	}
	holder->run.child.waiting = true;
	if (got <= 0 || holder->report.state != TURN_ARRIVED)
		return MIN(got, 0);
	/* All sides share the file, so take the last trial's record now. */
	holder->in_step = false;
	return command_run__take_saved(&holder->run);
}

static int grant(struct pair_run *pair, struct taker *taker,
		 struct turn_grant message)
{
	message.cpu = pair->cpu;
	message.is_first_pair = pair->is_first;
	/* If it has just died, waiting for it will say how. */
	if (send(taker->channel, &message, sizeof(message),
		 MSG_NOSIGNAL | MSG_DONTWAIT) < 0 &&
	    errno != EPIPE && errno != ECONNRESET)
		return fail_errno(errno, "cannot give '%s' its turn",
				  taker->run.command);
	return wait_for(pair, taker);
}

static int start(struct pair_run *pair, int side)
{
	struct turns *turns = pair->turns;
	struct taker *taker = &pair->takers[side];
	const struct stat *program = &turns->programs[side];
	int ends[2], error;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(errno,
				  "cannot make a socket (see ulimit -n)");
	taker->channel = ends[0];
	taker->run.channel = ends[1];
	error = supervisor__start(&pair->supervisor, &taker->run.child);
	file__close(&taker->run.channel);
	error = error ?: wait_for(pair, taker);
	if (error)
		return error;
	if (has_ended(taker) && !pair->is_first)
		return fail("'%s' no longer takes turns; try --no-turns",
			    taker->run.command);
	if (has_ended(taker))
		return give_up(
			turns,
			of_side(turns, side,
				"asks for no turns: it is an older perfkit, is behind sudo or ssh, or is another program"));
	if (!turns->vouched && (taker->report.device != program->st_dev ||
				taker->report.inode != program->st_ino))
		return give_up(
			turns,
			of_side(turns, side,
				"runs its benchmark through another program"));
	return 0;
}

/* With turns, the side that fills fewer CPUs reads some percent too fast. */
static bool fill_unlike_cpus(const struct pair_run *pair)
{
	int64_t last = 0;

	array_for_each(taker, pair->takers, pair->nr) {
		const int64_t nr = taker->in_step ? taker->report.busy_cpus : 0;

		if (nr && last && nr != last)
			return true;
		last = nr ?: last;
	}
	return false;
}

/* NULL if every side of the step can take turns, as far as is known yet. */
static const char *find_obstacle(const struct pair_run *pair)
{
	static const char *const texts[NR_OBSTACLES] = {
		[OBSTACLE_CLASSIC] = "has --classic, which runs as perf does",
		[OBSTACLE_LONG_ROUND] = "has a round too long for a turn",
		[OBSTACLE_LONG_WARM_UP] =
			"would take too long to warm its caches in each turn",
		[OBSTACLE_BUSY] =
			"has threads that keep running between rounds",
		[OBSTACLE_IDLE] =
			"lets the CPUs go idle, and how deeply would depend on the other side",
		[OBSTACLE_BENCHMARK] =
			"is a benchmark whose figure turns would change",
	};

	for (int i = 0; i < pair->nr; i++)
		if (pair->takers[i].in_step && pair->takers[i].report.obstacle)
			return of_side(pair->turns, i,
				       texts[pair->takers[i].report.obstacle]);
	return fill_unlike_cpus(pair) ?
		       "the sides keep different numbers of CPUs busy" :
		       NULL;
}

/* The sizes of the sides to come are not known, but sides are usually alike. */
static bool has_room(int64_t size, int nr_sides)
{
	const double needed = 1.25 * (double)size;
	const double available = available_memory(),
		     limit = cgroup__memory_limit();

	return (available <= 0 || needed < available) &&
	       (limit <= 0 || needed * nr_sides < limit);
}

/* Stops early in the first pair if a side turns out to have an obstacle. */
static int set_up_step(struct pair_run *pair)
{
	bool any_set_up = false;
	int64_t largest = 0;
	int error = 0;

	array_for_each(side, pair->order, pair->nr) {
		struct taker *taker = &pair->takers[*side];

		if (!taker->in_step || error ||
		    (pair->is_first && find_obstacle(pair)))
			continue;
		if (pair->is_first && largest && !has_room(largest, pair->nr))
			return give_up(
				pair->turns,
				"there is too little memory for all sides at once");
		pair->setting_up_beside = any_set_up;
		error = grant(pair, taker,
			      (struct turn_grant){ .order = GRANT_SET_UP });
		pair->setting_up_beside = false;
		any_set_up = true;
		largest = MAX(largest, taker->report.resident);
		if (pair->cpu < 0)
			pair->cpu = taker->report.cpu;
	}
	return error;
}

static bool is_ready(const struct taker *taker)
{
	return taker->in_step && taker->report.state == TURN_READY;
}

/* Each side that is ready has one turn, in random order. */
static int run_cycle(struct pair_run *pair, struct turn_grant turn)
{
	int error = 0;

	random__shuffle(&pair->turns->random, pair->order, pair->nr);
	array_for_each(side, pair->order, pair->nr)
		if (!error && is_ready(&pair->takers[*side]))
			error = grant(pair, &pair->takers[*side], turn);
	return error;
}

static bool any_ready(const struct pair_run *pair)
{
	array_for_each(taker, pair->takers, pair->nr)
		if (is_ready(taker))
			return true;
	return false;
}

/*
 * A block must show every stall that a whole trial would. So where a command
 * gives its own length or count, all of its turns are one block.
 */
static int64_t block_time(const struct pair_run *pair,
			  const struct taker *taker)
{
	const int64_t planned = taker->report.planned_time;

	if (planned != pair->turns->runner->trial_time)
		return INT64_MAX;
	return MAX(planned / BLOCKS_PER_TRIAL, SHORT_TRIAL);
}

static int take_turns(struct pair_run *pair)
{
	struct turn_grant turn = { .order = GRANT_TURN,
				   .warm_up = SHORTEST_WARM_UP };
	int64_t usual = USUAL_TURN, block = 0, in_block = 0, jitter = 0;
	int error = 0;

	array_for_each(taker, pair->takers, pair->nr) {
		if (!is_ready(taker))
			continue;
		usual = MAX(usual, taker->report.shortest_turn);
		block = MAX(block, block_time(pair, taker));
		turn.warm_up = MAX(turn.warm_up, taker->report.step_time / 2);
	}
	while (!error && any_ready(pair)) {
		/*
		 * Even turns could keep step with a stall, and always miss it.
		 * A short one follows each long one, which keeps blocks even.
		 */
		jitter = jitter > 0 ?
				 -jitter :
				 1 + (int64_t)random__below(
					     &pair->turns->random, usual / 4);
		turn.length = usual + jitter;
		in_block += turn.length;
		turn.ends_block = in_block >= block;
		if (turn.ends_block)
			in_block = 0;
		error = run_cycle(pair, turn);
	}
	return error;
}

/* A side with an obstacle goes first, since it may be running meanwhile. */
static int finish_step(struct pair_run *pair)
{
	const struct turn_grant rest = { .order = GRANT_WHOLE };
	int error = 0;

	array_for_each(taker, pair->takers, pair->nr)
		if (!error && is_ready(taker) && taker->report.obstacle)
			error = grant(pair, taker, rest);
	array_for_each(side, pair->order, pair->nr)
		if (!error && pair->takers[*side].in_step)
			error = grant(pair, &pair->takers[*side], rest);
	return error;
}

static int run_step(struct pair_run *pair, size_t step)
{
	struct turns *turns = pair->turns;
	bool whole = !pair->is_first &&
		     (step >= turns->nr_steps || turns->whole[step]);
	int error;

	pair->cpu = -1;
	error = whole ? 0 : set_up_step(pair);
	if (pair->is_first && !error) {
		whole = find_obstacle(pair);
		array_push(turns->whole, turns->nr_steps, whole);
		error = whole ? note_obstacle(turns, find_obstacle(pair)) : 0;
	}
	if (!whole && !error)
		error = take_turns(pair);
	return error ?: finish_step(pair);
}

static bool begin_step(struct pair_run *pair)
{
	bool any = false;

	array_for_each(taker, pair->takers, pair->nr) {
		taker->in_step = !has_ended(taker);
		any |= taker->in_step;
	}
	return any;
}

static int run_steps(struct pair_run *pair)
{
	struct turns *turns = pair->turns;
	int error = supervisor__open(&pair->supervisor);
	bool all_whole = true;

	array_for_each(side, pair->order, pair->nr)
		error = error ?: start(pair, *side);
	for (size_t step = 0; !error && begin_step(pair); step++)
		error = run_step(pair, step);
	if (supervisor__close(&pair->supervisor))
		return -1;
	array_for_each(whole, turns->whole, turns->nr_steps)
		all_whole &= *whole;
	turns->possible &= !all_whole;
	return error;
}

int turns__run_pair(struct turns *turns, const int *order,
		    struct records *records)
{
	const struct experiment *experiment = turns->experiment;
	const char *prepare = experiment__prepare(experiment, 0);
	struct pair_run pair = { .turns = turns,
				 .nr = (int)experiment->commands.nr,
				 .is_first = !experiment->nr_pairs };
	int error;

	if ((prepare && trial_runner__run(turns->runner, prepare, NULL)) ||
	    trial_runner__begin(turns->runner))
		return -1;
	pair.takers = xcalloc(pair.nr, sizeof(*pair.takers));
	for (int i = 0; i < pair.nr; i++) {
		pair.order[i] = order[i];
		pair.takers[i].channel = -1;
		command_run__init(&pair.takers[i].run, turns->runner,
				  experiment->commands.items[i], &records[i]);
	}
	error = run_steps(&pair);
	for (int i = 0; i < pair.nr; i++) {
		if (error == TURNS_GIVEN_UP)
			records__exit(&records[i]);
		file__close(&pair.takers[i].channel);
		command_run__exit(&pair.takers[i].run);
	}
	free(pair.takers);
	return error;
}
