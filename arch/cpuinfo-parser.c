/*
 * Sorts fields into blocks. Blank lines mean nothing, since pastes lose and
 * double them: a block starts at a CPU's number, or where a key comes again.
 */
#include "arch/cpuinfo.h"

#include <string.h>

#include "arch/cpuinfo-fields.h"

#define MAX_BLOCKS (2 * (size_t)CPUSET_MAX)
/*
 * Flags are read only up to the first CPU's block, as later ones repeat them.
 */
#define BLOCKS_WITH_FLAGS_READ 3

static int start_block(struct cpuinfo_parser *parser, int cpu)
{
	struct cpuinfo *info = parser->info;

	if (info->nr_blocks > MAX_BLOCKS)
		return fail(
			"%s:%zu: more than the limit of %zu entries for CPUs",
			parser->lines->name, parser->lines->number, MAX_BLOCKS);
	parser->block = info->nr_blocks;
	array_push(info->blocks, info->nr_blocks, (struct cpuinfo_block){ 0 });
	cpuinfo__assign(info, parser->block, cpu);
	return 0;
}

static bool is_digits(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static int store(struct cpuinfo_parser *parser, enum cpuinfo_key key,
		 char *value)
{
	struct cpuinfo *info = parser->info;
	const bool repeats = info->blocks[parser->block].values[key];
	const char *before;

	value = text__collapse_blanks(value);
	/* s390 gives each CPU's machine twice. */
	if (!*value || (repeats && key == CPUINFO_MACHINE))
		return 0;
	/* Other keys come again in prose, and in a board's description. */
	if (repeats && !cpuset__empty(&info->cpus) &&
	    (key == CPUINFO_ARM_PART || key == CPUINFO_ARM_REVISION ||
	     key == CPUINFO_STEPPING || key == CPUINFO_ISA))
		info->is_spliced = true;
	if ((repeats || !parser->block) && start_block(parser, CPUINFO_NO_CPU))
		return -1;

	before = info->blocks[parser->block - 1].values[key];
	if (!before || strcmp(before, value) != 0) {
		array_push(info->strings, info->nr_strings, xstrdup(value));
		before = info->strings[info->nr_strings - 1];
	}
	info->blocks[parser->block].values[key] = before;
	info->has_fields = true;
	parser->ending.key = key;
	parser->ending.is_last = true;
	return 0;
}

/* s390 packs fields into a value: "level=1 type=Data line_size=256". */
static int store_packed(struct cpuinfo_parser *parser, enum cpuinfo_key key,
			char *value, const char *label)
{
	char *field = strstr(value, label);

	if (!field)
		return 0;
	field += strlen(label);
	field[strcspn(field, " ,")] = '\0';
	return store(parser, key, field);
}

static int enter_cpu(struct cpuinfo_parser *parser, enum cpuinfo_key key,
		     const char *digits)
{
	struct cpuinfo *info = parser->info;
	int64_t cpu;

	if (!parse_integer(digits, &cpu) || cpu >= CPUSET_MAX)
		return fail("%s:%zu: CPU number '%s' is not in 0 to %d",
			    parser->lines->name, parser->lines->number, digits,
			    CPUSET_MAX - 1);
	info->has_fields = true;
	info->is_spliced |= parser->after_ellipsis && cpu &&
			    !cpuset__has(&info->cpus, (int)cpu - 1);
	parser->after_ellipsis = false;
	parser->ending.key = CPUINFO_PROCESSOR;
	parser->ending.is_last = key == CPUINFO_PROCESSOR;
	if (!cpuset__has(&info->cpus, (int)cpu))
		return start_block(parser, (int)cpu);
	/* s390 goes through its CPUs twice. */
	if (key == CPUINFO_S390_CPU) {
		parser->block = info->block_of_cpu[cpu];
		return 0;
	}
	info->is_spliced = true;
	return start_block(parser, CPUINFO_NO_CPU);
}

static void read_flags(struct cpuinfo_parser *parser, const char *flags)
{
	static const char word[] = "hypervisor";
	const char *at = NULL;

	parser->in_flags = true;
	if (parser->block < BLOCKS_WITH_FLAGS_READ)
		at = strcasestr(flags, word);
	if (at && strchr(" \t", at[strlen(word)]))
		parser->info->hypervisor = "unknown";
}

static void read_count(struct cpuinfo *info, const struct cpuinfo_field *field)
{
	int64_t count;

	if (!parse_integer(field->value, &count) || count > CPUSET_MAX)
		return;
	if (field->key != CPUINFO_SPARC_PROBED && count > info->stated_cpus)
		info->stated_cpus = (int)count;
	if (field->key == CPUINFO_SPARC_PROBED ||
	    field->key == CPUINFO_SPARC_COUNT)
		info->is_uniprocessor = count == 1;
}

static int read_field(struct cpuinfo_parser *parser,
		      const struct cpuinfo_field *field)
{
	struct cpuinfo *info = parser->info;
	char *value = field->value;

	switch (field->key) {
	case CPUINFO_PROCESSOR:
	case CPUINFO_S390_CPU:
		if (is_digits(value))
			return enter_cpu(parser, field->key, value);
		/* Old Arm kernels open with a name, and number only if SMP. */
		info->is_uniprocessor |= strstr(value, " rev ") != NULL;
		return 0;
	case CPUINFO_S390_PROCESSOR:
		if (strncasecmp(value, "version", strlen("version")) != 0)
			return 0;
		if (enter_cpu(parser, field->key, field->index))
			return -1;
		return store_packed(parser, CPUINFO_MACHINE, value,
				    "machine = ");
	case CPUINFO_SPARC_CPU:
		return strcasecmp(value, "online") ?
			       0 :
			       enter_cpu(parser, field->key, field->index);
	case CPUINFO_S390_CACHE:
		return text__starts_with(value, "level=1 type=Data ") ?
			       store_packed(parser, CPUINFO_LINE_SIZE, value,
					    "line_size=") :
			       0;
	case CPUINFO_FLAGS:
		read_flags(parser, value);
		return 0;
	case CPUINFO_PLATFORM:
		/* Always a guest. Its "machine" line comes later. */
		if (!strcasecmp(value, "pSeries"))
			info->hypervisor = "PowerVM";
		return 0;
	case CPUINFO_SIBLINGS:
	case CPUINFO_S390_COUNT:
	case CPUINFO_SPARC_COUNT:
	case CPUINFO_SPARC_PROBED:
		read_count(info, field);
		return 0;
	default:
		if (field->key == CPUINFO_MACHINE &&
		    strcasestr(value, "emulated by qemu"))
			info->hypervisor = "QEMU";
		return store(parser, field->key, value);
	}
}

/* The lines that follow may be another CPU's, so they cannot finish an id. */
static void read_ellipsis(struct cpuinfo_parser *parser)
{
	struct cpuinfo_block *block = &parser->info->blocks[parser->block];
	const char *const *values = block->values;

	parser->after_ellipsis = true;
	block->is_cut = parser->block != 0;
	if ((values[CPUINFO_ARM_IMPLEMENTER] &&
	     !values[CPUINFO_ARM_REVISION]) ||
	    (values[CPUINFO_MODEL] && !values[CPUINFO_STEPPING]))
		parser->block = 0;
}

void cpuinfo_parser__init(struct cpuinfo_parser *parser, struct cpuinfo *info,
			  struct lines *lines)
{
	*parser = (struct cpuinfo_parser){ .info = info, .lines = lines };
	info->block_of_cpu = xcalloc(CPUSET_MAX, sizeof(*info->block_of_cpu));
	array_push(info->blocks, info->nr_blocks,
		   (struct cpuinfo_block){ .cpu = CPUINFO_NO_CPU });
}

int cpuinfo_parser__read_line(struct cpuinfo_parser *parser)
{
	char *line = parser->lines->text;
	const bool has_colon = strchr(line, ':');
	struct cpuinfo_field field;

	parser->info->has_text |= line[strspn(line, " \t")] != '\0';
	if (has_colon)
		parser->in_flags = parser->ending.is_last = false;
	else if (paste__is_ellipsis(line))
		read_ellipsis(parser);
	else if (parser->in_flags) /* Mail programs wrap that long line. */
		read_flags(parser, line);

	field_scanner__start(&parser->scanner, line);
	while (field_scanner__next(&parser->scanner, &field)) {
		parser->ending.is_last = false;
		parser->ending.lacks_newline = field.ends_line &&
					       feof(parser->lines->file);
		if (read_field(parser, &field))
			return -1;
	}
	return 0;
}

void cpuinfo_parser__finish(struct cpuinfo_parser *parser)
{
	const struct cpuinfo_ending *ending = &parser->ending;

	if (ending->is_last && parser->block == parser->info->nr_blocks - 1)
		cpuinfo__check_last_value(parser->info, ending->key,
					  ending->lacks_newline);
	cpuinfo__find_arch(parser->info);
	cpuinfo__repair(parser->info);
}

int cpuinfo__parse(struct cpuinfo *info, struct lines *lines)
{
	struct cpuinfo_parser parser;
	int got;

	cpuinfo_parser__init(&parser, info, lines);
	while ((got = lines__next(lines)) > 0) {
		paste__clean(lines->text);
		if (cpuinfo_parser__read_line(&parser))
			return -1;
	}
	cpuinfo_parser__finish(&parser);
	return got;
}
