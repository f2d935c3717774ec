/* Names for x86 ids. */
#ifndef PERFKIT_ARCH_X86_NAMES_H
#define PERFKIT_ARCH_X86_NAMES_H

#include "arch/id.h"

#define X86_INTEL "GenuineIntel"
#define X86_AMD "AuthenticAMD"
#define X86_HYGON "HygonGenuine"

/* A known vendor's string as CPUID gives it, or NULL. */
const char *x86__vendor_spelling(const char *name);
/* @native_model is from leaf 0x1A, or 0. The vendor points into @id. */
struct part_names x86__names(const struct x86_id *id, enum core_role role,
			     uint32_t native_model);

#endif
