/* Makes the process safe to run in, and fails it if output was lost. */
#include "cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/record.h"
#include "util/file.h"
#include "util/number.h"
#include "util/signals.h"

#define STACK_MIN (32 * KIB)

enum bisect_status {
	BISECT_GOOD = 0,
	BISECT_BAD = 1,
	BISECT_SKIP = 125,
	BISECT_ABORT = 128,
};

static bool bisecting;

static int check_stack(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur >= STACK_MIN)
		return 0;
	return fail("the stack must be at least %s; raise ulimit -s",
		    format_size(STACK_MIN).text);
}

/*
 * The next file opened would take a closed descriptor's number, and our text
 * would land in it. Fill the gap with one that can be neither read nor written.
 */
static int plug_closed_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && errno == EBADF &&
		    open("/", O_PATH) < 0)
			return fail_errno(errno, "descriptor %d is closed", fd);
	return 0;
}

int process__begin(void)
{
	records__set_up();
	if (check_stack() || plug_closed_descriptors())
		return -1;
	return signals__survive_writes();
}

bool process__is_bisecting(void)
{
	return bisecting;
}

void process__use_bisect_statuses(void)
{
	bisecting = true;
	out_of_memory_status = BISECT_SKIP;
}

static enum bisect_status for_bisect(int status)
{
	if (status == STATUS_USAGE || signals__interrupt())
		return BISECT_ABORT;
	if (status == STATUS_NO)
		return BISECT_BAD;
	return status == STATUS_OK ? BISECT_GOOD : BISECT_SKIP;
}

int process__end(int status)
{
	/* A failed command has printed its error, perhaps this same one. */
	if (status == STATUS_FAILED)
		fflush(stdout);
	else if (file__flush_stdout())
		status = STATUS_FAILED;
	signals__reraise();
	if (bisecting)
		return for_bisect(status);
	return signals__interrupt() ? STATUS_FAILED : status;
}
