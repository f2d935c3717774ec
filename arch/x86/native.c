/* Runs the CPUID instruction. There are no Arm registers here. */
#include "arch/native.h"

bool native__cpuid(uint32_t leaf, uint32_t subleaf, struct x86_regs *regs)
{
	/* Volatile, since the answer depends on which CPU we have moved to. */
	__asm__ volatile("cpuid"
			 : "=a"(regs->eax), "=b"(regs->ebx), "=c"(regs->ecx),
			   "=d"(regs->edx)
			 : "a"(leaf), "c"(subleaf));
	return true;
}

bool native__midr(UNUSED uint64_t *midr)
{
	return false;
}

bool native__ctr(UNUSED uint64_t *ctr)
{
	return false;
}
