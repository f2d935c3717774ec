/*
 * x86 vendors and parts. The facts come from:
 *
 * - Intel's newest models and AMD's ranges of Zen models: patches posted for
 *   Linux's intel-family.h and amd.c up to November 2026, some not yet
 * released.
 * - Intel's hybrid models and native model ids: mapfile.csv of Intel's perfmon.
 * - Zhaoxin's KH-50000 and KX-8000: patches to deepin's kernel.
 *
 * The other codenames, older models, and the Hygon and older Zhaoxin rows are
 * model-written from general knowledge. Those for which a real dump was at hand
 * were compared with the names that cpuid 20230120 and libcpuid give.
 */
#include "arch/id.h"

#include <string.h>

#define NO_STEPPING (-1)
#define STEPPINGS(family, model, first, last) family, model, model, first, last
#define MODELS(family, first, last) \
	family, first, last, NO_STEPPING, X86_STEPPING_MAX
#define MODEL(family, model) MODELS(family, model, model)

/* The first row that fits wins. */
struct x86_part {
	int family, first_model, last_model, first_stepping, last_stepping;
	const char *codename;
	const char *core;
	const char *efficiency_core; /* if the part mixes two kinds */
};

static const struct x86_part intel_parts[] = {
	{ MODEL(6, 0x0f), "Merom", "Core", NULL },
	{ MODEL(6, 0x16), "Merom", "Core", NULL },
	{ MODEL(6, 0x17), "Penryn", "Penryn", NULL },
	{ MODEL(6, 0x1d), "Dunnington", "Penryn", NULL },
	{ MODEL(6, 0x1a), "Nehalem-EP", "Nehalem", NULL },
	{ MODEL(6, 0x1e), "Lynnfield", "Nehalem", NULL },
	{ MODEL(6, 0x1f), "Havendale", "Nehalem", NULL },
	{ MODEL(6, 0x2e), "Nehalem-EX", "Nehalem", NULL },
	{ MODEL(6, 0x25), "Arrandale/Clarkdale", "Westmere", NULL },
	{ MODEL(6, 0x2c), "Westmere-EP", "Westmere", NULL },
	{ MODEL(6, 0x2f), "Westmere-EX", "Westmere", NULL },
	{ MODEL(6, 0x2a), "Sandy Bridge", "Sandy Bridge", NULL },
	{ MODEL(6, 0x2d), "Sandy Bridge-EP", "Sandy Bridge", NULL },
	{ MODEL(6, 0x3a), "Ivy Bridge", "Ivy Bridge", NULL },
	{ MODEL(6, 0x3e), "Ivy Bridge-EP", "Ivy Bridge", NULL },
	{ MODEL(6, 0x3c), "Haswell", "Haswell", NULL },
	{ MODEL(6, 0x3f), "Haswell-EP", "Haswell", NULL },
	{ MODEL(6, 0x45), "Haswell-ULT", "Haswell", NULL },
	{ MODEL(6, 0x46), "Haswell-H", "Haswell", NULL },
	{ MODEL(6, 0x3d), "Broadwell", "Broadwell", NULL },
	{ MODEL(6, 0x47), "Broadwell-H", "Broadwell", NULL },
	{ MODEL(6, 0x4f), "Broadwell-EP", "Broadwell", NULL },
	{ MODEL(6, 0x56), "Broadwell-DE", "Broadwell", NULL },
	{ MODEL(6, 0x4e), "Skylake", "Skylake", NULL },
	{ MODEL(6, 0x5e), "Skylake", "Skylake", NULL },
	{ STEPPINGS(6, 0x55, 0, 4), "Skylake-SP", "Skylake", NULL },
	{ STEPPINGS(6, 0x55, 5, 7), "Cascade Lake", "Skylake", NULL },
	{ STEPPINGS(6, 0x55, 10, 11), "Cooper Lake", "Skylake", NULL },
	{ MODEL(6, 0x55), "Skylake-SP/Cascade Lake/Cooper Lake", "Skylake",
	  NULL },
	{ STEPPINGS(6, 0x8e, 9, 9), "Kaby Lake/Amber Lake", "Skylake", NULL },
	{ STEPPINGS(6, 0x8e, 10, 10), "Kaby Lake R/Coffee Lake", "Skylake",
	  NULL },
	{ STEPPINGS(6, 0x8e, 11, 11), "Whiskey Lake", "Skylake", NULL },
	{ STEPPINGS(6, 0x8e, 12, 12), "Whiskey Lake/Comet Lake/Amber Lake",
	  "Skylake", NULL },
	{ MODEL(6, 0x8e), "Kaby Lake", "Skylake", NULL },
	{ STEPPINGS(6, 0x9e, 10, 13), "Coffee Lake", "Skylake", NULL },
	{ MODEL(6, 0x9e), "Kaby Lake", "Skylake", NULL },
	{ MODEL(6, 0xa5), "Comet Lake", "Skylake", NULL },
	{ MODEL(6, 0xa6), "Comet Lake", "Skylake", NULL },
	{ MODEL(6, 0x66), "Cannon Lake", "Palm Cove", NULL },
	{ MODEL(6, 0x6a), "Ice Lake-SP", "Sunny Cove", NULL },
	{ MODEL(6, 0x6c), "Ice Lake-D", "Sunny Cove", NULL },
	{ MODEL(6, 0x7d), "Ice Lake", "Sunny Cove", NULL },
	{ MODEL(6, 0x7e), "Ice Lake", "Sunny Cove", NULL },
	{ MODEL(6, 0x9d), "Ice Lake NNP-I", "Sunny Cove", NULL },
	{ MODEL(6, 0xa7), "Rocket Lake", "Cypress Cove", NULL },
	{ MODEL(6, 0x8c), "Tiger Lake", "Willow Cove", NULL },
	{ MODEL(6, 0x8d), "Tiger Lake", "Willow Cove", NULL },
	{ MODEL(6, 0x8f), "Sapphire Rapids", "Golden Cove", NULL },
	{ MODEL(6, 0xcf), "Emerald Rapids", "Raptor Cove", NULL },
	{ MODEL(6, 0xad), "Granite Rapids", "Redwood Cove", NULL },
	{ MODEL(6, 0xae), "Granite Rapids-D", "Redwood Cove", NULL },
	{ MODEL(6, 0xd7), "Bartlett Lake", "Raptor Cove", NULL },
	{ MODEL(19, 0x01), "Diamond Rapids", "Panther Cove", NULL },
	{ MODEL(19, 0x08), "Coral Rapids", NULL, NULL },

	/* Hybrid */
	{ MODEL(6, 0x8a), "Lakefield", "Sunny Cove", "Tremont" },
	{ MODEL(6, 0x97), "Alder Lake", "Golden Cove", "Gracemont" },
	{ MODEL(6, 0x9a), "Alder Lake", "Golden Cove", "Gracemont" },
	{ MODEL(6, 0xb7), "Raptor Lake", "Raptor Cove", "Gracemont" },
	{ MODEL(6, 0xba), "Raptor Lake", "Raptor Cove", "Gracemont" },
	{ MODEL(6, 0xbf), "Raptor Lake", "Raptor Cove", "Gracemont" },
	{ MODEL(6, 0xaa), "Meteor Lake", "Redwood Cove", "Crestmont" },
	{ MODEL(6, 0xac), "Meteor Lake", "Redwood Cove", "Crestmont" },
	{ MODEL(6, 0xb5), "Arrow Lake-U", "Redwood Cove", "Crestmont" },
	{ MODEL(6, 0xc5), "Arrow Lake-H", "Lion Cove", "Skymont" },
	{ MODEL(6, 0xc6), "Arrow Lake", "Lion Cove", "Skymont" },
	{ MODEL(6, 0xbd), "Lunar Lake", "Lion Cove", "Skymont" },
	{ MODEL(6, 0xcc), "Panther Lake", "Cougar Cove", "Darkmont" },
	{ MODEL(6, 0xe5), "Panther Lake", "Cougar Cove", "Darkmont" },
	{ MODEL(6, 0xd5), "Wildcat Lake", "Cougar Cove", "Darkmont" },
	{ MODEL(18, 0x01), "Nova Lake", "Coyote Cove", "Arctic Wolf" },
	{ MODEL(18, 0x03), "Nova Lake", "Coyote Cove", "Arctic Wolf" },
	{ MODEL(18, 0x06), "Razor Lake", NULL, NULL },
	{ MODEL(18, 0x07), "Razor Lake", NULL, NULL },
	{ MODEL(18, 0x09), "Razor Lake", NULL, NULL },
	{ MODEL(18, 0x0a), "Razor Lake", NULL, NULL },

	/* Atom and Xeon Phi */
	{ MODEL(6, 0x1c), "Diamondville/Pineview", "Bonnell", NULL },
	{ MODEL(6, 0x26), "Lincroft", "Bonnell", NULL },
	{ MODEL(6, 0x27), "Penwell", "Saltwell", NULL },
	{ MODEL(6, 0x35), "Cloverview", "Saltwell", NULL },
	{ MODEL(6, 0x36), "Cedarview", "Saltwell", NULL },
	{ MODEL(6, 0x37), "Bay Trail", "Silvermont", NULL },
	{ MODEL(6, 0x4a), "Merrifield", "Silvermont", NULL },
	{ MODEL(6, 0x4d), "Avoton", "Silvermont", NULL },
	{ MODEL(6, 0x5a), "Moorefield", "Silvermont", NULL },
	{ MODEL(6, 0x5d), "SoFIA", "Silvermont", NULL },
	{ MODEL(6, 0x4c), "Cherry Trail/Braswell", "Airmont", NULL },
	{ MODEL(6, 0x75), "Lightning Mountain", "Airmont", NULL },
	{ MODEL(6, 0x5c), "Apollo Lake", "Goldmont", NULL },
	{ MODEL(6, 0x5f), "Denverton", "Goldmont", NULL },
	{ MODEL(6, 0x7a), "Gemini Lake", "Goldmont Plus", NULL },
	{ MODEL(6, 0x86), "Snow Ridge", "Tremont", NULL },
	{ MODEL(6, 0x96), "Elkhart Lake", "Tremont", NULL },
	{ MODEL(6, 0x9c), "Jasper Lake", "Tremont", NULL },
	{ MODEL(6, 0xbe), "Alder Lake-N", "Gracemont", NULL },
	{ MODEL(6, 0xaf), "Sierra Forest", "Crestmont", NULL },
	{ MODEL(6, 0xb6), "Grand Ridge", "Crestmont", NULL },
	{ MODEL(6, 0xdd), "Clearwater Forest", "Darkmont", NULL },
	{ MODEL(6, 0x57), "Knights Landing", "Knights Landing", NULL },
	{ MODEL(6, 0x85), "Knights Mill", "Knights Landing", NULL },
	{ MODEL(11, 0x01), "Knights Corner", "Knights Corner", NULL },

	/* Pentium 4 */
	{ MODELS(15, 0x00, 0x01), "Willamette", "NetBurst", NULL },
	{ MODEL(15, 0x02), "Northwood", "NetBurst", NULL },
	{ MODELS(15, 0x03, 0x04), "Prescott", "NetBurst", NULL },
	{ MODEL(15, 0x06), "Cedar Mill/Presler/Tulsa", "NetBurst", NULL },
	{ 0 },
};

static const struct x86_part amd_parts[] = {
	{ MODELS(15, 0x00, 0xff), NULL, "K8", NULL },
	{ MODEL(16, 0x02), "Barcelona/Agena", "K10", NULL },
	{ MODEL(16, 0x04), "Shanghai/Deneb", "K10", NULL },
	{ MODEL(16, 0x05), "Propus", "K10", NULL },
	{ MODEL(16, 0x06), "Regor", "K10", NULL },
	{ MODEL(16, 0x08), "Istanbul/Lisbon", "K10", NULL },
	{ MODEL(16, 0x09), "Magny-Cours", "K10", NULL },
	{ MODEL(16, 0x0a), "Thuban", "K10", NULL },
	{ MODEL(17, 0x03), "Griffin", "K8", NULL },
	{ MODELS(18, 0x00, 0x01), "Llano", "K10", NULL },
	{ MODELS(20, 0x01, 0x02), "Ontario/Zacate", "Bobcat", NULL },
	{ MODELS(21, 0x00, 0x01), "Interlagos/Zambezi", "Bulldozer", NULL },
	{ MODEL(21, 0x02), "Abu Dhabi/Vishera", "Piledriver", NULL },
	{ MODEL(21, 0x10), "Trinity", "Piledriver", NULL },
	{ MODEL(21, 0x13), "Richland", "Piledriver", NULL },
	{ MODEL(21, 0x30), "Kaveri", "Steamroller", NULL },
	{ MODEL(21, 0x38), "Godavari", "Steamroller", NULL },
	{ MODEL(21, 0x60), "Carrizo", "Excavator", NULL },
	{ MODEL(21, 0x65), "Bristol Ridge", "Excavator", NULL },
	{ MODEL(21, 0x70), "Stoney Ridge", "Excavator", NULL },
	{ MODEL(22, 0x00), "Kabini", "Jaguar", NULL },
	{ MODEL(22, 0x30), "Beema/Mullins", "Puma", NULL },

	/* Each family's named parts, then Linux's ranges for each core */
	{ MODEL(23, 0x01), "Naples/Summit Ridge", "Zen", NULL },
	{ MODEL(23, 0x08), "Pinnacle Ridge/Colfax", "Zen+", NULL },
	{ MODEL(23, 0x11), "Raven Ridge", "Zen", NULL },
	{ MODEL(23, 0x18), "Picasso", "Zen+", NULL },
	{ MODEL(23, 0x20), "Dali", "Zen", NULL },
	{ MODELS(23, 0x30, 0x31), "Rome/Castle Peak", "Zen 2", NULL },
	{ MODEL(23, 0x60), "Renoir", "Zen 2", NULL },
	{ MODEL(23, 0x68), "Lucienne", "Zen 2", NULL },
	{ MODEL(23, 0x71), "Matisse", "Zen 2", NULL },
	{ MODELS(23, 0x90, 0x91), "Van Gogh", "Zen 2", NULL },
	{ MODEL(23, 0xa0), "Mendocino", "Zen 2", NULL },
	{ MODELS(23, 0x00, 0x2f), NULL, "Zen", NULL },
	{ MODELS(23, 0x50, 0x5f), NULL, "Zen", NULL },
	{ MODELS(23, 0x30, 0x4f), NULL, "Zen 2", NULL },
	{ MODELS(23, 0x60, 0x7f), NULL, "Zen 2", NULL },
	{ MODEL(23, 0x84), NULL, "Zen 2", NULL },
	{ MODELS(23, 0xa0, 0xaf), NULL, "Zen 2", NULL },
	{ MODELS(25, 0x00, 0x01), "Milan", "Zen 3", NULL },
	{ MODEL(25, 0x08), "Chagall", "Zen 3", NULL },
	{ MODELS(25, 0x10, 0x11), "Genoa", "Zen 4", NULL },
	{ MODEL(25, 0x18), "Storm Peak", "Zen 4", NULL },
	{ MODELS(25, 0x20, 0x21), "Vermeer", "Zen 3", NULL },
	{ MODEL(25, 0x30), "Trento", "Zen 3", NULL },
	{ MODELS(25, 0x40, 0x44), "Rembrandt", "Zen 3+", NULL },
	{ MODEL(25, 0x50), "Cezanne/Barcelo", "Zen 3", NULL },
	{ MODELS(25, 0x60, 0x61), "Raphael", "Zen 4", NULL },
	{ MODEL(25, 0x74), "Phoenix", "Zen 4", NULL },
	{ MODEL(25, 0x75), "Phoenix/Hawk Point", "Zen 4", NULL },
	{ MODEL(25, 0x78), "Phoenix 2", "Zen 4", "Zen 4c" },
	{ MODEL(25, 0x7c), "Hawk Point 2", "Zen 4", "Zen 4c" },
	{ MODEL(25, 0x90), "MI300A", "Zen 4", NULL },
	{ MODEL(25, 0xa0), "Bergamo/Siena", "Zen 4c", NULL },
	{ MODELS(25, 0x00, 0x0f), NULL, "Zen 3", NULL },
	{ MODELS(25, 0x20, 0x5f), NULL, "Zen 3", NULL },
	{ MODELS(25, 0x10, 0x1f), NULL, "Zen 4", NULL },
	{ MODELS(25, 0x60, 0xaf), NULL, "Zen 4", NULL },
	{ MODELS(26, 0x00, 0x02), "Turin", "Zen 5", NULL },
	{ MODEL(26, 0x08), "Shimada Peak", "Zen 5", NULL },
	{ MODELS(26, 0x10, 0x11), "Turin Dense", "Zen 5c", NULL },
	{ MODELS(26, 0x20, 0x24), "Strix Point", "Zen 5", "Zen 5c" },
	{ MODELS(26, 0x40, 0x44), "Granite Ridge", "Zen 5", NULL },
	{ MODELS(26, 0x50, 0x51), "Venice", "Zen 6", NULL },
	{ MODELS(26, 0x60, 0x68), "Krackan Point", "Zen 5", "Zen 5c" },
	{ MODEL(26, 0x70), "Strix Halo", "Zen 5", NULL },
	{ MODELS(26, 0x00, 0x2f), NULL, "Zen 5", NULL },
	{ MODELS(26, 0x40, 0x4f), NULL, "Zen 5", NULL },
	{ MODELS(26, 0x60, 0x7f), NULL, "Zen 5", NULL },
	{ MODELS(26, 0xd0, 0xd7), NULL, "Zen 5", NULL },
	{ MODELS(26, 0x50, 0x5f), NULL, "Zen 6", NULL },
	{ MODELS(26, 0x80, 0xaf), NULL, "Zen 6", NULL },
	{ MODELS(26, 0xc0, 0xcf), NULL, "Zen 6", NULL },
	{ MODELS(26, 0xd8, 0xef), NULL, "Zen 6", NULL },
	{ 0 },
};

static const struct x86_part hygon_parts[] = {
	{ MODELS(24, 0x00, 0x03), "Dhyana", "Zen", NULL },
	{ MODELS(24, 0x04, 0x08), NULL, "C86-4G", NULL },
	{ 0 },
};

static const struct x86_part zhaoxin_parts[] = {
	{ STEPPINGS(6, 0x0f, 14, 14), "ZX-C", "ZhangJiang", NULL },
	{ MODEL(6, 0x0f), "Nano", "Isaiah", NULL },
	{ MODEL(6, 0x19), "ZX-C+", "ZhangJiang", NULL },
	{ MODEL(6, 0x47), "CHA", "CNS", NULL },
	{ MODEL(7, 0x1b), "KX-5000/KH-20000", "WuDaoKou", NULL },
	{ MODEL(7, 0x3b), "KX-6000/KH-30000", "LuJiaZui", NULL },
	{ MODEL(7, 0x5b), "KH-40000", "YongFeng", NULL },
	{ MODEL(7, 0x6b), "KX-7000", "ShiJiDaDao", NULL },
	{ MODEL(7, 0x7b), "KH-50000", NULL, NULL },
	{ MODEL(7, 0x8b), "KX-8000", NULL, NULL },
	{ 0 },
};

static const struct x86_vendor {
	const char *spelling, *trimmed;
	const struct x86_part *parts;
} vendors[] = {
	{ X86_INTEL, X86_INTEL, intel_parts },
	{ X86_AMD, X86_AMD, amd_parts },
	{ X86_HYGON, X86_HYGON, hygon_parts },
	{ "CentaurHauls", "CentaurHauls", zhaoxin_parts },
	{ "  Shanghai  ", "Shanghai", zhaoxin_parts },
};

/* By the native model id of leaf 0x1A: one part can hold two of them. */
static const char *const atom_cores[] = {
	[1] = "Gracemont", [2] = "Crestmont",	[3] = "Skymont",
	[4] = "Darkmont",  [5] = "Arctic Wolf",
};

static const struct x86_vendor *find_vendor(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (!strcasecmp(name, vendors[i].spelling) ||
		    !strcasecmp(name, vendors[i].trimmed))
			return &vendors[i];
	return NULL;
}

const char *x86__vendor_spelling(const char *name)
{
	const struct x86_vendor *vendor = find_vendor(name);

	return vendor ? vendor->spelling : NULL;
}

static const struct x86_part *find_part(const struct x86_id *id)
{
	const struct x86_vendor *vendor = find_vendor(id->vendor);

	if (!vendor)
		return NULL;
	for (const struct x86_part *part = vendor->parts; part->family; part++)
		if (id->family == part->family &&
		    id->model >= part->first_model &&
		    id->model <= part->last_model &&
		    id->stepping >= part->first_stepping &&
		    id->stepping <= part->last_stepping)
			return part;
	return NULL;
}

struct part_names x86__names(const struct x86_id *id, enum core_role role,
			     uint32_t native_model)
{
	const struct x86_part *part = find_part(id);
	struct part_names names = { .vendor = id->vendor,
				    .codename = part ? part->codename : NULL };

	if (!part || !part->core)
		return names;
	if (!part->efficiency_core || role == ROLE_PERFORMANCE)
		names.microarchitecture = phrase("%s", part->core);
	else if (role == ROLE_UNKNOWN)
		names.microarchitecture = phrase("%s or %s", part->core,
						 part->efficiency_core);
	else if (native_model && native_model < ARRAY_SIZE(atom_cores))
		names.microarchitecture = phrase("%s",
						 atom_cores[native_model]);
	else
		names.microarchitecture = phrase("%s", part->efficiency_core);
	return names;
}
