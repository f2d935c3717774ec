/*
 * A lock of your own: this one spins, and backs off while it is taken.
 *
 *	cc -O2 lock.c -o lock $(pkg-config --cflags --libs perfkit)
 *	./lock bench lock mutex --lock pthread,mine -t 1..64 --time 100ms
 */
#include <perfkit.h>
#include <stdatomic.h>

static void take(void *lock)
{
	atomic_int *taken = lock;
	int pause = 1;

	while (atomic_exchange_explicit(taken, 1, memory_order_acquire)) {
		for (int i = 0; i < pause; i++)
			pk_keep(i);
		if (pause < 1024)
			pause *= 2;
	}
}

static void give(void *lock)
{
	atomic_store_explicit((atomic_int *)lock, 0, memory_order_release);
}

static const struct pk_lock backoff = {
	.name = "mine",
	.size = sizeof(atomic_int),
	.lock = take,
	.unlock = give,
};

int main(int argc, char **argv)
{
	pk_add_lock(&backoff);
	return pk_main(argc, argv);
}
