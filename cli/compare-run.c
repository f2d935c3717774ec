/*
 * A command gets a file for its records through the environment. Where that is
 * dropped, as by sudo, it may print them instead.
 */
#include "cli/compare-run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch/work.h"
#include "cli/collect.h"
#include "cli/failure.h"
#include "harness/counting.h"
#include "harness/turn-protocol.h"
#include "ui/term/term.h"
#include "util/file.h"
#include "util/scratch.h"
#include "util/signals.h"

#define RECORDS_VARIABLE "PERFKIT_RECORDS"

/* For each command that succeeds, whose lines may differ in every trial. */
#define LINES_SHOWN 40

static int set_variable(const char *name, char *value)
{
	const int error = setenv(name, value, 1) ? errno : 0;

	free(value);
	return error ? fail_errno(error, "cannot set %s", name) : 0;
}

bool command__gives_length(const char *words)
{
	char *copy = xstrdup(words), *rest = copy, *word;
	bool found = false;

	while ((word = strsep(&rest, " \t\n=")))
		found |= !strcmp(word, "--time") || !strcmp(word, "--rounds");
	free(copy);
	return found;
}

/*
 * In a single run the figure is the median of the rounds. Ten runs would have
 * about one round each, and their mean would take in every outlier.
 */
static int ask_for_length(const struct trial_runner *runner)
{
	const char *own = getenv("PERFKIT_BENCH_OPTS") ?: "";
	const struct phrase length =
		runner->trial_rounds ?
			phrase("--rounds %" PRId64, runner->trial_rounds) :
			phrase("--time %s",
			       format_duration(runner->trial_time).text);

	if (command__gives_length(own))
		return 0;
	return set_variable("PERFKIT_BENCH_OPTS",
			    xasprintf("%s --repeat 1%s%s", length.text,
				      *own ? " " : "", own));
}

static int put_ourselves_on_path(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *started_as = (const char *)getauxval(AT_EXECFN);
	char *self = realpath("/proc/self/exe", NULL) ?:
			     realpath(started_as, NULL);
	char *path;

	if (!self)
		return fail_errno(errno, "cannot find perfkit's own directory");
	path = xasprintf("%s:%s", dirname(self),
			 getenv("PATH") ?: _PATH_DEFPATH);
	free(self);
	return set_variable("PATH", path);
}

/* So that --hold and --think are the same work on every side. */
static int share_calibration(void)
{
	const int64_t steps = delay__calibration();

	return steps < 0 ? -1 :
			   set_variable(CALIBRATION_VARIABLE,
					xasprintf("%jd", (intmax_t)steps));
}

static int make_records_file(struct trial_runner *runner)
{
	const char *name = scratch__parent();
	/* Absolute, since a command may change directory. */
	char *directory = realpath(name, NULL), *path = NULL;
	int fd = -1;

	if (directory) {
		path = xasprintf("%s/perfkit-XXXXXX", directory);
		fd = mkstemp(path);
	}
	if (fd < 0) {
		complain(errno, "cannot make a file in '%s' (see TMPDIR)",
			 name);
		free(path);
	} else {
		runner->records_path = path;
	}
	file__close(&fd);
	free(directory);
	return runner->records_path ? 0 : -1;
}

int trial_runner__start(struct trial_runner *runner)
{
	runner->trial_time = SHORT_TRIAL;
	if (signals__catch() || put_ourselves_on_path() ||
	    share_calibration() || make_records_file(runner) ||
	    cleaner__start(&runner->cleaner, RECORDS_VARIABLE,
			   runner->records_path, true))
		return -1;
	orphans__adopt(&runner->orphans);
	if (runner->why && set_variable(WHY_VARIABLE, xstrdup("1")))
		return -1;
	return set_variable(RECORDS_VARIABLE, xstrdup(runner->records_path));
}

void trial_runner__exit(struct trial_runner *runner)
{
	orphans__end(&runner->orphans);
	if (runner->records_path && unlink(runner->records_path))
		complain(errno, "cannot remove '%s'", runner->records_path);
	cleaner__stop(&runner->cleaner);
	while (runner->nr_shown)
		free(runner->shown[--runner->nr_shown].text);
	free(runner->shown);
	runner->shown = NULL;
	free(runner->records_path);
	runner->records_path = NULL;
}

static int offer_turns(int channel)
{
	struct stat status;

	/* We may be a side of another comparison, whose turns are not ours. */
	if (channel < 0)
		return unsetenv(TURNS_VARIABLE);
	if (fcntl(channel, F_SETFD, 0) || fstat(channel, &status))
		return fail_errno(errno, "cannot pass on a socket");
	return set_variable(TURNS_VARIABLE,
			    xasprintf("%d:%d:%ju", TURNS_VERSION, channel,
				      (uintmax_t)status.st_ino));
}

static int run_shell(void *arg)
{
	const struct command_run *job = arg;
	/* In a group of its own, it would be stopped for reading a terminal. */
	const int null = open(_PATH_DEVNULL, O_RDONLY | O_CLOEXEC);

	*job->runner->cleaner.group = getpid();
	if (ask_for_length(job->runner) || offer_turns(job->channel))
		_exit(EXIT_FAILURE);
	if (null >= 0 && dup2(null, STDIN_FILENO) >= 0)
		execl(_PATH_BSHELL, "sh", "-c", job->command, (char *)NULL);
	complain(errno, "cannot run %s with %s as its input", _PATH_BSHELL,
		 _PATH_DEVNULL);
	_exit(127);
}

static void tick(void *arg)
{
	const struct trial_runner *runner = ((struct command_run *)arg)->runner;

	runner->tick(runner->arg);
}

void command_run__init(struct command_run *run, struct trial_runner *runner,
		       const char *command, struct records *records)
{
	*run = (struct command_run){
		.child.job = { .run = run_shell,
			       .tick = tick,
			       .arg = run,
			       .errors = CHILD_STDERR_CAPTURE,
			       .own_group = true,
			       .timeout = runner->timeout },
		.runner = runner,
		.command = command,
		.records = records,
		.channel = -1,
	};
}

static int empty_file(const struct trial_runner *runner)
{
	if (truncate(runner->records_path, 0))
		return fail_errno(errno, "cannot empty '%s'",
				  runner->records_path);
	return 0;
}

int trial_runner__begin(const struct trial_runner *runner)
{
	return signals__interrupt() ? -1 : empty_file(runner);
}

int command_run__take_saved(struct command_run *run)
{
	return collect_saved(run->command, run->runner->records_path, run->records) ?:
		       empty_file(run->runner);
}

static int collect(struct command_run *run)
{
	const struct extractors *extractors = run->runner->extractors;

	if (!extractors->nr && command_run__take_saved(run))
		return -1;
	if (run->records->nr)
		return 0;
	run->runner->took_printed = true;
	return collect_printed(run->command, &run->child.result, extractors,
			       run->records);
}

/* Counts the lines shown for @command that are @text. NULL stands for any. */
static size_t count_shown(const struct trial_runner *runner,
			  const char *command, const char *text)
{
	size_t count = 0;

	for (size_t i = 0; i < runner->nr_shown; i++)
		count += (!command ||
			  !strcmp(runner->shown[i].command, command)) &&
			 (!text || !strcmp(runner->shown[i].text, text));
	return count;
}

/* A command may succeed and yet complain that it did not do as it was told. */
static void show_new_stderr(struct trial_runner *runner, const char *command,
			    struct child_output *err)
{
	const size_t nr_before = count_shown(runner, command, NULL);
	size_t nr = nr_before;
	char *unseen = NULL;

	for (char *rest = err->text; rest && nr < LINES_SHOWN;) {
		char *line = strsep(&rest, "\n");

		line[strnlen(line, STDERR_SHOWN)] = '\0';
		if (!*line || count_shown(runner, command, line))
			continue;
		if (!count_shown(runner, NULL, line))
			text__append(&unseen, "%s\n", line);
		array_push(runner->shown, runner->nr_shown,
			   (struct shown_line){ command, xstrdup(line) });
		nr++;
	}
	if (nr == nr_before)
		return;
	warning("'%s' wrote to standard error%s", command,
		unseen ? ":" : " too, as above");
	term__quote(stderr, "  ", unseen ?: "");
	if (nr == LINES_SHOWN)
		warning("that is %d different lines, so the rest are left out",
			LINES_SHOWN);
	free(unseen);
}

int command_run__conclude(struct command_run *run)
{
	struct child_result *result = &run->child.result;

	if (signals__interrupt())
		return -1;
	if (failure__check(run->command, result, run->runner->timeout) ||
	    (run->records && collect(run))) {
		run->runner->failed_command = run->command;
		failure__show_stderr(&result->err);
		return -1;
	}
	run->succeeded = true;
	show_new_stderr(run->runner, run->command, &result->err);
	return 0;
}

void command_run__exit(struct command_run *run)
{
	if (run->records && !run->succeeded)
		records__exit(run->records);
	child_result__exit(&run->child.result);
	*run->runner->cleaner.group = 0;
	orphans__reap(&run->runner->orphans);
}

int trial_runner__run(struct trial_runner *runner, const char *command,
		      struct records *records)
{
	struct command_run run;
	int error;

	command_run__init(&run, runner, command, records);
	error = trial_runner__begin(runner) ||
		child__run(&run.child.job, &run.child.result) ||
		command_run__conclude(&run);
	command_run__exit(&run);
	return error ? -1 : 0;
}
