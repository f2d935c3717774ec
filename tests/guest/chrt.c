/* chrt -f|-r|-b|-i PRIORITY COMMAND..., which Debian's busybox lacks. */
#include <err.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static const char letters[] = "frbi";
	static const int policies[] = { SCHED_FIFO, SCHED_RR, SCHED_BATCH,
					SCHED_IDLE };
	const char *letter = argc > 3 ? strpbrk(letters, argv[1]) : NULL;
	struct sched_param param;

	if (!letter)
		errx(2, "expected -f, -r, -b or -i, a priority and a command");
	param.sched_priority = (int)strtol(argv[2], NULL, 10);
	if (sched_setscheduler(0, policies[letter - letters], &param))
		err(1, "cannot set the policy");
	execvp(argv[3], argv + 3);
	err(1, "cannot run %s", argv[3]);
}
