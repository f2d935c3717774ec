/* A child's system calls, each intercepted and answered by its parent. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench/printer.h"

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
	bool sync_mode;
	int listener;
};

static int run_caller(struct pk_worker *worker)
{
	struct pk_trial *trial = pk_worker_trial(worker);
	for (;;) {
		const long answer = syscall(SYS_gettid, (long)MARK);

		if (answer < 0 && pk_retry(trial, "gettid"))
			return -1;
		if (answer >= 0 && answer != ANSWER)
			return pk_fail(trial, 0,
				       "a call escaped the seccomp filter");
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

static int notify_loop(struct pk_trial *trial, int64_t count)
{
	const struct seccomp_notify *state = pk_state(trial);

	while (count) {
		if (!answer_one(state->listener))
			count--;
		/* ENOENT: a signal withdrew the call, which will come again. */
		else if (errno == ENOENT ? trial__check(trial) :
					   pk_retry(trial, "the seccomp ioctl"))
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

static int notify_setup(struct pk_trial *trial)
{
	struct seccomp_notify *state = pk_state(trial);
	const struct pk_pool_options options = { .count = 1,
						 .run = run_caller,
						 .floating = true,
						 .processes = true };
	struct pk_pool *caller;

	state->listener = listen_to_filter();
	/* EBUSY: a container's runtime holds the one listener allowed. */
	if (state->listener < 0 && (errno == ENOSYS || errno == EINVAL ||
				    errno == EPERM || errno == EBUSY))
		return pk_unsupported(
			trial,
			"seccomp notification needs Linux 5.0 or later, and is missing here: %s",
			strerror(errno));
	if (pk_own_fd(trial, state->listener, "seccomp") < 0)
		return -1;
	if (state->sync_mode &&
	    ioctl(state->listener, IOCTL_SET_FLAGS, SYNCHRONOUS_WAKE_UP))
		return errno == EINVAL ?
			       pk_unsupported(
				       trial,
				       "--sync-mode needs Linux 6.6 or later") :
			       pk_fail(trial, errno,
				       "cannot ask for synchronous wake-ups");
	caller = pk_pool_new(trial, &options);
	/*
	 * Answer one call, so that the caller has started before timing does.
	 */
	return !caller || pk_pool_start(caller) ? -1 : notify_loop(trial, 1);
}

static void notify_print(const struct printer *printer)
{
	print_loops(printer, "system calls", true);
}

static const struct pk_option options[] = {
	OPT_LOOPS("loop", "intercepted calls (default 1000000)"),
	{ PK_FLAG('s', "sync-mode", struct seccomp_notify, sync_mode),
	  .abbreviable = true, .param = true,
	  .help = "ask for synchronous wake-ups on the listener" },
	{ 0 },
};

const struct benchmark bench_sched_seccomp_notify = {
	.pk.name = "sched/seccomp-notify",
	.pk.summary = "Time for a system call that a supervisor answers",
	.pk.example = "-l 10000",
	.pk.state_size = sizeof(struct seccomp_notify),
	.pk.options = options,
	.pk.setup = notify_setup,
	.pk.loop = notify_loop,
	.in_perf = true,
	.default_loops = 1000000,
	.print = notify_print,
};
