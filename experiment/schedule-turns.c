/*
 * Keeps the processes of a pair alive together, and lets them measure in turns
 * of a millisecond or two, so that all meet the same drift. Only the holder of
 * the turn runs. Documentation/verdicts.md has the method.
 *
 * A command may run several trials, as in a sweep. The sides go through those
 * side by side: all their first trials, then all their second. A probe finds
 * out which of these can take turns, and every pair keeps to that.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "analysis/turn-ratios.h"
#include "experiment/side.h"
#include "harness/benchmark.h"
#include "harness/turn-protocol.h"
#include "util/cgroup.h"
#include "util/file.h"
#include "util/proc.h"

/* On average, unless a side needs longer. */
#define USUAL_TURN (SHORT_TRIAL / 8)
/* Long enough for whatever a switch of sides upsets to be a small part. */
#define LONG_TURN (10 * NSEC_PER_MSEC)
/* A short pair measures for this many times what starting and ending costs. */
#define TIME_PER_OVERHEAD 4
#define SHORTEST_PAIR (20 * NSEC_PER_MSEC)
#define LONGEST_PAIR (100 * NSEC_PER_MSEC)
/* How long a side that has passed the turn on takes to fall asleep. */
#define SETTLING_US 1000
/* A side may run for 1/STRAY_SHARE of the time in which it should sleep. */
#define STRAY_SHARE 100

/* Returned, beside 0 and -1, when the probe rules out turns for all trials. */
#define RULED_OUT 1

struct turns {
	struct random random;
	/* For each trial of a command, in their order: whether it runs whole.
	 */
	bool *whole;
	size_t nr_trials;
	int64_t overhead; /* the time that the probe took */
	struct pair_spread spread;
};

/* One side's command. */
struct taker {
	struct side_trial trial;
	int channel; /* our end */
	struct turn_report report; /* its last */
	bool in_trial; /* it has yet to finish the trial that the others are in
			*/
	/* In long turns: its processes, and what they used outside its turns.
	 */
	struct pids processes;
	int64_t stray_time, watched_time;
};

struct pair_run {
	struct experiment *experiment;
	const struct trial_request *request;
	struct taker *takers;
	int nr;
	int order[SIDES_MAX];
	int cpu; /* where main threads that are free to move are asked to be */

	bool is_probe;
	const struct stat *programs; /* see turns__probe() */
	bool setting_up_beside; /* a side is being set up, and another has been
				 */
};

static int rule_out(struct pair_run *pair, const char *why)
{
	pair->experiment->why_no_turns = why;
	return RULED_OUT;
}

static const char *of_side(const struct pair_run *pair,
			   const struct taker *taker, const char *text)
{
	return intern_format(
		"%s %s", pair->experiment->spec->sides[taker->trial.side].name,
		text);
}

static bool has_ended(const struct taker *taker)
{
	return !taker->trial.launch.child.pid;
}

/* A probe yields no records, so only its status can be wrong. */
static int read_ended(struct pair_run *pair, struct side_trial *trial)
{
	struct experiment *experiment = pair->experiment;

	if (pair->is_probe ?
		    launcher__check(&experiment->launcher, trial->command,
				    &trial->launch.child.result) :
		    experiment->spec->kind->read(experiment, trial))
		return experiment__blame(experiment, trial->side, false);
	return 0;
}

/* Sees to the sides that have ended. Only the turn's holder should have. */
static int conclude_ended(struct pair_run *pair, const struct taker *holder)
{
	array_for_each(taker, pair->takers, pair->nr) {
		const struct child *child = &taker->trial.launch.child;

		if (!has_ended(taker) || taker->channel < 0)
			continue;
		file__close(&taker->channel);
		taker->in_trial = false;
		if (taker == holder && pair->programs &&
		    pair->setting_up_beside && child->result.status &&
		    !child->told_to_end)
			return rule_out(
				pair,
				"there is too little memory, or another limit, for all sides at once");
		if (taker != holder && !child->result.status)
			return fail(
				"'%s' ended while its benchmark waited for a turn",
				taker->trial.command);
		if (read_ended(pair, &taker->trial))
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
				  taker->trial.command);
	if (got != sizeof(*report) ||
	    (report->state != TURN_ARRIVED && report->pid != before.pid) ||
	    (uint32_t)report->obstacle >= NR_OBSTACLES)
		return fail(
			"'%s' runs benchmarks side by side, so it cannot take turns",
			taker->trial.command);
	if (report->state == TURN_ARRIVED)
		taker->in_trial = false;
	return 1;
}

/* Waits until @holder gives up the turn, with a report or by ending. */
static int wait_for(struct pair_run *pair, struct taker *holder)
{
	struct child *child = &holder->trial.launch.child;
	int fd = holder->channel, got = 0;

	child->waiting = false;
	while (!got && !has_ended(holder)) {
		const int readable = launcher__wait(&pair->experiment->launcher,
						    fd);
		const int error = readable ? MIN(readable, 0) :
					     conclude_ended(pair, holder);

		if (error)
			return error;
		got = readable ? receive(holder) : 0;
		if (readable && !got)
			fd = -1;
	}
	child->waiting = true;
	return MIN(got, 0);
}

static int send_grant(const struct pair_run *pair, const struct taker *taker,
		      struct turn_grant message)
{
	message.cpu = pair->cpu;
	message.is_probe = pair->is_probe;
	/* If it has just died, waiting for it will say how. */
	if (send(taker->channel, &message, sizeof(message),
		 MSG_NOSIGNAL | MSG_DONTWAIT) < 0 &&
	    errno != EPIPE && errno != ECONNRESET)
		return fail_errno(errno, "cannot give '%s' its turn",
				  taker->trial.command);
	return 0;
}

static int grant(struct pair_run *pair, struct taker *taker,
		 struct turn_grant message)
{
	return send_grant(pair, taker, message) ?: wait_for(pair, taker);
}

/* Call it with a @sign of -1 as a turn begins, and of 1 as it ends. */
static void watch_others(struct pair_run *pair, const struct taker *holder,
			 int sign)
{
	array_for_each(taker, pair->takers, pair->nr) {
		if (taker == holder)
			continue;
		taker->stray_time += sign * proc__cpu_time(&taker->processes);
		taker->watched_time += sign * clock__now();
	}
}

/*
 * A thread that works outside its side's turns slows both sides alike, so its
 * cost would cancel. This sees it, whoever has started it.
 */
static int grant_and_watch(struct pair_run *pair, struct taker *taker,
			   struct turn_grant message)
{
	int error = send_grant(pair, taker, message);

	if (error)
		return error;
	usleep(SETTLING_US);
	watch_others(pair, taker, -1);
	error = wait_for(pair, taker);
	watch_others(pair, taker, 1);
	return error;
}

/* Starts a command with a socket for turns, and waits until it asks for one. */
static int offer_turns(struct pair_run *pair, struct taker *taker)
{
	struct launch *launch = &taker->trial.launch;
	struct stat status;
	int ends[2], error;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail_errno(errno,
				  "cannot make a socket (see ulimit -n)");
	taker->channel = ends[0];
	launch->passed_fd = ends[1];
	error = fstat(ends[1], &status) ?
			fail_errno(errno, "cannot pass on a socket") :
			0;
	if (!error) {
		launch__set(launch, TURNS_VARIABLE "=%s",
			    turn_offer(ends[1], status.st_ino).text);
		error = pair->experiment->spec->kind->start(pair->experiment,
							    &taker->trial);
	}
	file__close(&ends[1]);
	return error ?: wait_for(pair, taker);
}

static int start(struct pair_run *pair, int side)
{
	struct taker *taker = &pair->takers[side];
	const int error = offer_turns(pair, taker);

	if (error)
		return error;
	if (has_ended(taker) && !pair->is_probe)
		return fail("'%s' no longer takes turns; try --no-turns",
			    taker->trial.command);
	if (has_ended(taker))
		return rule_out(
			pair,
			of_side(pair, taker,
				"asks for no turns: it is another version of perfkit, is behind sudo or ssh, or is another program"));
	if (pair->programs &&
	    (taker->report.device != pair->programs[side].st_dev ||
	     taker->report.inode != pair->programs[side].st_ino))
		return rule_out(
			pair,
			of_side(pair, taker,
				"runs its benchmark through another program"));
	return 0;
}

/* NULL if every side's trial can take turns, as far as is known yet. */
static const char *find_obstacle(const struct pair_run *pair)
{
	static const char *const texts[NR_OBSTACLES] = {
		[OBSTACLE_CLASSIC] = "has --classic, which runs as perf does",
		[OBSTACLE_LONG_STEP] =
			"has a round, or a warm-up of its caches, too long for a turn",
		[OBSTACLE_CONTINUOUS] =
			"has threads that keep running between rounds",
	};

	array_for_each(taker, pair->takers, pair->nr)
		if (taker->in_trial && taker->report.obstacle)
			return of_side(pair, taker,
				       texts[taker->report.obstacle]);
	return NULL;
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

/* A probe stops early if a side turns out to have an obstacle. */
static int set_up_trials(struct pair_run *pair)
{
	bool any_set_up = false;
	int64_t largest = 0;
	int error = 0;

	pair->cpu = -1;
	array_for_each(side, pair->order, pair->nr) {
		struct taker *taker = &pair->takers[*side];

		if (!taker->in_trial || error ||
		    (pair->is_probe && find_obstacle(pair)))
			continue;
		if (pair->is_probe && largest && !has_room(largest, pair->nr))
			return rule_out(
				pair,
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
	return taker->in_trial && taker->report.state == TURN_READY;
}

/* Each side that is ready has one turn, in random order. */
static int run_cycle(struct pair_run *pair, struct turn_grant turn)
{
	int error = 0;

	random__shuffle(&pair->experiment->turns->random, pair->order,
			pair->nr);
	array_for_each(side, pair->order, pair->nr)
		if (!error && is_ready(&pair->takers[*side]))
			error = (pair->request->is_long ?
					 grant_and_watch :
					 grant)(pair, &pair->takers[*side],
						turn);
	return error;
}

static bool any_ready(const struct pair_run *pair)
{
	array_for_each(taker, pair->takers, pair->nr)
		if (is_ready(taker))
			return true;
	return false;
}

static int take_turns(struct pair_run *pair)
{
	struct random *random = &pair->experiment->turns->random;
	int64_t usual = pair->request->is_long ? LONG_TURN : USUAL_TURN;
	int64_t jitter = 0;
	int error = 0;

	array_for_each(taker, pair->takers, pair->nr) {
		if (!is_ready(taker))
			continue;
		usual = MAX(usual, taker->report.shortest_turn);
		taker->processes.nr = 0;
		if (pair->request->is_long)
			proc__add_family(&taker->processes,
					 taker->trial.launch.child.keeper);
	}
	while (!error && any_ready(pair)) {
		/*
		 * Turns of one length could keep time with a periodic stall,
		 * and always miss it. A short one follows each long one.
		 */
		jitter = jitter > 0 ?
				 -jitter :
				 1 + (int64_t)random__below(random, usual / 4);
		error = run_cycle(pair, (struct turn_grant){
						.order = GRANT_TURN,
						.length = usual + jitter });
	}
	return error;
}

/* A side with an obstacle goes first, since it may be running meanwhile. */
static int finish_trials(struct pair_run *pair, enum turn_order order)
{
	const struct turn_grant rest = { .order = order };
	int error = 0;

	array_for_each(taker, pair->takers, pair->nr)
		if (!error && is_ready(taker) && taker->report.obstacle)
			error = grant(pair, taker, rest);
	array_for_each(side, pair->order, pair->nr)
		if (!error && pair->takers[*side].in_trial)
			error = grant(pair, &pair->takers[*side], rest);
	return error;
}

static int probe_trials(struct pair_run *pair)
{
	struct experiment *experiment = pair->experiment;
	const int error = set_up_trials(pair);
	const char *obstacle = find_obstacle(pair);

	if (error)
		return error;
	array_push(experiment->turns->whole, experiment->turns->nr_trials,
		   obstacle != NULL);
	experiment->why_no_turns = experiment->why_no_turns ?: obstacle;
	return finish_trials(pair, GRANT_LEAVE);
}

static int run_trials(struct pair_run *pair, size_t index)
{
	const struct turns *turns = pair->experiment->turns;
	int error = 0;

	if (index < turns->nr_trials && !turns->whole[index])
		error = set_up_trials(pair) ?: take_turns(pair);
	return error ?: finish_trials(pair, GRANT_WHOLE);
}

/* Returns false once every command has ended. */
static bool begin_trials(struct pair_run *pair)
{
	bool any = false;

	array_for_each(taker, pair->takers, pair->nr) {
		taker->in_trial = !has_ended(taker);
		any |= taker->in_trial;
	}
	return any;
}

static int run_commands(struct pair_run *pair, struct records *records)
{
	int error = side__prepare(pair->experiment, 0, 0);

	pair->nr = (int)pair->experiment->spec->nr_sides;
	pair->takers = xcalloc(pair->nr, sizeof(*pair->takers));
	for (int i = 0; i < pair->nr; i++) {
		struct taker *taker = &pair->takers[i];

		taker->channel = -1;
		taker->trial.request = pair->request;
		taker->trial.records = records ? &records[i] : NULL;
		side_trial__init(&taker->trial, pair->experiment, i, 0);
	}
	array_for_each(side, pair->order, pair->nr)
		error = error ?: start(pair, *side);
	for (size_t index = 0; !error && begin_trials(pair); index++)
		error = pair->is_probe ? probe_trials(pair) :
					 run_trials(pair, index);
	array_for_each(taker, pair->takers, pair->nr) {
		if (taker->stray_time * STRAY_SHARE > taker->watched_time)
			pair->experiment->why_long = of_side(
				pair, taker, "used the CPU outside its turns");
		free(taker->processes.items);
		if (side_trial__exit(&taker->trial))
			error = -1;
		file__close(&taker->channel);
	}
	free(pair->takers);
	return error;
}

int turns__probe(struct experiment *experiment, const struct stat *programs)
{
	struct turns *turns = xcalloc(1, sizeof(*turns));
	struct pair_run probe = {
		.experiment = experiment,
		.request = &(struct trial_request){ .time = SHORT_TRIAL },
		.is_probe = true,
		.programs = programs,
	};
	bool any_can = false;
	int error;

	turns->random.state = ~experiment->seed;
	experiment->turns = turns;
	for (size_t i = 0; i < experiment->spec->nr_sides; i++)
		probe.order[i] = (int)i;
	turns->overhead = -clock__now();
	error = run_commands(&probe, NULL);
	turns->overhead += clock__now();
	array_for_each(whole, turns->whole, turns->nr_trials)
		any_can |= !*whole;
	if (error || !any_can) {
		turns__delete(turns);
		experiment->turns = NULL;
	}
	return MIN(error, 0);
}

/* The first row stands for all. Short trials have too few turns to tell. */
static void note_spread(struct pair_run *pair, const struct records *records)
{
	const struct metric *old = record__metric(records[0].items[0], NULL);
	const struct metric *new = record__metric(records[1].items[0], NULL);

	if (old && new && pair->request->time > SHORT_TRIAL)
		pair_spread__add(&pair->experiment->turns->spread, &old->turns,
				 &new->turns);
}

/* Leaves a record to be judged by its own figures, which hold every stall. */
static void forget_turns(struct record *record)
{
	array_for_each(metric, record->metrics, record->nr_metrics) {
		free(metric->turns.items);
		metric->turns = (struct numbers){ 0 };
	}
}

int turns__run_pair(struct experiment *experiment,
		    const struct trial_request *request, const int *order,
		    struct records *records)
{
	struct pair_run pair = { .experiment = experiment, .request = request };

	for (size_t i = 0; i < experiment->spec->nr_sides; i++)
		pair.order[i] = order[i];
	if (run_commands(&pair, records))
		return -1;
	array_for_each(own, records, request->is_long ? pair.nr : 0)
		array_for_each(record, own->items, own->nr)
			forget_turns(*record);
	note_spread(&pair, records);
	return 0;
}

/* Longer pairs waste less on starting, unless it is the pairs that differ. */
int64_t turns__trial_time(const struct experiment *experiment)
{
	const struct turns *turns = experiment->turns;
	const int64_t pair_time =
		MIN(MAX(TIME_PER_OVERHEAD * turns->overhead, SHORTEST_PAIR),
		    LONGEST_PAIR);
	const int64_t share = pair_time / (int64_t)(turns->nr_trials *
						    experiment->spec->nr_sides);

	if (pair_spread__is_wide(&turns->spread))
		return SHORT_TRIAL;
	return MAX(share / SHORT_TRIAL, 1) * SHORT_TRIAL;
}

void turns__delete(struct turns *turns)
{
	if (turns)
		free(turns->whole);
	free(turns);
}
