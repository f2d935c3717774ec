/* Decodes a CPU's id, brand, hypervisor and kind, from leaves that it has. */
#include "arch/x86/leaves.h"

#include <string.h>

#include "arch/id.h"

#define LEAF_FEATURES 1
#define LEAF_MORE_FEATURES 7
#define LEAF_INTEL_CORE_KIND 0x1a
#define LEAF_HYPERVISOR 0x40000000
#define LEAF_SECOND_HYPERVISOR 0x40000100
#define LEAF_EXTENDED 0x80000000
#define LEAF_BRAND 0x80000002
#define NR_BRAND_LEAVES 3
#define LEAF_AMD_TOPOLOGY 0x80000026

#define INTEL_KIND_ATOM 0x20
#define INTEL_KIND_CORE 0x40

static const struct {
	const char *signature, *name;
} hypervisors[] = {
	{ "KVMKVMKVM", "KVM" },		  { "Linux KVM Hv", "KVM" },
	{ "TCGTCGTCGTCG", "QEMU" },	  { "Microsoft Hv", "Microsoft" },
	{ "VMwareVMware", "VMware" },	  { "XenVMMXenVMM", "Xen" },
	{ "VBoxVBoxVBox", "VirtualBox" }, { "bhyve bhyve", "bhyve" },
	{ "ACRNACRNACRN", "ACRN" },	  { "lrpepyh vr", "Parallels" },
	{ "prl hyperv", "Parallels" },	  { "Apple VZ", "Apple" },
};

static bool read_leaf(const struct x86_cpu *cpu, uint32_t leaf,
		      uint32_t subleaf, struct x86_regs *regs)
{
	*regs = (struct x86_regs){ 0 };
	if (!cpu->saved)
		return native__cpuid(leaf, subleaf, regs);
	for (size_t i = 0; i < cpu->nr_saved; i++) {
		if (cpu->saved[i].leaf == leaf &&
		    cpu->saved[i].subleaf == subleaf) {
			*regs = cpu->saved[i].regs;
			return true;
		}
	}
	return false;
}

/* Past its highest leaf, an Intel CPU repeats that leaf. */
static bool is_in_range(const struct x86_cpu *cpu, uint32_t leaf)
{
	return leaf <=
	       (leaf < LEAF_EXTENDED ? cpu->max_basic : cpu->max_extended);
}

struct x86_regs x86_cpu__leaf(const struct x86_cpu *cpu, uint32_t leaf,
			      uint32_t subleaf)
{
	struct x86_regs regs = { 0 };

	if (is_in_range(cpu, leaf))
		read_leaf(cpu, leaf, subleaf, &regs);
	return regs;
}

bool x86_cpu__has_leaf(const struct x86_cpu *cpu, uint32_t leaf)
{
	struct x86_regs regs;

	return is_in_range(cpu, leaf) &&
	       (!cpu->saved || read_leaf(cpu, leaf, 0, &regs));
}

/* Registers hold text with its first character in the low byte. */
static void unpack_text(char *text, const uint32_t *words, size_t nr_words)
{
	for (size_t i = 0; i < 4 * nr_words; i++)
		text[i] = (char)(words[i / 4] >> (8 * (i % 4)));
	text[4 * nr_words] = '\0';
}

static void decode_signature(struct x86_id *id, uint32_t signature)
{
	id->stepping = (int)bit_field(signature, 3, 0);
	id->model = (int)bit_field(signature, 7, 4);
	id->family = (int)bit_field(signature, 11, 8);
	if (id->family == 0xf)
		id->family += (int)bit_field(signature, 27, 20);
	if (id->family >= 6)
		id->model += (int)bit_field(signature, 19, 16) << 4;
}

bool x86_cpu__init(struct x86_cpu *cpu, const struct x86_leaf *saved,
		   size_t nr_saved)
{
	struct x86_regs basic, extended;

	*cpu = (struct x86_cpu){ .saved = saved, .nr_saved = nr_saved };
	if (!read_leaf(cpu, 0, 0, &basic) ||
	    !read_leaf(cpu, LEAF_FEATURES, 0, &cpu->features))
		return false;
	read_leaf(cpu, LEAF_EXTENDED, 0, &extended);
	cpu->max_basic = basic.eax;
	cpu->max_extended = extended.eax;
	unpack_text(cpu->id.vendor,
		    (const uint32_t[]){ basic.ebx, basic.edx, basic.ecx }, 3);
	decode_signature(&cpu->id, cpu->features.eax);
	return true;
}

struct phrase x86_cpu__brand(const struct x86_cpu *cpu)
{
	struct phrase brand;

	for (size_t i = 0; i < NR_BRAND_LEAVES; i++) {
		const struct x86_regs regs =
			x86_cpu__leaf(cpu, LEAF_BRAND + (uint32_t)i, 0);
		const uint32_t words[] = { regs.eax, regs.ebx, regs.ecx,
					   regs.edx };

		unpack_text(brand.text + i * sizeof(words), words, 4);
	}
	return phrase("%s", text__collapse_blanks(brand.text));
}

static bool is_guest(const struct x86_cpu *cpu)
{
	return bit_field(cpu->features.ecx, 31, 31);
}

/* A known hypervisor's name, or NULL with its signature in @signature. */
static const char *hypervisor_at(const struct x86_cpu *cpu, uint32_t leaf,
				 struct phrase *signature)
{
	struct x86_regs regs;
	struct phrase raw;

	read_leaf(cpu, leaf, 0, &regs);
	unpack_text(raw.text,
		    (const uint32_t[]){ regs.ebx, regs.ecx, regs.edx }, 3);
	*signature = phrase("%s", text__collapse_blanks(raw.text));
	for (size_t i = 0; i < ARRAY_SIZE(hypervisors); i++)
		if (!strcmp(signature->text, hypervisors[i].signature))
			return hypervisors[i].name;
	return NULL;
}

struct phrase x86_cpu__hypervisor(const struct x86_cpu *cpu)
{
	struct phrase signature;
	const char *name;

	if (!is_guest(cpu))
		return (struct phrase){ "" };
	/* KVM and Xen move up here when they pose as Hyper-V. */
	name = hypervisor_at(cpu, LEAF_SECOND_HYPERVISOR, &signature);
	if (!name)
		name = hypervisor_at(cpu, LEAF_HYPERVISOR, &signature);
	if (!name)
		name = *signature.text ? signature.text : "unknown";
	return phrase("%s", name);
}

static struct x86_core_kind intel_core_kind(const struct x86_cpu *cpu)
{
	const uint32_t eax = x86_cpu__leaf(cpu, LEAF_INTEL_CORE_KIND, 0).eax;
	const uint32_t kind = bit_field(eax, 31, 24);

	if (kind != INTEL_KIND_ATOM && kind != INTEL_KIND_CORE)
		return (struct x86_core_kind){ 0 };
	return (struct x86_core_kind){
		.role = kind == INTEL_KIND_CORE ? ROLE_PERFORMANCE :
						  ROLE_EFFICIENCY,
		.native_model = bit_field(eax, 23, 0),
		.hybrid = bit_field(
			x86_cpu__leaf(cpu, LEAF_MORE_FEATURES, 0).edx, 15, 15),
	};
}

static struct x86_core_kind amd_core_kind(const struct x86_cpu *cpu)
{
	static const enum core_role roles[16] = { ROLE_PERFORMANCE,
						  ROLE_EFFICIENCY,
						  ROLE_LOW_POWER };
	const struct x86_regs regs = x86_cpu__leaf(cpu, LEAF_AMD_TOPOLOGY, 0);
	const bool heterogeneous = bit_field(regs.eax, 30, 30);

	if (!heterogeneous)
		return (struct x86_core_kind){ 0 };
	return (struct x86_core_kind){
		.role = roles[bit_field(regs.ebx, 31, 28)],
		.hybrid = true,
	};
}

struct x86_core_kind x86_cpu__core_kind(const struct x86_cpu *cpu)
{
	const bool intel = !strcmp(cpu->id.vendor, X86_INTEL);
	struct x86_core_kind kind = intel ? intel_core_kind(cpu) :
					    amd_core_kind(cpu);

	/* A hypervisor hides the kinds, and so does a dump without the leaf. */
	kind.uniform = kind.role == ROLE_UNKNOWN && !kind.hybrid &&
		       !is_guest(cpu) &&
		       x86_cpu__has_leaf(cpu, intel ? LEAF_INTEL_CORE_KIND :
						      LEAF_AMD_TOPOLOGY);
	return kind;
}
