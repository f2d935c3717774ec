/* Checks once that the clock can be read. */
#include "util/clock.h"

#include <errno.h>

#include "util/base.h"

int clock__check(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_MONOTONIC, &now))
		return fail_errno(errno, "cannot read the monotonic clock");
	return 0;
}
