#include "tests/fuzz/fuzz.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "cli/command.h"
#include "util/file.h"
#include "util/map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool begun;
	char *text = xcalloc(size + 1, 1);

	commands = builtin_commands;
	if (!begun && process__begin())
		abort();
	begun = true;
	memcpy(text, data, size);
	fuzz(text, size);
	free(text);
	return 0;
}

void fuzz__save(const char *path, const char *text, size_t length)
{
	/* Not O_TRUNC, after which ext4 writes the file out at each close. */
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0 || file__write_all(fd, text, length) ||
	    ftruncate(fd, (off_t)length))
		abort();
	file__close(&fd);
}

size_t fuzz__choose(const char *text, size_t length, size_t nr)
{
	return (hash_bytes(HASH_START, text, length) >> 32) % nr;
}

int fuzz__run_argv(const struct command *command, const char *const *argv)
{
	int argc = 0, status;

	while (argv[argc])
		argc++;
	status = command->run(argc, (char **)argv);
	assert(status >= STATUS_OK && status <= STATUS_NO);
	return status;
}
