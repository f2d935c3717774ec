/*
 * All that needs the real instruction set. Each reads the CPU that the caller
 * is running on, and returns false where there is no such register to read.
 */
#ifndef PERFKIT_ARCH_NATIVE_H
#define PERFKIT_ARCH_NATIVE_H

#include "util/base.h"

struct x86_regs {
	uint32_t eax, ebx, ecx, edx;
};

bool native__cpuid(uint32_t leaf, uint32_t subleaf, struct x86_regs *regs);
bool native__midr(uint64_t *midr);
bool native__ctr(uint64_t *ctr);

#endif
