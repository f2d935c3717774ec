/* Picks registers out of any text, and checks that each CPU is whole. */
#include "arch/x86/dump.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LEAVES_PER_CPU 4096
#define REGISTER_DIGITS 8
#define NO_SUBLEAF UINT32_MAX
#define NO_CPU (-1)

enum line_kind {
	LINE_OTHER,
	LINE_LEAF,
	LINE_CUT_SHORT,
};

/* Moves past blanks and @word, if it is next. */
static bool take_word(const char **text, const char *word)
{
	const char *start = *text + strspn(*text, " \t");

	if (strncasecmp(start, word, strlen(word)) != 0)
		return false;
	*text = start + strlen(word);
	return true;
}

static bool take_hex(const char **text, size_t min_digits, uint32_t *value)
{
	const size_t nr_digits = strspn(*text, HEX_DIGITS);

	if (nr_digits < min_digits || nr_digits > REGISTER_DIGITS)
		return false;
	*value = (uint32_t)strtoul(*text, NULL, 16);
	*text += nr_digits;
	return true;
}

static bool take_register(const char **text, const char *label, uint32_t *value)
{
	return take_word(text, label) && take_hex(text, REGISTER_DIGITS, value);
}

/* "0x00000004 0x01: eax=0x1c004122 ebx=..."; old versions give no subleaf. */
static enum line_kind parse_raw(const char *text, struct x86_leaf *leaf)
{
	struct x86_regs *regs = &leaf->regs;

	leaf->subleaf = NO_SUBLEAF;
	if (!take_register(&text, "0x", &leaf->leaf) ||
	    (take_word(&text, "0x") && !take_hex(&text, 1, &leaf->subleaf)) ||
	    !take_word(&text, ":") || !take_word(&text, "eax="))
		return LINE_OTHER;
	return take_register(&text, "0x", &regs->eax) &&
			       take_register(&text, "ebx=0x", &regs->ebx) &&
			       take_register(&text, "ecx=0x", &regs->ecx) &&
			       take_register(&text, "edx=0x", &regs->edx) ?
		       LINE_LEAF :
		       LINE_CUT_SHORT;
}

static bool take_aida_register(const char **text, uint32_t *value)
{
	*text += strspn(*text, " \t:-");
	return take_hex(text, REGISTER_DIGITS, value);
}

/* "CPUID 00000004: FC004122-01C0003F-0000007F-00000000 [SL 01]" */
static enum line_kind parse_aida(const char *text, struct x86_leaf *leaf)
{
	struct x86_regs *regs = &leaf->regs;

	if (!take_word(&text, "CPUID") ||
	    !take_aida_register(&text, &leaf->leaf) ||
	    !take_aida_register(&text, &regs->eax))
		return LINE_OTHER;
	if (!take_aida_register(&text, &regs->ebx) ||
	    !take_aida_register(&text, &regs->ecx) ||
	    !take_aida_register(&text, &regs->edx))
		return LINE_CUT_SHORT;
	if (!take_word(&text, "[SL ") || !take_hex(&text, 1, &leaf->subleaf))
		leaf->subleaf = NO_SUBLEAF;
	return LINE_LEAF;
}

/* Registers may follow other text, such as a log's time or a mail's "> ". */
static enum line_kind parse_leaf(const char *text, struct x86_leaf *leaf)
{
	enum line_kind kind = LINE_OTHER;

	for (; !kind && (text = strpbrk(text, "0Cc")); text++)
		kind = *text == '0' ? parse_raw(text, leaf) :
				      parse_aida(text, leaf);
	return kind;
}

static long number_after(const char *text, const char *label,
			 const char *ending)
{
	const char *digits = strcasestr(text, label), *rest;
	long number;
	char *end;

	if (!digits || !isdigit((unsigned char)digits[strlen(label)]))
		return NO_CPU;
	number = strtol(digits + strlen(label), &end, 10);
	if (!ending)
		return number;
	rest = end;
	return take_word(&rest, ending) && !rest[strspn(rest, " \t")] ? number :
									NO_CPU;
}

static long parse_heading(const char *text)
{
	long cpu = number_after(text, "Logical CPU #", NULL);

	if (cpu == NO_CPU)
		cpu = number_after(text, "CPU#", NULL);
	return cpu == NO_CPU ? number_after(text, "CPU ", ":") : cpu;
}

static int start_cpu(struct dump_parser *parser)
{
	const long cpu = parser->heading == NO_CPU ? parser->current + 1 :
						     parser->heading;
	const struct lines *lines = parser->lines;

	if (cpu >= CPUSET_MAX)
		return fail("%s:%zu: CPU number %ld is not in 0 to %d",
			    lines->name, lines->number, cpu, CPUSET_MAX - 1);
	if (cpuset__has(&parser->dump->cpus, (int)cpu))
		return fail(
			"%s:%zu: CPU %ld appears twice; give one dump at a time",
			lines->name, lines->number, cpu);
	parser->previous = parser->current;
	parser->current = (int)cpu;
	cpuset__add(&parser->dump->cpus, parser->current);
	return 0;
}

static int add_leaf(struct dump_parser *parser, struct x86_leaf leaf)
{
	const bool is_first = !leaf.leaf &&
			      (!leaf.subleaf || leaf.subleaf == NO_SUBLEAF);
	const struct x86_leaf *previous;
	struct x86_dump_cpu *cpu;

	if (is_first && start_cpu(parser))
		return -1;
	parser->heading = NO_CPU;
	parser->starts_late |= parser->current == NO_CPU;
	if (parser->current == NO_CPU)
		return 0;

	cpu = &parser->dump->by_number[parser->current];
	if (cpu->nr_leaves == MAX_LEAVES_PER_CPU)
		return fail("%s:%zu: a CPU has more than %d leaves",
			    parser->lines->name, parser->lines->number,
			    MAX_LEAVES_PER_CPU);
	previous = cpu->nr_leaves ? &cpu->leaves[cpu->nr_leaves - 1] : NULL;
	if (leaf.subleaf == NO_SUBLEAF)
		leaf.subleaf = previous && previous->leaf == leaf.leaf ?
				       previous->subleaf + 1 :
				       0;
	array_push(cpu->leaves, cpu->nr_leaves, leaf);
	return 0;
}

void dump_parser__init(struct dump_parser *parser, struct x86_dump *dump,
		       struct lines *lines)
{
	*parser = (struct dump_parser){ .dump = dump,
					.lines = lines,
					.heading = NO_CPU,
					.current = NO_CPU,
					.previous = NO_CPU };
	dump->by_number = xcalloc(CPUSET_MAX, sizeof(*dump->by_number));
}

int dump_parser__read_line(struct dump_parser *parser)
{
	const char *text = parser->lines->text;
	struct x86_leaf leaf;
	const enum line_kind kind = parse_leaf(text, &leaf);
	long heading;

	if (kind == LINE_LEAF)
		return add_leaf(parser, leaf);
	if (kind == LINE_CUT_SHORT)
		return fail(
			"%s:%zu: expected four registers of 8 hex digits; is the dump cut short?",
			parser->lines->name, parser->lines->number);
	heading = parse_heading(text);
	if (heading != NO_CPU)
		parser->heading = heading;
	return 0;
}

/*
 * Finds a cut at the end of a line: the last CPU lacks a leaf of the one
 * before.
 */
static bool ends_early(const struct dump_parser *parser)
{
	struct x86_cpu previous, last;

	return x86_dump__cpu(parser->dump, parser->previous, &previous) &&
	       x86_dump__cpu(parser->dump, parser->current, &last) &&
	       previous.max_extended &&
	       x86_cpu__has_leaf(&previous, previous.max_extended) &&
	       !x86_cpu__has_leaf(&last, previous.max_extended);
}

int dump_parser__finish(const struct dump_parser *parser)
{
	const struct x86_dump *dump = parser->dump;
	const struct lines *lines = parser->lines;
	struct x86_cpu cpu;

	cpuset__for_each(number, &dump->cpus)
		if (!x86_dump__cpu(dump, number, &cpu))
			return fail(
				"'%s' has no leaf 1 for CPU %d; is the dump cut short?",
				lines->name, number);
	if (parser->starts_late)
		warning("'%s' starts in the middle of a CPU, which is left out",
			lines->name);
	if (ends_early(parser))
		warning("'%s' is cut short in CPU %d, so CPUs and caches may be missing",
			lines->name, parser->current);
	return 0;
}

void x86_dump__exit(struct x86_dump *dump)
{
	cpuset__for_each(number, &dump->cpus)
		free(dump->by_number[number].leaves);
	free(dump->by_number);
}

bool x86_dump__cpu(const struct x86_dump *dump, int number, struct x86_cpu *cpu)
{
	return cpuset__has(&dump->cpus, number) &&
	       x86_cpu__init(cpu, dump->by_number[number].leaves,
			     dump->by_number[number].nr_leaves);
}
