/* System calls that do next to nothing, which leaves the cost of the entry. */
#include <unistd.h>

#include "bench/printer.h"
#include "harness/trial.h"

static int basic_loop(struct trial *trial UNUSED, int64_t count)
{
	while (count--)
		if (getppid() < 0)
			return fail("getppid failed");
	return 0;
}

static int getpgid_loop(struct trial *trial UNUSED, int64_t count)
{
	while (count--)
		if (getpgid(0) < 0)
			return fail_errno(errno, "getpgid failed");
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

static const struct opt options[] = {
	OPT_LOOPS("loop", "calls (default 10000000)"),
	{ 0 },
};

const struct benchmark bench_syscall_basic = {
	.name = "syscall/basic",
	.summary = "Time of getppid()",
	.example = "-l 1000000",
	.workload = 1,
	.in_perf = true,
	.options = options,
	.default_loops = 10000000,
	.loop = basic_loop,
	.print = basic_print,
};

const struct benchmark bench_syscall_getpgid = {
	.name = "syscall/getpgid",
	.summary = "Time of getpgid()",
	.example = "-l 1000000",
	.workload = 1,
	.in_perf = true,
	.options = options,
	.default_loops = 10000000,
	.loop = getpgid_loop,
	.print = getpgid_print,
};
