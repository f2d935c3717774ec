/*
 * The program as a guest's /init. It waits until the kernel has finished its
 * work, and then runs the commands that the host sends. A command's output is
 * held back until it has ended, since a serial port's interrupts would be
 * measured with it. No wait here needs a way out: the host ends the guest.
 */
#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "experiment/commands.h"
#include "experiment/guest.h"
#include "util/file.h"

#define RECORDS_FILE "/tmp/records"
#define ERRORS_FILE "/tmp/errors"

/* Quiet is this many windows in a row, each of them nearly all idle. */
#define QUIET_WINDOWS 3
#define QUIET_WINDOW (500 * NSEC_PER_MSEC)
#define QUIET_SHARE 0.95
#define QUIET_LIMIT (60 * NSEC_PER_SEC)

/* For klogctl(): see syslog(2). */
#define SET_CONSOLE_LEVEL 8
#define ERRORS_AND_WORSE 4

/* System calls that every trial makes, and that a small kernel may lack. */
static const struct {
	long number;
	const char *option;
} needed_calls[] = {
	{ SYS_futex, "CONFIG_FUTEX" },
	{ SYS_signalfd4, "CONFIG_SIGNALFD" },
	{ SYS_timer_delete, "CONFIG_POSIX_TIMERS" },
};

/* Were /init to exit, the kernel's panic would bury the reason. */
static _Noreturn void give_up(int error, const char *reason)
{
	dprintf(STDERR_FILENO, "\n" GUEST_COMPLAINT "%s%s%s%s\n", reason,
		error ? " (" : "", error ? strerror(error) : "",
		error ? ")" : "");
	tcdrain(STDERR_FILENO);
	reboot(RB_AUTOBOOT);
	_exit(EXIT_FAILURE);
}

static void set_up_system(void)
{
	if (mount("proc", "/proc", "proc", 0, NULL))
		give_up(errno, "it needs CONFIG_PROC_FS");
	if (mount("sysfs", "/sys", "sysfs", 0, NULL))
		give_up(errno, "it needs CONFIG_SYSFS");
	/* With these arguments, a call that exists fails in another way. */
	array_for_each(call, needed_calls, ARRAY_SIZE(needed_calls))
		if (syscall(call->number, -1L, 0L, 0L, 0L) && errno == ENOSYS)
			give_up(0, intern_format("it needs %s", call->option));
	/* A kernel that cannot do this prints nothing anyway. */
	klogctl(SET_CONSOLE_LEVEL, NULL, ERRORS_AND_WORSE);
}

static FILE *open_channel(void)
{
	const int fd = open(GUEST_CHANNEL, O_RDWR | O_NOCTTY | O_CLOEXEC);
	FILE *channel = fd < 0 ? NULL : fdopen(fd, "r");
	struct termios settings;

	if (!channel || tcgetattr(fd, &settings))
		give_up(errno,
			"it needs a second serial port: CONFIG_SERIAL_8250, with CONFIG_SERIAL_8250_RUNTIME_UARTS of 2 or more, and on arm64 CONFIG_SERIAL_8250_PCI");
	cfmakeraw(&settings);
	if (cfsetspeed(&settings, B115200) || tcsetattr(fd, TCSANOW, &settings))
		give_up(errno, "cannot set up the serial port");
	return channel;
}

/* Seconds that all CPUs together have spent idle. */
static double idle_time(void)
{
	char *text = file__read_kernel("/proc/uptime");
	const char *second = text ? strchr(text, ' ') : NULL;
	double idle;

	if (!second)
		give_up(errno, "cannot read /proc/uptime");
	idle = strtod(second, NULL);
	free(text);
	return idle;
}

/* Kernels go on with self-tests and probing for seconds after /init starts. */
static void await_quiet(void)
{
	const struct timespec window = clock__timespec(QUIET_WINDOW);
	const double nr_cpus = (double)sysconf(_SC_NPROCESSORS_ONLN);
	const int64_t limit = clock__now() + QUIET_LIMIT;

	for (int nr_quiet = 0; nr_quiet < QUIET_WINDOWS;) {
		const int64_t start = clock__now();
		const double idle = idle_time();
		double seconds;

		if (start > limit)
			give_up(0, "it is still busy a minute after booting");
		nanosleep(&window, NULL);
		seconds = (double)(clock__now() - start) / NSEC_PER_SEC;
		/* One busy CPU of many is enough to disturb. */
		if (idle_time() - idle >= seconds * (nr_cpus - 1 + QUIET_SHARE))
			nr_quiet++;
		else
			nr_quiet = 0;
	}
}

static void send_bytes(FILE *channel, const void *data, size_t size)
{
	if (file__write_all(fileno(channel), data, size))
		give_up(errno, "cannot write to the host");
}

static void receive_bytes(FILE *channel, void *data, size_t size)
{
	if (fread(data, 1, size, channel) != size)
		give_up(errno, "cannot read from the host");
}

static void greet(FILE *channel)
{
	const struct guest_reply empty = { .magic = GUEST_REPLY_MAGIC };

	send_bytes(channel, &empty, sizeof(empty));
}

static void redirect(int fd, const char *path, int flags)
{
	const int opened = open(path, flags | O_CLOEXEC, 0600);

	if (opened < 0 || dup2(opened, fd) < 0)
		give_up(errno, "cannot redirect a command");
}

/* Runs the program afresh, so that each command has its own address layout. */
static _Noreturn void be_command(char *request, size_t size)
{
	char **words = NULL;
	size_t nr = 0;

	redirect(STDIN_FILENO, _PATH_DEVNULL, O_RDONLY);
	redirect(STDOUT_FILENO, RECORDS_FILE, O_WRONLY | O_CREAT);
	redirect(STDERR_FILENO, ERRORS_FILE, O_WRONLY | O_CREAT);
	for (char *word = request; word < request + size;
	     word += strlen(word) + 1)
		if (nr || !word__is_assignment(word))
			array_push(words, nr, word);
		else if (putenv(word))
			out_of_memory();
	array_push(words, nr, NULL);
	execv(GUEST_INIT, words);
	complain(errno, "cannot run " GUEST_INIT);
	_exit(EXIT_FAILURE);
}

/* Removes the file, and returns its text. */
static char *take_file(const char *path, uint32_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t length = 0;
	char *text = fd < 0 ? NULL :
			      file__read_fd(fd, CHILD_OUTPUT_MAX, &length);

	if (!text || unlink(path))
		give_up(errno, "cannot read a command's output");
	file__close(&fd);
	*size = length;
	return text;
}

static void serve_request(FILE *channel)
{
	struct guest_reply reply = { .magic = GUEST_REPLY_MAGIC };
	char *request, *records, *errors;
	uint32_t size;
	pid_t pid;

	receive_bytes(channel, &size, sizeof(size));
	request = xmalloc(size);
	receive_bytes(channel, request, size);
	pid = fork();
	if (!pid)
		be_command(request, size);
	if (pid < 0 || waitpid(pid, &reply.status, 0) < 0)
		give_up(errno, "cannot run a command");
	records = take_file(RECORDS_FILE, &reply.records_size);
	errors = take_file(ERRORS_FILE, &reply.errors_size);
	send_bytes(channel, &reply, sizeof(reply));
	send_bytes(channel, records, reply.records_size);
	send_bytes(channel, errors, reply.errors_size);
	free(request);
	free(records);
	free(errors);
}

void guest__serve_if_inside(const char *started_as)
{
	FILE *channel;

	if (!strcmp(started_as, GUEST_TRUE) && !access(GUEST_CHANNEL, F_OK))
		_exit(EXIT_SUCCESS);
	/* The first process of a container has the same id. */
	if (getpid() != 1 || strcmp(started_as, GUEST_INIT) != 0 ||
	    !getenv(GUEST_VARIABLE))
		return;
	set_up_system();
	channel = open_channel();
	greet(channel);
	await_quiet();
	greet(channel);
	for (;;)
		serve_request(channel);
}
