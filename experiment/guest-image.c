/* The architectures that have guests, and how to tell their kernel images. */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "experiment/guest.h"
#include "util/file.h"

#if defined(__x86_64__)
#define NATIVE_ARCH "x86-64"
#elif defined(__aarch64__)
#define NATIVE_ARCH "arm64"
#else
#define NATIVE_ARCH "another architecture"
#endif

#define HEADER_SIZE 1024
/* In a bzImage: see Documentation/arch/x86/boot.rst in Linux. */
#define X86_SETUP_SECTORS 0x1f1
#define X86_SYSTEM_SIZE 0x1f4 /* in units of 16 bytes */
#define X86_LOAD_FLAGS 0x236
#define X86_KERNEL_64 1
#define X86_LOAD_ADDRESS 0x258
#define X86_INIT_SIZE 0x260 /* that it needs there to unpack itself */
#define SECTOR_SIZE 512

static const struct guest_platform platforms[] = {
	{
		.arch = "x86-64",
		.image_path = "arch/x86/boot/bzImage",
		.qemu = "qemu-system-x86_64",
		.package = "qemu-system-x86",
		.machine = "q35",
		.console_arguments = "console=ttyS0 earlyprintk=ttyS0",
		.console_option = "CONFIG_SERIAL_8250_CONSOLE",
		.channel_device = "isa-serial,index=1",
		.channel_port = 1,
		/* Five levels of page tables are slow to emulate. */
		.emulated_cpu = "max,la57=off",
		.emulated_firmware = "qboot.rom",
		/*
		 * Checking and calibrating timers is half of an emulated boot,
		 * since Linux spins while it does so. The HPET needs neither.
		 */
		.emulated_arguments =
			"nolapic_timer no_timer_check tsc=reliable",
	},
	{
		.arch = "arm64",
		.image_path = "arch/arm64/boot/Image",
		.qemu = "qemu-system-aarch64",
		.package = "qemu-system-arm",
		.machine = "virt,gic-version=max",
		.console_arguments = "console=ttyAMA0 earlycon",
		.console_option = "CONFIG_SERIAL_AMBA_PL011_CONSOLE",
		.channel_device = "pci-serial",
		/* "max" has pointer authentication, which emulates slowly. */
		.emulated_cpu = "neoverse-n1",
		.emulated_arguments = "",
	},
};

static const struct signature {
	size_t offset;
	const char *bytes, *arch;
} signatures[] = {
	{ 0x202, "HdrS", "x86-64" },
	{ 56, "ARM\x64", "arm64" },
	{ 56, "RSC\x05", "RISC-V" },
	{ 36, "\x18\x28\x6f\x01", "32-bit Arm" },
	/* QEMU unpacks these itself: Image.gz, and vmlinuz.efi. */
	{ 0, "\x1f\x8b\x08", NULL },
	{ 4, "zimg", NULL },
};

const struct guest_platform *guest_platform__native(void)
{
	array_for_each(platform, platforms, ARRAY_SIZE(platforms))
		if (!strcmp(platform->arch, NATIVE_ARCH))
			return platform;
	complain(0, "--kernel works only on x86-64 and arm64");
	return NULL;
}

static bool is_x86(const char *arch)
{
	return !strcmp(arch, "x86-64");
}

/* NULL if it is no kernel. A packed one does not tell, so it gets the doubt. */
static const char *find_arch(const uint8_t *header, const char *wanted)
{
	array_for_each(known, signatures, ARRAY_SIZE(signatures)) {
		if (memcmp(header + known->offset, known->bytes,
			   strlen(known->bytes)) != 0)
			continue;
		if (!known->arch)
			return is_x86(wanted) ? NULL : wanted;
		if (is_x86(known->arch) &&
		    !(header[X86_LOAD_FLAGS] & X86_KERNEL_64))
			return "32-bit x86";
		return known->arch;
	}
	return NULL;
}

static int64_t number_at(const uint8_t *header, size_t offset)
{
	uint32_t number;

	memcpy(&number, header + offset, sizeof(number));
	return le32toh(number);
}

/* With either fault, the guest would stop before it could say why. */
static int check_bzimage(const char *path, const uint8_t *header, int64_t size,
			 int64_t memory)
{
	const int64_t setup = (header[X86_SETUP_SECTORS] + INT64_C(1)) *
			      SECTOR_SIZE;
	const int64_t needed = number_at(header, X86_LOAD_ADDRESS) +
			       number_at(header, X86_INIT_SIZE);

	/* The last unit may be only partly there. */
	if (size < setup + (number_at(header, X86_SYSTEM_SIZE) - 1) * 16)
		return fail("the kernel '%s' is cut short", path);
	if (memory < needed)
		return fail(
			"the kernel '%s' has too little memory in %s: it takes %jdMB to unpack; raise --guest-memory",
			path, format_size(memory).text,
			(intmax_t)howmany(needed, MIB));
	return 0;
}

int guest_image__check(const struct guest_platform *platform, const char *path,
		       int64_t memory)
{
	/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error = 0;
	uint8_t header[HEADER_SIZE] = { 0 };
	struct stat status = { 0 };
	const char *arch;

	if (fd < 0 || fstat(fd, &status) ||
	    (S_ISREG(status.st_mode) && read(fd, header, sizeof(header)) < 0))
		error = errno;
	file__close(&fd);
	if (error)
		return fail_errno(error, "cannot read the kernel '%s'", path);

	arch = find_arch(header, platform->arch);
	if (!arch)
		return fail(
			"'%s' is not a kernel image that QEMU boots; a build leaves one in %s",
			path, platform->image_path);
	if (strcmp(arch, platform->arch) != 0)
		return fail(
			"'%s' is a kernel for %s, but guests run this program, which is for %s",
			path, arch, platform->arch);
	return is_x86(arch) ?
		       check_bzimage(path, header, status.st_size, memory) :
		       0;
}
