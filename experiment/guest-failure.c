/* Finds out from QEMU's messages and a guest's console why it has failed. */
#include <stdlib.h>
#include <string.h>

#include "experiment/guest.h"

#define LINES_SHOWN 15
#define PANIC "Kernel panic - not syncing: "
#define TRY_EMULATION "--emulate counts instructions without it"

/* What Linux or QEMU says when a guest's memory is too small. */
static const char *const memory_signs[] = {
	"Out of memory",
	"deadlocked on memory",
	"not syncing: Failed to allocate",
	"Initramfs unpacking failed",
	"initrd is too large",
	"could not load initrd",
	"too large to fit in RAM",
	"Not enough space for DTB",
	"Cannot find place for new RAMDISK",
};

/* Lines of the console, and what they mean. The first that is there counts. */
static const struct {
	const char *sign, *meaning;
} config_signs[] = {
	{ "Failed to execute " GUEST_INIT " (error -8)",
	  "cannot run programs: it needs CONFIG_BINFMT_ELF" },
	{ "Unable to mount root fs",
	  "found no initramfs: it needs CONFIG_BLK_DEV_INITRD, or more --guest-memory" },
	{ "No working init found",
	  "found no /init: it needs CONFIG_BLK_DEV_INITRD and CONFIG_BINFMT_ELF" },
};

static const char *console_of(const struct vm *vm)
{
	const struct child_output *console = &vm->qemu.child.result.out;

	/* Firmware and serial drivers may send a zero byte. */
	for (size_t i = 0; i < console->length; i++)
		if (!console->text[i] || console->text[i] == '\r')
			console->text[i] = ' ';
	return console->text;
}

static const char *qemu_errors(const struct vm *vm)
{
	return vm->qemu.child.result.err.text;
}

/* The rest of the line at @start, interned. */
static const char *line_from(const char *start)
{
	char *copy = xstrndup(start, strcspn(start, "\n"));
	const char *line = intern(text__trim(copy));

	free(copy);
	return line;
}

/* What follows the first @sign on its line, or NULL. */
static const char *text_after(const char *text, const char *sign)
{
	const char *found = strstr(text, sign);

	return found ? line_from(found + strlen(sign)) : NULL;
}

/* The first line from QEMU that has @word and is no mere warning, or NULL. */
static const char *qemu_error(const struct vm *vm, const char *word)
{
	for (const char *rest = qemu_errors(vm); *rest;
	     rest += strspn(rest, "\n")) {
		const char *line = line_from(rest);

		if (strcasestr(line, word) && !strstr(line, "warning:"))
			return line;
		rest += strcspn(rest, "\n");
	}
	return NULL;
}

/* After some faults of KVM, QEMU stays alive with the guest paused. */
bool vm__is_doomed(const struct vm *vm)
{
	return strstr(qemu_errors(vm), "KVM internal error") ||
	       strstr(qemu_errors(vm), "KVM: entry failed") ||
	       strstr(console_of(vm), PANIC) ||
	       strstr(console_of(vm), "PANIC: early exception") ||
	       strstr(console_of(vm), "-- System halted");
}

bool vm__ran_out_of_memory(const struct vm *vm)
{
	array_for_each(sign, memory_signs, ARRAY_SIZE(memory_signs))
		if (strstr(console_of(vm), *sign) ||
		    strstr(qemu_errors(vm), *sign))
			return true;
	return false;
}

/* What the guest itself has said is wrong, to follow its name; or NULL. */
static const char *find_cause(const struct vm *vm)
{
	const char *console = console_of(vm);
	const char *complaint = text_after(console, GUEST_COMPLAINT);
	const char *panic = text_after(console, PANIC);

	if (vm__ran_out_of_memory(vm))
		return intern_format(
			"has too little memory in %s; raise --guest-memory",
			format_size(vm->vms->spec->guest_memory).text);
	if (complaint)
		return intern_format("cannot run benchmarks: %s", complaint);
	array_for_each(known, config_signs, ARRAY_SIZE(config_signs))
		if (strstr(console, known->sign))
			return known->meaning;
	return panic ? intern_format("panicked: %s", panic) : NULL;
}

/* Where only the symptom is known: what might lie behind it. */
static const char *guess_cause(const struct vm *vm, const char *symptom)
{
	const char *error = qemu_error(vm, "");
	const int status = vm->qemu.child.result.status;

	if (!vm->qemu.child.pid && status)
		return intern_format("%s: QEMU %s%s%s", symptom,
				     child__describe(status).text,
				     error ? ": " : "", error ?: "");
	if (strstr(console_of(vm), "Linux version") || vm->nr_greetings)
		return symptom;
	return intern_format(
		"%s, before Linux printed anything: it may need %s, or more --guest-memory",
		symptom, vm->vms->platform->console_option);
}

static void show_end_of_console(const struct vm *vm)
{
	const char *console = console_of(vm);
	const char *start = console + strlen(console);

	for (int nr = 0; start > console && nr <= LINES_SHOWN;
	     nr += *start == '\n')
		start--;
	complain__quote(start + (*start == '\n'));
}

int vm__fail(const struct vm *vm, const char *symptom)
{
	const struct side_spec *side = vm->side;
	const bool doubts_kvm = !vm->vms->spec->emulate &&
				!vm->vms->any_started;
	const char *kvm_error = doubts_kvm ? qemu_error(vm, "kvm") : NULL;
	const char *cause = find_cause(vm);

	if (kvm_error)
		complain(0, "KVM cannot run a guest here (%s); " TRY_EMULATION,
			 kvm_error);
	else
		complain(
			0, "the kernel '%s' (%s) %s%s", side->guest.kernel,
			side->name, cause ?: guess_cause(vm, symptom),
			doubts_kvm && !cause ?
				"; or KVM cannot run a guest here, and " TRY_EMULATION :
				"");
	show_end_of_console(vm);
	return -1;
}
