/* Other architectures are described from /proc and /sys alone. */
#include "arch/native.h"

bool native__cpuid(UNUSED uint32_t leaf, UNUSED uint32_t subleaf,
		   UNUSED struct x86_regs *regs)
{
	return false;
}

bool native__midr(UNUSED uint64_t *midr)
{
	return false;
}

bool native__ctr(UNUSED uint64_t *ctr)
{
	return false;
}
