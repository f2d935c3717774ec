/*
 * System calls that do next to nothing, to time entering and leaving the
 * kernel.
 */
#include <errno.h>
#include <unistd.h>

#include "bench/printer.h"

static int basic_loop(struct pk_trial *trial, int64_t count)
{
	while (count--)
		if (getppid() < 0)
			return pk_fail(trial, 0, "getppid failed");
	return 0;
}

static int getpgid_loop(struct pk_trial *trial, int64_t count)
{
	while (count--)
		if (getpgid(0) < 0)
			return pk_fail(trial, errno, "getpgid failed");
	return 0;
}

static void basic_print(const struct printer *printer)
{
	print_loops(printer, "getppid() calls", false);
}

static void getpgid_print(const struct printer *printer)
{
	print_loops(printer, "getpgid() calls", false);
}

static const struct pk_option options[] = {
	OPT_LOOPS("loop", "calls (default 10000000)"),
	{ 0 },
};

static const char *const all_metrics[] = { "time", "rate", NULL };

const struct benchmark bench_syscall_basic = {
	.pk.name = "syscall/basic",
	.pk.summary = "Time of getppid()",
	.pk.example = "-l 1000000",
	.pk.options = options,
	.pk.loop = basic_loop,
	.in_perf = true,
	.follow_reference = all_metrics,
	.default_loops = 10000000,
	.print = basic_print,
};

const struct benchmark bench_syscall_getpgid = {
	.pk.name = "syscall/getpgid",
	.pk.summary = "Time of getpgid()",
	.pk.example = "-l 1000000",
	.pk.options = options,
	.pk.loop = getpgid_loop,
	.in_perf = true,
	.follow_reference = all_metrics,
	.default_loops = 10000000,
	.print = getpgid_print,
};
