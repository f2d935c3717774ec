/*
 * Deals with the two ends of a cpuinfo. A value moves to another block only
 * where some kernel gives it once for several CPUs.
 */
#include "arch/cpuinfo.h"

#include <string.h>

#define ARM_QUALCOMM 0x51
#define ARM_CORTEX_A9 0xc09

/* Whether @block says nothing, apart from @key, that @other does not. */
static bool agrees_apart_from(const struct cpuinfo_block *block,
			      const struct cpuinfo_block *other,
			      enum cpuinfo_key key)
{
	/* Equal values of neighbouring blocks share one string. */
	for (int i = 0; i < NR_CPUINFO_KEYS; i++)
		if (i != (int)key && block->values[i] &&
		    block->values[i] != other->values[i])
			return false;
	return true;
}

enum doubt {
	VALUE_WHOLE,
	VALUE_PROBABLY_WHOLE,
	VALUE_UNUSABLE,
};

/* For a value with no newline after it, and no earlier CPU to compare with. */
static enum doubt judge_alone(const struct cpuinfo_block *block,
			      enum cpuinfo_key key)
{
	const int number = cpuinfo_block__number(block, key, INT_MAX);

	switch (key) {
	case CPUINFO_ARM_REVISION:
		/*
		 * Many a whole paste ends so, and "1" can only be the start of
		 * 10 to 15, which few designs have reached.
		 */
		if (number != 1)
			return VALUE_WHOLE;
		return cpuinfo_block__number(block, CPUINFO_ARM_IMPLEMENTER,
					     0xff) == ARM_QUALCOMM ||
				       cpuinfo_block__number(block,
							     CPUINFO_ARM_PART,
							     0xfff) ==
					       ARM_CORTEX_A9 ?
			       VALUE_UNUSABLE :
			       VALUE_PROBABLY_WHOLE;
	case CPUINFO_STEPPING:
		return number == 0 || number > 1 ? VALUE_WHOLE : VALUE_UNUSABLE;
	case CPUINFO_MODEL:
		return number > X86_MODEL_MAX / 10 || number < 0 ?
			       VALUE_WHOLE :
			       VALUE_UNUSABLE;
	case CPUINFO_ARM_PART:
	case CPUINFO_LINE_SIZE:
		return VALUE_WHOLE;
	case CPUINFO_VENDOR:
	case CPUINFO_MODEL_NAME:
	case CPUINFO_ARM_IMPLEMENTER:
		return VALUE_UNUSABLE;
	default:
		return VALUE_PROBABLY_WHOLE;
	}
}

static enum doubt judge(const struct cpuinfo_block *block, enum cpuinfo_key key,
			bool lacks_newline)
{
	const char *value = block->values[key], *before = block[-1].values[key];

	/* The kernel always writes three digits. */
	if (key == CPUINFO_ARM_PART && strlen(value) < strlen("0x000"))
		return VALUE_UNUSABLE;
	if (before && agrees_apart_from(block, block - 1, key) &&
	    text__starts_with(before, value))
		return value == before ? VALUE_WHOLE : VALUE_UNUSABLE;
	return lacks_newline ? judge_alone(block, key) : VALUE_WHOLE;
}

void cpuinfo__check_last_value(struct cpuinfo *info, enum cpuinfo_key key,
			       bool lacks_newline)
{
	struct cpuinfo_block *last = &info->blocks[info->nr_blocks - 1];
	const char *before;
	enum doubt doubt;

	if (key == CPUINFO_PROCESSOR) {
		/* "processor : 1" may be what is left of "processor : 12". */
		if (last->cpu == CPUINFO_NO_CPU || last->cpu < last[-1].cpu ||
		    (lacks_newline && last->cpu != last[-1].cpu + 1)) {
			if (last->cpu != CPUINFO_NO_CPU)
				cpuset__remove(&info->cpus, last->cpu);
			info->nr_blocks--;
			info->is_cut_short = true;
		}
		return;
	}
	/* In joined lines, the start of the next key runs into the value. */
	before = last[-1].values[key];
	if (before && text__starts_with(last->values[key], before) &&
	    last->values[key][strlen(before)] == ' ') {
		last->values[key] = before;
		info->is_cut_short = true;
	}
	doubt = judge(last, key, lacks_newline);
	info->may_end_mid_line = doubt == VALUE_PROBABLY_WHOLE;
	if (doubt == VALUE_UNUSABLE) {
		last->values[key] = NULL;
		info->is_cut_short = true;
		/* On POWER that line follows the last CPU, and is for all. */
		last->is_cut |= key != CPUINFO_MODEL;
	}
}

static bool has_arm_lines(const struct cpuinfo_block *block)
{
	for (int key = CPUINFO_ARM_IMPLEMENTER; key <= CPUINFO_ARM_REVISION;
	     key++)
		if (block->values[key])
			return true;
	return false;
}

/* Old Arm kernels list several CPUs and then give their id once. */
static void share_arm_ids(struct cpuinfo *info)
{
	for (size_t i = info->nr_blocks - 1; i > 1; i--) {
		struct cpuinfo_block *earlier = &info->blocks[i - 1];

		if (earlier->cpu == CPUINFO_NO_CPU || earlier->is_cut ||
		    earlier->cpu > info->blocks[i].cpu ||
		    has_arm_lines(earlier))
			continue;
		for (int key = CPUINFO_ARM_IMPLEMENTER;
		     key <= CPUINFO_ARM_REVISION; key++)
			earlier->values[key] = info->blocks[i].values[key];
	}
}

/* Gives all CPUs those of the head's lines that none of them has. */
static void share_head(struct cpuinfo *info, size_t first, bool with_unlisted)
{
	const struct cpuinfo_block *head = &info->blocks[first - 1];

	for (int key = 0; key < NR_CPUINFO_KEYS; key++) {
		size_t i = first;

		while (i < info->nr_blocks && !info->blocks[i].values[key])
			i++;
		if (i < info->nr_blocks)
			continue;
		for (i = first; i < info->nr_blocks; i++)
			info->blocks[i].values[key] = head->values[key];
		if (with_unlisted)
			info->blocks[0].values[key] = head->values[key];
	}
}

/* Lines before the first number are for all CPUs, or end a lost block. */
static void place_head(struct cpuinfo *info)
{
	const bool is_for_all = info->arch && (!strcmp(info->arch, "s390") ||
					       !strcmp(info->arch, "sparc"));
	struct cpu_id id;
	size_t first = 1;

	while (first < info->nr_blocks &&
	       info->blocks[first].cpu == CPUINFO_NO_CPU)
		first++;
	if (first == 1 || first == info->nr_blocks)
		return;

	if (is_for_all || (first == 2 && !info->blocks[first].cpu &&
			   info->id_kind != ID_NONE)) {
		share_head(info, first, is_for_all);
	} else if (first == 2 && cpuset__first(&info->cpus) == 1 &&
		   (info->id_kind == ID_NONE ?
			    cpuinfo_block__covers(&info->blocks[1],
						  &info->blocks[2]) :
			    cpuinfo__id(info, &info->blocks[1], &id) ==
				    ID_WHOLE)) {
		cpuinfo__assign(info, 1, 0);
		info->lacks_first_line = true;
	}
}

static bool omits_stepping(const struct cpuinfo *info)
{
	size_t nr_models = 0;

	if (info->id_kind != ID_X86 || cpuinfo__any(info, CPUINFO_STEPPING))
		return false;
	for (size_t i = 1; i < info->nr_blocks; i++) {
		const struct cpuinfo_block *block = &info->blocks[i];

		if (!block->values[CPUINFO_MODEL] || block->is_cut)
			continue;
		/*
		 * The line size follows the stepping, so that was absent, not
		 * cut off.
		 */
		if (++nr_models > 1 || block->values[CPUINFO_LINE_SIZE])
			return true;
	}
	return false;
}

/*
 * Finds a cut at the end of a line: the last block lacks keys of the one
 * before.
 */
static void check_last_block(struct cpuinfo *info)
{
	struct cpuinfo_block *last = &info->blocks[info->nr_blocks - 1];
	const bool is_prose = last->cpu == CPUINFO_NO_CPU &&
			      !cpuset__empty(&info->cpus);

	if (info->nr_blocks > 2 && !is_prose &&
	    cpuinfo_block__covers(last - 1, last) &&
	    !cpuinfo_block__covers(last, last - 1))
		last->is_cut = info->is_cut_short = true;
}

void cpuinfo__repair(struct cpuinfo *info)
{
	if (info->id_kind == ID_ARM)
		share_arm_ids(info);
	info->omits_stepping = omits_stepping(info);
	place_head(info);
	check_last_block(info);
}
