/* A small generator whose sequence a seed replays (SplitMix64). */
#ifndef PERFKIT_UTIL_RANDOM_H
#define PERFKIT_UTIL_RANDOM_H

#include <math.h>
#include <stdint.h>

struct random {
	uint64_t state;
};

static inline uint64_t random__next(struct random *random)
{
	uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
	return bits ^ (bits >> 31);
}

/* The bias of the remainder is negligible for any count that fits in memory. */
static inline uint64_t random__below(struct random *random, uint64_t limit)
{
	return random__next(random) % limit;
}

/* Uniform in [0, 1). */
static inline double random__fraction(struct random *random)
{
	return (double)(random__next(random) >> 11) * 0x1p-53;
}

/* With a mean of 0 and a standard deviation of 1 (Box and Muller). */
static inline double random__normal(struct random *random)
{
	const double radius = sqrt(-2 * log1p(-random__fraction(random)));

	return radius * cosf((float)(2 * M_PI * random__fraction(random)));
}

static inline void random__shuffle(struct random *random, int *items,
				   uint64_t nr)
{
	for (; nr > 1; nr--) {
		const uint64_t other = random__below(random, nr);
		const int item = items[other];

		items[other] = items[nr - 1];
		items[nr - 1] = item;
	}
}

#endif
