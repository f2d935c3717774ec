/*
 * The way in for a program that links libperfkit. A mistake in what it adds
 * gets its error line at once, and makes pk_main() fail.
 */
#include <perfkit.h>

#include "bench/bench.h"
#include "bench/lock/locks.h"
#include "builtin/builtin.h"

static bool has_mistake;

void pk_add_lock(const struct pk_lock *lock)
{
	has_mistake = has_mistake || locks__add(lock);
}

void pk_add_benchmark(const struct pk_benchmark *benchmark)
{
	has_mistake = has_mistake || bench__add(benchmark);
}

int pk_main(int argc, char **argv)
{
	return has_mistake ? STATUS_FAILED : builtin__main(argc, argv);
}
