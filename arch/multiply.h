/*
 * The naive product of square matrices, as fixed work. On x86-64 and arm64 it
 * has the same instructions in every build, so no compiler can speed it up.
 */
#ifndef PERFKIT_ARCH_MULTIPLY_H
#define PERFKIT_ARCH_MULTIPLY_H

#include <stddef.h>
#include <stdint.h>

/* @product = @row times @matrix, whose @side is at least 1. Sums wrap. */
void multiply_row(uint64_t *product, const uint64_t *row,
		  const uint64_t *matrix, size_t side);

#endif
