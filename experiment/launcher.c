/* One supervisor watches all the programs that are alive. */
#include "experiment/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/map.h"
#include "util/signals.h"

/* The cleaner finds processes that left their group by this variable. */
#define MARK_VARIABLE "PERFKIT_TIME"
/* For each command that succeeds, whose lines may differ in every trial. */
#define LINES_SHOWN 40

int launcher__open(struct launcher *launcher, const char *mark)
{
	if (signals__catch() ||
	    cleaner__start(&launcher->cleaner, MARK_VARIABLE, mark, false))
		return -1;
	orphans__adopt(&launcher->orphans);
	if (setenv(MARK_VARIABLE, mark, 1))
		return fail_errno(errno, "cannot set " MARK_VARIABLE);
	return 0;
}

void launcher__close(struct launcher *launcher)
{
	orphans__end(&launcher->orphans);
	cleaner__stop(&launcher->cleaner);
	free(launcher->shown);
	launcher->shown = NULL;
	launcher->nr_shown = 0;
}

void launch__set(struct launch *launch, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	array_push(launch->settings, launch->nr_settings,
		   xvasprintf(format, args));
	va_end(args);
}

static int set_up_child(const struct launch *launch)
{
	/* In a group of its own, it would be stopped for reading a terminal. */
	const int null = open(_PATH_DEVNULL, O_RDONLY | O_CLOEXEC);

	if (null < 0 || dup2(null, STDIN_FILENO) < 0)
		return fail_errno(errno, "cannot read from " _PATH_DEVNULL);
	if (launch->passed_fd && fcntl(launch->passed_fd, F_SETFD, 0))
		return fail_errno(errno, "cannot pass on a descriptor");
	array_for_each(text, launch->settings, launch->nr_settings)
		if (strchr(*text, '=') ? putenv(*text) : unsetenv(*text))
			return fail_errno(errno, "cannot set %s", *text);
	return 0;
}

static int be_program(void *arg)
{
	const struct launch *launch = arg;

	*launch->launcher->cleaner.group = getpid();
	if (set_up_child(launch))
		_exit(EXIT_FAILURE);
	if (launch->words)
		execvp(*launch->words, launch->words);
	else
		execl(_PATH_BSHELL, "sh", "-c", launch->command, (char *)NULL);
	complain(errno, "cannot run %s",
		 launch->words ? *launch->words : _PATH_BSHELL);
	_exit(127);
}

static void tick(void *arg)
{
	const struct launcher *launcher = ((struct launch *)arg)->launcher;

	launcher->tick(launcher->arg);
}

int launcher__start(struct launcher *launcher, struct launch *launch)
{
	if (signals__interrupt())
		return -1;
	launch->launcher = launcher;
	launch->child.job = (struct child_job){ .run = be_program,
						.tick = tick,
						.arg = launch,
						.errors = CHILD_STDERR_CAPTURE,
						.own_group = true,
						.timeout = launcher->timeout };
	if (!launcher->nr_launches++ && supervisor__open(&launcher->supervisor))
		return -1;
	return supervisor__start(&launcher->supervisor, &launch->child);
}

int launcher__wait(struct launcher *launcher, int fd)
{
	return supervisor__wait(&launcher->supervisor, fd);
}

int launch__wait(struct launch *launch)
{
	while (launch->child.pid)
		if (launcher__wait(launch->launcher, -1) < 0)
			return -1;
	return 0;
}

int launch__exit(struct launch *launch)
{
	struct launcher *launcher = launch->launcher;
	int error = 0;

	if (launcher)
		error = supervisor__remove(&launcher->supervisor,
					   &launch->child);
	if (launcher && !--launcher->nr_launches) {
		error |= supervisor__close(&launcher->supervisor);
		*launcher->cleaner.group = 0;
		orphans__reap(&launcher->orphans);
	}
	child_result__exit(&launch->child.result);
	array_for_each(text, launch->settings, launch->nr_settings)
		free(*text);
	free(launch->settings);
	*launch = (struct launch){ 0 };
	return error;
}

void launcher__show_stderr(const struct child_result *result)
{
	const struct child_output *err = &result->err;

	complain__quote(err->text + err->length -
			MIN(err->length, STDERR_SHOWN));
}

int launcher__check(const struct launcher *launcher, const char *command,
		    const struct child_result *result)
{
	if (signals__interrupt())
		return -1;
	if (result->wanted_terminal)
		complain(
			0,
			"'%s' wants the terminal, which a compared command cannot have; give any password beforehand, as with sudo -v",
			command);
	else if (result->timed_out)
		complain(0, "'%s' timed out after %s; see --timeout", command,
			 format_duration(launcher->timeout).text);
	else if (result->status)
		complain(0, "'%s' %s", command,
			 child__describe(result->status).text);
	else
		return 0;
	launcher__show_stderr(result);
	return -1;
}

/* Counts the lines shown for @command that are @text. NULL stands for any. */
static size_t count_shown(const struct launcher *launcher, const char *command,
			  const char *text)
{
	size_t count = 0;

	array_for_each(line, launcher->shown, launcher->nr_shown)
		count += (!command || line->command == command) &&
			 (!text || !strcmp(line->text, text));
	return count;
}

/* A command may succeed and yet complain that it did not do as it was told. */
void launch__show_new_stderr(struct launch *launch)
{
	struct launcher *launcher = launch->launcher;
	const char *command = intern(launch->command);
	const size_t nr_before = count_shown(launcher, command, NULL);
	size_t nr = nr_before;
	char *unseen = NULL;

	for (char *rest = launch->child.result.err.text;
	     rest && nr < LINES_SHOWN;) {
		char *line = strsep(&rest, "\n");

		line[strnlen(line, STDERR_SHOWN)] = '\0';
		if (!*line || count_shown(launcher, command, line))
			continue;
		if (!count_shown(launcher, NULL, line))
			text__append(&unseen, "%s\n", line);
		array_push(launcher->shown, launcher->nr_shown,
			   (struct shown_line){ command, intern(line) });
		nr++;
	}
	if (nr == nr_before)
		return;
	warning("'%s' wrote to standard error%s", command,
		unseen ? ":" : " too, as above");
	complain__quote(unseen ?: "");
	if (nr == LINES_SHOWN)
		warning("that is %d different lines, so the rest are left out",
			LINES_SHOWN);
	free(unseen);
}

int launcher__run(struct launcher *launcher, const char *command)
{
	struct launch launch = { .command = command };
	const int error =
		launcher__start(launcher, &launch) || launch__wait(&launch) ||
		launcher__check(launcher, command, &launch.child.result);

	if (!error)
		launch__show_new_stderr(&launch);
	return launch__exit(&launch) || error ? -1 : 0;
}
