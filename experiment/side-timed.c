/*
 * Sides whose commands are timed, with a record for each run. All sides are
 * treated alike: if one needs a shell, or floods stderr, that goes for all.
 * Programs are looked up anew for every run, since a --prepare may build them.
 */
#include <errno.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "experiment/commands.h"
#include "experiment/side.h"
#include "experiment/watchers.h"

/* Reading more than this from a pipe slows the command that writes it. */
#define STDERR_FLOOD ((size_t)(64 * KIB))
/* As shells report them. */
#define STATUS_NO_PROGRAM 127
#define STATUS_OF_SIGNAL 128

struct timer {
	struct experiment *experiment;
	const struct experiment_spec *spec;
	bool uses_shell, stderr_flooded;
	/* One for each trial that is alive at once; NULL after a fault. */
	struct spawner *spawners[SIDES_MAX];
	struct spawner **retired; /* with the servers of a warm-up */
	size_t nr_retired;
	bool discards_stderr;
	bool wrote_stderr[SIDES_MAX]; /* in the last run that could */
	struct cpuset allowed_cpus, used_cpus;
	struct fields machine;
	struct noise noise;
	struct run_counters counters; /* of the last run */
	struct busy_watch busy;
	int64_t commands_time; /* on CPUs, of all runs so far */
	struct speed speed;

	/* For --together. */
	struct activity *activities; /* one for each point and side */
	struct activity *sampled[SIDES_MAX]; /* those of the running commands */
	size_t nr_running;
	int64_t sampled_at;
};

static bool is_together(const struct timer *timer)
{
	return timer->spec->schedule == SCHEDULE_TOGETHER;
}

static char *find_program(const char *name)
{
	char *path = word__find_program(name);
	struct stat file;

	if (path)
		return path;
	if (strchr(name, '/'))
		complain(stat(name, &file) ? errno : EACCES, "cannot run '%s'",
			 name);
	else
		complain(
			0,
			"no program '%s' in PATH; each command is one argument, as in perfkit time 'ls -l'",
			name);
	return NULL;
}

/* Chooses for or against the shell, and finds a typo before any run. */
static int check_command(struct timer *timer, size_t point, int side)
{
	const struct side_spec *spec = &timer->spec->sides[side];
	char *command = params__expand(&timer->spec->params, point,
				       spec->command);
	char **words = words__split(command), *path = NULL;
	bool missing = false;

	if (!words || word__needs_shell(words[0]))
		timer->uses_shell = true;
	else if (!spec->prepare)
		missing = !(path = find_program(words[0]));
	free(path);
	words__free(words);
	free(command);
	return missing ? experiment__blame(timer->experiment, side, false) : 0;
}

static void tick(void *arg)
{
	struct timer *timer = arg;
	const int64_t span = clock__now() - timer->sampled_at;

	timer->experiment->launcher.tick(timer->experiment);
	if (timer->nr_running < 2 || span < ACTIVITY_SAMPLE_MS * NSEC_PER_MSEC)
		return;
	timer->sampled_at += span;
	for (size_t i = 0; i < timer->nr_running; i++)
		if (!timer->spawners[i]->child.waiting)
			activity__sample(timer->sampled[i],
					 timer->spawners[i]->child.pid, span);
}

static int add_spawners(struct timer *timer)
{
	const bool together = is_together(timer);

	array_for_each(spawner, timer->spawners,
		       (together ? timer->spec->nr_sides : 1)) {
		*spawner = *spawner ?:
				      spawner__new(&timer->experiment->launcher,
						   tick, timer,
						   together ? ACTIVITY_SAMPLE_MS :
							      0);
		if (!*spawner)
			return -1;
	}
	timer->experiment->profiling.starter = timer->spawners[0]->child.pid;
	return 0;
}

/* Also ends whatever they still run. */
static int delete_spawners(struct timer *timer)
{
	int error = 0;

	array_for_each(spawner, timer->spawners, SIDES_MAX) {
		error |= spawner__delete(*spawner);
		*spawner = NULL;
	}
	return error;
}

static int choose_cpus(struct timer *timer)
{
	int last = 0;

	if (cpuset__get_affinity(&timer->allowed_cpus))
		return fail_errno(errno, "cannot get the CPU affinity");
	if (!is_together(timer)) {
		timer->used_cpus = timer->allowed_cpus;
		return 0;
	}
	/* The first tends to get the most interrupts. */
	cpuset__for_each(cpu, &timer->allowed_cpus)
		last = cpu;
	cpuset__add(&timer->used_cpus, last);
	return 0;
}

/* Other commands are spared the temporary directory that this needs. */
static bool names_perfkit(const struct experiment_spec *spec)
{
	array_for_each(side, spec->sides, spec->nr_sides) {
		const char *const texts[] = { side->command, side->prepare,
					      side->setup, side->cleanup };

		array_for_each(text, texts, ARRAY_SIZE(texts))
			if (*text && strstr(*text, "perfkit"))
				return true;
	}
	return false;
}

static int open_sides(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;
	struct timer *timer = xcalloc(1, sizeof(*timer));

	experiment->kind_state = timer;
	timer->experiment = experiment;
	timer->spec = spec;
	if ((names_perfkit(spec) &&
	     launcher__put_us_on_path(&experiment->launcher)) ||
	    add_spawners(timer) || choose_cpus(timer) ||
	    (is_together(timer) && activity__check()))
		return -1;
	timer->activities = xcalloc(spec->params.nr_points * spec->nr_sides,
				    sizeof(*timer->activities));
	timer->noise = noise__read(&timer->used_cpus);
	busy_watch__add_cpus(&timer->busy, &timer->used_cpus);
	busy_watch__update(&timer->busy, 0);
	return 0;
}

static int check_commands(struct experiment *experiment)
{
	const struct experiment_spec *spec = experiment->spec;

	for (size_t side = 0; side < spec->nr_sides; side++)
		for (size_t point = 0; point < spec->params.nr_points; point++)
			if (check_command(experiment->kind_state, point,
					  (int)side))
				return -1;
	return 0;
}

static bool suits_together(const struct timer *timer)
{
	const struct experiment_spec *spec = timer->spec;
	bool suits = timer->activities && !is_together(timer) &&
		     (!spec->sides->prepare || spec->shares_prepare);

	array_for_each(activity, timer->activities,
		       spec->params.nr_points * spec->nr_sides)
		suits &= activity->only_computed &&
			 !activity->used_several_cpus;
	return suits;
}

static int close_sides(struct experiment *experiment)
{
	struct timer *timer = experiment->kind_state;
	int error = delete_spawners(timer);

	array_for_each(spawner, timer->retired, timer->nr_retired)
		error |= spawner__delete(*spawner);
	experiment->suits_together = suits_together(timer);
	free(timer->retired);
	fields__exit(&timer->machine);
	free(timer->activities);
	free(timer);
	return error;
}

static int load_in_shell(struct spawner *spawner, const char *command,
			 const char *input)
{
	const char *const words[] = { "sh", "-c", command, NULL };

	return spawner__load(spawner, _PATH_BSHELL, words, input);
}

static int load_plainly(struct spawner *spawner, const char *command,
			const char *input)
{
	char **words = words__split(command), *path = find_program(words[0]);
	const int error = path ? spawner__load(spawner, path,
					       (const char *const *)words,
					       input) :
				 -1;

	free(path);
	words__free(words);
	return error;
}

/* From a pipe, only the first run would get anything. */
static int check_input(const char *path)
{
	struct stat file;

	if (stat(path, &file))
		return fail_errno(errno, "cannot open '%s'", path);
	if (S_ISFIFO(file.st_mode) || S_ISDIR(file.st_mode))
		return fail(
			"--input needs a file that every run can read afresh, not '%s'",
			path);
	return 0;
}

/* Only loads the command. All that are loaded start at once, in run_all(). */
static int start(struct experiment *experiment, struct side_trial *trial)
{
	struct timer *timer = experiment->kind_state;
	const struct experiment_spec *spec = experiment->spec;
	char *input = params__expand(&spec->params, trial->point,
				     spec->sides[trial->side].input ?:
					     _PATH_DEVNULL);
	int error = check_input(input) ?: add_spawners(timer);

	/* A --prepare may have changed a setting that the records give. */
	if (spec->sides[trial->side].prepare)
		fields__exit(&timer->machine);
	timer->sampled[trial->place] =
		&timer->activities[trial->point * spec->nr_sides + trial->side];
	if (!error)
		error = timer->uses_shell ?
				load_in_shell(timer->spawners[trial->place],
					      trial->command, input) :
				load_plainly(timer->spawners[trial->place],
					     trial->command, input);
	free(input);
	return error;
}

static int64_t cpu_time(const struct spawn *spawn)
{
	return clock__cpu_time(&spawn->usage);
}

/* The spawners are ours too, though we have not reaped them or their runs. */
static int watch_other_tasks(struct timer *timer)
{
	int64_t ours = timer->commands_time;

	/* A server's work for our commands would pass for another task's. */
	if (launcher__has_servers(&timer->experiment->launcher))
		return 0;
	array_for_each(spawner, timer->spawners, timer->nr_running) {
		struct timespec spent;
		clockid_t clock;
		int error;

		/* After a timeout there is no clock to read. */
		if ((*spawner)->child.result.timed_out)
			return 0;
		error = clock_getcpuclockid((*spawner)->child.pid, &clock);
		if (error || clock_gettime(clock, &spent))
			return fail_errno(error ?: errno,
					  "cannot read a CPU clock");
		ours += clock__of_timespec(spent);
	}
	busy_watch__update(&timer->busy, ours);
	return 0;
}

static int run_all(struct experiment *experiment,
		   struct side_trial *trials UNUSED, size_t nr)
{
	struct timer *timer = experiment->kind_state;
	int error = 0;

	if (timer->spec->why)
		run_counters__begin(&timer->counters,
				    timer->spawners[0]->child.pid);
	timer->nr_running = nr;
	timer->sampled_at = clock__now();
	array_for_each(spawner, timer->spawners, nr) {
		struct spawn *spawn = (*spawner)->spawn;

		if (is_together(timer))
			spawn->cpus = nr > 1 ? timer->used_cpus :
					       timer->allowed_cpus;
		spawn->discard_stderr = timer->discards_stderr;
		spawn->why = timer->spec->why;
		error = error ?: spawner__start(*spawner);
	}
	array_for_each(spawner, timer->spawners, nr) {
		error = error ?: spawner__wait(*spawner);
		timer->commands_time += cpu_time((*spawner)->spawn);
	}
	if (timer->spec->why)
		run_counters__end(&timer->counters);
	if (error)
		delete_spawners(timer);
	return error;
}

static int check_end(const struct timer *timer, const struct side_trial *trial)
{
	const struct spawner *spawner = timer->spawners[trial->place];
	const struct spawn *spawn = spawner->spawn;
	struct child_result result = spawner->child.result;
	/* Timing the shell's search for a misspelt program helps nobody. */
	const bool may_fail = timer->spec->ignore_failure &&
			      !(timer->uses_shell && WIFEXITED(spawn->status) &&
				WEXITSTATUS(spawn->status) ==
					STATUS_NO_PROGRAM);

	result.status = may_fail ? 0 : spawn->status;
	result.stopped = spawn->stop_signal;
	result.wanted_terminal = spawn->stop_signal == SIGTTIN ||
				 spawn->stop_signal == SIGTTOU;
	if (!launcher__check(spawner->launcher, trial->command, &result))
		return 0;
	if (spawn->discard_stderr)
		complain__quote(
			"(standard error was discarded, as an earlier run wrote much of it)");
	return -1;
}

static void note_stderr(struct timer *timer, const struct side_trial *trial)
{
	struct spawner *spawner = timer->spawners[trial->place];
	struct child_output *err = &spawner->child.result.err;

	if (timer->discards_stderr)
		return;
	timer->stderr_flooded |= err->nr_dropped > STDERR_FLOOD;
	timer->wrote_stderr[trial->side] = err->length;
	launcher__show_new_stderr(spawner->launcher,
				  timer->spec->sides[trial->side].command, err);
}

/* A warm-up may start a server, as a build tool does. A timed run may not. */
static int check_server(struct timer *timer, const struct side_trial *trial)
{
	struct spawner *spawner = timer->spawners[trial->place];

	if (!spawner->spawn->has_left_server)
		return 0;
	if (!trial->request->unmeasured)
		return fail(
			"'%s' left %s running for over a second; wait for it in the command, or if it is a server, start it with --setup",
			trial->command, spawner__name_server(spawner).text);
	warning("the warm-up of '%s' left %s running; it lives to the end as a server, and its work is not counted",
		trial->command, spawner__name_server(spawner).text);
	timer->spawners[trial->place] = NULL;
	array_push(timer->retired, timer->nr_retired, spawner);
	return spawner__retire(spawner) ?: add_spawners(timer);
}

static void add_metric(struct record *record, const char *name,
		       const char *unit, int64_t value)
{
	struct metric *metric = record__add_metric(record, name, unit,
						   BETTER_LOWER);

	metric->value = round_figure((double)value);
	array_push(metric->runs.items, metric->runs.nr, metric->value);
}

static struct record *record_of(const struct timer *timer,
				const struct spawn *spawn)
{
	struct record *record = record__new();

	record->benchmark = intern("command");
	record->workload = 1;
	record->machine = fields__without(&timer->machine, NULL);
	record->params.described = true;
	if (is_together(timer))
		fields__add(&record->params, TOGETHER_PARAM,
			    value__of_flag(true));
	else
		add_metric(record, "time", "ns", spawn->elapsed);
	add_metric(record, "cpu", "ns", cpu_time(spawn));
	add_metric(record, "user", "ns",
		   clock__of_timeval(spawn->usage.ru_utime));
	add_metric(record, "system", "ns",
		   clock__of_timeval(spawn->usage.ru_stime));
	add_metric(record, "max_rss", "B", spawn->usage.ru_maxrss * KIB);
	if (timer->spec->why)
		record->counters = run_counters__of(&timer->counters, spawn,
						    !is_together(timer));

	fields__add(&record->detail.others, "shell",
		    value__of_flag(timer->uses_shell));
	record->detail.exit_status = WIFSIGNALED(spawn->status) ?
					     STATUS_OF_SIGNAL +
						     WTERMSIG(spawn->status) :
					     WEXITSTATUS(spawn->status);
	if (spawn->status)
		warnings__add(
			&record->warnings, "failed",
			intern_format("the command %s",
				      child__describe(spawn->status).text));
	return record;
}

/* What goes for all the commands of a run. */
static int observe_run(struct timer *timer)
{
	speed__note_step(&timer->speed, timer->spawners[0]->spawn->elapsed);
	if (!timer->machine.nr &&
	    machine__describe(&timer->machine, &timer->used_cpus))
		return -1;
	return watch_other_tasks(timer);
}

static int read_run(struct experiment *experiment, struct side_trial *trial)
{
	struct timer *timer = experiment->kind_state;
	const struct spawn *spawn = timer->spawners[trial->place]->spawn;
	struct activity *activity = timer->sampled[trial->place];
	struct record *record;
	int error = check_end(timer, trial);

	if (!error) {
		note_stderr(timer, trial);
		error = check_server(timer, trial);
	}
	if (error) {
		delete_spawners(timer);
		return -1;
	}
	if (timer->nr_running == 1)
		activity__add_lone_run(activity, spawn->elapsed,
				       cpu_time(spawn));
	if (trial->request->unmeasured)
		return 0;
	if (!trial->place && observe_run(timer))
		return -1;
	record = record_of(timer, spawn);
	if (is_together(timer))
		activity__warn(activity, cpu_time(spawn), &record->warnings);
	if (timer->wrote_stderr[trial->side])
		warnings__add(&record->warnings, WARNING_STDERR,
			      "the command writes to standard error");
	busy_watch__warn(&timer->busy, record);
	if (timer->speed.latest > 0)
		record->reference = timer->speed.latest;
	array_push(trial->records->items, trial->records->nr, record);
	return 0;
}

static int begin_pair(struct experiment *experiment)
{
	struct timer *timer = experiment->kind_state;

	timer->discards_stderr = timer->stderr_flooded;
	return 0;
}

/* The newest record of each side tells of the time since the last reading. */
static int end_pair(struct experiment *experiment, struct records *records)
{
	struct timer *timer = experiment->kind_state;
	const struct noise before = timer->noise;

	if (clock__now() - before.time < NOISE_SPAN)
		return 0;
	timer->noise = noise__read(&timer->used_cpus);
	array_for_each(own, records, timer->spec->nr_sides)
		noise__judge(own->items[own->nr - 1],
			     cpuset__count(&timer->used_cpus), &before,
			     &timer->noise);
	return 0;
}

const struct side_kind timed_sides = {
	.default_time = USUAL_TIME,
	.default_limit = USUAL_LIMIT,
	.open = open_sides,
	.close = close_sides,
	.check = check_commands,
	.start = start,
	.wait = run_all,
	.read = read_run,
	.begin_pair = begin_pair,
	.end_pair = end_pair,
};
