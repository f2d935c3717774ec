/* Runs commands, finding each anew every time: a --prepare may build it. */
#include "cli/time-run.h"

#include <errno.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "cli/failure.h"
#include "cli/words.h"

/* Reading more than this from a pipe slows the command that writes it. */
#define STDERR_FLOOD ((size_t)(64 * KIB))
/* As shells report them. */
#define STATUS_NO_PROGRAM 127
#define STATUS_OF_SIGNAL 128

static size_t nr_sides(const struct timer *timer)
{
	return timer->experiment->commands.nr;
}

static char *command_at(const struct timer *timer, size_t point, int side)
{
	return time_params__expand(&timer->params, point,
				   timer->experiment->commands.items[side]);
}

static struct activity *activity_of(const struct timer *timer, size_t point,
				    int side)
{
	return &timer->activities[point * nr_sides(timer) + side];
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
static int check_commands(struct timer *timer)
{
	const size_t nr = timer->params.nr_points * nr_sides(timer);
	int error = 0;

	for (size_t i = 0; i < nr && !error; i++) {
		char *command = command_at(timer, i / nr_sides(timer),
					   (int)(i % nr_sides(timer)));
		char **words = words__split(command), *path = NULL;

		if (!words || word__needs_shell(words[0]))
			timer->uses_shell = true;
		else if (!timer->experiment->prepares.nr)
			error = !(path = find_program(words[0]));
		if (error)
			experiment__note_failure(timer->experiment,
						 (int)(i % nr_sides(timer)),
						 false);
		free(path);
		words__free(words);
		free(command);
	}
	return -error;
}

static void tick(void *arg)
{
	struct timer *timer = arg;
	const struct spawn_group *group = timer->spawner.group;
	const int64_t span = clock__now() - timer->sampled_at;

	experiment__show_progress(timer->experiment);
	if (group->nr < 2 || span < ACTIVITY_SAMPLE_MS * NSEC_PER_MSEC)
		return;
	timer->sampled_at += span;
	for (size_t i = 0; i < group->nr; i++) {
		const pid_t pid = group->spawns[i].pid;

		if (pid)
			activity__sample(timer->sampled[i], pid, span);
	}
}

static int choose_cpus(struct timer *timer)
{
	int last = 0;

	if (cpuset__get_affinity(&timer->allowed_cpus))
		return fail_errno(errno, "cannot get the CPU affinity");
	if (!timer->together) {
		timer->used_cpus = timer->allowed_cpus;
		return 0;
	}
	/* The first tends to get the most interrupts. */
	cpuset__for_each(cpu, &timer->allowed_cpus)
		last = cpu;
	cpuset__add(&timer->used_cpus, last);
	return 0;
}

int timer__start(struct timer *timer)
{
	timer->spawner = (struct spawner){
		.timeout = timer->experiment->timeout,
		.tick = tick,
		.tick_ms = timer->together ? ACTIVITY_SAMPLE_MS : 0,
		.arg = timer,
	};
	if (spawner__start(&timer->spawner, timer->experiment->invocation) ||
	    choose_cpus(timer) || (timer->together && activity__check()))
		return -1;
	timer->activities = xcalloc(timer->params.nr_points * nr_sides(timer),
				    sizeof(*timer->activities));
	timer->noise = noise__read(&timer->used_cpus);
	busy_watch__add_cpus(&timer->busy, &timer->used_cpus);
	busy_watch__look(&timer->busy, 0);
	return check_commands(timer);
}

int timer__stop(struct timer *timer)
{
	fields__exit(&timer->machine);
	free(timer->activities);
	return spawner__stop(&timer->spawner);
}

static int add_in_shell(struct timer *timer, const char *command,
			const char *input)
{
	const char *const words[] = { "sh", "-c", command, NULL };

	return spawner__add(&timer->spawner, _PATH_BSHELL, words, input);
}

static int add_plainly(struct timer *timer, const char *command,
		       const char *input)
{
	char **words = words__split(command), *path = find_program(words[0]);
	const int error = path ? spawner__add(&timer->spawner, path,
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

static int add_command(struct timer *timer, size_t point, const char *command)
{
	char *input = time_params__expand(&timer->params, point,
					  timer->input ?: _PATH_DEVNULL);
	int error = check_input(input);

	if (!error)
		error = timer->uses_shell ?
				add_in_shell(timer, command, input) :
				add_plainly(timer, command, input);
	free(input);
	return error;
}

/* Of those that ran at once, the one to blame for a timeout ended last. */
static int check_end(const struct timer *timer, size_t index,
		     const char *command, bool may_fail)
{
	const struct spawn_group *group = timer->spawner.group;
	const struct spawn *spawn = &group->spawns[index];
	struct child_result result = timer->spawner.child.result;

	if (result.timed_out && index + 1 < group->nr && spawn->elapsed &&
	    !WIFSIGNALED(spawn->status))
		return 0;
	/* Timing the shell's search for a misspelt program helps nobody. */
	if (timer->uses_shell && WIFEXITED(spawn->status) &&
	    WEXITSTATUS(spawn->status) == STATUS_NO_PROGRAM)
		may_fail = false;
	result.status = may_fail ? 0 : spawn->status;
	result.wanted_terminal = spawn->wanted_terminal;
	if (!failure__check(command, &result, timer->spawner.timeout))
		return 0;
	if (group->discard_stderr)
		fputs("  (standard error was discarded, as an earlier run wrote much of it)\n",
		      stderr);
	failure__show_stderr(&result.err);
	return -1;
}

static int64_t cpu_time(const struct spawn *spawn)
{
	return clock__cpu_time(&spawn->usage);
}

static int run_group(struct timer *timer, const struct cpuset *cpus)
{
	const bool why = timer->experiment->why;
	int error;

	if (timer->together)
		timer->spawner.group->cpus = *cpus;
	timer->spawner.group->why = why;
	if (why)
		run_counters__begin(&timer->counters, timer->spawner.child.pid);
	timer->sampled_at = clock__now();
	error = spawner__run(&timer->spawner);
	if (why)
		run_counters__end(&timer->counters);
	array_for_each(spawn, timer->spawner.group->spawns,
		       timer->spawner.group->nr)
		timer->commands_time += cpu_time(spawn);
	return error;
}

static int prepare(struct timer *timer, size_t point, int side)
{
	const char *typed = experiment__prepare(timer->experiment, side);
	struct spawn_group *group = timer->spawner.group;
	const bool discarded = group->discard_stderr;
	char *command;
	bool failed;

	if (!typed)
		return 0;
	command = time_params__expand(&timer->params, point, typed);
	spawner__clear(&timer->spawner);
	group->discard_stderr = false;
	failed = add_in_shell(timer, command, _PATH_DEVNULL) ||
		 run_group(timer, &timer->allowed_cpus) ||
		 check_end(timer, 0, command, false);
	group->discard_stderr = discarded;
	/* It may have changed a setting. */
	fields__exit(&timer->machine);
	free(command);
	return failed ? -1 : 0;
}

/* Runs @nr sides at once. Several share one CPU, and one --prepare. */
static int run_sides(struct timer *timer, size_t point, const int *sides,
		     size_t nr)
{
	char *texts[SIDES_MAX] = { 0 };
	int error = prepare(timer, point, *sides), side = *sides;

	if (error) {
		experiment__note_failure(timer->experiment, side, true);
		return error;
	}
	spawner__clear(&timer->spawner);
	for (size_t i = 0; i < nr && !error; i++) {
		side = sides[i];
		timer->sampled[i] = activity_of(timer, point, sides[i]);
		texts[i] = command_at(timer, point, sides[i]);
		error = add_command(timer, point, texts[i]);
	}
	if (!error)
		error = run_group(timer, nr > 1 ? &timer->used_cpus :
						  &timer->allowed_cpus);
	for (size_t i = 0; i < nr && !error; i++) {
		side = sides[i];
		error = check_end(timer, i, texts[i], timer->ignore_failure);
	}
	if (error)
		experiment__note_failure(timer->experiment, side, false);
	timer->stderr_flooded |= timer->spawner.stderr_dropped > STDERR_FLOOD;
	for (size_t i = 0; i < nr; i++)
		free(texts[i]);
	return error;
}

int timer__warm_up(struct timer *timer)
{
	const struct spawn *spawn = timer->spawner.group->spawns;

	for (size_t point = 0; point < timer->params.nr_points; point++) {
		for (int side = 0; side < (int)nr_sides(timer); side++) {
			if (run_sides(timer, point, &side, 1))
				return -1;
			activity__add_lone_run(activity_of(timer, point, side),
					       spawn->elapsed, cpu_time(spawn));
		}
	}
	return 0;
}

void timer__try_baseline(struct timer *timer)
{
	const int side = 0;
	/* It has none if it could not be started. */
	int error = !timer->activities;

	for (size_t point = 0; point < timer->params.nr_points && !error;
	     point++)
		error = run_sides(timer, point, &side, 1);
}

static void add_metric(struct record *record, const char *name,
		       const char *unit, int64_t value)
{
	struct metric *metric = record__add_metric(record, name, unit,
						   BETTER_LOWER);

	metric->value = round_figure((double)value);
	array_push(metric->runs.items, metric->runs.nr, metric->value);
}

static struct record *record_of(const struct timer *timer, size_t point,
				const struct spawn *spawn)
{
	struct record *record = record__new();

	record->benchmark = intern("command");
	record->workload = 1;
	record->machine = fields__without(&timer->machine, NULL);
	time_params__add_fields(&timer->params, point, &record->params);
	record->params.described = true;
	if (timer->together)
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
	if (timer->experiment->why)
		record->counters = run_counters__of(&timer->counters, spawn,
						    !timer->together);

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

/* The spawner is ours too, though we have not reaped it or its children. */
static int look_for_others(struct timer *timer)
{
	struct timespec spent;
	clockid_t clock;
	const int error = clock_getcpuclockid(timer->spawner.child.pid, &clock);

	if (error || clock_gettime(clock, &spent))
		return fail_errno(error ?: errno, "cannot read a CPU clock");
	busy_watch__look(&timer->busy,
			 timer->commands_time + clock__of_timespec(spent));
	return 0;
}

static int measure_sides(struct timer *timer, size_t point, const int *sides,
			 size_t nr, struct records *records)
{
	if (run_sides(timer, point, sides, nr) || look_for_others(timer) ||
	    (!timer->machine.nr &&
	     machine__describe(&timer->machine, &timer->used_cpus)))
		return -1;
	speed__note_step(&timer->speed, timer->spawner.group->spawns->elapsed);
	for (size_t i = 0; i < nr; i++) {
		const struct spawn *spawn = &timer->spawner.group->spawns[i];
		struct record *record = record_of(timer, point, spawn);
		struct records *own = &records[sides[i]];

		if (timer->together)
			activity__warn(timer->sampled[i], cpu_time(spawn),
				       &record->warnings);
		busy_watch__warn(&timer->busy, record);
		if (timer->speed.latest > 0)
			record->reference = timer->speed.latest;
		array_push(own->items, own->nr, record);
	}
	return 0;
}

/* The newest record of each side tells of the time since the last reading. */
static void judge_noise(struct timer *timer, const struct records *records)
{
	const struct noise before = timer->noise;

	if (clock__now() - before.time < NOISE_SPAN)
		return;
	timer->noise = noise__read(&timer->used_cpus);
	array_for_each(own, records, nr_sides(timer))
		noise__judge(own->items[own->nr - 1],
			     cpuset__count(&timer->used_cpus), &before,
			     &timer->noise);
}

int timer__run_pair(struct timer *timer, const int *order,
		    struct records *records)
{
	const size_t at_once = timer->together ? nr_sides(timer) : 1;

	timer->spawner.group->discard_stderr = timer->stderr_flooded;
	for (size_t point = 0; point < timer->params.nr_points; point++) {
		for (size_t i = 0; i < nr_sides(timer); i += at_once)
			if (measure_sides(timer, point, order + i, at_once,
					  records))
				return -1;
		judge_noise(timer, records);
	}
	return 0;
}
