/*
 * For LD_PRELOAD: FUTEX_CMP_REQUEUE does its work but returns only the number
 * woken, as gVisor's does.
 */
#include <dlfcn.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NR_ARGUMENTS 6

long syscall(long number, ...)
{
	long (*const next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
	long args[NR_ARGUMENTS], result;
	va_list list;

	va_start(list, number);
	for (int i = 0; i < NR_ARGUMENTS; i++)
		args[i] = va_arg(list, long);
	va_end(list);
	result = next(number, args[0], args[1], args[2], args[3], args[4],
		      args[5]);
	if (number == SYS_futex &&
	    ((int)args[1] & FUTEX_CMD_MASK) == FUTEX_CMP_REQUEUE)
		return MIN(result, (int)args[2]);
	return result;
}
