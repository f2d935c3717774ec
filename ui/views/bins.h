/* A histogram's buckets, gathered into the few bins that fit a chart. */
#ifndef PERFKIT_UI_VIEWS_BINS_H
#define PERFKIT_UI_VIEWS_BINS_H

#include "util/stats.h"

/* Buckets in runs of equal ratio; @first and @width in 64ths of a doubling. */
struct bins {
	int first, width, nr;
};

/* At most @max bins, two or more, from the value @low to the value @high. */
struct bins bins__covering(double low, double high, int max);
/* Where a bin starts, and the one before it ends. */
double bins__edge(const struct bins *bins, int bin);
/* The first and last bins also count all that lies beyond them. */
double bins__count(const struct bins *bins, int bin,
		   const struct histogram *histogram);

#endif
