/*
 * Guests for `compare --kernel`. A guest is QEMU with a kernel image and an
 * initramfs, whose /init is the running program. It has no disk and no network.
 * Its first serial port is the console, and the second is the channel, over
 * which the host asks for bench commands and gets their records.
 *
 * Functions return -1 after an error line, or in silence after an interrupt.
 */
#ifndef PERFKIT_EXPERIMENT_GUEST_H
#define PERFKIT_EXPERIMENT_GUEST_H

#include "experiment/launcher.h"
#include "experiment/spec.h"

/* guest-image.c */

/* What QEMU and Linux call things on one architecture. */
struct guest_platform {
	const char *arch, *image_path, *qemu, *package;
	const char *machine, *console_arguments, *console_option;
	/* The channel's device for QEMU, and its N in /dev/ttySN. */
	const char *channel_device;
	unsigned int channel_port;
	/* For counting: a CPU model, and what makes booting cheaper. */
	const char *emulated_cpu, *emulated_firmware, *emulated_arguments;
};

/* NULL after an error line, if this architecture has no guests. */
const struct guest_platform *guest_platform__native(void);
/* Fails unless @path is a whole kernel image for @platform, and fits. */
int guest_image__check(const struct guest_platform *platform, const char *path,
		       int64_t memory);

/* guest-initramfs.c */

#define GUEST_INIT "/init"
#define GUEST_LIBRARIES "/libraries"
#define GUEST_CHANNEL "/dev/channel"
/* For `bench syscall execve`. It is /init under another name. */
#define GUEST_TRUE "/bin/true"

/* Returns a descriptor of the archive, which has no name in any file system. */
int initramfs__make(const struct guest_platform *platform);

/*
 * guest-init.c. Both ends of the channel are the same program, so structs are
 * sent as they lie in memory.
 *
 * A request is a uint32_t size, and then terminated words: any NAME=VALUE, and
 * a command. /init answers each with a reply. It also sends two empty replies
 * of its own accord: once it has started, and once the guest is quiet.
 */

#define GUEST_REPLY_MAGIC UINT32_C(0x706b6772)
#define GUEST_GREETINGS 2
/* Starts the line on the console in which /init says why it gives up. */
#define GUEST_COMPLAINT "init gives up: "

struct guest_reply {
	uint32_t magic;
	int32_t status; /* as from waitpid() */
	uint32_t records_size, errors_size; /* of the texts that follow */
};

/* Returns only if this process is not one of a guest's own programs. */
void guest__serve_if_inside(const char *started_as);

/* guest-vm.c */

/* What has been received and not yet used. The text is terminated. */
struct inbox {
	int fd;
	char *text;
	size_t length;
};

/* One boot of a side's kernel. */
struct vm {
	struct vms *vms;
	const struct side_spec *side;
	char **words; /* QEMU's, ending with NULL */
	size_t nr_words;
	struct launch qemu; /* whose standard output is the console */
	struct inbox channel, monitor;
	int nr_greetings, nr_unanswered; /* from /init, and by the monitor */
	/* How much has come from the console, and for how long nothing has. */
	size_t console_length;
	int64_t silence;
};

/* Set the first two members, and zero the rest. */
struct vms {
	const struct experiment_spec *spec;
	struct launcher *launcher;

	const struct guest_platform *platform;
	int initramfs, events, timer;
	bool any_started; /* so the accelerator is known to work */
	struct vm *items; /* one for each side, while they are up */
	size_t nr;
};

/* Close it even if this fails. */
int vms__open(struct vms *vms);
void vms__close(struct vms *vms);
/* Adds the next side's guest, which boots while others are waited for. */
int vms__start_next(struct vms *vms);
int vms__end_all(struct vms *vms);

/* Until the guest is quiet. It is then paused, except during vm__run(). */
int vm__await_boot(struct vm *vm);
/*
 * Runs a command. @result gets its records in place of standard output, and is
 * for child_result__exit().
 */
int vm__run(struct vm *vm, const struct string_list *words,
	    struct child_result *result);

/* guest-failure.c */

/*
 * Prints the cause that QEMU or the console shows, or else @symptom, such as
 * "hung while booting"; and then the end of the console log. Returns -1.
 */
int vm__fail(const struct vm *vm, const char *symptom);
/* Whether either already shows that the guest will get no further. */
bool vm__is_doomed(const struct vm *vm);
bool vm__ran_out_of_memory(const struct vm *vm);

#endif
