/*
 * Starts guests, and talks to them. Whether a guest runs under KVM or counts
 * instructions is decided by QEMU's arguments here, and nowhere else. A guest
 * that is not in use is paused through QEMU's monitor, which also stops its
 * clocks: an idle one that counts instructions would fill a CPU.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "experiment/commands.h"
#include "experiment/guest.h"
#include "util/file.h"
#include "util/signals.h"

/* Waits are counted in ticks, which leaves out any time that we were stopped.
 */
#define TICK (200 * NSEC_PER_MSEC)
/* A booting kernel that has printed nothing for this long has hung. */
#define LONGEST_SILENCE (60 * NSEC_PER_SEC)
/* The same, until KVM has been seen to run a guest. */
#define KVM_SILENCE (10 * NSEC_PER_SEC)
/* How long to wait for the rest of a kernel panic's message. */
#define LAST_WORDS NSEC_PER_SEC
#define CHUNK_SIZE 4096

static int watch(const struct vms *vms, int fd)
{
	struct epoll_event event = { .events = EPOLLIN };

	return epoll_ctl(vms->events, EPOLL_CTL_ADD, fd, &event);
}

int vms__open(struct vms *vms)
{
	const struct timespec tick = clock__timespec(TICK);
	char *qemu;

	vms->initramfs = vms->events = vms->timer = -1;
	vms->items = xcalloc(vms->spec->nr_sides, sizeof(*vms->items));
	vms->platform = guest_platform__native();
	if (!vms->platform)
		return -1;
	qemu = word__find_program(vms->platform->qemu);
	if (!qemu)
		return fail(
			"--kernel needs %s, which is not on PATH; Debian has it in %s",
			vms->platform->qemu, vms->platform->package);
	free(qemu);
	vms->events = epoll_create1(EPOLL_CLOEXEC);
	vms->timer = timerfd_create(CLOCK_MONOTONIC,
				    TFD_CLOEXEC | TFD_NONBLOCK);
	if (vms->events < 0 || vms->timer < 0 || watch(vms, vms->timer) ||
	    timerfd_settime(vms->timer, 0, &(struct itimerspec){ tick, tick },
			    NULL))
		return fail_errno(errno,
				  "cannot set up a timer for the guests");
	vms->initramfs = initramfs__make(vms->platform);
	return vms->initramfs < 0 ? -1 : 0;
}

void vms__close(struct vms *vms)
{
	file__close(&vms->initramfs);
	file__close(&vms->events);
	file__close(&vms->timer);
	free(vms->items);
}

/* Adds @option to QEMU's arguments, and takes over its allocated @value. */
static void add_option(struct vm *vm, const char *option, char *value)
{
	array_push(vm->words, vm->nr_words, xstrdup(option));
	if (value)
		array_push(vm->words, vm->nr_words, value);
}

static void add_accelerator(struct vm *vm)
{
	const struct guest_platform *platform = vm->vms->platform;

	if (!vm->vms->spec->emulate) {
		add_option(vm, "-accel", xstrdup("kvm"));
		add_option(vm, "-cpu", xstrdup("max"));
		return;
	}
	add_option(vm, "-accel", xstrdup("tcg"));
	add_option(vm, "-cpu", xstrdup(platform->emulated_cpu));
	/* A nanosecond for each instruction, and idle time is skipped. */
	add_option(vm, "-icount", xstrdup("shift=0,sleep=off"));
	if (platform->emulated_firmware)
		add_option(vm, "-bios", xstrdup(platform->emulated_firmware));
}

/*
 * Linux hands the settings that it does not know to /init. The user's come
 * last, and so win.
 */
static char *kernel_arguments(const struct vm *vm)
{
	const struct guest_platform *platform = vm->vms->platform;
	const struct guest *guest = &vm->side->guest;

	return xasprintf(
		"%s %s panic=-1 oops=panic cryptomgr.notests LD_LIBRARY_PATH=" GUEST_LIBRARIES
		" " GUEST_VARIABLE "=%s %s",
		platform->console_arguments,
		vm->vms->spec->emulate ? platform->emulated_arguments : "",
		guest->accel, guest->append ?: "");
}

static void make_words(struct vm *vm, int channel, int monitor)
{
	const struct guest_platform *platform = vm->vms->platform;
	const struct experiment_spec *spec = vm->vms->spec;

	add_option(vm, platform->qemu, NULL);
	add_option(vm, "-nodefaults", NULL);
	add_option(vm, "-no-user-config", NULL);
	add_option(vm, "-no-reboot", NULL);
	add_option(vm, "-display", xstrdup("none"));
	add_option(vm, "-machine", xstrdup(platform->machine));
	add_accelerator(vm);
	add_option(vm, "-smp", xasprintf("%jd", (intmax_t)spec->guest_cpus));
	add_option(vm, "-m",
		   xasprintf("%jdM",
			     (intmax_t)howmany(spec->guest_memory, MIB)));
	add_option(vm, "-kernel", xstrdup(vm->side->guest.kernel));
	add_option(vm, "-initrd",
		   xasprintf("/proc/self/fd/%d", vm->vms->initramfs));
	add_option(vm, "-append", kernel_arguments(vm));
	add_option(vm, "-serial", xstrdup("stdio"));
	add_option(vm, "-chardev",
		   xasprintf("socket,id=channel,fd=%d", channel));
	add_option(vm, "-device",
		   xasprintf("%s,chardev=channel", platform->channel_device));
	add_option(vm, "-chardev",
		   xasprintf("socket,id=monitor,fd=%d", monitor));
	add_option(vm, "-mon", xstrdup("monitor,mode=control"));
	array_push(vm->words, vm->nr_words, NULL);
}

/* Sets *@far_end to a descriptor that the next program to start inherits. */
static int inbox__open(struct inbox *inbox, const struct vms *vms, int *far_end)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		return fail_errno(errno,
				  "cannot make a socket (see ulimit -n)");
	inbox->fd = ends[0];
	*far_end = ends[1];
	if (fcntl(inbox->fd, F_SETFD, FD_CLOEXEC) || watch(vms, inbox->fd))
		return fail_errno(errno, "cannot watch a socket");
	return 0;
}

/* Takes what is there. Once QEMU has closed its end, closes ours. */
static void inbox__fill(struct inbox *inbox)
{
	while (inbox->fd >= 0) {
		ssize_t got;

		inbox->text = xreallocarray(inbox->text,
					    inbox->length + CHUNK_SIZE + 1, 1);
		got = recv(inbox->fd, inbox->text + inbox->length, CHUNK_SIZE,
			   MSG_DONTWAIT);
		inbox->length += MAX(got, 0);
		inbox->text[inbox->length] = '\0';
		if (got < 0 && (errno == EAGAIN || errno == EINTR))
			return;
		if (got <= 0)
			file__close(&inbox->fd);
	}
}

static void inbox__drop(struct inbox *inbox, size_t length)
{
	inbox->length -= length;
	memmove(inbox->text, inbox->text + length, inbox->length + 1);
}

/*
 * Messages are far smaller than a socket's buffer. So one is lost only if QEMU
 * has gone, which the wait for the answer finds and explains.
 */
static void inbox__send(const struct inbox *inbox, const void *data,
			size_t size)
{
	if (inbox->fd >= 0)
		send(inbox->fd, data, size, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void tell_monitor(struct vm *vm, const char *command)
{
	const struct phrase line = phrase("{\"execute\": \"%s\"}\n", command);

	inbox__send(&vm->monitor, line.text, strlen(line.text));
	vm->nr_unanswered++;
}

int vms__start_next(struct vms *vms)
{
	struct vm *vm = &vms->items[vms->nr];
	int channel = -1, monitor = -1, error;

	*vm = (struct vm){ .vms = vms,
			   .side = &vms->spec->sides[vms->nr++],
			   .channel.fd = -1,
			   .monitor.fd = -1 };
	error = inbox__open(&vm->channel, vms, &channel) ?:
			inbox__open(&vm->monitor, vms, &monitor);
	if (!error) {
		make_words(vm, channel, monitor);
		vm->qemu = (struct launch){
			.command = vms->platform->qemu,
			.words = vm->words,
			.passed_fd = vms->initramfs,
			/* --timeout is for each of our waits. */
			.child.waiting = true
		};
		error = launcher__start(vms->launcher, &vm->qemu);
		tell_monitor(vm, "qmp_capabilities");
	}
	file__close(&channel);
	file__close(&monitor);
	return error;
}

int vms__end_all(struct vms *vms)
{
	int error = 0;

	array_for_each(vm, vms->items, vms->nr) {
		error |= launch__exit(&vm->qemu);
		file__close(&vm->channel.fd);
		file__close(&vm->monitor.fd);
		free(vm->channel.text);
		free(vm->monitor.text);
		words__free(vm->words);
	}
	vms->nr = 0;
	return error;
}

/* The reply that the channel starts with; all zeros until its head is there. */
static struct guest_reply next_reply(const struct vm *vm)
{
	struct guest_reply reply = { 0 };

	if (vm->channel.length >= sizeof(reply))
		memcpy(&reply, vm->channel.text, sizeof(reply));
	return reply;
}

static size_t reply_size(const struct guest_reply *reply)
{
	return sizeof(*reply) + reply->records_size + reply->errors_size;
}

static bool has_reply(const struct vm *vm)
{
	const struct guest_reply reply = next_reply(vm);

	return reply.magic == GUEST_REPLY_MAGIC &&
	       vm->channel.length >= reply_size(&reply);
}

static bool is_garbled(const struct vm *vm)
{
	return vm->channel.length >= sizeof(struct guest_reply) &&
	       next_reply(vm).magic != GUEST_REPLY_MAGIC;
}

static bool is_paused(const struct vm *vm)
{
	return vm->nr_greetings == GUEST_GREETINGS && !vm->nr_unanswered;
}

/* Besides answers, the monitor sends a greeting and events, a line each. */
static void read_monitor(struct vm *vm)
{
	struct inbox *monitor = &vm->monitor;
	const char *end;

	inbox__fill(monitor);
	while (monitor->length && (end = strchr(monitor->text, '\n'))) {
		vm->nr_unanswered -= text__starts_with(monitor->text,
						       "{\"return\"");
		inbox__drop(monitor, end + 1 - monitor->text);
	}
}

static void look_after(struct vm *vm, int64_t time_passed)
{
	const size_t console_length = vm->qemu.child.result.out.length;

	read_monitor(vm);
	inbox__fill(&vm->channel);
	while (vm->nr_greetings < GUEST_GREETINGS && has_reply(vm)) {
		inbox__drop(&vm->channel, sizeof(struct guest_reply));
		vm->vms->any_started = true;
		if (++vm->nr_greetings == GUEST_GREETINGS)
			tell_monitor(vm, "stop");
	}
	vm->silence = console_length > vm->console_length ?
			      0 :
			      vm->silence + time_passed;
	vm->console_length = console_length;
}

/* Waits for news of any guest. Returns the time that has passed, or -1. */
static int64_t await_news(struct vms *vms)
{
	uint64_t nr_ticks;
	int64_t time_passed;

	if (launcher__wait(vms->launcher, vms->events) < 0 ||
	    signals__interrupt())
		return -1;
	time_passed = read(vms->timer, &nr_ticks, sizeof(nr_ticks)) > 0 ? TICK :
									  0;
	array_for_each(vm, vms->items, vms->nr)
		look_after(vm, time_passed);
	return time_passed;
}

/* Why it is no use to wait for @vm any longer, or NULL. */
static const char *find_symptom(const struct vm *vm, int64_t waited)
{
	const struct experiment_spec *spec = vm->vms->spec;
	const int64_t longest_silence = spec->emulate || vm->vms->any_started ?
						LONGEST_SILENCE :
						KVM_SILENCE;

	if (!vm->qemu.child.pid ||
	    (vm->silence >= LAST_WORDS && vm__is_doomed(vm)))
		return vm->nr_greetings ? "stopped" : "stopped while booting";
	if (is_garbled(vm))
		return "writes to the second serial port, which perfkit needs: keep the console off it, and CONFIG_SERIAL_8250_RUNTIME_UARTS at 2 or more";
	if (!vm->nr_greetings && vm->silence >= longest_silence)
		return intern_format(
			"hung while booting, and printed nothing for %s",
			format_duration(longest_silence).text);
	if (waited >= spec->timeout)
		return intern_format(
			"%s within the --timeout of %s",
			vm->nr_greetings < GUEST_GREETINGS ?
				"did not boot" :
				"hung, or did not finish the command",
			format_duration(spec->timeout).text);
	return NULL;
}

static int await(struct vm *vm, bool (*is_done)(const struct vm *vm))
{
	for (int64_t waited = 0; !is_done(vm);) {
		const char *symptom = find_symptom(vm, waited);
		const int64_t time_passed = symptom ? vm__fail(vm, symptom) :
						      await_news(vm->vms);

		if (time_passed < 0)
			return -1;
		waited += time_passed;
	}
	return 0;
}

int vm__await_boot(struct vm *vm)
{
	return await(vm, is_paused);
}

static void send_request(const struct vm *vm, const struct string_list *words)
{
	uint32_t size = 0;

	array_for_each(word, words->items, words->nr)
		size += strlen(*word) + 1;
	inbox__send(&vm->channel, &size, sizeof(size));
	array_for_each(word, words->items, words->nr)
		inbox__send(&vm->channel, *word, strlen(*word) + 1);
}

static struct child_output copy_output(const char *text, size_t length)
{
	char *copy = xstrndup(text, length);

	return (struct child_output){ .text = copy, .length = strlen(copy) };
}

int vm__run(struct vm *vm, const struct string_list *words,
	    struct child_result *result)
{
	struct guest_reply reply;
	const char *texts;

	tell_monitor(vm, "cont");
	send_request(vm, words);
	if (await(vm, has_reply))
		return -1;
	reply = next_reply(vm);
	texts = vm->channel.text + sizeof(reply);
	result->status = reply.status;
	result->out = copy_output(texts, reply.records_size);
	result->err = copy_output(texts + reply.records_size,
				  reply.errors_size);
	inbox__drop(&vm->channel, reply_size(&reply));
	tell_monitor(vm, "stop");
	return await(vm, is_paused);
}
