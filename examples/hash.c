/*
 * A function of your own, with an option that can be swept.
 *
 *	cc -O2 hash.c -o hash $(pkg-config --cflags --libs perfkit)
 *	./hash bench mine hash --size 16..4KB --time 100ms
 */
#include <perfkit.h>

struct key {
	int64_t size;
	unsigned char bytes[4096];
};

static int hash_loop(struct pk_trial *trial, int64_t count)
{
	const struct key *key = pk_state(trial);

	while (count--) {
		uint32_t hash = 2166136261;

		for (int64_t i = 0; i < key->size; i++)
			hash = (hash ^ key->bytes[i]) * 16777619;
		pk_keep(hash);
	}
	return 0;
}

static const struct pk_option options[] = {
	{ PK_SIZE('s', "size", struct key, size, 1, 4096), .initial = 64,
	  .param = true, .help = "bytes in the key" },
	{ 0 },
};

static const struct pk_benchmark hash = {
	.name = "mine/hash",
	.summary = "Time to hash a key with FNV-1a",
	.state_size = sizeof(struct key),
	.options = options,
	.loop = hash_loop,
};

int main(int argc, char **argv)
{
	pk_add_benchmark(&hash);
	return pk_main(argc, argv);
}
