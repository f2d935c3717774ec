/* One supervisor watches all the programs that are alive. */
#include "experiment/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "experiment/commands.h"
#include "util/map.h"
#include "util/signals.h"

/*
 * The most lines of stderr shown for a command that succeeds, as each trial may
 * write new ones.
 */
#define LINES_SHOWN 40

int launcher__open(struct launcher *launcher)
{
	if (signals__catch())
		return -1;
	launcher->is_open = true;
	return supervisor__open(&launcher->supervisor);
}

int launcher__close(struct launcher *launcher)
{
	const int error = launcher->is_open ?
				  supervisor__close(&launcher->supervisor) :
				  0;

	if (launcher->links.path && scratch__remove(&launcher->links))
		complain(errno, "cannot remove a directory in '%s'",
			 scratch__parent());
	free(launcher->shown);
	*launcher = (struct launcher){ 0 };
	return error;
}

/* Whether the bare word @name runs the file @self, or without @self, any. */
static bool is_on_path(const char *name, const char *self)
{
	char *found = word__find_program(name);
	char *target = found ? realpath(found, NULL) : NULL;
	const bool is_so = target && (!self || !strcmp(target, self));

	free(target);
	free(found);
	return is_so;
}

/* Our own directory may hold other programs, so PATH gets one of links. */
static int add_link(struct scratch *links, const char *name, const char *self)
{
	if (!links->path) {
		if (scratch__make(links))
			return -1;
		if (strchr(links->path, ':'))
			return fail(
				"TMPDIR has a colon, which PATH cannot hold");
		if (setenv("PATH",
			   intern_format("%s:%s", links->path,
					 getenv("PATH") ?: _PATH_DEFPATH),
			   1))
			return fail_errno(errno, "cannot set PATH");
	}
	if (symlink(self, intern_format("%s/%s", links->path, name)))
		return fail_errno(errno, "cannot make a link in '%s'",
				  links->path);
	return 0;
}

int launcher__put_us_on_path(struct launcher *launcher)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const char *started_as = (const char *)getauxval(AT_EXECFN);
	char *self = realpath("/proc/self/exe", NULL) ?:
			     realpath(started_as, NULL);
	int error = 0;

	if (!self)
		return fail_errno(errno, "cannot find perfkit's own file");
	if (!is_on_path(basename(self), self))
		error = add_link(&launcher->links, basename(self), self);
	/* An author's program has another name, and leaves perfkit be. */
	if (!error &&
	    !is_on_path("perfkit",
			text__starts_with(basename(self), "perfkit") ? self :
								       NULL))
		error = add_link(&launcher->links, "perfkit", self);
	free(self);
	return error;
}

bool launcher__has_servers(const struct launcher *launcher)
{
	const struct supervisor *supervisor = &launcher->supervisor;

	array_for_each(child, supervisor->children, supervisor->nr_children)
		if (!(*child)->pid && (*child)->keeper)
			return true;
	return false;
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
						.kept = true,
						.lingers = launch->lingers,
						.timeout = launcher->timeout };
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

	/* A server may have said why it failed its trial. */
	if (launcher && launch->child.result.err.tail)
		launcher__show_new_stderr(launcher, launch->command,
					  &launch->child.result.err);
	if (launcher)
		error = supervisor__remove(&launcher->supervisor,
					   &launch->child);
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
	else if (result->stopped)
		complain(
			0,
			"'%s' was stopped by a signal, and nothing would continue it",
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

/* Interned. Many commands print a time or a process id that is never the same.
 */
static const char *pattern_of(const char *line)
{
	char *pattern = xstrdup(line), *end = pattern;

	for (const char *c = line; *c; c++)
		if (!strchr("0123456789. ", *c))
			*end++ = *c;
	*end = '\0';
	return intern_take(pattern);
}

/* Counts those of the first @nr lines shown that match. NULL stands for any. */
static size_t count_shown(const struct launcher *launcher, size_t nr,
			  const char *command, const char *pattern)
{
	size_t count = 0;

	array_for_each(line, launcher->shown, nr)
		count += (!command || line->command == command) &&
			 (!pattern || line->pattern == pattern);
	return count;
}

/* A command may succeed and yet complain that it did not do as it was told. */
static void show_new_lines(struct launcher *launcher, const char *command,
			   char *text)
{
	const size_t nr_earlier = launcher->nr_shown;
	size_t nr = count_shown(launcher, nr_earlier, command, NULL);
	const char *previous = "";
	char *unseen = NULL;

	while (text && nr < LINES_SHOWN) {
		char *line = strsep(&text, "\n");
		const char *pattern;

		line[strnlen(line, STDERR_SHOWN)] = '\0';
		if (!*line || !strcmp(line, previous))
			continue;
		previous = line;
		pattern = pattern_of(line);
		if (count_shown(launcher, nr_earlier, command, pattern))
			continue;
		if (!count_shown(launcher, nr_earlier, NULL, pattern))
			text__append(&unseen, "%s\n", line);
		array_push(launcher->shown, launcher->nr_shown,
			   (struct shown_line){ command, pattern });
		nr++;
	}
	if (launcher->nr_shown == nr_earlier)
		return;
	warning("'%s' wrote to standard error%s", command,
		unseen ? ":" : " too, as above");
	complain__quote(unseen ?: "");
	if (nr == LINES_SHOWN)
		warning("that is %d different lines, so the rest are left out",
			LINES_SHOWN);
	free(unseen);
}

void launcher__show_new_stderr(struct launcher *launcher, const char *command,
			       struct child_output *err)
{
	if (!err->length)
		return;
	show_new_lines(launcher, intern(command), err->text);
	child_output__clear(err);
}

int launcher__run(struct launcher *launcher, struct launch *launch,
		  const char *command)
{
	struct child_result *result = &launch->child.result;

	*launch = (struct launch){ .command = intern(command),
				   .lingers = true };
	if (launcher__start(launcher, launch) || launch__wait(launch) ||
	    launcher__check(launcher, command, result))
		return -1;
	launcher__show_new_stderr(launcher, command, &result->err);
	/* A server may log for hours. */
	result->out.tail = result->err.tail = STDERR_SHOWN;
	return 0;
}
