/* Reads arm64 registers, but only those that the kernel lets us read. */
#include "arch/native.h"

#include <sys/auxv.h>

bool native__cpuid(UNUSED uint32_t leaf, UNUSED uint32_t subleaf,
		   UNUSED struct x86_regs *regs)
{
	return false;
}

bool native__midr(uint64_t *midr)
{
	/* The read traps, and is fatal unless the kernel emulates it. */
	if (!(getauxval(AT_HWCAP) & HWCAP_CPUID))
		return false;
	__asm__ volatile("mrs %0, midr_el1" : "=r"(*midr));
	return true;
}

bool native__ctr(uint64_t *ctr)
{
	__asm__ volatile("mrs %0, ctr_el0" : "=r"(*ctr));
	return true;
}
