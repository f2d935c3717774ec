/* A child's system calls, each intercepted and answered by its parent. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench/printer.h"
#include "harness/trial.h"

/* Newer than many distributions' headers. */
#define IOCTL_SET_FLAGS _IOW(SECCOMP_IOC_MAGIC, 4, uint64_t)
#define SYNCHRONOUS_WAKE_UP 1UL

/* Only a gettid() with this in its unused argument is intercepted. */
#define MARK 0x70657266
#define MARK_OFFSET                            \
	(offsetof(struct seccomp_data, args) + \
	 (BYTE_ORDER == BIG_ENDIAN ? 4 : 0))
/* No thread has this id. */
#define ANSWER INT_MAX

struct seccomp_notify {
	struct trial trial;
	bool sync_mode;
	struct pool caller;
	int listener;
};

static int run_caller(struct worker *worker)
{
	for (;;) {
		const long answer = syscall(SYS_gettid, (long)MARK);

		if (answer < 0 && worker__retry(worker, "gettid"))
			return -1;
		if (answer >= 0 && answer != ANSWER)
			return worker__fail(
				worker, 0, "a call escaped the seccomp filter");
	}
}

static int answer_one(int listener)
{
	struct seccomp_notif request = { 0 };
	struct seccomp_notif_resp response = { .val = ANSWER };

	if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request))
		return -1;
	response.id = request.id;
	while (ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response))
		if (errno != EINTR)
			return -1;
	return 0;
}

static int notify_loop(struct trial *trial, int64_t count)
{
	const struct seccomp_notify *state = (struct seccomp_notify *)trial;

	while (count) {
		if (!answer_one(state->listener))
			count--;
		/*
		 * ENOENT: a signal withdrew the call, and it will come again.
		 */
		else if (errno == ENOENT ?
				 trial__check(trial) :
				 trial__retry(trial, "the seccomp ioctl"))
			return -1;
	}
	return 0;
}

static int listen_to_filter(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_gettid, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, MARK_OFFSET),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MARK, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	const struct sock_fprog program = { .len = ARRAY_SIZE(code),
					    .filter = code };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L))
		return -1;
	return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
			    SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
}

static int notify_setup(struct trial *trial)
{
	struct seccomp_notify *state = (struct seccomp_notify *)trial;

	state->listener = listen_to_filter();
	/*
	 * EBUSY: a container's runtime already holds the one listener allowed.
	 */
	if (state->listener < 0 && (errno == ENOSYS || errno == EINVAL ||
				    errno == EPERM || errno == EBUSY))
		return trial__unsupported(
			trial,
			"seccomp notification needs Linux 5.0 or later, and is missing here: %s",
			strerror(errno));
	if (trial__own_fd(trial, state->listener, "seccomp") < 0)
		return -1;
	if (state->sync_mode &&
	    ioctl(state->listener, IOCTL_SET_FLAGS, SYNCHRONOUS_WAKE_UP))
		return errno == EINVAL ?
			       trial__unsupported(
				       trial,
				       "--sync-mode needs Linux 6.6 or later") :
			       fail_errno(
				       errno,
				       "cannot ask for synchronous wake-ups");
	state->caller = (struct pool){
		.nr = 1, .run = run_caller, .floating = true, .processes = true
	};
	/* One call answered shows that the caller is up. */
	return pool__start(&state->caller, trial) ? -1 : notify_loop(trial, 1);
}

static void notify_print(const struct printer *printer)
{
	print_loops(printer, "system calls", true);
}

static const struct opt options[] = {
	OPT_LOOPS("loop", "intercepted calls (default 1000000)"),
	{ OPT_FLAG('s', "sync-mode", struct seccomp_notify, sync_mode),
	  .perf = true, .param = true,
	  .help = "ask for synchronous wake-ups on the listener" },
	{ 0 },
};

const struct benchmark bench_sched_seccomp_notify = {
	.name = "sched/seccomp-notify",
	.summary = "Time for a system call that a supervisor answers",
	.example = "-l 10000",
	.workload = 1,
	.in_perf = true,
	.size = sizeof(struct seccomp_notify),
	.options = options,
	.default_loops = 1000000,
	.setup = notify_setup,
	.loop = notify_loop,
	.print = notify_print,
};
