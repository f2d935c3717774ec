/* Finds the hypervisor in registers or firmware, and the PMUs in sysfs. */
#include "arch/system.h"

#include <stdlib.h>
#include <string.h>

#define SYS_PMUS "/sys/bus/event_source/devices"
#define SYS_DMI "/sys/class/dmi/id"
#define SYS_DEVICE_TREE "/sys/firmware/devicetree/base"

/* For machines whose registers do not say. The first that fits wins. */
static const struct {
	const char *path, *text, *name;
} firmware_signs[] = {
	{ "/sys/hypervisor/type", "xen", "Xen" },
	{ SYS_DEVICE_TREE "/hypervisor/compatible", "xen", "Xen" },
	{ SYS_DEVICE_TREE "/hypervisor/compatible", "kvm", "KVM" },
	{ SYS_DEVICE_TREE "/hypervisor/compatible", "vmware", "VMware" },
	{ SYS_DMI "/product_name", "KVM", "KVM" },
	{ SYS_DMI "/product_name", "VMware", "VMware" },
	{ SYS_DMI "/product_name", "VirtualBox", "VirtualBox" },
	{ SYS_DMI "/product_name", "Parallels", "Parallels" },
	{ SYS_DMI "/product_name", "Apple Virtualization", "Apple" },
	{ SYS_DMI "/product_name", "Google Compute Engine", "Google" },
	{ SYS_DMI "/sys_vendor", "QEMU", "QEMU" },
	{ SYS_DMI "/product_name", "Virtual Machine", "Microsoft" },
	/* Amazon's bare-metal instances have the same vendor as its guests. */
	{ SYS_DMI "/product_name", ".metal", "" },
	{ SYS_DMI "/sys_vendor", "Amazon EC2", "Amazon" },
	{ SYS_DEVICE_TREE "/compatible", "linux,dummy-virt", "unknown" },
	{ SYS_DEVICE_TREE "/compatible", "riscv-virtio", "QEMU" },
	/* s390 lists every layer, and the innermost is the one wanted. */
	{ "/proc/sysinfo", "Control Program: KVM", "KVM" },
	{ "/proc/sysinfo", "Control Program: z/VM", "z/VM" },
	{ "/proc/sysinfo", "LPAR Characteristics:", "PR/SM" },
};

static const char *named_by_firmware(struct sysroot *root)
{
	const char *path = "", *text = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(firmware_signs); i++) {
		if (strcmp(path, firmware_signs[i].path) != 0) {
			path = firmware_signs[i].path;
			text = sysroot__text(root, "%s", path);
		}
		if (text && strstr(text, firmware_signs[i].text))
			return firmware_signs[i].name;
	}
	return "";
}

struct phrase platform__hypervisor(struct system *system)
{
	struct x86_cpu cpu;
	const char *name;

	if (system->kind == SYSTEM_DUMP ?
		    system__x86_cpu(system, cpuset__first(&system->online),
				    &cpu) :
		    system->kind == SYSTEM_LIVE && x86_cpu__init(&cpu, NULL, 0))
		return x86_cpu__hypervisor(&cpu);

	name = named_by_firmware(&system->root);
	if (!*name && system__id_kind(system) != ID_ARM)
		name = system__cpuinfo(system)->hypervisor;
	return phrase("%s", name ? name : "");
}

static char *copy_attribute(struct sysroot *root, const char *pmu,
			    const char *file)
{
	const char *text = sysroot__text(root, SYS_PMUS "/%s/%s", pmu, file);

	return text ? xstrndup(text, NAME_MAX) : NULL;
}

static char *copy_cpus(struct sysroot *root, const char *pmu, const char *file)
{
	const char *text = sysroot__text(root, SYS_PMUS "/%s/%s", pmu, file);
	struct cpuset cpus;

	/* A few drivers write a hex mask, which is no fault of a capture. */
	return text && cpuset__parse(&cpus, text) ? cpuset__format(&cpus) :
						    NULL;
}

/* The kernel's own, which have no CPUs or identifier to look for. */
static bool is_software(const char *name)
{
	static const char *const names[] = { "breakpoint", "kprobe", "software",
					     "tracepoint", "uprobe" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

static struct pmu read_pmu(struct system *system, const char *name)
{
	struct sysroot *root = &system->root;
	struct pmu pmu = { .name = xstrdup(name) };

	if (is_software(name))
		return pmu;
	pmu.cpus = copy_cpus(root, name, "cpus");
	/* As in perf: a core PMU has one of these names, or lists its CPUs. */
	pmu.is_core = pmu.cpus || !strcmp(name, "cpu") ||
		      !strcmp(name, "cpum_cf");
	if (!pmu.cpus)
		pmu.cpus = pmu.is_core ? cpuset__format(&system->online) :
					 copy_cpus(root, name, "cpumask");
	pmu.identifier = copy_attribute(root, name, "identifier");
	if (!pmu.identifier && pmu.is_core)
		pmu.identifier = copy_attribute(root, name, "caps/pmu_name");
	return pmu;
}

void pmus__read(struct pmus *pmus, struct system *system)
{
	struct name_list list;

	if (system->kind == SYSTEM_DUMP)
		return;
	pmus->known = sysroot__list(&system->root, SYS_PMUS, &list);
	for (size_t i = 0; i < list.nr; i++)
		array_push(pmus->items, pmus->nr,
			   read_pmu(system, list.names[i]));
	name_list__exit(&list);
}

void pmus__exit(struct pmus *pmus)
{
	for (size_t i = 0; i < pmus->nr; i++) {
		free(pmus->items[i].name);
		free(pmus->items[i].cpus);
		free(pmus->items[i].identifier);
	}
	free(pmus->items);
}
