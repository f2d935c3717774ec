/*
 * Writes a guest's only file system: the running program, the libraries that it
 * has loaded, and a few directories and devices. The format is cpio's "newc":
 * see Documentation/driver-api/early-userspace/buffer-format.rst in Linux.
 */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "experiment/guest.h"
#include "util/file.h"

#define LARGEST_FILE (2 * GIB)
#define SERIAL_MAJOR 4
#define FIRST_SERIAL_MINOR 64

struct archive {
	int fd;
	bool failed; /* once it is set, nothing more is added */
};

struct entry {
	const char *path;
	mode_t mode;
	unsigned int major, minor;
	const char *data; /* a file's contents, or a link's target */
	size_t size;
};

static const struct entry fixed_entries[] = {
	{ .path = "/proc", .mode = S_IFDIR },
	{ .path = "/sys", .mode = S_IFDIR },
	{ .path = "/tmp", .mode = S_IFDIR },
	{ .path = "/dev/console", .mode = S_IFCHR, .major = 5, .minor = 1 },
	{ .path = "/dev/null", .mode = S_IFCHR, .major = 1, .minor = 3 },
	{ .path = "/dev/zero", .mode = S_IFCHR, .major = 1, .minor = 5 },
	{ .path = "/dev/urandom", .mode = S_IFCHR, .major = 1, .minor = 9 },
};

/* Each part of an entry ends at a multiple of four bytes. */
static void write_padded(struct archive *archive, const char *data, size_t size)
{
	if (!archive->failed &&
	    (file__write_all(archive->fd, data, size) ||
	     file__write_all(archive->fd, "\0\0\0", -size % 4))) {
		complain(errno, "cannot write the guests' initramfs");
		archive->failed = true;
	}
}

static void write_entry(struct archive *archive, const struct entry *entry)
{
	const char *name = entry->path + strspn(entry->path, "/");
	/* Inode, mode, owner, group, links, time, size, two devices, name. */
	char *header = xasprintf(
		"070701%08x%08x%08x%08x%08x%08x%08zx%08x%08x%08x%08x%08zx%08x%s",
		0, entry->mode | 0755, 0, 0, 1, 0, entry->size, 0, 0,
		entry->major, entry->minor, strlen(name) + 1, 0, name);

	write_padded(archive, header, strlen(header) + 1);
	write_padded(archive, entry->data, entry->size);
	free(header);
}

/* After the directories that lead to it. Linux lets those be repeated. */
static void add(struct archive *archive, const struct entry *entry)
{
	for (const char *slash = strchr(entry->path + 1, '/'); slash;
	     slash = strchr(slash + 1, '/')) {
		char *parent = xstrndup(entry->path, slash - entry->path);

		write_entry(archive,
			    &(struct entry){ .path = parent, .mode = S_IFDIR });
		free(parent);
	}
	write_entry(archive, entry);
}

static void add_link(struct archive *archive, const char *path,
		     const char *target)
{
	add(archive, &(struct entry){ .path = path,
				      .mode = S_IFLNK,
				      .data = target,
				      .size = strlen(target) });
}

static void add_file(struct archive *archive, const char *path,
		     const char *source)
{
	struct entry entry = { .path = path, .mode = S_IFREG };
	int fd = open(source, O_RDONLY | O_CLOEXEC);
	char *data = fd < 0 ? NULL :
			      file__read_fd(fd, LARGEST_FILE, &entry.size);

	if (!data && !archive->failed) {
		complain(errno, "cannot copy '%s' for the guests", source);
		archive->failed = true;
	}
	entry.data = data;
	add(archive, &entry);
	free(data);
	file__close(&fd);
}

/*
 * A library is looked for by its last name, wherever it lies on the host. The
 * dynamic loader, and a library that has no soname, are asked for by path.
 */
static int add_library(struct dl_phdr_info *library, size_t size UNUSED,
		       void *archive)
{
	const char *source = library->dlpi_name, *slash = strrchr(source, '/');
	const char *path;

	/* The program itself has no name here, and the vDSO no directory. */
	if (!slash)
		return 0;
	path = intern_format(GUEST_LIBRARIES "%s", slash);
	add_file(archive, path, source);
	add_link(archive, source, path);
	return 0;
}

int initramfs__make(const struct guest_platform *platform)
{
	struct archive archive = { .fd = memfd_create("initramfs",
						      MFD_CLOEXEC) };

	if (archive.fd < 0)
		return fail_errno(errno, "cannot make the guests' initramfs");
	array_for_each(entry, fixed_entries, ARRAY_SIZE(fixed_entries))
		add(&archive, entry);
	add(&archive, &(struct entry){ .path = GUEST_CHANNEL,
				       .mode = S_IFCHR,
				       .major = SERIAL_MAJOR,
				       .minor = FIRST_SERIAL_MINOR +
						platform->channel_port });
	add_link(&archive, GUEST_TRUE, GUEST_INIT);
	dl_iterate_phdr(add_library, &archive);
	add_file(&archive, GUEST_INIT, "/proc/self/exe");
	write_entry(&archive, &(struct entry){ .path = "TRAILER!!!" });
	if (archive.failed)
		file__close(&archive.fd);
	return archive.fd;
}
